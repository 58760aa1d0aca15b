import { MemrepoError } from "../text/errors.js";
import { nameKey } from "./entity-names.js";
import { listOf, type Memory, textOf } from "./memory.js";
import { isYamlMap, type YamlMap, type YamlValue } from "./yaml/simple.js";

export const ENTITY = "entity";

export type Relation = { type: string; to: string; since?: string | undefined; until?: string | undefined };

/** What a header adds to the graph. Empty fields are left out. */
export type Details = {
  category?: string | undefined;
  aliases?: string[] | undefined;
  attributes?: Record<string, string> | undefined;
  relations?: Relation[] | undefined;
};

export function readDetails(fields: YamlMap): Details {
  const attributes = Object.entries(isYamlMap(fields.attributes) ? fields.attributes : {});
  return tidyDetails({
    category: textOf(fields.category),
    aliases: listOf(fields.aliases),
    attributes: Object.fromEntries(attributes.map(([key, value]) => [key, flatten(value)])),
    relations: [fields.relations ?? []].flat().flatMap(readRelation),
  });
}

export function tidyDetails({ category, aliases = [], attributes = {}, relations = [] }: Details): Details {
  return {
    ...(category && { category }),
    ...(aliases.length > 0 && { aliases }),
    ...(Object.keys(attributes).length > 0 && { attributes }),
    ...(relations.length > 0 && { relations }),
  };
}

export function readRelation(entry: YamlValue): Relation[] {
  if (!isYamlMap(entry) || textOf(entry.to) === "") return [];
  const [since, until] = [textOf(entry.since) || undefined, textOf(entry.until) || undefined];
  return [{ type: textOf(entry.type) || "related_to", to: textOf(entry.to).normalize("NFC"), since, until }];
}

function flatten(value: YamlValue | undefined): string {
  if (Array.isArray(value)) return value.map(flatten).join(", ");
  return isYamlMap(value) ? JSON.stringify(value) : textOf(value);
}

export function describeAttributes(attributes: Details["attributes"] = {}): string {
  return Object.entries(attributes)
    .map(([key, value]) => `${key}: ${value}`)
    .join("; ");
}

/** An entity's name is its title. */
export function namesOf({ type, title, fields }: Memory): string[] {
  return type === ENTITY ? [title, ...listOf(fields.aliases)] : [];
}

export function entitiesNamed(memories: readonly Memory[], name: string): Memory[] {
  const key = nameKey(name);
  return memories.filter((memory) => namesOf(memory).some((known) => nameKey(known) === key));
}

/** The entity that has this name or alias now. A former name leads to the entity that took its place. */
export function findEntity(
  memories: readonly Memory[],
  name: string,
  statusOf: (memory: Memory) => string,
): Memory | undefined {
  const named = new Set(entitiesNamed(memories, name));
  const isActive = (memory: Memory): boolean => statusOf(memory) === "active";
  if (![...named].some(isActive)) {
    for (const { id } of named) {
      for (const newer of memories) if (newer.type === ENTITY && newer.supersedes.includes(id)) named.add(newer);
    }
  }
  const [match, ...others] = [...named].filter(isActive);
  const twins = others.filter(({ origin }) => origin === match?.origin);
  if (match && twins.length > 0) throw ambiguousName(name, [match, ...twins]);
  return match ?? [...named].at(-1);
}

export function ambiguousName(name: string, matches: ReadonlyArray<{ id: string }>): MemrepoError {
  const ids = matches.map(({ id }) => id).join(" and ");
  return new MemrepoError("ambiguous-name", `"${name}" is the name of ${ids}. Give one of these ids.`);
}
