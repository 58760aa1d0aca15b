import { statSync } from "node:fs";
import { basename } from "node:path";
import {
  DAILY_SUMMARY,
  HANDOFF_FILE,
  isMemoryPath,
  LAYER_FOLDERS,
  SESSION_SUMMARY,
  TRACKED_LAYERS,
} from "../../store/layout.js";
import { isSealed } from "../../store/memory/draft.js";
import { textOf } from "../../store/memory/memory.js";
import { layerTree, readMemories } from "../../store/memory/read.js";
import { type EvidenceSession, listSessions, readTurns, toFileStem } from "../../store/private/evidence.js";
import { HOOKS_FOLDER } from "../../store/private/hook-log.js";
import type { Inbox } from "../../store/private/inbox.js";
import { isTrackPath, privateFile } from "../../store/private/places.js";
import type { Root } from "../../store/root.js";
import { folderTree } from "../../store/tree.js";
import { daysBetween, localDay } from "../../text/dates.js";
import { decodeText } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";
import { shorten } from "../../text/lines.js";
import { groupBy } from "../../text/list.js";

/** A private file that is past its retention. */
export interface Expired {
  /** `hook`: the record of what one session was told. */
  kind: "evidence" | "note" | "hook";
  path: string;
  session?: string;
  /** The day of its last turn or change. */
  date: string;
  bytes: number;
}

export function findExpired(root: Root): Expired[] {
  const policy = [
    [root.settings["retention.evidenceDays"], listEvidence],
    [root.settings["retention.sessionDays"], listNotes],
    [root.settings["retention.hookDays"], listHookRecords],
  ] as const;
  const today = localDay();
  return policy.flatMap(([days, list]) =>
    days > 0 ? list(root).filter(({ date }) => daysBetween(date, today) > days) : [],
  );
}

function listEvidence(root: Root): Expired[] {
  return listSessions(root).map((evidence) => {
    const { path, session, size } = evidence;
    return { kind: "evidence", path, session, date: localDay(new Date(endOf(evidence))), bytes: size };
  });
}

/** When the newest turn was said. A last turn without a timestamp counts as said when it was captured. */
function endOf({ file, mtimeMs }: EvidenceSession): number {
  let [newest, last] = [0, Number.NaN];
  for (const { timestamp = "" } of readTurns(file)) {
    last = Date.parse(timestamp);
    if (last > newest) newest = last;
  }
  return Number.isNaN(last) ? Math.max(newest, mtimeMs) : newest;
}

/** Capture's own notes. The parts of one session age together, from the newest. */
function listNotes(root: Root): Expired[] {
  const notes = readMemories(root, ["sessions"]).memories.filter(
    ({ type }) => type === SESSION_SUMMARY || type === DAILY_SUMMARY,
  );
  return [...groupBy(notes, ({ fields, path }) => textOf(fields.session) || path).values()].flatMap((parts) => {
    const date = parts
      .map((part) => part.date ?? localDay())
      .sort()
      .at(-1) as string;
    return parts.map(({ path, fields }): Expired => {
      const session = textOf(fields.session);
      return { kind: "note", path, ...(session && { session }), date, bytes: statSync(privateFile(root, path)).size };
    });
  });
}

function listHookRecords(root: Root): Expired[] {
  const { files } = folderTree(root.privateDir).list(HOOKS_FOLDER);
  return files
    .filter((path) => path.startsWith(`${HOOKS_FOLDER}/session-`))
    .map((path) => {
      const { mtime, size } = statSync(privateFile(root, path));
      return { kind: "hook", path, date: localDay(mtime), bytes: size };
    });
}

/** A shorter name, such as `main`, is an ordinary word unless it is marked as a session's. */
const TELLING_LENGTH = 12;

/** What still refers to each of these: a file's path, or a candidate. */
export function findReferrers(root: Root, box: Inbox, expired: readonly Expired[]): Map<Expired, string> {
  const [damaged] = box.warnings;
  if (damaged) throw unknowable(damaged);
  const mentions = new Mentions<Expired>();
  for (const item of expired) for (const name of namesOf(item)) mentions.add(name, item);

  const referrers = new Map<Expired, string>();
  for (const [referrer, text] of referringTexts(root, box)) {
    for (const item of mentions.findIn(text)) if (!referrers.has(item)) referrers.set(item, referrer);
  }
  return referrers;
}

/** A session's note stays with its evidence, and is also named by its own id. */
function namesOf({ kind, session, path }: Expired): Set<string> {
  const own = kind === "note" ? [basename(path, ".md")] : [];
  if (session === undefined) return new Set(own);
  const names = [
    ...[`${session}#`, `session ${session}`, `session: ${session}`, `session ${shorten(session, 40)}`],
    ...(session.length >= TELLING_LENGTH ? [session] : []),
    `${toFileStem(session)}.jsonl`,
  ];
  // In a header, YAML may have escaped the name.
  return new Set([...own, ...names, ...names.map((name) => JSON.stringify(name).slice(1, -1))]);
}

/** Files are searched as text, so that one with a broken header still keeps what it names. */
function* referringTexts(root: Root, box: Inbox): Generator<[referrer: string, text: string]> {
  for (const { id, state, sightings, draft, promotion } of box.candidates) {
    const isWaiting = state === "pending" || state === "proposed";
    // A memory names only the first session in which it was said, and may be on another branch.
    const memory = state === "landed" ? promotion?.memoryId : undefined;
    if (!isWaiting && memory === undefined) continue;
    const turns = sightings.map(({ session, turn }) => `${session}#${turn}`);
    yield [memory ?? `candidate ${id}`, [...turns, ...draft.source, ...draft.evidence, draft.body].join("\n")];
  }
  for (const layer of [...TRACKED_LAYERS, "personal", "sessions"] as const) {
    const tree = layerTree(root, layer);
    const { files, skipped } = tree.list(LAYER_FOLDERS[layer]);
    if (skipped[0]) throw unknowable(`${skipped[0].path} was not read: ${skipped[0].reason}.`);
    // The personal track and capture's notes hold their own words, and name every session that they came from.
    for (const path of files.filter((file) => isMemoryPath(file) && !isTrackPath(file))) {
      const bytes = tree.read(path);
      if (bytes && !(layer === "sessions" && isSealed(bytes))) yield [path, decodeText(bytes, path)];
    }
  }
  const handoff = folderTree(root.project).read(HANDOFF_FILE);
  if (handoff) yield [HANDOFF_FILE, decodeText(handoff, HANDOFF_FILE)];
}

function unknowable(cause: string): MemrepoError {
  return new MemrepoError("broken-file", `Nothing was pruned, since what is still referenced is not known. ${cause}`);
}

interface Node<Value> {
  next: Map<string, Node<Value>>;
  values: Value[];
}

const WORD_CHARACTER = /[\w-]/;

/** Finds any of many names in a text, in one pass. A name counts only whole: `s1` is not in `s12`. */
class Mentions<Value> {
  readonly #start: Node<Value> = { next: new Map(), values: [] };

  add(name: string, value: Value): void {
    let node = this.#start;
    for (const unit of name.split("")) {
      const next = node.next.get(unit) ?? { next: new Map(), values: [] };
      node.next.set(unit, next);
      node = next;
    }
    node.values.push(value);
  }

  *findIn(text: string): Generator<Value> {
    const isMidWord = (at: number): boolean =>
      WORD_CHARACTER.test(text.charAt(at - 1)) && WORD_CHARACTER.test(text.charAt(at));
    for (let start = 0; start < text.length; start++) {
      let node = this.#start.next.get(text.charAt(start));
      if (node === undefined || isMidWord(start)) continue;
      for (let end = start + 1; node; node = node.next.get(text.charAt(end++))) {
        if (node.values.length > 0 && !isMidWord(end)) yield* node.values;
      }
    }
  }
}
