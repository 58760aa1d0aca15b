import { describeRingZeroCost, ringZeroRules, wholeSize } from "../../../read/load/ring-zero.js";
import { AGENTS, CONFIG_FILE } from "../../../store/layout.js";
import { currentMemories } from "../memories.js";
import type { RootProblem, RootRule } from "../rule.js";

const RULE = { "memories/core/tests.md": { header: ["layer: core", "summary: Start a bug fix with a failing test."] } };

export const ringZeroBudget: RootRule = {
  id: "ring-zero-budget",
  description:
    "For every agent, the rules of Ring 0 fit `budget.ring0` (tokens) and `budget.bytes`. More is still given, and costs every session. The finding is on the largest rule.",
  severity: "warning",
  passing: RULE,
  failing: { ...RULE, "config.yaml": "budget:\n  ring0: 5\n" },
  checkRoot(checked): RootProblem[] {
    const active = currentMemories(checked);
    const rings = AGENTS.map((agent) => ringZeroRules(active, agent)).map((rules) => ({
      rules,
      size: wholeSize(rules),
    }));
    const { rules, size } = rings.reduce((most, ring) => (ring.size.tokens > most.size.tokens ? ring : most));
    const message = describeRingZeroCost(size, checked.root.settings);
    const [largest] = rules.filter(({ origin }) => !origin).sort((a, b) => b.full.length - a.full.length);
    return message ? [{ path: largest?.path ?? CONFIG_FILE, message }] : [];
  },
};
