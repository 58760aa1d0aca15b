import { closeSync, fstatSync, lstatSync, openSync, readdirSync, readSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withFileInErrors } from "../../text/errors.js";
import { shortHash } from "../../text/hash.js";
import { LIMITS } from "../../text/limits.js";
import { readIfPresent, unlessMissing } from "../../text/paths.js";
import { LAYER_FOLDERS } from "../layout.js";
import type { Root } from "../root.js";
import { writeWholeFile } from "../write/whole-file.js";
import { PRIVATE_FILE_MODE, preparePrivateFile, privateFile } from "./places.js";

/** One redacted turn of a session: a line of an evidence file. */
export interface Turn {
  /** Unique within its session. */
  id: string;
  /** `user` is only ever the human's own words. `tool` is a short note of a call or a failure. */
  role: "user" | "assistant" | "tool";
  text: string;
  /** The speaker, where the transcript names one. */
  name?: string;
  /** An ISO 8601 instant with an offset. */
  timestamp?: string;
  /** Set for a comment in a code review. */
  review?: ReviewPlace;
}

export interface ReviewPlace {
  link: string;
  /** The file that it is on, and the end of the change that it stands under. */
  path?: string | undefined;
  hunk?: string | undefined;
  /** For a reply, the id of the first comment of its thread. */
  replyTo?: string | undefined;
}

/** Starts the name of a session that holds the comments of one pull request. */
export const REVIEW_SESSION = "review.";

/** A whole UUID costs as much as a short turn, so context names a turn by the start of each. */
export function shortenTurnId(id: string): string {
  return id.replace(/([0-9a-f]{8})[0-9a-f-]{20,}/g, "$1");
}

/** What tells two turns under one id apart. */
export function contentOf({ role, text }: Turn): string {
  return `${role}:${text}`;
}

// Capitals are escaped too: Windows and macOS would take `A` and `a` for one file.
const UNSAFE = /[^a-z0-9_.\u4e00-\u9fff-]|^\.|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))./gu;
const MAX_STEM_BYTES = 160;
const SHORTENED = "~";

/** A session's file name without its extension: percent-encoded, so it is reversible and never leaves the folder. */
export function toFileStem(session: string): string {
  const stem = session.replace(UNSAFE, (text) => Buffer.from(text).toString("hex").replace(/../g, "%$&"));
  return Buffer.byteLength(stem) <= MAX_STEM_BYTES ? stem : `${stem.slice(0, 40)}${SHORTENED}${shortHash(session, 16)}`;
}

/** A name too long for the file system is shortened, and kept whole in a file beside the evidence. */
function isShortened(stem: string): boolean {
  return stem.includes(SHORTENED);
}

function fromFileStem(stem: string): string {
  try {
    return decodeURIComponent(stem);
  } catch {
    // Somebody named this file by hand.
    return stem;
  }
}

const EXTENSION = ".jsonl";
const NAME_EXTENSION = ".name";
const ROLES: readonly unknown[] = ["user", "assistant", "tool"];
const COUNTED_ID = /^\{"id":"(\d{1,10})",/;
const NEWLINE = 0x0a;
const CHUNK_BYTES = 64 * 1024;

/** One session's evidence: a file of turns, one a line, that is only ever appended to. */
export interface EvidenceSession {
  session: string;
  /** Relative to the private folder. */
  path: string;
  /** Absolute. */
  file: string;
  size: number;
  mtimeMs: number;
}

export interface TurnReader extends Iterable<Turn> {
  /** The byte after the last line read, current during the loop too. Give it as `fromByte` to resume. */
  offset: number;
  /** Lines passed over because they are not turns. */
  damaged: number;
}

/** Every captured session, in order of file name. */
export function listSessions(root: Root): EvidenceSession[] {
  const folder = privateFile(root, LAYER_FOLDERS.evidence);
  const names = unlessMissing(() => readdirSync(folder)) ?? [];
  return names.sort().flatMap((name) => {
    const file = join(folder, name);
    const stats = name.endsWith(EXTENSION) ? lstatSync(file, { throwIfNoEntry: false }) : undefined;
    if (!stats?.isFile()) return [];
    const stem = name.slice(0, -EXTENSION.length);
    const longName = isShortened(stem) ? readIfPresent(privateFile(root, toPath(stem + NAME_EXTENSION))) : undefined;
    const session = longName?.toString() ?? fromFileStem(stem);
    return { session, path: toPath(name), file, size: stats.size, mtimeMs: stats.mtimeMs };
  });
}

/** Where a session's evidence is, or would be. */
export function evidenceFile(root: Root, session: string): string {
  return privateFile(root, toPath(toFileStem(session) + EXTENSION));
}

/** Streams the turns from a byte offset. A missing file has none, and a half-written last line waits for the next read. */
export function readTurns(file: string, fromByte = 0): TurnReader {
  const reader: TurnReader = {
    offset: fromByte,
    damaged: 0,
    *[Symbol.iterator](): Generator<Turn> {
      for (const { text, end, complete } of readLines(file, reader.offset)) {
        const turn = parseTurn(text);
        if (!turn && !complete) return;
        reader.offset = end;
        if (turn) yield turn;
        else if (text === undefined || text.trim() !== "") reader.damaged++;
      }
    },
  };
  return reader;
}

/** Adds turns, which must be redacted already, and returns the file's new size. The caller holds the lock. */
export function appendTurns(root: Root, session: string, turns: readonly Turn[]): number {
  const stem = toFileStem(session);
  if (isShortened(stem)) {
    writeWholeFile(preparePrivateFile(root, toPath(stem + NAME_EXTENSION)), session, PRIVATE_FILE_MODE);
  }
  const file = preparePrivateFile(root, toPath(stem + EXTENSION));
  const descriptor = openSync(file, "a+", PRIVATE_FILE_MODE);
  try {
    dropUnfinishedTurn(file, descriptor);
    const lines = turns.map((turn) => `${JSON.stringify(turn)}\n`).join("");
    withFileInErrors(file, () => writeFileSync(descriptor, endsMidLine(descriptor) ? `\n${lines}` : lines));
    return fstatSync(descriptor).size;
  } catch (error) {
    dropUnfinishedTurn(file, descriptor);
    throw error;
  } finally {
    closeSync(descriptor);
  }
}

function toPath(name: string): string {
  return `${LAYER_FOLDERS.evidence}/${name}`;
}

/** Cuts off the half line that a kill or a full disk has left. No reader has gone past it, and nobody was told it was stored. */
function dropUnfinishedTurn(file: string, descriptor: number): void {
  if (!endsMidLine(descriptor)) return;
  let start = 0;
  for (const { text, end, complete } of readLines(file, 0)) {
    if (complete) start = end;
    else if (text?.startsWith("{") && !parseTurn(text)) truncateSync(file, start);
  }
}

function endsMidLine(descriptor: number): boolean {
  const { size } = fstatSync(descriptor);
  const last = Buffer.alloc(1);
  return size > 0 && readSync(descriptor, last, 0, 1, size - 1) === 1 && last[0] !== NEWLINE;
}

interface Line {
  /** Undefined when the line is too long to hold. */
  text: string | undefined;
  end: number;
  complete: boolean;
}

function* readLines(file: string, fromByte: number): Generator<Line> {
  const descriptor = unlessMissing(() => openSync(file, "r"));
  if (descriptor === undefined) return;
  try {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    let earlier: Buffer[] | undefined = [];
    let position = fromByte;
    for (;;) {
      const chunk = buffer.subarray(0, readSync(descriptor, buffer, 0, CHUNK_BYTES, position));
      if (chunk.length === 0) break;
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
        const last = chunk.subarray(start, end);
        start = end + 1;
        const bytes = earlier && (earlier.length > 0 ? Buffer.concat([...earlier, last]) : last);
        yield { text: bytes?.toString(), end: position + start, complete: true };
        earlier = [];
      }
      earlier?.push(Buffer.from(chunk.subarray(start)));
      if (earlier && earlier.length > LIMITS.evidenceLineBytes / CHUNK_BYTES) earlier = undefined;
      position += chunk.length;
    }
    yield { text: earlier && Buffer.concat(earlier).toString(), end: position, complete: false };
  } finally {
    closeSync(descriptor);
  }
}

function parseTurn(line: string | undefined): Turn | undefined {
  const json = line?.trim();
  if (!json) return undefined;
  try {
    // JSON.parse interns short strings until the next full collection: millions of ids would take 80 MB.
    const [opening, id] = COUNTED_ID.exec(json) ?? [];
    const turn = opening ? { id, ...JSON.parse(`{${json.slice(opening.length)}`) } : JSON.parse(json);
    return typeof turn.id === "string" && typeof turn.text === "string" && ROLES.includes(turn.role) ? turn : undefined;
  } catch {
    return undefined;
  }
}

/** What `prune` leaves of a session, so that `capture` knows its turns again: each id, with a hash of the words. */
export type PrunedTurns = Map<string, string>;

export function prunedPath(session: string): string {
  return `${LAYER_FOLDERS.evidence}/${toFileStem(session)}.pruned`;
}

export function markOf(turn: Turn): string {
  return shortHash(contentOf(turn), 8);
}

/** One turn a line, so that damage to one loses no other. */
export function parsePruned(bytes: Buffer | undefined): PrunedTurns {
  const lines = bytes?.toString().matchAll(/^([0-9a-f]{8}) (.*)$/gm) ?? [];
  return new Map(
    Array.from(lines, ([, mark = "", id = ""]) => [id.replace(/%(?:25|0A|0D)/g, decodeURIComponent), mark]),
  );
}

export function renderPruned(turns: PrunedTurns): Buffer {
  return Buffer.from(
    [...turns].map(([id, mark]) => `${mark} ${id.replace(/[%\n\r]/g, encodeURIComponent)}\n`).join(""),
  );
}
