import { closeSync, fstatSync, lstatSync, openSync, readdirSync, readSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withFileInErrors } from "../text/errors.js";
import { LIMITS } from "../text/limits.js";
import { isMissing, readIfPresent } from "../text/paths.js";
import { fromFileStem, isShortened, toFileStem } from "./evidence-names.js";
import { LAYER_FOLDERS } from "./layout.js";
import { PRIVATE_FILE_MODE, preparePrivateFile, privateFile } from "./private.js";
import type { Root } from "./root.js";
import type { Turn } from "./turn.js";
import { writeWholeFile } from "./whole-file.js";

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

function unlessMissing<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}
