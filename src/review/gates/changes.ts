import { isDeepStrictEqual } from "node:util";
import { mergeCites } from "../../store/cite/make.js";
import type { Draft } from "../../store/memory/draft.js";
import { editFields, editText, withBody } from "../../store/memory/edit-fields.js";
import {
  type Details,
  ENTITY,
  type Relation,
  readDetails,
  readRelation,
  tidyDetails,
} from "../../store/memory/entity.js";
import { renderMemoryFile } from "../../store/memory/file.js";
import { listOf, type Memory } from "../../store/memory/memory.js";
import type { Revision } from "../../store/private/candidate.js";
import { isYamlMap } from "../../store/yaml/simple.js";
import type { Fields, FieldValue } from "../../store/yaml/write.js";
import { localDay } from "../../text/dates.js";
import { shortHash } from "../../text/hash.js";
import { oneLine } from "../../text/lines.js";

/** A memory's file with today's date and whatever a draft adds to it. `addition` is another statement about an entity. */
export function refreshFile(target: Memory, bytes: Buffer, draft: Draft, addition: string | undefined): Buffer {
  const tags = [...new Set([...target.tags, ...draft.tags])];
  const hasOnlyName = target.summary === target.title;
  const edited = editFields(target.path, bytes, {
    summary: hasOnlyName ? addition : undefined,
    last_reviewed: localDay(),
    tags: tags.length > target.tags.length ? tags : undefined,
    ...newTriggers(target, draft),
    cites: draft.cites?.length ? mergeCites(target, draft.cites) : undefined,
    expires: draft.expires,
    ...mergeDetails(target, draft),
  });
  const added = [!hasOnlyName && addition, hasNewBody(target, draft) && draft.body].filter(Boolean).join("\n\n");
  if (added === "") return edited;
  return editText(edited, (text, lineEnd) => text.trimEnd() + `\n\n${added}\n`.replaceAll("\n", lineEnd));
}

export function hasNewBody(target: Memory, draft: Draft): boolean {
  return !oneLine(target.body).includes(oneLine(draft.body));
}

/** The fields that change when a draft's commands, and its guard with its paths, join a memory that says the same. */
export function newTriggers(target: Memory, { commands = [], guard, paths }: Draft): Fields {
  const all = [...new Set([...target.commands, ...commands])];
  const scope = [...new Set([...target.paths, ...paths])];
  return {
    ...(all.length > target.commands.length && { commands: all }),
    ...(guard && !isDeepStrictEqual(guard, target.guard) && { guard }),
    ...(guard && scope.length > target.paths.length && { paths: scope }),
  };
}

export function hasNewDetails(target: Memory, draft: Draft): boolean {
  return Object.values(mergeDetails(target, draft)).some((value) => value !== undefined);
}

/** The fields of a memory that a draft's details change. Keys that memrepo does not know are kept. */
function mergeDetails({ fields }: Memory, { details = {} }: Draft): Fields {
  const known = readDetails(fields);
  const aliases = details.aliases?.filter((alias) => !known.aliases?.includes(alias)) ?? [];
  const attributes = Object.entries(details.attributes ?? {}).filter(([key, to]) => known.attributes?.[key] !== to);
  const relations = [fields.relations ?? []].flat();
  const before = JSON.stringify(relations);
  for (const added of details.relations ?? []) {
    const at = relations.findIndex((entry) => readRelation(entry).some((relation) => isSamePeriod(relation, added)));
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
function isSamePeriod(known: Relation, added: Relation): boolean {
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

type Files = Array<[path: string, bytes: Buffer]>;

export function basisOf(memories: readonly Memory[]): Record<string, string> {
  return Object.fromEntries(memories.map((memory) => [memory.id, hashOf(memory)]));
}

function hashOf({ summary, body }: Memory): string {
  return shortHash(`${summary}\n${body}`, 12);
}

/** The files after a revision, or why it no longer fits these memories. */
export function applyRevision(
  { basis, changes }: Revision,
  active: readonly Memory[],
  read: (path: string) => Buffer | undefined,
): Files | string {
  const own = new Map(
    active.filter(({ id, origin }) => !origin && Object.hasOwn(basis, id)).map((one) => [one.id, one]),
  );
  for (const [id, hash] of Object.entries(basis)) {
    const memory = own.get(id);
    if (memory && hashOf(memory) === hash) continue;
    return `It rests on ${id}, which has changed or is not merged yet. Run "memrepo consolidate" again, or promote with --here.`;
  }
  const files: Files = [];
  for (const { id, newPath, fields, body } of changes) {
    const path = newPath ?? own.get(id)?.path;
    if (path === undefined) return `It changes ${id}, which is not there. Run "memrepo consolidate" again.`;
    const before = read(path);
    if (newPath && before) return `${path} exists already. Pull, then run "memrepo consolidate" again.`;
    files.push([
      path,
      before ? withBody(editFields(path, before, fields), body) : renderMemoryFile(fields, body ?? ""),
    ]);
  }
  return files;
}
