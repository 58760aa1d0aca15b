import { isDurable, isMemoryPath } from "../../store/layout.js";
import type { MemoryFile } from "../../store/memory-file.js";
import type { Policy } from "../../store/policy.js";
import type { YamlMap, YamlValue } from "../../store/yaml/simple.js";
import { readDay } from "../../text/dates.js";

export const DATE_FIELDS = ["last_reviewed", "created", "expires"];
const STANDARD_DAY = /^\d{4}-\d\d-\d\d$/;
const SPELLINGS: Array<{ name: string; standard: (typed: string, policy: Policy) => string | undefined }> = [
  { name: "layer", standard: (typed, policy) => findWord(policy.allowed_layers, typed) },
  { name: "scope", standard: (typed, policy) => findWord(policy.allowed_scopes, typed) },
  { name: "status", standard: (typed, policy) => findWord(policy.allowed_statuses, typed) },
  ...DATE_FIELDS.map((name) => ({ name, standard: standardDay })),
  ...["confidence", "importance"].map((name) => ({ name, standard: standardNumber })),
];

/** The header of a file in core, platform or learnings. Elsewhere a header is optional and its values are free. */
export function durableFields({ memory, frontmatter, path }: MemoryFile): YamlMap | undefined {
  return isDurableMemory({ memory, path }) && frontmatter.kind === "closed" ? memory?.fields : undefined;
}

export function isDurableMemory({ memory, path }: Pick<MemoryFile, "memory" | "path">): boolean {
  return isDurable(memory?.layer) && isMemoryPath(path);
}

/** The standard spelling of each value that is written another way but has one clear meaning. */
export function respellings(fields: YamlMap, policy: Policy): Record<string, string> {
  const changed: Record<string, string> = {};
  for (const { name, standard } of SPELLINGS) {
    const typed = fields[name];
    const meant = typeof typed === "string" ? standard(typed, policy) : undefined;
    if (meant !== undefined && meant !== typed) changed[name] = meant;
  }
  return changed;
}

function standardDay(typed: string): string | undefined {
  return STANDARD_DAY.test(typed) ? typed : readDay(typed).day;
}

function standardNumber(typed: string): string {
  return typed.replace(/^(\d),(?=\d+$)/, "$1.");
}

function findWord(allowed: readonly string[], typed: string): string | undefined {
  return allowed.includes(typed) ? typed : allowed.find((word) => word.toLowerCase() === typed.trim().toLowerCase());
}

/** A copy of the header for a schema, which coerces in place: values as meant, and no optional field left blank. */
export function meantFields(fields: YamlMap, policy: Policy): YamlMap {
  const meant: YamlMap = Object.assign({ ...fields }, respellings(fields, policy));
  for (const name in meant) {
    const value = meant[name] as YamlValue;
    if (typeof value !== "string") meant[name] = copyValue(value);
    else if (value.trim() !== "") continue;
    else if (policy.required_frontmatter_fields.includes(name)) meant[name] = "";
    else delete meant[name];
  }
  return meant;
}

function copyValue(value: YamlValue): YamlValue {
  if (typeof value === "string") return value;
  return Array.isArray(value) ? value.map(copyValue) : structuredClone(value);
}
