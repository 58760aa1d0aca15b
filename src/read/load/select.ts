import { crystalWindow, readDigest } from "../../search/digests.js";
import { rankFitting } from "../../search/fit.js";
import { parseQuery } from "../../search/query.js";
import type { Facts, SearchIndex } from "../../search/search-index.js";
import { withIndex } from "../../search/with-index.js";
import { DAILY_SUMMARY, type Layer, SESSION_SUMMARY, TRACKED_LAYERS } from "../../store/layout.js";
import { CRYSTAL, isDigest, isRound } from "../../store/memory/digest.js";
import type { Root } from "../../store/root.js";
import { folderTree, overlayTree } from "../../store/tree.js";
import type { View } from "../../store/view.js";
import { byCodeUnit } from "../../text/lines.js";
import { type Item, type MemoryText, memoryItem, turnItem } from "./item.js";
import { markStale, outdatedFinder, withoutRepeats, workPages } from "./marks.js";
import { ringZeroItems } from "./ring-zero.js";
import { type Occasion, ringOf, whatIsTold } from "./told.js";
import { coversAny, isForAgent, type Trigger } from "./triggers.js";

export interface Request extends Occasion {
  ring: number;
  /** 1 leaves out Ring 0, which a running session has already. */
  firstRing?: 0 | 1;
  /** The ids that the session has been given. */
  given?: ReadonlySet<string>;
  task: string;
  /** Whether the agent's host has given it a memory already. */
  isLoaded?: ((memory: MemoryText) => boolean) | undefined;
  /** Set by hooks: nobody asked for memories, so words bring one only on a strong match. */
  isUnasked?: boolean;
}

export interface Selected {
  /** In order of priority. */
  items: Item[];
  omitted: Array<{ id: string; reason: string }>;
  warnings: string[];
}

type IndexedMemory = Facts & { document: number; trigger?: Trigger | undefined };

const MOST_RELEVANT = 12;
const MOST_RECENT = 8;
const RETIRED = ["deprecated", "superseded", "expired"];

/** Everything that rings 0 to n offer for a request, before any budget. */
export async function selectItems(root: View, request: Request): Promise<Selected> {
  const { ring, agent, task, files } = request;
  const layers: Layer[] = ring >= 2 ? [...TRACKED_LAYERS, "sessions"] : [...TRACKED_LAYERS];
  const hasMoment = files.length > 0 || Boolean(request.commands?.length || request.owed?.size);

  const selected = await withIndex(root, layers, (index, warnings): Selected => {
    const omitted: Selected["omitted"] = [];
    const window = ring >= 2 ? crystalWindow(index, isActive).map((crystal) => entryOf(index, crystal)) : [];
    const isIn =
      (number: number) =>
      (facts: Facts): boolean =>
        isForAgent(facts, agent) && currentRing(facts, window) === number;
    const whole = (entry: IndexedMemory): IndexedMemory & ReturnType<SearchIndex["text"]> => ({
      ...entry,
      ...index.text(entry.document),
    });

    const isOutdated = outdatedFinder(root);
    function isCurrent(memory: ReturnType<typeof whole>): boolean {
      if (!isOutdated(memory)) return true;
      omitted.push({ id: memory.id, reason: "its section has changed since it was imported" });
      return false;
    }

    /** What the files and commands, and then the task's words, select in a ring. */
    function fitting(number: number): IndexedMemory[] {
      const entries = (hasMoment ? index.documentsWithTriggers() : []).map((document) => entryOf(index, document));
      const inRing = entries.filter(isIn(number)).map((entry) => ({ ...entry, ring: number }));
      const triggered = whatIsTold(inRing, { ...request, ring: number }).map(
        ({ rule, why }): IndexedMemory => ({ ...rule, trigger: why as Trigger }),
      );
      const isInScope = (facts: Facts): boolean =>
        isIn(number)(facts) && (facts.paths === undefined || files.length === 0 || coversAny(facts.paths, files));
      const byWords = relevantTo(root, index, task, isInScope, request.isUnasked);
      const isNew = ({ document }: IndexedMemory): boolean => triggered.every((entry) => entry.document !== document);
      return [...triggered, ...byWords.filter(isNew).map((entry): IndexedMemory => ({ ...entry, trigger: "words" }))];
    }

    function withNewest(chosen: IndexedMemory[], number: number): IndexedMemory[] {
      const isLeft = (entry: IndexedMemory): boolean =>
        isIn(number)(entry) && chosen.every(({ path }) => path !== entry.path);
      const rest = entriesIn(index, layers).filter(isLeft).filter(isOffPages).sort(newestFirst);
      for (const { id } of rest.slice(MOST_RECENT)) omitted.push({ id, reason: `not among the newest ${MOST_RECENT}` });
      return [...chosen, ...rest.slice(0, MOST_RECENT)];
    }

    /** Digests come after the single memories, and repeat none that the reader has. */
    function toItems(
      entries: IndexedMemory[],
      number: number,
      remarkOn: (entry: IndexedMemory) => string = () => "",
    ): Item[] {
      for (const { id } of entries) told.add(id);
      const skips = (member: Facts): boolean => ringOf(member) === 0 || told.has(member.id);
      const singles = entries
        .filter((entry) => !listsOthers(entry))
        .map(whole)
        .filter(isCurrent)
        .filter((memory) => !request.isLoaded?.(memory));
      const digests = entries.filter(listsOthers).flatMap((entry) => {
        if (number === 3 && isDigest(entry)) return whole(entry);
        const digest = readDigest(index, entry.document, { isActive, skips });
        for (const id of digest?.members ?? []) told.add(id);
        return digest ? { ...entry, ...digest } : [];
      });
      const toItem = (entry: (typeof singles)[number] & Pick<Item, "toldWhole">): Item => ({
        ...memoryItem(entry, number, remarkOn(entry)),
        toldWhole: entry.toldWhole,
        trigger: entry.trigger,
      });
      return [...singles, ...digests].map(toItem);
    }

    const items: Item[] = [];
    const told = new Set(request.given);
    if (request.firstRing !== 1) {
      const rules = entriesIn(index, ["core", "platform"]).filter(isIn(0)).map(whole).filter(isCurrent);
      items.push(...ringZeroItems(root, overlayTree(folderTree(root.dir), root.overrides), rules, agent));
    }
    if (ring >= 1) items.push(...toItems(fitting(1), 1));
    if (ring >= 2) {
      const chosen = fitting(2).filter(({ type }) => type !== DAILY_SUMMARY && type !== CRYSTAL);
      const others = withNewest([...window, ...chosen], 2).slice(window.length);
      const notes = [window.filter(isIn(2)), others].flatMap((entries) => toItems(entries, 2, ({ date = "" }) => date));
      items.push(...withoutRepeats(workPages(root, warnings), notes));
    }
    if (ring >= 3) {
      const history = task === "" ? withNewest(fitting(3), 3) : fitting(3);
      items.push(...toItems(history, 3, ({ status }) => status.replace("active", "")));
    }
    return { items, omitted, warnings };
  });

  if (ring >= 3) {
    const [turns, warnings] = await withIndex(
      root,
      ["evidence"],
      (index, unread) => [selectTurns(root, index, task), unread] as const,
    );
    selected.items.push(...turns);
    selected.warnings.push(...warnings);
  }
  return { ...selected, items: await markStale(root, selected.items) };
}

/** The turns that fit the task or, with no task, those with which the latest session ended. */
function selectTurns(root: Root, index: SearchIndex, task: string): Item[] {
  const isSpoken = ({ role }: Facts): boolean => role !== "tool";
  const toItem = (turn: IndexedMemory): Item => turnItem(turn, index.text(turn.document).body);
  if (task !== "") return relevantTo(root, index, task, isSpoken).map(toItem);
  const ends = index.documentsIn(["evidence"]).filter((turn) => index.neighbour(turn, 1) === undefined);
  const [last] = ends.map((turn) => entryOf(index, turn)).sort(newestFirst);
  if (last === undefined) return [];
  const offsets = Array.from({ length: MOST_RELEVANT }, (_, step) => step + 1 - MOST_RELEVANT);
  const closing = offsets.flatMap((offset) => index.neighbour(last.document, offset) ?? []);
  return closing
    .map((turn) => entryOf(index, turn))
    .filter(isSpoken)
    .map(toItem);
}

/** The session pages already tell of capture's newest notes, so those are not listed again. */
function isOffPages({ type }: Facts): boolean {
  return type !== SESSION_SUMMARY && type !== DAILY_SUMMARY;
}

/** Undefined for what never loads, such as a draft. */
function currentRing(facts: Facts, window: readonly Facts[]): number | undefined {
  if (isActive(facts)) return isCompressed(facts, window) ? 3 : ringOf(facts);
  return RETIRED.includes(facts.status) ? 3 : undefined;
}

/** A crystal stands for the rounds before it, until newer ones push it out of the window. */
function isCompressed({ id, type, path, date = "" }: Facts, window: readonly Facts[]): boolean {
  if (type === CRYSTAL) return window.every((crystal) => crystal.path !== path);
  return isRound({ id, type }) && date < (window[0]?.date ?? "");
}

function listsOthers(facts: Facts): boolean {
  return isDigest(facts) || isRound(facts);
}

function isActive({ status }: Facts): boolean {
  return status === "active";
}

function relevantTo(
  { settings }: Root,
  index: SearchIndex,
  task: string,
  accepts: (facts: Facts) => boolean,
  isStrongNeeded = false,
): IndexedMemory[] {
  if (task === "") return [];
  return rankFitting(index, parseQuery(task), { accepts, settings, limit: MOST_RELEVANT }, isStrongNeeded).map(
    ({ document }) => entryOf(index, document),
  );
}

function entriesIn(index: SearchIndex, layers: readonly Layer[]): IndexedMemory[] {
  return index.documentsIn(layers).map((document) => entryOf(index, document));
}

function entryOf(index: SearchIndex, document: number): IndexedMemory {
  return { ...index.facts(document), document };
}

function newestFirst(first: Facts, second: Facts): number {
  return byCodeUnit(second.date ?? "", first.date ?? "") || byCodeUnit(first.path, second.path);
}
