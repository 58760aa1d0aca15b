import { durableFields, meantFields } from "../header.js";
import type { FileRule, Problem } from "../rule.js";
import { schemaProblems } from "../schema-problems.js";

const POLICY = '{ "schema": { "properties": { "ticket": { "type": "integer" } } } }\n';

export const teamSchema: FileRule = {
  id: "team-schema",
  description: "A durable memory's frontmatter also meets the JSON Schema that the policy gives as `schema`.",
  severity: "error",
  passing: { "policy.json": POLICY, "memories/learnings/retries.md": { header: ["ticket: 212"] } },
  failing: { "policy.json": POLICY, "memories/learnings/retries.md": { header: ["ticket: soon"] } },
  isTimed: true,
  checkFile(file, policy): Problem[] {
    const matches = policy.matchesTeamSchema;
    const fields = matches && durableFields(file);
    if (!matches || !fields) return [];
    const meant = meantFields(fields, policy);
    // Coercion follows `type`, so a bare `const: true` or `enum: [1, 2]` needs the typed reading too.
    const typed = JSON.parse(JSON.stringify(meant), toTyped);
    if (matches(meant)) return [];
    const textErrors = matches.errors ?? [];
    if (matches(typed)) return [];
    const typedErrors = matches.errors ?? [];
    return schemaProblems(typedErrors.length < textErrors.length ? typedErrors : textErrors);
  },
};

function toTyped(_name: string, value: unknown): unknown {
  if (value === "true" || value === "false") return value === "true";
  return typeof value === "string" && Number.isFinite(Number(value)) && String(Number(value)) === value
    ? Number(value)
    : value;
}
