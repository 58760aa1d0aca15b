import { basisOf } from "../../review/gates/changes.js";
import { isSameStatement } from "../../search/similar.js";
import { citesOf } from "../../store/cite/citation.js";
import { LAYER_FOLDERS } from "../../store/layout.js";
import { CRYSTAL, CRYSTAL_WINDOW, gistOf, memberOf, quotes, SCENARIO } from "../../store/memory/digest.js";
import { type Draft, draftFields } from "../../store/memory/draft.js";
import { ENTITY } from "../../store/memory/entity.js";
import { readMarks } from "../../store/memory/imported.js";
import { ANCHOR, listOf, type Memory, textOf } from "../../store/memory/memory.js";
import type { Proposal, Revision } from "../../store/private/candidate.js";
import { localDay } from "../../text/dates.js";
import { shortHash } from "../../text/hash.js";
import { slugify } from "../../text/headline.js";
import { inLanguageOf } from "../../text/language.js";
import { byCodeUnit, count } from "../../text/lines.js";
import { append, groupBy } from "../../text/list.js";
import { escapeProse } from "../../text/markdown/write.js";

export type RevisionProposal = Proposal & { revision: Revision };
type Words = Pick<Draft, "title" | "summary">;

/** The tracked memories, as `consolidate` sees them. Nothing private is in it, so nothing private can reach a digest. */
export interface Stock {
  /** The durable memories, whatever their status. */
  durable: Memory[];
  active: Memory[];
  /** Those that a digest may quote. */
  quotable: Memory[];
  /** What each promotion brought, oldest first: the ids that it added, and statements too weak for a memory. */
  rounds: Array<{ id: string; day: string; added: string[]; signals: string[] }>;
  crystals: Memory[];
  owner: string;
  isTurnedDown(key: string): boolean;
}

/** A month's rounds that no crystal covers, with the memories that they or people added, the weightiest first. */
export interface Month {
  name: string;
  rounds: Stock["rounds"];
  news: Memory[];
}

const FEWEST_MEMBERS = 3;
/** A larger group is no longer read at a glance. */
export const MOST_MEMBERS = 15;
/** Folders that nearly every project has, and that say nothing of a subject. */
const CONTAINERS = /^(?:\.|src|source|lib|apps?|packages|pkg|internal|crates|modules|services)$/;
/** Rules come before facts, and facts before stories. */
const TYPE_ORDER = [ANCHOR, "principle", "decision", "preference", "procedure", "fact", "learning"];
const WORDS = {
  area: [
    "What to know when working in %.",
    "在 % 中工作时须知。",
    "% で作業するときに知っておくこと。",
    "%에서 작업할 때 알아 둘 것.",
  ],
  subject: ["What to know about %.", "关于“%”须知。", "「%」について知っておくこと。", "%에 대해 알아 둘 것."],
  month: ["Work of %", "% 的工作", "% の作業", "%의 작업"],
  before: [" (Before: %)", "（原为：%）", "（以前：%）", " (이전: %)"],
  more: [
    '% more: "memrepo log" lists them.',
    "另有 % 条，见 memrepo log。",
    "ほか % 件は memrepo log で確認できます。",
    "나머지 %건은 memrepo log에서 볼 수 있습니다.",
  ],
} as const;

/** A proposal that comes from memories, not from a session. With a revision, the draft only describes the change. */
export function derive(own: Words & Pick<Draft, "type"> & Partial<Draft>, why: string): Proposal {
  const defaults = {
    body: "",
    appliesTo: "all",
    tags: [],
    paths: [],
    source: ["memrepo consolidate"],
    evidence: [why],
  };
  return { draft: { ...defaults, layer: "learnings", ...own }, why, isWeak: false, sightings: [] };
}

/** Brings the scenarios up to date, and makes one for each folder or tag whose memories are in none. */
export function proposeScenarios(stock: Stock, spokenFor: readonly string[]): RevisionProposal[] {
  const groups = new Map<string, Memory[]>();
  for (const memory of stock.quotable.filter(({ type }) => type !== ANCHOR && type !== ENTITY))
    for (const topic of topicsOf(memory)) append(groups, topic, memory);
  // A memory that replaces a member takes its place, even if it lacks the tag or path that made the group.
  const byId = new Map([
    ...stock.quotable.flatMap((memory) => memory.supersedes.map((id) => [id, memory] as const)),
    ...stock.quotable.map((memory) => [memory.id, memory] as const),
  ]);
  const linked = ({ body }: Memory): Memory[] => [
    ...new Set(body.split("\n").flatMap((line) => byId.get(memberOf(line) ?? "") ?? [])),
  ];
  // A scenario with no topic was written by hand, and is left alone.
  const scenarios = stock.active.filter(({ type, fields }) => type === SCENARIO && fields.topic);
  const taken = new Set([...spokenFor, ...scenarios.flatMap(linked).map(({ id }) => id)]);
  const freeIn = (topic: string): Memory[] => groups.get(topic)?.filter(({ id }) => !taken.has(id)) ?? [];
  const take = (members: Memory[]): Memory[] => members.filter(({ id }) => taken.add(id));

  const proposals = scenarios.flatMap((scenario) => {
    const joining = freeIn(textOf(scenario.fields.topic)).slice(0, Math.max(0, MOST_MEMBERS - linked(scenario).length));
    return proposeRefresh(scenario, [...linked(scenario), ...take(joining)]) ?? [];
  });
  const sizeOf = (topic: string): number => groups.get(topic)?.length ?? 0;
  const isArea = (topic: string): number => Number(topic.startsWith("area:"));
  const topics = [...groups.keys()].sort((a, b) => isArea(b) - isArea(a) || sizeOf(b) - sizeOf(a) || byCodeUnit(b, a));
  for (const topic of topics) {
    const members = freeIn(topic);
    // An imported file counts once: a digest of its sections would only put together what the import took apart.
    const origins = new Set(members.map((member) => readMarks(member)[0]?.file ?? member));
    if (origins.size < FEWEST_MEMBERS || members.length > MOST_MEMBERS || isClosed(stock, topic)) continue;
    const title = topic.slice(topic.indexOf(":") + 1);
    const summary = say(isArea(topic) ? "area" : "subject", title, members);
    proposals.push(proposeScenario(stock, topic, { title, summary }, take(members).sort(rulesFirst)));
  }
  return proposals.filter(({ revision }) => !stock.isTurnedDown(revision.key));
}

/** The team has had a scenario on this topic, or has turned one down. */
export function isClosed({ durable, isTurnedDown }: Stock, topic: string): boolean {
  return durable.some(({ fields }) => fields.topic === topic) || isTurnedDown(`${SCENARIO} ${topic}`);
}

/** Its key is the same whoever its members are, so that a topic which was turned down stays away. */
export function proposeScenario(
  { owner }: Stock,
  topic: string,
  words: Words,
  members: readonly Memory[],
): RevisionProposal {
  const body = members.map((member) => toLine(member)).join("\n");
  const proposal = derive({ ...words, body, type: SCENARIO }, `A scenario of ${members.length} related memories`);
  const [id, key] = [`${slugify(`${SCENARIO} ${words.title}`)}-${shortHash(topic, 6)}`, `${SCENARIO} ${topic}`];
  const fields = { ...draftFields(proposal.draft, id, owner), topic };
  const change = { id, newPath: `${LAYER_FOLDERS.learnings}/${id}.md`, fields, body };
  return { ...proposal, revision: { subject: key, key, decision: "add", basis: basisOf(members), changes: [change] } };
}

/** Lines that a person has added stay where they are; a line that is still true keeps its wording. */
function proposeRefresh(scenario: Memory, members: readonly Memory[]): RevisionProposal | undefined {
  const { id, title, summary } = scenario;
  const common = {
    subject: `${SCENARIO} ${textOf(scenario.fields.topic)}`,
    decision: "merge",
    basis: basisOf([scenario, ...members]),
  } as const;
  if (members.length < 2) {
    const fields = { status: "deprecated", retired_reason: "Too few of the scenario's memories are left" };
    const proposal = derive({ title, summary, type: SCENARIO }, `${fields.retired_reason}, so it is retired`);
    return { ...proposal, revision: { ...common, key: `retire ${id}`, changes: [{ id, fields }] } };
  }
  const unlisted = new Map(members.map((member) => [member.id, member]));
  const lines = scenario.body.split("\n").flatMap((line) => {
    if (memberOf(line) === undefined) return line;
    const member = unlisted.get(memberOf(line) ?? "");
    return member && unlisted.delete(member.id) ? (quotes(line, member) ? line : toLine(member)) : [];
  });
  lines.splice(
    lines.findLastIndex(memberOf) + 1 || lines.length,
    0,
    ...[...unlisted.values()].map((member) => toLine(member)),
  );
  const body = lines.join("\n").trim();
  if (body === scenario.body.trim()) return undefined;
  // A summary that a model wrote describes the earlier members, so a plain one replaces it.
  const own = scenario.fields.summary_by === "model" && {
    summary: say("subject", title, members),
    summary_by: "rules",
  };
  const change = { id, fields: { ...own, last_reviewed: localDay() }, body };
  const proposal = derive(
    { title, summary: own ? own.summary : summary, body, type: SCENARIO },
    "The scenario's memories have changed",
  );
  return {
    ...proposal,
    revision: { ...common, key: `refresh ${id} ${shortHash(scenario.body + body, 12)}`, changes: [change] },
  };
}

/** The months that call for a crystal. Those that would fall outside the window do not. */
export function openMonths({ rounds, crystals, quotable }: Stock): Month[] {
  const monthOf = (day = ""): string => day.slice(0, "YYYY-MM".length);
  const covered = new Set(crystals.flatMap(({ fields }) => listOf(fields.rounds)));
  const [oldest = ""] = crystals.map(({ date }) => monthOf(date)).sort();
  const ids = new Set(quotable.map(({ id }) => id));
  const listed = new Set([
    ...rounds.flatMap(({ added }) => added),
    ...crystals.flatMap(({ body }) => body.split("\n").map(memberOf)),
  ]);
  // A round that brought only digests is no news, or each crystal would call for the next.
  const open = rounds.filter(
    ({ id, day, added }) => !covered.has(id) && day >= oldest && added.some((one) => ids.has(one)),
  );
  return [...groupBy(open, ({ day }) => monthOf(day))].slice(-CRYSTAL_WINDOW).map(([name, within]) => {
    const added = new Set(within.flatMap((round) => round.added));
    const isByHand = ({ id, fields }: Memory): boolean =>
      !fields.imported && !listed.has(id) && monthOf(textOf(fields.created)) === name;
    const news = quotable.filter((memory) => added.has(memory.id) || isByHand(memory));
    return {
      name,
      rounds: within,
      news: news.sort((a, b) => Math.sign(b.supersedes.length) - Math.sign(a.supersedes.length) || rulesFirst(a, b)),
    };
  });
}

/** Lists a month's memories, or those that an agent chose, under its summary. */
export function proposeCrystal(
  stock: Stock,
  { name, rounds, news }: Month,
  chosen?: { summary: string; members: Memory[] },
): RevisionProposal {
  const shown = chosen?.members ?? news.slice(0, MOST_MEMBERS);
  const lines = shown.map((memory) => {
    const older = stock.durable.find(
      ({ id, summary, fields }) =>
        memory.supersedes.includes(id) && !waivesText(fields) && !isSameStatement(summary, memory.summary),
    );
    return toLine(memory, older && say("before", escapeProse(older.title), shown));
  });
  const body = [
    ...lines,
    ...(news.length > shown.length ? ["", say("more", news.length - shown.length, shown)] : []),
  ].join("\n");
  const title = say("month", name, shown);
  const summary = chosen?.summary ?? title;
  const [roundIds, day] = [rounds.map(({ id }) => id), rounds.at(-1)?.day];
  const hash = shortHash(roundIds.join(), 6);
  // The number keeps the crystals of one day in order.
  const id = `${CRYSTAL}-${day}-${String(stock.crystals.filter(({ date }) => date === day).length + 1).padStart(2, "0")}-${hash}`;
  const fields = { id, title, summary, type: CRYSTAL, created: day, rounds: roundIds };
  const change = { id, newPath: `${LAYER_FOLDERS.rollout_summaries}/${id}.md`, fields, body };
  return {
    ...derive({ title, summary, body, type: CRYSTAL }, `A crystal of ${count(rounds.length, "round")}`),
    revision: {
      subject: `${CRYSTAL} ${name}`,
      key: `${CRYSTAL} ${hash}`,
      decision: "add",
      basis: basisOf(shown),
      changes: [change],
    },
  };
}

/** Every folder that holds one of the memory's files, and its tags. A scenario's header stores one of these. */
export function topicsOf(memory: Memory): string[] {
  const areas = [...memory.paths, ...citesOf(memory).map(({ path }) => path)].flatMap((path) => {
    const folders = (/^[^*?[{!]*/.exec(path)?.[0] ?? "").split("/").slice(0, -1);
    return folders.flatMap((folder, depth) =>
      folder === "" || CONTAINERS.test(folder) ? [] : folders.slice(0, depth + 1).join("/"),
    );
  });
  const topics = [...areas.map((area) => `area:${area}`), ...memory.tags.map((tag) => `subject:${tag}`)];
  return [...new Set(topics.map((topic) => topic.normalize("NFKC").toLowerCase()))];
}

/** An imported section's summary leans on its heading, so that comes first. */
function toLine(member: Memory, remark = ""): string {
  const [gist, heading] = [gistOf(member), member.title.replace(/…$/, "")];
  const text = member.fields.imported && !gist.includes(heading) ? `${heading}: ${gist}` : gist;
  return `- ${escapeProse(text)}${remark} [[${member.id}]]`;
}

function say(name: keyof typeof WORDS, value: string | number, members: readonly Memory[]): string {
  return inLanguageOf(members.map(({ summary }) => summary))(WORDS[name]).replace("%", () => String(value));
}

function rulesFirst(first: Memory, second: Memory): number {
  const rankOf = ({ type }: Memory): number => TYPE_ORDER.indexOf(type) + 1 || TYPE_ORDER.length;
  return rankOf(first) - rankOf(second) || byCodeUnit(first.order ?? first.id, second.order ?? second.id);
}

/** Text that only a waiver allows must not be copied into a digest. The waiver of a divided section is about no text. */
export function waivesText({ waive }: Memory["fields"]): boolean {
  return Object.keys(waive ?? {}).some((rule) => rule !== "supersedes-fork");
}
