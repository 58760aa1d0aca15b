import { findAgent, guessType, isTaskState } from "../../language/statements/index.js";
import { type Size, sizeOf } from "../../read/load/fit.js";
import { memoryItem } from "../../read/load/item.js";
import { ringZeroItems, ringZeroLimit } from "../../read/load/ring-zero.js";
import { AGENTS } from "../../store/layout.js";
import type { Memory } from "../../store/memory.js";
import type { Root } from "../../store/root.js";
import { folderTree } from "../../store/tree.js";
import { blankFences } from "../../text/markdown/parse.js";
import type { Newcomer } from "./entry.js";

/** The rest is for the frame around a load, and for the rules that the team adds later. */
const SHARE_OF_BUDGET = 0.7;
/** A section of this many tokens ranks half as high as a single line that is as much of a rule. */
const LONG_SECTION = 400;
const MOST_LINES_READ = 30;
const CODE_OR_TABLE = /^\s*(?:```|~~~|\|)/;
const BULLET = /^\s*(?:[-*+]|\d+[.)]) +(?:\[[ x]\] )?|\*\*/g;

/** Moves always-on newcomers to core or platform, the most rule-like first, while their whole text fits. Gives the rest. */
export function fillRingZero(root: Root, newcomers: readonly Newcomer[], active: readonly Memory[]): Newcomer[] {
  const limit = ringZeroLimit(root.settings);
  const tree = folderTree(root.dir);
  const used = AGENTS.map((agent) => ({
    agent,
    ...sizeOf(
      ringZeroItems(root, tree, active, agent)
        .map(({ full }) => full)
        .join("\n"),
    ),
  }));
  const candidates = newcomers.filter(isForRingZero).map((newcomer) => {
    const { draft } = newcomer.entry;
    const size = sizeOf(`${memoryItem({ ...draft, id: newcomer.id, path: "" }, 0).full}\n`);
    const rank = newcomer.earlier ? 2 : shareOfRules(draft.summary, draft.body) / (1 + size.tokens / LONG_SECTION);
    return { newcomer, size, rank };
  });
  for (const { newcomer, size } of candidates.sort((a, b) => b.rank - a.rank)) {
    const { appliesTo } = newcomer.entry.draft;
    const accounts = used.filter(({ agent }) => appliesTo === "all" || appliesTo === agent);
    // A rule that was in Ring 0 before it changed may use the reserve.
    const share = newcomer.earlier ? 1 : SHARE_OF_BUDGET;
    const fits = ({ tokens, bytes }: Size): boolean =>
      tokens + size.tokens <= limit.tokens * share && bytes + size.bytes <= limit.bytes * share;
    if (!accounts.every(fits)) continue;
    for (const account of accounts) {
      account.tokens += size.tokens;
      account.bytes += size.bytes;
    }
    newcomer.layer = appliesTo === "all" ? "core" : "platform";
  }
  return newcomers.filter(isForRingZero);
}

function isForRingZero({ entry, copies, earlier, layer }: Newcomer): boolean {
  if (layer !== "learnings" || entry.hazard) return false;
  if (earlier) return earlier.layer === "core" || earlier.layer === "platform";
  const { summary, paths, appliesTo } = entry.draft;
  const isAlways = [entry, ...copies].some(({ piece }) => piece.destination === "always");
  return isAlways && paths.length === 0 && !isTaskState(summary) && (appliesTo !== "all" || !findAgent(summary));
}

/** The share of its lines that tell an agent what to do. */
function shareOfRules(summary: string, body: string): number {
  const linesOf = (text: string): string[] =>
    [summary, ...text.split("\n")].slice(0, MOST_LINES_READ).filter((line) => line.trim() !== "");
  const lines = linesOf(body);
  const rules = linesOf(blankFences(body)).filter(
    (line) => !CODE_OR_TABLE.test(line) && guessType(line.replace(BULLET, "")) !== "fact",
  );
  return rules.length / lines.length;
}
