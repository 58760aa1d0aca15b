import { fitItems } from "../../../read/load/fit.js";
import { ringOf, ringZeroItems, ringZeroLimit } from "../../../read/load/ring-zero.js";
import { AGENTS } from "../../../store/layout.js";
import type { Tree } from "../../../store/tree.js";
import { currentMemories } from "../memories.js";
import { quote, type RootProblem, type RootRule } from "../rule.js";

const RULE = { "memories/core/tests.md": { header: ["layer: core", "summary: Start a bug fix with a failing test."] } };

export const ringZeroBudget: RootRule = {
  id: "ring-zero-budget",
  description:
    "For every agent, each item of Ring 0 fits `budget.ring0` (tokens) and `budget.bytes`, at least as its summary. The finding is on the item that would be left out.",
  severity: "warning",
  passing: RULE,
  failing: { ...RULE, "config.yaml": "budget:\n  ring0: 50\n" },
  checkRoot(checked): RootProblem[] {
    const { root, files } = checked;
    const limit = ringZeroLimit(root.settings);
    const rules = currentMemories(checked).filter((memory) => ringOf(memory) === 0);
    const tree: Tree = {
      list: () => ({ files: [...files.keys()], skipped: [] }),
      read: (path) => Buffer.from(files.get(path)?.text ?? ""),
    };
    const evictedFor = (agent?: string): Array<{ id: string; path: string }> =>
      fitItems(ringZeroItems(root, tree, rules, agent), limit).dropped;

    const evictions = new Map<string, { id: string; agents: string[] }>();
    const shared = evictedFor();
    for (const agent of AGENTS) {
      const hasOwnRules = rules.some(({ appliesTo }) => appliesTo.includes(agent));
      for (const { id, path } of hasOwnRules ? evictedFor(agent) : shared)
        evictions.set(path, { id, agents: [...(evictions.get(path)?.agents ?? []), agent] });
    }
    return [...evictions].map(([path, { id, agents }]) => ({
      path,
      message: `Ring 0 is over its budget of ${limit.tokens} tokens or ${limit.bytes} bytes, so ${quote(id)} is left out for ${agents.length === AGENTS.length ? "every agent" : agents.join(", ")}. Shorten summaries, move a rule to learnings, or raise the budget in config.yaml.`,
    }));
  },
};
