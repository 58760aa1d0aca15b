import { posix } from "node:path";
import { EXPORT_BEGIN } from "../hosts/host.js";
import { isDurable, isPrivate, type Layer, TRACKED_LAYERS } from "../store/layout.js";
import { freeId } from "../store/memory/draft.js";
import {
  hasGuessedPaths,
  lettersOf,
  likeness,
  linesBeyond,
  type Mark,
  readMarks,
  SourceText,
  sourceReader,
  splitSource,
  wholeSectionOf,
} from "../store/memory/imported.js";
import { listOf, type Memory, statusAmong } from "../store/memory/memory.js";
import { readMemories, skippedWarnings, withInherited } from "../store/memory/read.js";
import { findExtended } from "../store/origins.js";
import { projectPath, type Root } from "../store/root.js";
import { append } from "../text/list.js";
import { readInside } from "../text/paths.js";
import { type Entry, hashSection, isForInbox, type ReadFile, wholeText } from "./entry.js";
import { rebaseLinks } from "./links.js";
import type { Piece, Report } from "./piece.js";

/** A memory that this run writes. */
export interface Newcomer {
  id: string;
  layer: Layer;
  entry: Entry;
  supersedes: string[];
}

type Holder = Memory | Newcomer;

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
  // A retired import counts as a duplicate too, so that another copy of its text does not bring it back.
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
  const [copies, replaced] = [new Map<Holder, Entry[]>(), new Set<string>()];
  const [newcomers, forInbox]: [Newcomer[], Entry[]] = [[], []];
  const fresh = screen(files.flatMap(({ entries }) => entries).filter((entry) => !holders.has(entry)));
  for (const entry of [...fresh.filter((each) => !isForInbox(each)), ...fresh.filter(isForInbox)]) {
    const { draft, layer, mark, source } = entry;
    const twin = twins.get(layer + mark.hash) ?? twins.get(sayingKey(layer, draft));
    if (twin) {
      const isNamed = !isForInbox(entry) && ("entry" in twin || (live.includes(twin) && !twin.origin));
      if (isNamed) append(copies, twin, entry);
      holders.set(entry, twin);
      report.skipped.push({ source, reason: `${twin.id} says the same.`, id: twin.id, isUnchanged: !isNamed });
    } else if (isForInbox(entry)) forInbox.push(entry);
    else {
      // An id has room for few CJK characters, and a title's context would take them all.
      const title = Buffer.byteLength(draft.title) > ID_TITLE_BYTES ? draft.title.replace(/^.+?: /, "") : draft.title;
      const newcomer = { id: freeId({ ...draft, title }, (id) => taken.has(id)), layer, entry, supersedes: [] };
      taken.add(newcomer.id);
      twins.set(layer + mark.hash, newcomer);
      holders.set(entry, newcomer);
      newcomers.push(newcomer);
    }
  }

  supersedeChanged(root, fresh, own.memories, { lost, holders, copies, replaced }, report);
  const emptied = new Set(earlier.flatMap((each) => (each.isEmptied ? each.lost : [])));
  const unmarked = lost.filter((each) => !emptied.has(each) || replaced.has(each.memory.id));
  for (const { memory, mark } of unmarked) {
    const isStillSaid = copies.get(memory)?.some((copy) => copy.mark.file === mark.file);
    if (!replaced.has(memory.id) && !isStillSaid) report.gone.push({ id: memory.id, source: mark.file });
  }
  return { live, newcomers, holders, copies, lost: unmarked, replaced, forInbox };
}

/** Equal for the same words with the same reach. */
function sayingKey(layer: Layer, said: Memory | Entry["draft"]): string {
  return JSON.stringify([layer, said.paths.toSorted(), String(said.appliesTo), said.ring, wholeText(said)]);
}

/** Pairs each changed section with its earlier import from the same file, the most alike first. */
function supersedeChanged(
  root: Root,
  fresh: readonly Entry[],
  all: readonly Memory[],
  { lost, holders, copies, replaced }: Pick<Reconciled, "lost" | "holders" | "copies" | "replaced">,
  report: Report,
): void {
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
      // The rules that a section was divided into stand and fall with it.
      const whole = wholeSectionOf(memory, all) ?? memory;
      const score = likeness(whole, entry.draft) + (whole.title === entry.draft.title ? LEAST_LIKENESS : 0);
      return score >= LEAST_LIKENESS ? { holder, memory, whole, score, mark, piece: entry.piece } : [];
    }),
  );
  const earlierSelves = new Map<Holder, Memory>();
  for (const { holder, memory, whole, mark, piece } of pairs.sort((a, b) => b.score - a.score)) {
    const isTaken = "entry" in holder && (earlierSelves.get(holder) ?? whole) !== whole;
    if (replaced.has(memory.id) || isTaken) continue;
    replaced.add(memory.id);
    earlierSelves.set(holder, whole);
    const wasEdited = whole === memory ? isEdited(root, memory, mark, piece) : linesBeyond(memory, [whole]).length > 0;
    if (wasEdited)
      report.warnings.push(
        `${memory.path} seems to have been edited since its import, and ${holder.id} replaces it. Copy what still holds into ${mark.file}.`,
      );
    if (!("entry" in holder)) continue;
    const { layer, draft } = holder.entry;
    const hasNoReach = layer === "learnings" && draft.paths.length === 0 && draft.ring === undefined;
    // It stays private if a person made it so. And a linked file that is read alone does not show who loads it.
    if (isPrivate(whole.layer) || (hasNoReach && isDurable(whole.layer))) holder.layer = whole.layer;
    holder.supersedes.push(memory.id);
  }
}

/** What earlier imports made of one file. */
interface Earlier {
  /** The sections that were imported as they are now, whatever has become of their memories. */
  known: Map<Entry, Memory>;
  /** The imports whose section no longer stands in the file as it did. */
  lost: Array<{ memory: Memory; mark: Mark }>;
  /** No imported section is left in the file, which is how a migration ends. */
  isEmptied: boolean;
}

/** Lines that a splitter may keep or leave out, and link targets, which import rewrites. */
const NOT_COMPARED = /^ {0,3}#{1,6} .*|^@\S+$|^\[[^\]\n]+\]: .*|<!--[\s\S]{0,5000}?-->|(?<=\])\([^\n)]{0,500}\)/gm;

function findEarlier(root: Root, { file, mended, entries }: ReadFile, memories: readonly Memory[]): Earlier {
  const marked = memories.flatMap((memory) =>
    readMarks(memory).flatMap((mark) => (mark.file === file.name ? { memory, mark } : [])),
  );
  if (marked.length === 0) return { known: new Map(), lost: [], isEmptied: false };
  const known = new Map<Entry, Memory>();
  const unmatched = marked.filter(({ memory, mark }) => {
    const same = entries.filter(({ mark: { hash, text } }) => hash === mark.hash && text === (mark.text ?? text));
    for (const entry of same) if (!known.has(entry) || memory.status === "active") known.set(entry, memory);
    return same.length === 0;
  });

  const source = new SourceText(file.text);
  const letters = comparedLines(mended).join("");
  // The first release split files in other places, and its marks have no `text`. So the texts themselves are compared.
  const standing = unmatched.flatMap(({ memory, mark }) => {
    if (mark.text !== undefined) return [];
    if (comparedLines(memory.body || memory.summary).every((line) => letters.includes(line)))
      return { memory, mark, isEdited: false };
    return isEdited(root, memory, mark) && source.resembles(memory) ? { memory, mark, isEdited: true } : [];
  });
  const held = standing.map(({ memory, isEdited }) => ({
    memory,
    letters: lettersOf(memory.title) + comparedLines(`${memory.summary}\n${memory.body}`).join(""),
    // An edited memory no longer has its section's words, so it holds the lines that it names.
    ranges: (isEdited ? listOf(memory.fields.source) : []).map(splitSource).filter((each) => each.file === file.name),
  }));
  const typed = mended.split("\n");
  for (const entry of held.length > 0 ? entries.filter((each) => !known.has(each)) : []) {
    const [first, last] = entry.piece.lines;
    const holders = comparedLines(entry.draft.body || entry.draft.summary).map(
      (line) =>
        held.find((each) => each.letters.includes(line)) ??
        held.find(({ ranges }) =>
          ranges.some((range) =>
            comparedLines(typed.slice(Math.max(first, range.first) - 1, Math.min(last, range.last)).join("\n"))
              .join("")
              .includes(line),
          ),
        ),
    );
    const holder = holders[0] ?? held[0];
    if (holder && holders.every(Boolean)) known.set(entry, holder.memory);
  }

  // The first release could put its export in the place of the sections that it took.
  const isReplaced = readInside(root.project, file.name)?.includes(EXPORT_BEGIN);
  const lost = unmatched.filter(
    ({ mark }) => !standing.some((each) => each.mark === mark) && (mark.text !== undefined || !isReplaced),
  );
  const isLeft = known.size + standing.length > 0 || lost.some(({ memory }) => source.resembles(memory));
  return { known, lost, isEmptied: !isLeft };
}

function comparedLines(text: string): string[] {
  return text.replace(NOT_COMPARED, "").split("\n").map(lettersOf).filter(Boolean);
}

/** Whether the memory, with its links as the source had them, no longer gives the hash of its section. */
function isEdited(root: Root, memory: Memory, { file, hash }: Mark, piece?: Piece): boolean {
  const folder = posix.dirname(projectPath(root, memory.path));
  const fromSource = (url: string): string => posix.relative(`/${posix.dirname(file)}`, `/${folder}/${url}`);
  const paths = hasGuessedPaths(memory) ? [] : memory.paths;
  return ["", "./"].every((start) => {
    const body = rebaseLinks(memory.body, (url) => fromSource(url).replace(/^(?!\.\.\/)/, start));
    return hashSection(file, { ...memory, body, paths, appliesTo: memory.appliesTo.join() }, piece) !== hash;
  });
}
