import { isAboutLife, isAside } from "../../language/cues.js";
import { keepWork } from "../../language/statements.js";
import type { Facts } from "../../search/search-index.js";
import { tokenize } from "../../search/tokenize.js";
import { withIndex } from "../../search/with-index.js";
import { Cursors } from "../../store/private/cursors.js";
import { type EvidenceSession, listSessions, readTurns, type Turn } from "../../store/private/evidence.js";
import type { View } from "../../store/view.js";
import { type Item, turnItem } from "../load/item.js";
import type { Question } from "./memories.js";

const MOST_MATCHES = 60;
/** In terms. So short a turn, if it has no word of the question, was found only for its neighbours. */
const LONGEST_FILLER = 3;
const LATEST_TURNS = 8;
const TURNS_JUDGED = 100;
const TAIL_BYTES = 64 * 1024;
const SESSIONS_COMPARED = 20;

/** The turns that best match a question. `isOfWork` says that it is about the project, and chat a chance match. */
export async function matchingTurns(
  root: View,
  { query, asOf, rank, withheld }: Question,
  isOfWork: boolean,
  warnings: string[],
): Promise<Item[]> {
  if (query.terms.size === 0) return [];
  const accepts = ({ role, date }: Facts): boolean => role !== "tool" && (asOf === undefined || (date ?? asOf) <= asOf);
  const isFiller = (terms: string[]): boolean =>
    terms.length <= LONGEST_FILLER && !terms.some((term) => query.terms.has(term));
  const found = await withIndex(root, ["evidence"], async (index, unread) => {
    const isPrivate = (turn: number | undefined): boolean =>
      turn !== undefined &&
      (withheld.has(index.facts(turn).id) ||
        (isOfWork &&
          index.facts(turn).role === "user" &&
          [isAboutLife, isAside].some((test) => test(index.text(turn).body))));
    const ranked = await rank(index, query, { accepts, limit: MOST_MATCHES }, unread);
    const items = ranked.flatMap(({ document, facts }) => {
      const { body } = index.text(document);
      // A reply goes with the turn that it answers.
      const isLeftOut = isPrivate(document) || (facts.role !== "user" && isPrivate(index.neighbour(document, -1)));
      return isLeftOut || isFiller(tokenize(body)) ? [] : turnItem(facts, body);
    });
    return { items, unread };
  });
  warnings.push(...found.unread);
  return found.items;
}

/** The last turns of the latest session that no full summary covers yet, in the order they were said. */
export function latestTurns(root: View, { withheld }: Question): Item[] {
  const summarised = new Cursors(root).notes();
  const tailOf = ({ session, file, size }: EvidenceSession): Turn[] => [
    ...readTurns(file, Math.max(summarised.get(session)?.closedAt ?? 0, size - TAIL_BYTES)),
  ];
  // A backfill writes old sessions last, so the turns' own times decide among the files written lately.
  const [latest] = listSessions(root)
    .sort((first, second) => second.mtimeMs - first.mtimeMs)
    .slice(0, SESSIONS_COMPARED)
    .map((evidence) => ({ ...evidence, turns: tailOf(evidence) }))
    .map((evidence) => ({
      ...evidence,
      endedAt: Date.parse(evidence.turns.at(-1)?.timestamp ?? "") || evidence.mtimeMs,
    }))
    .sort((first, second) => second.endedAt - first.endedAt);
  if (latest === undefined) return [];
  let isWithheld = false;
  const closing = latest.turns.slice(-TURNS_JUDGED).filter(({ id, role }) => {
    isWithheld = withheld.has(`${latest.session}#${id}`) || (isWithheld && role !== "user");
    return !isWithheld;
  });
  return (root.settings["personal.share"] ? closing : keepWork(closing))
    .filter(({ role }) => role !== "tool")
    .slice(-LATEST_TURNS)
    .map(({ id, role, name, timestamp, text }) =>
      turnItem(
        { id: `${latest.session}#${id}`, path: latest.path, role, speaker: name, date: timestamp?.slice(0, 10) },
        text,
      ),
    );
}
