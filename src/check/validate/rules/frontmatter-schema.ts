import { DATE_FIELDS, durableFields, meantFields } from "../header.js";
import type { FileRule, Problem } from "../rule.js";
import { memorySchemaErrors, schemaProblems } from "../schema-problems.js";

export const frontmatterSchema: FileRule = {
  id: "frontmatter-schema",
  description:
    "A durable memory's frontmatter meets `schemas/memory.schema.json`, with the required fields and allowed values of the policy.",
  severity: "error",
  passing: { "memories/learnings/retries.md": { header: ["status: draft", "confidence: 0.8"] } },
  failing: { "memories/learnings/retries.md": { header: ["status: done", "confidence: 80"] } },
  checkFile(file, policy): Problem[] {
    const fields = durableFields(file);
    if (!fields) return [];
    // `invalid-date` says more about these than a pattern can.
    const errors = memorySchemaErrors(meantFields(fields, policy), policy).filter(
      ({ keyword, instancePath, data }) =>
        !(keyword === "pattern" && data !== "" && DATE_FIELDS.includes(instancePath.slice(1))),
    );
    return schemaProblems(errors);
  },
};
