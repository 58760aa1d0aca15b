import { basisOf } from "../../review/gates/revision.js";
import { gistOf, memberOf, quotes, SCENARIO } from "../../store/digest.js";
import { LAYER_FOLDERS } from "../../store/layout.js";
import { listOf, type Memory, textOf } from "../../store/memory.js";
import { draftFields } from "../../store/new-memory.js";
import { localDay } from "../../text/dates.js";
import { shortHash } from "../../text/hash.js";
import { byCodeUnit, count } from "../../text/lines.js";
import { escapeProse } from "../../text/markdown/write.js";
import { slugify } from "../../text/slug.js";
import type { Cluster } from "./clusters.js";
import { derivedDraft, propose, type RevisionProposal } from "./proposal.js";
import { type Topic, withoutHeading } from "./topics.js";
import { wordingFor } from "./wording.js";

/** Rules come before facts, and facts before stories. */
const TYPE_ORDER = ["principle", "decision", "preference", "procedure", "fact", "learning"];
const naturalOrder = new Intl.Collator("en", { numeric: true });

/** A new scenario has this key whoever its members are, so that a topic which was turned down stays away. */
export function scenarioSubject(topicKey: string): string {
  return `scenario ${topicKey}`;
}

/** What makes a cluster's scenario, or brings it up to date. Nothing when it is. */
export function proposeScenario(cluster: Cluster, owner: string): RevisionProposal | undefined {
  const members = cluster.members.toSorted(inReadingOrder);
  if (cluster.scenario === undefined) return proposeNew(cluster.topic, members, owner);
  return members.length < 2
    ? proposeRetirement(cluster.topic, cluster.scenario)
    : proposeRefresh(cluster.topic, cluster.scenario, members);
}

function proposeNew(topic: Topic, members: readonly Memory[], owner: string): RevisionProposal {
  const summary = summarise(topic, members);
  const title = topic.name || summary.slice(0, -1);
  const body = members.map((member) => toLine(member, topic)).join("\n");
  const draft = derivedDraft({ title, summary, body, type: SCENARIO }, "A digest of the memories that it links");
  const id = `${slugify(`${SCENARIO} ${topic.name}`)}-${shortHash(topic.key, 6)}`;
  const fields = { ...draftFields(draft, id, owner), topic: topic.key };
  const subject = scenarioSubject(topic.key);
  const proposal = propose(draft, {
    subject,
    key: subject,
    decision: "add",
    basis: basisOf(members),
    changes: [{ id, newPath: `${LAYER_FOLDERS.learnings}/${id}.md`, fields, body }],
  });
  return { ...proposal, why: `A scenario of ${count(members.length, "related memory", "related memories")}` };
}

/** Lines that a person has added stay where they are; a line that is still true keeps its wording. */
function proposeRefresh(topic: Topic, scenario: Memory, members: readonly Memory[]): RevisionProposal | undefined {
  const unlisted = new Map(members.map((member) => [member.id, member]));
  const lines = scenario.body.split("\n").flatMap((line) => {
    const id = memberOf(line);
    if (id === undefined) return line;
    const member = unlisted.get(id);
    unlisted.delete(id);
    if (member === undefined) return [];
    return quotes(line, member) ? line : toLine(member, topic);
  });
  lines.splice(
    lines.findLastIndex(memberOf) + 1 || lines.length,
    0,
    ...[...unlisted.values()].map((member) => toLine(member, topic)),
  );
  const body = lines.join("\n").trim();
  if (body === scenario.body.trim()) return undefined;

  // A model's summary spoke of the earlier members.
  const summary = scenario.fields.summary_by === "model" ? summarise(topic, members) : scenario.summary;
  const own = summary === scenario.summary ? {} : { summary, summary_by: "rules" };
  const draft = derivedDraft(
    { title: scenario.title, summary, body, type: SCENARIO },
    "The scenario's memories have changed",
  );
  return propose(draft, {
    subject: scenarioSubject(topic.key),
    key: `refresh ${scenario.id} ${shortHash(scenario.body + body, 12)}`,
    decision: "merge",
    basis: basisOf([scenario, ...members]),
    changes: [{ id: scenario.id, fields: { ...own, last_reviewed: localDay() }, body }],
  });
}

function proposeRetirement(topic: Topic, scenario: Memory): RevisionProposal {
  const { id, title, summary } = scenario;
  const reason = "Too few of the scenario's memories are left";
  return propose(derivedDraft({ title, summary, type: SCENARIO }, `${reason}, so it is retired`), {
    subject: scenarioSubject(topic.key),
    key: `retire ${id}`,
    decision: "merge",
    basis: basisOf([scenario]),
    changes: [{ id, fields: { status: "deprecated", retired_reason: reason } }],
  });
}

function summarise({ kind, name }: Topic, members: readonly Memory[]): string {
  const wording = wordingFor(members.map(({ summary }) => summary));
  if (kind === "preferences") return wording.preferences;
  return kind === "area" ? wording.area(name) : wording.subject(name);
}

/** A section's summary leans on its heading, so that comes first. */
function toLine(member: Memory, topic: Topic): string {
  const gist = gistOf(member);
  const heading = withoutHeading(member).replace(/…$/, "");
  const isNeeded = member.fields.imported && heading !== topic.name && !lettersOf(gist).includes(lettersOf(heading));
  return `- ${escapeProse(isNeeded ? `${heading}: ${gist}` : gist)} [[${member.id}]]`;
}

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[\s\p{P}\p{S}]+/gu, "");
}

/** Imported memories keep the order of their file. */
function inReadingOrder(first: Memory, second: Memory): number {
  const placeOf = ({ fields }: Memory): string => (fields.imported ? (listOf(fields.source)[0] ?? "") : "");
  const rankOf = ({ type }: Memory): number =>
    TYPE_ORDER.includes(type) ? TYPE_ORDER.indexOf(type) : TYPE_ORDER.length;
  return (
    naturalOrder.compare(placeOf(first), placeOf(second)) ||
    rankOf(first) - rankOf(second) ||
    byCodeUnit(textOf(first.fields.created), textOf(second.fields.created)) ||
    byCodeUnit(first.id, second.id)
  );
}
