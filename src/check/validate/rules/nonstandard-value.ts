import { durableFields, respellings } from "../header.js";
import { type FileRule, type Problem, quote } from "../rule.js";

export const nonstandardValue: FileRule = {
  id: "nonstandard-value",
  description: "A value is in its standard spelling. memrepo reads these as they are meant, but other tools may not.",
  severity: "warning",
  passing: { "memories/learnings/retries.md": { header: ["status: active", "last_reviewed: 2026-04-19"] } },
  failing: { "memories/learnings/retries.md": { header: ["status: Active", "last_reviewed: 2026/4/19"] } },
  checkFile(file, policy): Problem[] {
    const fields = durableFields(file) ?? {};
    return Object.entries(respellings(fields, policy)).map(([name, meant]) => ({
      at: [name],
      message: `${name} ${quote(fields[name])} is read as ${quote(meant)}. Write it that way.`,
    }));
  },
};
