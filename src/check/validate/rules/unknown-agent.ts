import { AGENTS } from "../../../store/layout.js";
import { isDurableMemory } from "../header.js";
import { type FileRule, type Problem, quote } from "../rule.js";

const PATH = "memories/platform/plans.md";
const KNOWN: readonly string[] = ["all", ...AGENTS];

export const unknownAgent: FileRule = {
  id: "unknown-agent",
  description: "`applies_to` of an active memory names `all` or an agent that memrepo knows, so that it can load.",
  severity: "warning",
  passing: { [PATH]: { header: ["layer: platform", "applies_to: claude-code"] } },
  failing: { [PATH]: { header: ["layer: platform", "applies_to: claude"] } },
  checkFile(file): Problem[] {
    if (file.memory?.status !== "active" || !isDurableMemory(file)) return [];
    return file.memory.appliesTo
      .filter((agent) => !KNOWN.includes(agent))
      .map((agent) => ({
        at: ["applies_to"],
        message: `No known agent is named ${quote(agent)}, so none loads this by that name. Use one of: ${KNOWN.join(", ")}.`,
      }));
  },
};
