import { findAgent } from "../../../language/statements/index.js";
import type { FileRule, Problem } from "../rule.js";

const PATH = "memories/core/sandbox.md";

export const coreRuntimeQuirk: FileRule = {
  id: "core-runtime-quirk",
  description:
    "An active memory in `core` holds for every agent: neither its `applies_to` nor its summary singles out one.",
  severity: "warning",
  passing: { [PATH]: { header: ["layer: core", "summary: The tests need no network."] } },
  failing: { [PATH]: { header: ["layer: core", "summary: The Codex sandbox has no network."] } },
  checkFile({ memory }): Problem[] {
    if (memory?.layer !== "core" || memory.status !== "active") return [];
    const { appliesTo, summary } = memory;
    if (appliesTo.length === 1 && appliesTo[0] !== "all")
      return [{ at: ["applies_to"], message: "This applies to one agent only. Move it to platform." }];
    const agent = findAgent(summary);
    if (agent === undefined) return [];
    return [
      { at: ["summary"], message: `This is about ${agent} alone. Move it to platform, with applies_to: ${agent}.` },
    ];
  },
};
