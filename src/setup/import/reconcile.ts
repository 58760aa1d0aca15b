import { posix } from "node:path";
import type { CompiledPolicy } from "../../check/validate/compile-policy.js";
import { markKey, readMarks } from "../../store/import-marks.js";
import { withInherited } from "../../store/inherited.js";
import { TRACKED_LAYERS } from "../../store/layout.js";
import { type Memory, statusAmong } from "../../store/memory.js";
import { findExtended } from "../../store/origins.js";
import { readMemories, skippedWarnings } from "../../store/read-memories.js";
import type { Root } from "../../store/root.js";
import { type Decisions, decideEntries } from "./decide.js";
import { findOrphans, type Orphan, pairWithEarlier } from "./earlier.js";
import type { Entry } from "./entry.js";
import { collectNames, type Names } from "./links.js";
import type { OnConflict, Report } from "./result.js";
import { screenEntries } from "./screen.js";

export interface Incoming {
  entries: readonly Entry[];
  /** Whether this run would have met a file's sections, were they still there. */
  isRead(file: string): boolean;
  onConflict: OnConflict;
}

export interface Reconciled extends Decisions {
  /** The existing memories that are active or drafts. */
  live: Memory[];
  orphans: Orphan[];
  names: Names;
  /** For each entry, the memory that holds its text. */
  holders: Map<Entry, Pick<Memory, "id" | "layer">>;
}

/** Sets the entries against what the root holds: which are known, changed, repeated, contradicted or new. */
export function reconcile(root: Root, incoming: Incoming, policy: CompiledPolicy, report: Report): Reconciled {
  const own = readMemories(root, [...TRACKED_LAYERS, "sessions", "personal"]);
  const { memories, problems } = withInherited(own, findExtended(root).origins);
  report.warnings.push(...skippedWarnings(problems));
  const statusOf = statusAmong(memories);
  const live = memories.filter((memory) => ["active", "draft"].includes(statusOf(memory)));

  const known = findKnown(incoming.entries, own.memories, new Set(live), report);
  const fresh = incoming.entries.filter((entry) => !known.has(entry));
  const passed = screenEntries(root, fresh, policy, report);
  const ownLive = live.filter(({ origin }) => origin === undefined);
  const orphans = findOrphans(ownLive, incoming.entries, incoming.isRead);
  const taken = new Set([
    ...memories.map(({ id }) => id),
    ...[...memories, ...problems].map(({ path }) => posix.basename(path, ".md")),
  ]);
  const earlier = pairWithEarlier(passed, orphans);
  const decisions = decideEntries(passed, { live, earlier, taken, onConflict: incoming.onConflict }, report);

  for (const { memory, mark } of orphans)
    if (!decisions.replaced.has(memory.id)) report.gone.push({ id: memory.id, source: mark.file });
  const holders = new Map<Entry, Pick<Memory, "id" | "layer">>([
    ...known,
    ...[...decisions.copies].flatMap(([memory, copies]) => copies.map((copy) => [copy, memory] as const)),
    ...decisions.newcomers.flatMap((each) => [each.entry, ...each.copies].map((entry) => [entry, each] as const)),
  ]);
  const names = collectNames(holders);
  for (const [{ piece }, { id }] of holders) {
    if (!piece.successor) continue;
    const named = names.get(piece.successor.toLowerCase());
    const successor = decisions.newcomers.find((newcomer) => newcomer.id === named?.id);
    if (successor && successor.id !== id) successor.supersedes.push(id);
  }
  return { ...decisions, live, orphans, holders, names };
}

/** The entries that were imported before, whatever has become of their memories. */
function findKnown(
  entries: readonly Entry[],
  memories: readonly Memory[],
  live: ReadonlySet<Memory>,
  report: Report,
): Map<Entry, Memory> {
  const marked = memories.flatMap((memory) => readMarks(memory).map((mark) => ({ memory, mark })));
  const byMark = new Map(marked.map(({ memory, mark }) => [markKey(mark), memory]));
  const byHash = new Map(marked.map(({ memory, mark }) => [mark.hash, memory]));
  const liveByHash = new Map(marked.flatMap(({ memory, mark }) => (live.has(memory) ? [[mark.hash, memory]] : [])));
  const known = new Map<Entry, Memory>();
  for (const entry of entries) {
    const { mark, source, draft } = entry;
    const twin = liveByHash.get(mark.hash) ?? byHash.get(mark.hash);
    // A copy in another file joins its twin later, unless that was edited or retired, which the copy must not undo.
    const isIntact = twin && live.has(twin) && twin.summary === draft.summary && twin.body === draft.body.trimEnd();
    const memory = byMark.get(markKey(mark)) ?? (isIntact ? undefined : twin);
    if (memory === undefined) continue;
    known.set(entry, memory);
    report.skipped.push({ source, reason: `Imported before, as ${memory.id}.`, id: memory.id, isUnchanged: true });
  }
  return known;
}
