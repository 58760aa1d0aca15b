import type { ErrorObject } from "ajv";
import hasShape from "#shapes/memory";
import type { Policy } from "../../store/policy.js";
import type { YamlMap } from "../../store/yaml/simple.js";
import { type Problem, quote } from "./rule.js";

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
export function memorySchemaErrors(fields: YamlMap, policy: Policy): SchemaError[] {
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
export function schemaProblems(errors: readonly SchemaError[]): Problem[] {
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
