import { isDurable, isMemoryPath } from "../../store/layout.js";
import type { MemoryFile } from "../../store/memory/file.js";
import { activeMemories, type Memory, textOf } from "../../store/memory/memory.js";
import { readInherited } from "../../store/memory/read.js";
import { findExtended } from "../../store/origins.js";
import type { Policy } from "../../store/settings/policy.js";
import { isYamlMap, type YamlMap, type YamlValue } from "../../store/yaml/simple.js";
import { readDay } from "../../text/dates.js";
import { type CheckedRoot, type FieldPath, oncePerRoot } from "./rule.js";

interface Relation {
  type: string;
  to: string;
  at: FieldPath;
}

/** The readable memories of core, platform and learnings, in order of path. */
export const durableMemories = oncePerRoot(({ files }): Memory[] =>
  [...files.values()].filter(isDurableMemory).map(({ memory }) => memory as Memory),
);

/** The durable memories that agents are told: active, not replaced and not expired. */
export const currentMemories = oncePerRoot((checked): Memory[] => activeMemories(durableMemories(checked)));

/** The well-formed entries of `relations`; the schema reports the others. */
export function listRelations({ fields: { relations } }: Memory): Relation[] {
  if (!Array.isArray(relations)) return [];
  return relations.flatMap((entry, index) =>
    isYamlMap(entry) && textOf(entry.to) !== ""
      ? { type: textOf(entry.type), to: textOf(entry.to).normalize("NFC"), at: ["relations", index, "to"] }
      : [],
  );
}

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
export function durableFields(file: MemoryFile): YamlMap | undefined {
  return isDurableMemory(file) && file.frontmatter.kind === "closed" ? file.fields : undefined;
}

export function isDurableMemory({ memory, path }: MemoryFile): boolean {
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

interface Superseded {
  id: string;
  at: FieldPath;
}

/** The ids that a durable memory replaces, each with its place in the header. */
export function listSuperseded(file: MemoryFile): Superseded[] {
  if (!file.memory?.supersedes.length || !isDurableMemory(file)) return [];
  return file.memory.supersedes.map((id, index) => ({ id, at: ["supersedes", index] }));
}

export function looksLikePath(id: string): boolean {
  return /[/\\]|\.md$/i.test(id);
}

/** The entries of `supersedes` that name no file of the root. */
export function findUnknownSuperseded(checked: CheckedRoot): Array<Superseded & { path: string }> {
  const ids = knownIds(checked);
  return [...checked.files.values()].flatMap((file) =>
    listSuperseded(file).flatMap((entry) => (ids.has(entry.id) ? [] : { ...entry, path: file.path })),
  );
}

/** While an extended root is missing, any id may be one of its own; `missing-extends` reports that instead. */
export const knownIds = oncePerRoot(({ root, files }): Pick<Set<string>, "has"> => {
  const { origins, warnings } = findExtended(root);
  if (warnings.length > 0) return { has: (id: string): boolean => !looksLikePath(id) };
  return new Set([...[...files.values()].map(idOf), ...readInherited(origins).memories.map(({ id }) => id)]);
});

// A broken file has its own finding, and should not cause one in every file that names it.
function idOf({ memory, fields, problem, text }: MemoryFile): string {
  if (memory) return memory.id;
  const typed = problem ? /^id: +["']?([^\s"']+)/m.exec(text)?.[1] : fields?.id;
  return textOf(typed).normalize("NFC");
}
