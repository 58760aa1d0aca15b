import { compareStatements } from "../../language/compare/index.js";
import { basisOf } from "../../review/gates/revision.js";
import { ANCHOR } from "../../store/anchor.js";
import { CRYSTAL, CRYSTAL_WINDOW, gistOf, isDigest, memberOf } from "../../store/digest.js";
import { ENTITY } from "../../store/entity.js";
import { LAYER_FOLDERS } from "../../store/layout.js";
import { listOf, type Memory, textOf } from "../../store/memory.js";
import { shortHash } from "../../text/hash.js";
import { byCodeUnit, count } from "../../text/lines.js";
import { append } from "../../text/list.js";
import { escapeProse } from "../../text/markdown/write.js";
import { derivedDraft, propose, type RevisionProposal } from "./proposal.js";
import type { Round } from "./rounds.js";
import { areasOf } from "./topics.js";
import { type Wording, wordingFor } from "./wording.js";

export interface History {
  rounds: readonly Round[];
  crystals: readonly Memory[];
  /** The durable memories, whatever their status. */
  durable: readonly Memory[];
  /** Those that a digest may quote. */
  quotable: readonly Memory[];
}

const MOST_LINES = 12;
const MOST_SIGNALS = 2;
const MOST_TOPICS = 4;

/** A crystal for each month's rounds that none covers yet. Months that would fall outside the window get none. */
export function proposeCrystals(history: History): RevisionProposal[] {
  const covered = new Set(history.crystals.flatMap(({ fields }) => listOf(fields.rounds)));
  const [oldest = ""] = history.crystals.map(({ date = "" }) => monthOf(date)).sort();
  const quotable = new Set(history.quotable.map(({ id }) => id));
  const months = new Map<string, Round[]>();
  for (const round of history.rounds) {
    const month = monthOf(round.day);
    // A round that brought only digests is no news, or each crystal would call for the next.
    const isNews = round.added.some((id) => quotable.has(id)) || round.signals.length > 0;
    if (isNews && !covered.has(round.id) && month >= oldest) append(months, month, round);
  }
  return [...months.values()].slice(-CRYSTAL_WINDOW).flatMap((rounds) => proposeCrystal(rounds, history) ?? []);
}

function proposeCrystal(rounds: readonly Round[], history: History): RevisionProposal | undefined {
  const lastDay = rounds.at(-1)?.day ?? "";
  const news = findNews(rounds, lastDay, history);
  // A month's weak signals alone are not worth a place in the window.
  if (news.length === 0) return undefined;
  const shown = news.slice(0, MOST_LINES);
  const [firstDay = lastDay] = [...rounds.map(({ day }) => day), ...shown.map(createdOn)].filter(Boolean).sort();
  const wording = wordingFor(shown.map(({ summary }) => summary));
  const signals = [...new Set(rounds.flatMap((round) => round.signals))].slice(-MOST_SIGNALS);
  const lines = [
    ...shown.map((memory) => toLine(memory, history.durable, wording)),
    ...signals.map((signal) => `- ${wording.labels.heard}${escapeProse(signal)}`),
  ].slice(0, MOST_LINES);
  const body = [
    ...lines,
    ...(news.length > shown.length ? [`\n${wording.more(news.length - shown.length)}`] : []),
  ].join("\n");

  const title = firstDay === lastDay ? wording.day(lastDay) : wording.span(firstDay, lastDay);
  const summary = wording.happened(title, commonTopics(news));
  const roundIds = rounds.map(({ id }) => id);
  const hash = shortHash(roundIds.join(), 6);
  // The number keeps the crystals of one day in order.
  const number = history.crystals.filter(({ date }) => date === lastDay).length + 1;
  const id = `${CRYSTAL}-${lastDay}-${String(number).padStart(2, "0")}-${hash}`;
  const fields = { id, title, summary, type: CRYSTAL, created: lastDay, rounds: roundIds };
  return propose(
    derivedDraft({ title, summary, body, type: CRYSTAL }, `A crystal of ${count(rounds.length, "round")}`),
    {
      subject: `${CRYSTAL} ${monthOf(lastDay)}`,
      key: `${CRYSTAL} ${hash}`,
      decision: "add",
      basis: basisOf(shown),
      changes: [{ id, newPath: `${LAYER_FOLDERS.rollout_summaries}/${id}.md`, fields, body }],
    },
  );
}

/** What the rounds added, and what people added by hand since the crystal before: the weightiest first. */
function findNews(
  rounds: readonly Round[],
  lastDay: string,
  { crystals, durable, quotable, rounds: all }: History,
): Memory[] {
  const added = new Set(rounds.flatMap((round) => round.added));
  const elsewhere = new Set([
    ...all.flatMap((round) => round.added),
    ...crystals.flatMap(({ body }) => body.split("\n").map(memberOf)),
  ]);
  const earlier = crystals.map(({ date = "" }) => date).filter((day) => day <= lastDay);
  const since = [`${monthOf(lastDay)}-01`, ...earlier].sort().at(-1) ?? "";
  const isByHand = (memory: Memory): boolean =>
    !memory.fields.imported && !elsewhere.has(memory.id) && createdOn(memory) >= since && createdOn(memory) <= lastDay;
  const news = quotable.filter((memory) => added.has(memory.id) || isByHand(memory));
  const ranks = new Map(news.map((memory) => [memory, KINDS.indexOf(kindOf(memory, durable))]));
  return news.sort(
    (first, second) =>
      (ranks.get(first) ?? 0) - (ranks.get(second) ?? 0) ||
      (second.importance ?? 0.5) - (first.importance ?? 0.5) ||
      byCodeUnit(createdOn(second), createdOn(first)) ||
      byCodeUnit(first.id, second.id),
  );
}

const KINDS = ["changed", "decided", "learned"] as const;

/** What a memory replaced, less the duplicates that were merged into it. */
function overruledBy({ supersedes, summary }: Memory, durable: readonly Memory[]): Memory[] {
  if (supersedes.length === 0) return [];
  return durable.filter(
    (other) =>
      supersedes.includes(other.id) &&
      (other.type === ENTITY || compareStatements(summary, other.summary).verdict !== "same"),
  );
}

function kindOf(memory: Memory, durable: readonly Memory[]): (typeof KINDS)[number] {
  if (overruledBy(memory, durable).length > 0) return "changed";
  return ["decision", "principle", "preference", ANCHOR].includes(memory.type) ? "decided" : "learned";
}

function toLine(memory: Memory, durable: readonly Memory[], { labels, before }: Wording): string {
  const older = overruledBy(memory, durable).find((other) => !isDigest(other) && !other.fields.waive);
  const earlier = older ? before(escapeProse(older.title)) : "";
  return `- ${labels[kindOf(memory, durable)]}${escapeProse(gistOf(memory))}${earlier} [[${memory.id}]]`;
}

function commonTopics(memories: readonly Memory[]): string[] {
  const counts = new Map<string, number>();
  for (const memory of memories)
    for (const topic of memory.tags.length > 0 ? memory.tags : areasOf(memory).slice(0, 1))
      counts.set(topic, (counts.get(topic) ?? 0) + 1);
  return [...counts]
    .filter(([, amount]) => amount > 1)
    .sort(([, first], [, second]) => second - first)
    .slice(0, MOST_TOPICS)
    .map(([topic]) => topic);
}

function createdOn({ fields }: Memory): string {
  return textOf(fields.created);
}

function monthOf(day: string): string {
  return day.slice(0, "YYYY-MM".length);
}
