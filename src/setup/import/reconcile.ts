import { posix } from "node:path";
import { readInside } from "../../store/cite/read-project.js";
import { readMarks } from "../../store/import-marks.js";
import { withInherited } from "../../store/inherited.js";
import { isDurable, isPrivate, type Layer, TRACKED_LAYERS } from "../../store/layout.js";
import { type Memory, statusAmong } from "../../store/memory.js";
import { freeId } from "../../store/new-memory.js";
import { findExtended } from "../../store/origins.js";
import { likeness, sourceReader } from "../../store/outdated-copy.js";
import { readMemories, skippedWarnings } from "../../store/read-memories.js";
import type { Root } from "../../store/root.js";
import { append } from "../../text/list.js";
import { type Earlier, findEarlier } from "./earlier.js";
import { type Entry, isForInbox, type ReadFile, wholeText } from "./entry.js";
import type { Report } from "./result.js";

/** A memory that this run writes. */
export interface Newcomer {
  id: string;
  layer: Layer;
  entry: Entry;
  supersedes: string[];
}

export type Holder = Memory | Newcomer;

export interface Reconciled {
  /** The existing memories that are active or drafts. */
  live: Memory[];
  newcomers: Newcomer[];
  /** For each entry that is in memory after this run, the memory that holds its text. */
  holders: Map<Entry, Holder>;
  /** The further sections that a memory, existing or new, is to name as its sources. */
  copies: Map<Holder, Entry[]>;
  lost: Earlier["lost"];
  /** The ids of the memories, existing or new, that are superseded. */
  replaced: Set<string>;
  forInbox: Entry[];
}

const ID_TITLE_BYTES = 60;
/** How alike a section must be to its earlier self. An equal title counts as this much. */
const LEAST_LIKENESS = 0.5;

/** Sets the files against what the root holds. `screen` gives those of the new entries that may be stored. */
export function reconcile(
  root: Root,
  files: readonly ReadFile[],
  screen: (entries: Entry[]) => Entry[],
  report: Report,
): Reconciled {
  const own = readMemories(root, [...TRACKED_LAYERS, "sessions", "personal"]);
  const { memories, problems } = withInherited(own, findExtended(root).origins);
  report.warnings.push(...skippedWarnings(problems));
  const statusOf = statusAmong(memories);
  const live = memories.filter((memory) => ["active", "draft"].includes(statusOf(memory)));
  const earlier = files.map((file) => findEarlier(root, file, own.memories));
  const lost = earlier.flatMap((each) => each.lost).filter(({ memory }) => live.includes(memory));
  const holders = new Map<Entry, Holder>(earlier.flatMap(({ known }) => [...known]));
  for (const [{ source }, { id }] of holders)
    report.skipped.push({ source, reason: `Imported before, as ${id}.`, id, isUnchanged: true });

  const twins = new Map<string, Holder>();
  // A copy must not bring back what someone has retired, so a retired import is a twin too.
  const retired = own.memories.filter((memory) => statusOf(memory) === "deprecated");
  for (const memory of [...retired, ...live]) {
    const marks = readMarks(memory);
    if (marks.length === 0 && live.includes(memory)) twins.set(sayingKey(memory.layer, memory), memory);
    for (const { hash } of marks) twins.set(memory.layer + hash, memory);
  }
  const taken = new Set([
    ...memories.map(({ id }) => id),
    ...[...memories, ...problems].map(({ path }) => posix.basename(path, ".md")),
  ]);
  const result: Reconciled = {
    live,
    newcomers: [],
    holders,
    copies: new Map(),
    lost,
    replaced: new Set(),
    forInbox: [],
  };
  const fresh = screen(files.flatMap(({ entries }) => entries).filter((entry) => !holders.has(entry)));
  for (const entry of [...fresh.filter((each) => !isForInbox(each)), ...fresh.filter(isForInbox)]) {
    const { draft, layer, mark, source } = entry;
    const twin = twins.get(layer + mark.hash) ?? twins.get(sayingKey(layer, draft));
    if (twin) {
      const isNamed = !isForInbox(entry) && ("entry" in twin || (live.includes(twin) && !twin.origin));
      if (isNamed) append(result.copies, twin, entry);
      holders.set(entry, twin);
      report.skipped.push({ source, reason: `${twin.id} says the same.`, id: twin.id, isUnchanged: !isNamed });
    } else if (isForInbox(entry)) result.forInbox.push(entry);
    else {
      // An id has room for few CJK characters, and a title's context would take them all.
      const title = Buffer.byteLength(draft.title) > ID_TITLE_BYTES ? draft.title.replace(/^.+?: /, "") : draft.title;
      const newcomer = { id: freeId({ ...draft, title }, (id) => taken.has(id)), layer, entry, supersedes: [] };
      taken.add(newcomer.id);
      twins.set(layer + mark.hash, newcomer);
      holders.set(entry, newcomer);
      result.newcomers.push(newcomer);
    }
  }

  supersedeChanged(root, fresh, result);
  const emptied = new Set(earlier.flatMap((each) => (each.isEmptied ? each.lost : [])));
  result.lost = lost.filter((each) => !emptied.has(each) || result.replaced.has(each.memory.id));
  for (const { memory, mark } of result.lost) {
    const isStillSaid = result.copies.get(memory)?.some((copy) => copy.mark.file === mark.file);
    if (!result.replaced.has(memory.id) && !isStillSaid) report.gone.push({ id: memory.id, source: mark.file });
  }
  return result;
}

/** Equal for the same words with the same reach. */
function sayingKey(layer: Layer, said: Memory | Entry["draft"]): string {
  return JSON.stringify([layer, said.paths.toSorted(), String(said.appliesTo), said.ring, wholeText(said)]);
}

/** Pairs each changed section with its earlier import from the same file, the most alike first. */
function supersedeChanged(root: Root, fresh: readonly Entry[], { lost, holders, copies, replaced }: Reconciled): void {
  const sourceOf = sourceReader((path) => readInside(root.project, path));
  // A memory stays for as long as any file says it.
  const outdated = lost.filter(
    ({ memory }) =>
      !copies.has(memory) &&
      readMarks(memory).every(
        (mark) =>
          lost.some((each) => each.memory === memory && each.mark.file === mark.file && each.mark.hash === mark.hash) ||
          !sourceOf(mark.file).holds(mark),
      ),
  );
  const pairs = fresh.flatMap((entry) =>
    outdated.flatMap(({ memory, mark }) => {
      const holder = holders.get(entry);
      if (!holder || mark.file !== entry.mark.file) return [];
      const score = likeness(memory, entry.draft) + (memory.title === entry.draft.title ? LEAST_LIKENESS : 0);
      return score >= LEAST_LIKENESS ? { holder, memory, score } : [];
    }),
  );
  for (const { holder, memory } of pairs.sort((a, b) => b.score - a.score)) {
    const isTaken = "entry" in holder && holder.supersedes.length > 0;
    if (replaced.has(memory.id) || isTaken) continue;
    replaced.add(memory.id);
    if (!("entry" in holder)) continue;
    const { layer, draft } = holder.entry;
    const hasNoReach = layer === "learnings" && draft.paths.length === 0 && draft.ring === undefined;
    // It stays private if a person made it so. And a linked file that is read alone does not show who loads it.
    if (isPrivate(memory.layer) || (hasNoReach && isDurable(memory.layer))) holder.layer = memory.layer;
    holder.supersedes.push(memory.id);
  }
}
