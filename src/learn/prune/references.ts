import { basename } from "node:path";
import { HANDOFF_FILE, isMemoryPath, LAYER_FOLDERS, TRACKED_LAYERS } from "../../store/layout.js";
import { isSealed } from "../../store/memory/draft.js";
import { layerTree } from "../../store/memory/read.js";
import { toFileStem } from "../../store/private/evidence.js";
import type { Inbox } from "../../store/private/inbox.js";
import { isTrackPath } from "../../store/private/places.js";
import type { Root } from "../../store/root.js";
import { folderTree } from "../../store/tree.js";
import { decodeText } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";
import { shorten } from "../../text/lines.js";
import type { Expired } from "./expired.js";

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
