import { memberOf } from "../../store/digest.js";
import { readMarks } from "../../store/import-marks.js";
import { type Memory, textOf } from "../../store/memory.js";
import { byCodeUnit } from "../../text/lines.js";
import { TOPIC_KINDS, type Topic, topicsAmong } from "./topics.js";

export interface Cluster {
  topic: Topic;
  members: Memory[];
  /** The scenario that there is on this topic already. */
  scenario?: Memory;
}

const FEWEST_MEMBERS = 3;
/** A larger group is no longer read at a glance, so it is left to finer topics. */
const MOST_MEMBERS = 15;

/**
 * Groups memories by what they have in common; each is in one cluster at most. Scenarios that exist keep their members,
 * so that a new memory changes one digest and does not reshuffle all.
 */
export function findClusters(
  memories: readonly Memory[],
  scenarios: readonly Memory[],
  isClosed: (topicKey: string) => boolean,
): Cluster[] {
  const groups = groupByTopic(memories);
  const taken = new Set<Memory>();
  const take = (members: Memory[]): Memory[] => {
    for (const member of members) taken.add(member);
    return members;
  };
  const freeIn = (key: string): Memory[] => groups.get(key)?.members.filter((member) => !taken.has(member)) ?? [];

  // A memory that replaces a member takes its place, even if it lacks the tag or path that made the group.
  const byId = new Map([
    ...memories.flatMap((memory) => memory.supersedes.map((id) => [id, memory] as const)),
    ...memories.map((memory) => [memory.id, memory] as const),
  ]);
  const clusters = scenarios.map((scenario): Cluster => {
    const key = topicKeyOf(scenario);
    const linked = new Set(scenario.body.split("\n").flatMap((line) => byId.get(memberOf(line) ?? "") ?? []));
    const topic = groups.get(key)?.topic ?? { kind: "tag", name: scenario.title, key };
    return { topic, scenario, members: take([...linked].filter((member) => !taken.has(member))) };
  });
  for (const { topic, members } of clusters)
    members.push(...take(freeIn(topic.key).slice(0, Math.max(0, MOST_MEMBERS - members.length))));

  const known = new Set(scenarios.map(topicKeyOf));
  const open = [...groups.values()].filter(
    ({ topic, members }) => members.length >= FEWEST_MEMBERS && !known.has(topic.key),
  );
  for (const { topic, members: all } of open.sort(surestFirst)) {
    const members = freeIn(topic.key);
    // A word that is all over the memory tells nothing apart.
    const size = topic.kind === "word" ? all.length : members.length;
    if (countOrigins(members) >= FEWEST_MEMBERS && size <= MOST_MEMBERS && !isClosed(topic.key))
      clusters.push({ topic, members: take(members) });
  }
  return clusters;
}

/** An imported file counts once: a digest of its sections would only put together again what the import took apart. */
function countOrigins(members: readonly Memory[]): number {
  return new Set(members.map((member) => readMarks(member)[0]?.file ?? member)).size;
}

/** Empty for a scenario that someone wrote by hand, which `consolidate` leaves alone. */
export function topicKeyOf({ fields }: Memory): string {
  return textOf(fields.topic);
}

function groupByTopic(memories: readonly Memory[]): Map<string, Cluster> {
  const topicsOf = topicsAmong(memories);
  const groups = new Map<string, Cluster>();
  for (const memory of memories) {
    for (const topic of topicsOf(memory)) {
      const group = groups.get(topic.key) ?? { topic, members: [] };
      if (rankOf(topic) < rankOf(group.topic)) group.topic = topic;
      group.members.push(memory);
      groups.set(topic.key, group);
    }
  }
  return groups;
}

function rankOf({ kind }: Topic): number {
  return TOPIC_KINDS.indexOf(kind);
}

function surestFirst(first: Cluster, second: Cluster): number {
  return (
    rankOf(first.topic) - rankOf(second.topic) ||
    second.members.length - first.members.length ||
    second.topic.key.length - first.topic.key.length ||
    byCodeUnit(first.topic.key, second.topic.key)
  );
}
