import { findAgent, isTaskState } from "../../language/statements/index.js";
import type { Size } from "../../read/load/fit.js";
import { sizeOf } from "../../read/load/fit.js";
import { memoryItem } from "../../read/load/item.js";
import { ringOf, ringZeroLimit, ringZeroRules } from "../../read/load/ring-zero.js";
import { AGENTS } from "../../store/layout.js";
import type { Memory } from "../../store/memory.js";
import type { Root } from "../../store/root.js";
import { isExcerpt } from "../../text/excerpt.js";
import { blankFences } from "../../text/markdown/parse.js";
import type { Entry, Newcomer } from "./entry.js";
import { headingsOf, isOccasional, namesOnlyExamples, TriggerGuesser } from "./infer-triggers.js";
import { CONVENTIONS, isDirective } from "./split/kind.js";

/** Kept free for the frame, the invitation to propose lessons and the index of titles. */
const RESERVE: Size = { tokens: 250, bytes: 1000 };
/** Rules for each 100 tokens from which a section is worth giving with any source file. */
const LEAST_DENSITY = 1;
const FENCE_OR_RULER = /^\s*(?:```|~~~|[-|: ]+$)/;
const BULLET = /^\s*(?:[-*+]|\d+[.)]) +(?:\[[ x]\] )?/;

/**
 * Puts what hosts gave to every session where it will still arrive: in Ring 0 while there is room, the most rules for
 * a token first, and else with the files and commands that it is about. Returns the rules that got neither.
 */
export function placeNewcomers(root: Root, newcomers: readonly Newcomer[], active: readonly Memory[]): Newcomer[] {
  const unplaced = newcomers.filter(isUnplaced);
  if (unplaced.length === 0) return [];
  const guesser = new TriggerGuesser(root);
  const takeRoom = ringZeroRoom(root, active);
  const sections = unplaced.map((newcomer) => {
    const { draft } = newcomer.entry;
    const size = sizeOf(`${memoryItem({ ...draft, id: newcomer.id, path: "" }, 0).full}\n`);
    return { newcomer, size, density: (100 * countRules(newcomer.entry)) / size.tokens };
  });
  // A section that changed keeps its place.
  sections.sort(
    (a, b) =>
      Number(b.newcomer.earlier !== undefined) - Number(a.newcomer.earlier !== undefined) || b.density - a.density,
  );

  const leftOut: Newcomer[] = [];
  for (const { newcomer, size, density } of sections) {
    const { entry, earlier } = newcomer;
    const { summary, appliesTo } = entry.draft;
    const mayBeInRingZero = earlier
      ? ringOf(earlier) === 0
      : !isTaskState(summary) && (appliesTo !== "all" || !findAgent(summary));
    if (mayBeInRingZero && density > 0 && takeRoom(appliesTo, size, earlier ? { tokens: 0, bytes: 0 } : RESERVE)) {
      newcomer.layer = appliesTo === "all" ? "core" : "platform";
      continue;
    }
    const hasOwn = earlier && earlier.paths.length + earlier.commands.length > 0;
    const { paths, commands } = hasOwn ? earlier : guesser.guess(entry);
    const isGeneral =
      !hasOwn && commands.length === 0 && namesOnlyExamples(paths) && density >= LEAST_DENSITY && !isOccasional(entry);
    newcomer.inferred = { paths: isGeneral ? guesser.sourceGlobs() : paths, commands };
    if (entry.piece.destination === "always" && newcomer.inferred.paths.length + commands.length === 0)
      leftOut.push(newcomer);
  }
  return leftOut;
}

function isUnplaced({ entry, copies, earlier, layer }: Newcomer): boolean {
  if (layer !== "learnings" || entry.hazard || entry.draft.paths.length > 0) return false;
  return (earlier && ringOf(earlier) === 0) || [entry, ...copies].some(({ wasAlwaysLoaded }) => wasAlwaysLoaded);
}

/** Gives a function that takes room for a rule, if every agent that it is for has that much. */
function ringZeroRoom(
  root: Root,
  active: readonly Memory[],
): (appliesTo: string, size: Size, reserve: Size) => boolean {
  const limit = ringZeroLimit(root.settings);
  const used = AGENTS.map((agent) => ({
    agent,
    ...sizeOf(
      ringZeroRules(active, agent)
        .map(({ full }) => full)
        .join("\n"),
    ),
  }));
  return (appliesTo, size, reserve) => {
    const accounts = used.filter(({ agent }) => appliesTo === "all" || appliesTo === agent);
    const fits = (account: Size): boolean =>
      (["tokens", "bytes"] as const).every((unit) => account[unit] + size[unit] + reserve[unit] <= limit[unit]);
    if (!accounts.every(fits)) return false;
    for (const account of accounts) {
      account.tokens += size.tokens;
      account.bytes += size.bytes;
    }
    return true;
  };
}

/** The lines that tell an agent what to do. Another item of a list or a table may be a rule too, and counts for less. */
function countRules(entry: Entry): number {
  const { summary, body } = entry.draft;
  const text = isExcerpt(summary, body) ? body : `${summary}\n${body}`;
  const lines = blankFences(text)
    .split("\n")
    .filter((line) => line.trim() !== "" && !FENCE_OR_RULER.test(line));
  const isConvention = CONVENTIONS.test(headingsOf(entry).at(-1) ?? "");
  const weights = lines.map((line): number => {
    if (isDirective(line.replace(BULLET, "").replaceAll("**", ""))) return 1;
    const isItem = BULLET.test(line) || line.startsWith("|");
    if (entry.piece.destination === "always" || (isItem && isConvention)) return 0.8;
    return isItem ? 0.3 : 0;
  });
  return weights.reduce((sum, weight) => sum + weight, 0) * (isOccasional(entry) ? 0.5 : 1);
}
