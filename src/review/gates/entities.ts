import { compareStatements } from "../../language/compare/index.js";
import type { Draft, Intent } from "../../store/draft.js";
import {
  type Details,
  ENTITY,
  entitiesNamed,
  type Relation,
  readDetails,
  readRelation,
  tidyDetails,
} from "../../store/entity.js";
import { nameKey } from "../../store/entity-names.js";
import { listOf, type Memory } from "../../store/memory.js";
import { isYamlMap } from "../../store/yaml/simple.js";
import type { Fields, FieldValue } from "../../store/yaml/write.js";
import { addingDetail, clashing, keptBeside, type Verdict } from "./verdict.js";

/** An entity is known by its name. Two services may well be described in the same words. */
export function decideEntity(active: readonly Memory[], draft: Draft, intent: Intent): Verdict {
  const { category, aliases = [], attributes = {} } = draft.details ?? {};
  const [named] = entitiesNamed(active, draft.title);
  const target = named ?? aliases.flatMap((alias) => entitiesNamed(active, alias))[0];
  if (target === undefined) return { decision: "add", reasons: [] };
  if (intent.keepBoth) return keptBeside(target);

  const known = readDetails(target.fields);
  const said = compareStatements(target.summary, draft.summary);
  const isOnlyName = nameKey(draft.summary.replace(/[.。]$/, "")) === nameKey(draft.title);
  const clashes = [
    ...(named ? [] : ["an alias is its name already"]),
    ...(category && known.category && category.toLowerCase() !== known.category.toLowerCase()
      ? [`its category is ${known.category}`]
      : []),
    ...Object.entries(known.attributes ?? {}).flatMap(([key, value]) =>
      Object.hasOwn(attributes, key) && attributes[key] !== value ? `its ${key} is ${value}` : [],
    ),
    ...(said.verdict === "conflict" && !isOnlyName ? [said.reason] : []),
  ];
  if (clashes.length > 0) return clashing(target, `It contradicts ${target.id}: ${clashes.join(", ")}.`, intent);
  const isSaid = isOnlyName || (said.verdict === "same" && !said.addsDetail) || target.body.includes(draft.summary);
  if (isSaid && target.body.includes(draft.body) && !hasNewDetails(target, draft))
    return { decision: "revalidate", target, reasons: [`${target.id} says this already.`] };
  const isBetterWorded = !isSaid && (said.verdict === "same" || target.summary === target.title);
  const addition = isSaid || isBetterWorded ? undefined : draft.summary;
  return addingDetail(target, { isBetterWorded, addition });
}

export function hasNewDetails(target: Memory, draft: Draft): boolean {
  return Object.values(mergeDetails(target, draft)).some((value) => value !== undefined);
}

/** The fields of a memory that a draft's details change. Keys that memrepo does not know are kept. */
export function mergeDetails({ fields }: Memory, { details = {} }: Draft): Fields {
  const known = readDetails(fields);
  const aliases = details.aliases?.filter((alias) => !known.aliases?.includes(alias)) ?? [];
  const attributes = Object.entries(details.attributes ?? {}).filter(([key, to]) => known.attributes?.[key] !== to);
  const relations = [fields.relations ?? []].flat();
  const before = JSON.stringify(relations);
  for (const added of details.relations ?? []) {
    const at = relations.findIndex((entry) => readRelation(entry).some((relation) => isSameSpell(relation, added)));
    const entry = relations[at];
    const given = Object.entries(added).filter((pair): pair is [string, string] => pair[1] !== undefined);
    relations[at < 0 ? relations.length : at] = { ...(isYamlMap(entry) && entry), ...Object.fromEntries(given) };
  }
  const kept = isYamlMap(fields.attributes) && fields.attributes;
  return {
    category: known.category ? undefined : details.category,
    aliases: aliases.length > 0 ? [...listOf(fields.aliases), ...aliases] : undefined,
    attributes: attributes.length > 0 ? { ...kept, ...Object.fromEntries(attributes) } : undefined,
    relations: JSON.stringify(relations) === before ? undefined : (relations as FieldValue[]),
  };
}

/** A relation that ended may begin again, which is another entry. */
function isSameSpell(known: Relation, added: Relation): boolean {
  if (known.type !== added.type || known.to !== added.to) return false;
  if (known.until === undefined) return !(known.since && added.until && added.until <= known.since);
  return added.until === known.until || (added.since !== undefined && added.since === known.since);
}

/** An entity's next version keeps whatever its author does not give anew. */
export function inheritDetails(draft: Draft, older: Memory | undefined): Details {
  const own = draft.details ?? {};
  if (draft.type !== ENTITY || older?.type !== ENTITY) return own;
  const known = readDetails(older.fields);
  const isKept = ({ type, until }: Relation): boolean =>
    until === undefined && !own.relations?.some((relation) => relation.type === type);
  return tidyDetails({
    category: own.category ?? known.category,
    aliases: [...new Set([...(known.aliases ?? []), ...(own.aliases ?? [])])],
    attributes: { ...known.attributes, ...own.attributes },
    relations: [...(known.relations ?? []).filter(isKept), ...(own.relations ?? [])],
  });
}
