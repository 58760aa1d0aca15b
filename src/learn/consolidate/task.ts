import { toProposal } from "../../brief/proposal.js";
import { addToRecord, readRecord } from "../../brief/record.js";
import { runTask } from "../../brief/runner.js";
import type { Brief, Checked, Item, Portion, Receipt, Task, TaskOptions } from "../../brief/task.js";
import { citesOf, findStaleNotes } from "../../store/cite/citation.js";
import { findStaleMentions } from "../../store/cite/stale.js";
import { CRYSTAL, isDigest, SCENARIO } from "../../store/memory/digest.js";
import { ENTITY, entitiesNamed, nameKey } from "../../store/memory/entity.js";
import { ANCHOR, type Memory } from "../../store/memory/memory.js";
import { quotedLetters } from "../../store/private/candidate.js";
import { Inbox } from "../../store/private/inbox.js";
import { recordPath } from "../../store/private/places.js";
import type { Root } from "../../store/root.js";
import { openView } from "../../store/view.js";
import { shortHash } from "../../text/hash.js";
import { byCodeUnit, oneLine, shorten } from "../../text/lines.js";
import { answerPersona, listPreferences } from "../personal/track.js";
import {
  type ConsolidateResult,
  consolidatePlainly,
  findLoss,
  findPairs,
  proposeReplacement,
  readStock,
} from "./consolidate.js";
import {
  isClosed,
  MOST_MEMBERS,
  openMonths,
  proposeCrystal,
  proposeScenario,
  type RevisionProposal,
  type Stock,
  topicsOf,
  waivesText,
} from "./digests.js";

/** A brief holds the team's memories or the user's signals, never both. `marks` are those of its parts. */
type Ticket = { isPersonal: boolean; marks: string[] };
/** A memory, a month or a signal. Its mark changes when it does, which makes it due again. */
type Part = { mark: string; text: string; isDue?: boolean };

const ANSWERED = recordPath("consolidated.json");
const BODY_LENGTH = 1500;
const SHORTEST_QUOTE = 4;

export type ConsolidateOptions = Omit<TaskOptions, "background" | "agent">;

export function consolidate(root: Root, options: ConsolidateOptions): Promise<ConsolidateResult | Brief | Receipt> {
  // The runner passes on the plain form's whole result.
  return runTask(root, consolidateTask(), options) as Promise<ConsolidateResult | Brief | Receipt>;
}

/** `maySeePersonal` says whether this task's reader may be given personal signals. */
export function consolidateTask(maySeePersonal: (root: Root) => boolean = () => true): Task<Ticket> {
  return {
    name: "consolidate",
    instruction: "templates/consolidate-prompt.md",
    showsWorkingTree: true,
    fields: ["type", "title", "members", "supersedes", "category", "aliases", "relations", "audience", "key"],
    async next(root, bytes) {
      // An agent reads this, so it holds only what `trust` allows.
      const { overrides } = await openView(root, { followsBase: false });
      const stock = readStock(root, [], overrides);
      findStaleMentions(root);
      const known = stock.active.flatMap(({ type, title }) =>
        type === SCENARIO || type === ENTITY ? `${title} (${type})` : [],
      );
      const heading = `# Memories\n\nKnown already: ${shorten(known.join("; "), bytes / 12) || "nothing"}`;
      const team = nextPortion(root, false, heading, await listParts(root, stock), bytes);
      if (team || !maySeePersonal(root)) return team;
      const { keys, parts } = listPreferences(root);
      return nextPortion(root, true, `# Personal signals\n\nKnown keys: ${keys.join(", ") || "none"}`, parts, bytes);
    },
    async check(root, { isPersonal, marks }, { candidates }) {
      if (isPersonal) return answerPersona(root, candidates, (item, parts) => findMisquote(item, parts, marks), true);
      const stock = readStock(root);
      const parts = await listParts(root, stock);
      const waiting = new Inbox(root).pending().map(({ draft }) => draft);
      return candidates.map(
        (item) => findMisquote(item, parts, marks) ?? checkItem(root, stock, item, [...waiting, ...candidates]),
      );
    },
    async done(root, { isPersonal, marks }, { candidates }) {
      if (isPersonal) await answerPersona(root, candidates, (item, parts) => findMisquote(item, parts, marks), false);
      await addToRecord(root, ANSWERED, marks);
    },
    fallback: consolidatePlainly,
  };
}

/** Cuts the parts into runs that fit, and gives the first run that holds something new. */
function nextPortion(
  root: Root,
  isPersonal: boolean,
  heading: string,
  parts: readonly Part[],
  bytes: number,
): Portion<Ticket> | undefined {
  const answered = readRecord(root, ANSWERED);
  const runs: Part[][] = [];
  let room = 0;
  for (const part of parts) {
    const size = Buffer.byteLength(part.text) + 2;
    if (size > room) {
      runs.push([]);
      room = bytes - Buffer.byteLength(heading);
    }
    runs.at(-1)?.push(part);
    room -= size;
  }
  const [run, ...later] = runs.filter((one) => one.some(({ mark, isDue = true }) => isDue && !answered.has(mark)));
  if (!run) return undefined;
  const material = [heading, ...run.map(({ text }) => text)].join("\n\n");
  return { material, ticket: { isPersonal, marks: run.map(({ mark }) => mark) }, remaining: later.length };
}

/** The memories, related ones together, and then the months that have no crystal. */
async function listParts(root: Root, stock: Stock): Promise<Part[]> {
  const pairs = findPairs(stock).map(({ pair }) => pair);
  const placeOf = (memory: Memory): string => `${topicsOf(memory)[0] ?? ""} ${memory.order ?? memory.id}`;
  const memories = stock.active.filter((memory) => !isDigest(memory) && !waivesText(memory.fields));
  memories.sort((first, second) => byCodeUnit(placeOf(first), placeOf(second)));
  const notes = await findStaleNotes(
    root,
    memories.map((memory) => ({ id: memory.id, cites: citesOf(memory) })),
  );
  const parts = memories.map((memory, at) => {
    const stale = notes[at] ? `Stale: ${notes[at]}` : "";
    const { id, title, summary, body, type, layer, date, paths, commands, guard, fields } = memory;
    const facts = [type, layer, date, ...paths, ...commands, guard && "has a guard"].filter(Boolean);
    const similar = pairs.flatMap(([one, other]) =>
      other === memory && memories.includes(one) ? `Similar to ${one.id}: ${one.summary}` : [],
    );
    const lines = [
      `## ${id} (${facts.join(", ")})`,
      summary.startsWith(title) ? "" : title,
      body !== "" && fields.imported ? "" : summary,
      shorten(oneLine(body), BODY_LENGTH),
      stale,
      ...similar.slice(0, 3),
    ];
    // An answer's own entities must not call for another answer.
    return {
      mark: shortHash(`${id}\n${summary}\n${body}${stale}`, 12),
      text: lines.filter(Boolean).join("\n"),
      isDue: type !== ENTITY,
    };
  });
  const months = openMonths(stock).map(({ name, news }) => {
    const lines = news.slice(0, 2 * MOST_MEMBERS).map(({ id, summary }) => `- ${id}: ${shorten(summary, 120)}`);
    const text = [`# The month ${name} has no crystal`, ...lines].join("\n");
    return { mark: shortHash(text, 12), text };
  });
  return [...parts, ...months];
}

function findMisquote({ quote = "" }: Item, parts: readonly Part[], marks: readonly string[]): string | undefined {
  const letters = quotedLetters(quote);
  const isQuoted = parts.some(({ mark, text }) => marks.includes(mark) && quotedLetters(text).includes(letters));
  if (letters.length >= SHORTEST_QUOTE && isQuoted) return undefined;
  return 'Its "quote" is not in the brief, or what it quotes has changed since. Copy a few words exactly.';
}

function checkItem(root: Root, stock: Stock, item: Item, proposed: ReadonlyArray<{ title?: string }>): Checked {
  const { type = item.category && ENTITY, members: ids = [], supersedes = [] } = item;
  const [title, summary, why] = [oneLine(item.title ?? ""), oneLine(item.summary), oneLine(item.why)];
  if (item.audience === "personal" || item.layer === "personal")
    return "This brief is about the team's memories. Personal signals get a brief of their own.";
  const byId = new Map(stock.active.map((memory) => [memory.id, memory]));
  const unknown = [...ids, ...supersedes].find((id) => !byId.has(id));
  if (unknown !== undefined) return `No active memory has the id "${shorten(unknown, 80)}".`;
  const [members = [], replaced = []] = [ids, supersedes].map((list) =>
    [...new Set(list)].flatMap((id) => byId.get(id) ?? []),
  );
  const answered = (proposal: RevisionProposal): Checked =>
    stock.isTurnedDown(proposal.revision.key)
      ? "It was rejected before."
      : { ...proposal, why, revision: { ...proposal.revision, isAnswer: true } };

  if (type === "merge" || type === "contradiction") {
    const [kept] = members;
    if (!kept || members.length > 1 || replaced.length === 0 || replaced.includes(kept))
      return 'Give the one id that stays in "members", and those that go in "supersedes".';
    for (const older of replaced) {
      const loss = type === "merge" || older.type === ANCHOR ? findLoss(kept, older) : undefined;
      if (loss) return `${older.id} would lose its ${loss}. Let it be the one that stays, or keep both.`;
    }
    const proposal = answered(proposeReplacement(type === "merge" ? "merge" : "upgrade", kept, replaced, why));
    const losses = replaced.flatMap((older) =>
      findLoss(kept, older) ? ` ${kept.id} does not take over the ${findLoss(kept, older)} of ${older.id}.` : [],
    );
    return typeof proposal === "string" ? proposal : { ...proposal, why: why + losses.join("") };
  }
  if (title === "" && type) return 'It needs a "title".';
  if (type === ENTITY) {
    const isKnown = (name: string): boolean =>
      byId.has(name) ||
      entitiesNamed(stock.active, name).length > 0 ||
      proposed.some((other) => nameKey(other.title ?? "") === nameKey(name));
    const stray = item.relations?.find(({ to }) => !isKnown(to));
    if (stray)
      return `Its relation leads to "${shorten(stray.to, 80)}", which is neither a known entity nor a proposed one.`;
    const proposal = toProposal(root, { ...item, type, supersedes: [] });
    return typeof proposal === "string"
      ? proposal
      : { ...proposal, draft: { ...proposal.draft, source: ["memrepo consolidate"] } };
  }
  if (type !== SCENARIO && type !== CRYSTAL)
    return 'Its "type" must be scenario, entity, merge, contradiction or crystal.';

  const hidden = members.find((member) => !stock.quotable.includes(member));
  if (hidden)
    return `${hidden.id} cannot be a member: it is a digest, is for one agent, lies in an outer ring or has a waiver.`;
  const fewest = type === SCENARIO ? 2 : 1;
  if (members.length < fewest || members.length > MOST_MEMBERS)
    return `It needs ${fewest} to ${MOST_MEMBERS} "members".`;
  if (type === SCENARIO) {
    const topic = `task:${title.normalize("NFKC").toLowerCase()}`;
    if (isClosed(stock, topic)) return "The team has this scenario already, or has turned it down.";
    return answered(proposeScenario(stock, topic, { title, summary }, members));
  }
  const month = openMonths(stock).find(({ name }) => title.includes(name));
  if (!month || members.some((member) => !month.news.includes(member)))
    return 'Its "title" must be a month of the brief, and its "members" of that month.';
  return answered(proposeCrystal(stock, month, { summary, members }));
}
