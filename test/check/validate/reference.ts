import type { Rule } from "../../../src/check/validate/rule.js";

const INTRODUCTION = `# Validation rules

<!-- Generated from src/validate/rules by: npx vitest run test/validate/rules.test.ts --update -->

\`memrepo validate\` exits with 1 on an error, or on a warning under \`--strict\`, and with 2 when the policy is unusable.
It checks \`config.yaml\` and the Markdown at the top of the root and in \`memories/\`, \`memory-sidecar/\` and
\`personal_memory/\`. A private file is checked only if git tracks it or the root has no \`config.yaml\`.

## Policy

Each key of the root's \`policy.json\` replaces that of the bundled \`checks/policy.json\`. \`--policy <file>\` is used in
place of the root's.

| key | value |
| --- | --- |
| \`required_frontmatter_fields\` | The fields that a file in \`core\`, \`platform\` or \`learnings\` needs. |
| \`allowed_layers\`, \`allowed_scopes\`, \`allowed_statuses\` | The values of \`layer\`, \`scope\` and \`status\`. |
| \`secret_patterns\` | JavaScript regular expressions, on top of the built-in detection. Python's leading \`(?i)\`, \`(?m)\` and \`(?s)\`, \`(?P<name>…)\`, \`\\A\` and \`\\Z\` also work. |
| \`schema\` | A JSON Schema (draft 7, 2019-09 or 2020-12) that frontmatter must also meet: inline, or a path from the policy file, inside the project. Every \`$ref\` must lie within it, and \`date\` is the only \`format\` checked. |
| \`rules\` | \`error\`, \`warning\` or \`off\`, by rule id. |

A pattern or schema that takes over a second on one file stops the run with an error.

## Waivers

A memory can excuse itself from a rule, with a reason that its reviewers will read:

\`\`\`yaml
waive:
  broken-link: The report is built by CI and never committed.
\`\`\`

\`secret\`, \`tracked-private-file\` and \`invalid-waiver\` cannot be waived. \`expired\` and \`review-overdue\` can be turned
off, but never raised to errors.

## Rules

Each rule, in \`src/check/validate/rules/\`, has a passing and a failing example.
`;

export function renderReference(rules: readonly Rule[]) {
  const sections = rules.map(
    (rule) =>
      `### ${rule.id}\n\n${rule.severity === "error" ? "An error" : "A warning"} by default, of ${"checkFile" in rule ? "one file" : "the root"}. ${rule.description}`,
  );
  return `${INTRODUCTION}\n${sections.join("\n\n")}\n`;
}
