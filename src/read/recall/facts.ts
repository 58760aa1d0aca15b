import type { Query } from "../../search/query.js";
import type { Facts, SearchIndex } from "../../search/search-index.js";
import { isDurable } from "../../store/layout.js";
import { ENTITY, nameFinder, nameKey, namesOf } from "../../store/memory/entity.js";
import { parseMemoryFile } from "../../store/memory/file.js";
import type { Memory } from "../../store/memory/memory.js";
import { folderTree, overlayTree, type Tree } from "../../store/tree.js";
import type { View } from "../../store/view.js";
import { localDay } from "../../text/dates.js";
import { decodeText } from "../../text/encoding.js";
import { byCodeUnit } from "../../text/lines.js";
import { append } from "../../text/list.js";
import { describeSpan, factOn, type GraphNode, groupEdges, Network, SUPERSEDES } from "../graph/network.js";
import { type Item, lineItem } from "../load/item.js";
import type { Question } from "./memories.js";

/** These fields of a header, with the lines that continue them. */
const NAME_FIELDS = /(?<=^["']?(?:title|aliases)["']? *:).*(?:\r?\n[ -].*)*/gm;
const YAML_MARKS = /[,[\]"'\\#\r]|\n *-?/;

/** What the graph knows of the entities that a question names. `subject` is the question's text. */
export function offerFacts(
  root: View,
  index: SearchIndex,
  { query, asOf, subject }: Question & { subject: string },
  warnings: string[],
): Item[] {
  const entities = query.terms.size === 0 ? [] : index.documentsOfType(ENTITY);
  const files = entities.length === 0 ? [] : readEntityFiles(root, index, entities, query);
  const asked = subject
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[ _-]+/g, "-");
  const candidates = files.filter(({ text }) => mayBeNamed(text, asked));
  if (candidates.length === 0) return [];
  const items = tellFacts(files, candidates, subject, asOf);
  if (items.length > 0 && entities.length > MOST_FILES) {
    warnings.push(
      `The facts come from ${MOST_FILES} of ${entities.length} entities. "memrepo graph <name>" reads all.`,
    );
  }
  return items;
}

/** A quick look at an unparsed file, so that only the few that pass need parsing. */
function mayBeNamed(text: string, asked: string): boolean {
  const pieces = text.match(NAME_FIELDS)?.flatMap((value) => value.split(YAML_MARKS)) ?? [];
  return pieces.some((piece) => piece.trim() !== "" && asked.includes(nameKey(piece)));
}

/** An entity's file, not yet parsed. */
interface EntityFile {
  facts: Facts;
  bytes: Buffer;
  text: string;
}

/** The index holds no relations, so some files must be read. This bounds the time that takes. */
const MOST_FILES = 200;

/** Reads the files of these entities; if there are too many, of those that have most of the query's words. */
function readEntityFiles(
  { dir: rootDir, overrides, origins }: View,
  index: SearchIndex,
  entities: readonly number[],
  query: Query,
): EntityFile[] {
  const trees = new Map<string | undefined, Tree>(origins.map(({ name, dir }) => [name, folderTree(dir)]));
  trees.set(undefined, overlayTree(folderTree(rootDir), overrides));
  return (entities.length > MOST_FILES ? closestTo(query, index, entities) : entities).flatMap((document) => {
    const facts = index.facts(document);
    const bytes = isDurable(facts.layer) ? trees.get(facts.origin)?.read(facts.path) : undefined;
    return bytes ? { facts, bytes, text: decodeText(bytes, facts.path) } : [];
  });
}

function closestTo({ terms }: Query, index: SearchIndex, entities: readonly number[]): number[] {
  const totals = new Float64Array(index.size);
  for (const term of terms.keys()) {
    const { documents, scores } = index.postings(term);
    for (let at = 0; at < documents.length; at++) {
      const document = documents[at] as number;
      totals[document] = (totals[document] ?? 0) + (scores[at] ?? 0);
    }
  }
  return entities
    .map((document) => ({ document, total: totals[document] ?? 0, path: index.facts(document).path }))
    .sort((first, second) => second.total - first.total || byCodeUnit(first.path, second.path))
    .slice(0, MOST_FILES)
    .map(({ document }) => document);
}

const MOST_SUBJECTS = 5;
const MOST_ITEMS = 20;

/** A line for each candidate that the question names, and one for each entity that has a relation to those. */
function tellFacts(
  files: readonly EntityFile[],
  candidates: readonly EntityFile[],
  question: string,
  day: string = localDay(),
): Item[] {
  const asked = question.normalize("NFKC");
  const named = candidates.filter((file) => nameFinder(parse(file).flatMap(namesOf))(asked)).slice(0, MOST_SUBJECTS);
  const versions = withVersions(files, named);
  const related = files.filter((file) =>
    versions.some(({ facts, text }) => file.text.includes(facts.id) || text.includes(file.facts.id)),
  );
  const memories = withVersions(files, [...versions, ...related]).flatMap(parse);
  const network = new Network(memories, ({ status }) => status);
  const subjects = new Set(
    named.flatMap(({ facts }) => network.nodes.get(facts.id) ?? []).map((node) => network.versionOn(node, day)),
  );

  // Each line stands for one file, since that file may or may not have been reviewed.
  const inForce = [...subjects].filter((node) => network.statusOn(node, day) === "active");
  const told = new Map(inForce.map((node) => [node, describeEntity(network, node, day)]));
  const edges = new Set(
    [...subjects].flatMap((node) => network.versionsOf(node)).flatMap((node) => network.edgesOf(node)),
  );
  for (const group of groupEdges(network, edges, day).values()) {
    const fact = factOn(group, day);
    const [teller, target] = [fact?.sources[0]?.id, fact?.to].map((id = "") => network.nodes.get(id));
    if (!fact || !teller || fact.type === SUPERSEDES) continue;
    append(told, teller, `${fact.type} ${target?.name} ${describeSpan(fact)}`.trim());
  }
  return [...told].slice(0, MOST_ITEMS).flatMap(([{ id, name, category, source }, statements]) => {
    const label = [source.origin && `from ${source.origin}`, source.date, id].filter(Boolean).join(", ");
    const text = `(${label}) ${name}${category ? ` (${category})` : ""} ${statements.join("; ")}`;
    return statements.length > 0 ? { ...lineItem(`graph:${id}`, source.path, 1, text), origin: source.origin } : [];
  });
}

function describeEntity(network: Network, node: GraphNode, day: string): string[] {
  const { name, aliases = [], attributes = {} } = node;
  const earlier = network.versionsOf(node).filter(({ until }) => until !== undefined && until <= day);
  const former = new Set(earlier.map((version) => version.name).filter((other) => other !== name));
  return [
    ...(aliases.length > 0 ? [`also called ${aliases.join(", ")}`] : []),
    ...(former.size > 0 ? [`formerly ${[...former].join(", ")}`] : []),
    ...Object.entries(attributes).map((pair) => pair.join("=")),
  ];
}

function withVersions(files: readonly EntityFile[], chosen: readonly EntityFile[]): EntityFile[] {
  const replaces = (newer: EntityFile, older: EntityFile): boolean =>
    newer.facts.supersedes?.includes(older.facts.id) === true;
  const found = new Set(chosen);
  for (const known of found)
    for (const file of files) if (replaces(file, known) || replaces(known, file)) found.add(file);
  return [...found];
}

/** With the index's status, which knows of successors among all memories. */
function parse({ facts: { path, origin, status }, bytes }: EntityFile): Memory[] {
  const { memory } = parseMemoryFile(path, bytes);
  return memory ? [{ ...memory, origin, status }] : [];
}
