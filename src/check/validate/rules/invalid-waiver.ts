import { textOf } from "../../../store/memory.js";
import { isYamlMap, type YamlValue } from "../../../store/yaml/simple.js";
import { isDurableMemory } from "../header.js";
import { type FileRule, type Problem, quote } from "../rule.js";
import { canBeWaived } from "../waivers.js";

export const invalidWaiver: FileRule = {
  id: "invalid-waiver",
  description: "Each entry of `waive` names a rule that can be waived, and gives a reason.",
  severity: "error",
  passing: {
    "memories/learnings/tax.md": {
      header: ["last_reviewed: 2020-01-15", "waive: { review-overdue: The law has not changed }"],
    },
  },
  failing: { "memories/learnings/tax.md": { header: ['waive: { review-overdue: "" }'] } },
  checkFile(file, { ruleIds }): Problem[] {
    const waive = file.fields?.waive;
    if (waive === undefined || waive === "") return [];
    if (!isYamlMap(waive)) {
      // In a durable memory the schema reports this.
      return isDurableMemory(file) ? [] : [{ at: ["waive"], message: "Write waive as a map: { rule-id: reason }." }];
    }
    return Object.entries(waive).flatMap(([rule, reason]) => {
      const message = findFault(rule, reason, ruleIds);
      return message ? { at: ["waive", rule], message } : [];
    });
  },
};

function findFault(rule: string, reason: YamlValue, ruleIds: readonly string[]): string | undefined {
  if (!ruleIds.includes(rule)) return `There is no rule ${quote(rule)}. Use the id that the finding shows.`;
  if (!canBeWaived(rule)) return `The rule ${rule} cannot be waived. Remove the waiver and mend the finding.`;
  return textOf(reason) === "" ? `The waiver of ${rule} has no reason, so it does not count. Say why.` : undefined;
}
