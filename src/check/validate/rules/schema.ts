import type { ErrorObject } from "ajv";
import hasShape from "#shapes/memory";
import { textOf } from "../../../store/memory/memory.js";
import type { Policy } from "../../../store/settings/policy.js";
import type { YamlMap } from "../../../store/yaml/simple.js";
import { readDay } from "../../../text/dates.js";
import { DATE_FIELDS, durableFields, isDurableMemory, meantFields, respellings } from "../memories.js";
import { type FileRule, memoryWith, type Problem, quote } from "../rule.js";

const missingFrontmatter: FileRule = {
  id: "missing-frontmatter",
  description: "A file in `core`, `platform` or `learnings` starts with frontmatter, unless it is a `README.md`.",
  severity: "error",
  passing: { "memories/rollout_summaries/retries.md": "Retry three times.\n" },
  failing: { "memories/learnings/retries.md": "Retry three times.\n" },
  checkFile(file): Problem[] {
    if (!isDurableMemory(file) || file.frontmatter.kind === "closed") return [];
    const message =
      "The file has no frontmatter. Add the fields between two lines of ---, or write it with memrepo add.";
    return [{ message }];
  },
};

const frontmatterSchema: FileRule = {
  id: "frontmatter-schema",
  description:
    "A durable memory's frontmatter meets `schemas/memory.schema.json`, with the required fields and allowed values of the policy.",
  severity: "error",
  passing: memoryWith("status: draft", "confidence: 0.8"),
  failing: memoryWith("status: done", "confidence: 80"),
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

const POLICY = '{ "schema": { "properties": { "ticket": { "type": "integer" } } } }\n';

const teamSchema: FileRule = {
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

const layerMismatch: FileRule = {
  id: "layer-mismatch",
  description: "A durable memory's `layer` is the folder that it lies in. The folder decides when it loads.",
  severity: "error",
  passing: memoryWith("layer: learnings"),
  failing: memoryWith("layer: core"),
  checkFile(file, policy): Problem[] {
    const layer = textOf(durableFields(file)?.layer).toLowerCase();
    const folder = file.memory?.layer;
    // An unknown layer is for the schema to report.
    if (layer === folder || !policy.allowed_layers.includes(layer)) return [];
    const message = `The layer is ${layer}, but the file lies in ${folder}/. Write layer: ${folder}, or move the file.`;
    return [{ at: ["layer"], message }];
  },
};

const invalidDate: FileRule = {
  id: "invalid-date",
  description:
    "`last_reviewed`, `created` and `expires` are days of the calendar, written so that day and month cannot be confused.",
  severity: "error",
  passing: memoryWith("last_reviewed: 2026-04-05"),
  failing: memoryWith("last_reviewed: 04/05/2026", "created: 2026-02-30"),
  checkFile(file): Problem[] {
    const fields = durableFields(file);
    const problems: Problem[] = [];
    for (const name of DATE_FIELDS) {
      const typed = textOf(fields?.[name]);
      // The memory's own date has been read already.
      const problem = typed !== "" && typed !== file.memory?.date && readDay(typed).problem;
      if (problem) problems.push({ at: [name], message: `${name} ${quote(typed)} ${problem}.` });
    }
    return problems;
  },
};

const nonstandardValue: FileRule = {
  id: "nonstandard-value",
  description: "A value is in its standard spelling. memrepo reads these as they are meant, but other tools may not.",
  severity: "warning",
  passing: memoryWith("status: active", "last_reviewed: 2026-04-19"),
  failing: memoryWith("status: Active", "last_reviewed: 2026/4/19"),
  checkFile(file, policy): Problem[] {
    const fields = durableFields(file) ?? {};
    return Object.entries(respellings(fields, policy)).map(([name, meant]) => ({
      at: [name],
      message: `${name} ${quote(fields[name])} is read as ${quote(meant)}. Write it that way.`,
    }));
  },
};

type SchemaError = Omit<ErrorObject, "schemaPath">;

const TYPE_NAMES: Record<string, string> = {
  string: "text",
  number: "a number",
  integer: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a map",
  null: "empty",
};

/** Where a header departs from the memory schema, with the policy's required fields and allowed values. */
function memorySchemaErrors(fields: YamlMap, policy: Policy): SchemaError[] {
  const errors: SchemaError[] = [];
  for (const name of new Set(policy.required_frontmatter_fields))
    if (fields[name] === undefined)
      errors.push({ keyword: "required", instancePath: "", params: { missingProperty: name } });
  const allowed = { layer: policy.allowed_layers, scope: policy.allowed_scopes, status: policy.allowed_statuses };
  for (const [name, allowedValues] of Object.entries(allowed)) {
    const data = fields[name];
    if (data !== undefined && !allowedValues.includes(data as string))
      errors.push({ keyword: "enum", instancePath: `/${name}`, params: { allowedValues }, data });
  }
  return hasShape(fields) ? errors : [...errors, ...(hasShape.errors ?? [])];
}

/** Words a schema's errors. Fields that are missing from the same place make one problem. */
function schemaProblems(errors: readonly SchemaError[]): Problem[] {
  const missing = new Map<string, string[]>();
  const problems: Problem[] = [];
  for (const error of errors) {
    const { keyword, instancePath, params } = error;
    if (keyword === "required")
      missing.set(instancePath, [...(missing.get(instancePath) ?? []), params.missingProperty]);
    // An `if` only repeats the error of its `then`.
    else if (keyword !== "if") problems.push(describeError(error));
  }
  for (const [pointer, names] of missing) {
    const at = toFieldPath(pointer);
    problems.push({ at, message: `${nameOf(at)} lacks ${names.join(", ")}. Add ${names.length > 1 ? "them" : "it"}.` });
  }
  return problems;
}

function describeError({ keyword, instancePath, params, data, message }: SchemaError): Problem {
  const at = toFieldPath(instancePath);
  const extra = params.additionalProperty ?? params.unevaluatedProperty;
  if (extra !== undefined)
    return { at: [...at, extra], message: `The field ${quote(extra)} is not allowed. Remove it.` };
  const found = `${nameOf(at)} is ${data === "" ? "empty" : quote(data)}`;
  if (keyword === "enum") return { at, message: `${found}; use one of: ${params.allowedValues.join(", ")}.` };
  if (keyword === "const") return { at, message: `${found}, but must be ${JSON.stringify(params.allowedValue)}.` };
  if (data === "") return { at, message: `${found}. Give it a value.` };
  if (keyword !== "type") return { at, message: `${found}, but ${message}.` };
  const types = [params.type].flat().map((type: string) => TYPE_NAMES[type]);
  return { at, message: `${found}, but must be ${types.join(" or ")}.` };
}

function toFieldPath(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

function nameOf(path: readonly string[]): string {
  return path.length === 0 ? "The frontmatter" : `The field ${quote(path.join("."))}`;
}

export const SCHEMA_RULES = [
  missingFrontmatter,
  frontmatterSchema,
  teamSchema,
  layerMismatch,
  invalidDate,
  nonstandardValue,
];
