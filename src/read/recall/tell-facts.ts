import { namesOf } from "../../store/entity.js";
import { nameFinder } from "../../store/entity-names.js";
import type { Memory } from "../../store/memory.js";
import { parseMemoryFile } from "../../store/memory-file.js";
import { localDay } from "../../text/dates.js";
import { append } from "../../text/list.js";
import { describeSpan, factOn, type GraphNode, groupClaims, Network, SUPERSEDES } from "../graph/network.js";
import { type Item, lineItem } from "../load/item.js";
import type { EntityFile } from "./entity-files.js";

const MOST_SUBJECTS = 5;
const MOST_ITEMS = 20;

/** A line for each candidate that the question names, and one for each entity that has a relation to those. */
export function tellFacts(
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
  const claims = new Set(
    [...subjects].flatMap((node) => network.versionsOf(node)).flatMap((node) => network.claimsOf(node)),
  );
  for (const group of groupClaims(network, claims, day).values()) {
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
