import { isFiller } from "../../language/statements/filler.js";
import { type EvidenceSession, listSessions, readTurns } from "../../store/evidence.js";
import { readSummarisedOffsets } from "../../store/session-ledger.js";
import type { Turn } from "../../store/turn.js";
import type { View } from "../../store/view.js";
import { type Item, turnItem } from "../load/item.js";
import type { Facts, SearchIndex } from "../search/search-index.js";
import { withIndex } from "../search/with-index.js";
import type { Question } from "./memories.js";

const MOST_MATCHES = 60;
const LONGEST_ASIDE = 80;
const READ_LENGTH = 2000;
const LATEST_TURNS = 8;
const TURNS_JUDGED = 100;
const TAIL_BYTES = 64 * 1024;
const SESSIONS_COMPARED = 20;

/** The turns that best match a question. `isOfWork` says that it is about the project, and chat a chance match. */
export async function matchingTurns(
  root: View,
  { query, asOf, rank }: Question,
  isOfWork: boolean,
  warnings: string[],
): Promise<Item[]> {
  if (query.terms.size === 0) return [];
  const accepts = ({ role, date }: Facts): boolean => role !== "tool" && (asOf === undefined || (date ?? asOf) <= asOf);
  const found = await withIndex(root, ["evidence"], async (index, unread) => {
    const ranked = await rank(index, query, { accepts, limit: MOST_MATCHES }, unread);
    const spoken = ranked
      .map(({ document, facts }) => ({ document, facts, text: index.text(document).body }))
      .filter(({ text }) => !isAside(text));
    const isOfOwnLife = isOfWork && spoken.length > 0 ? await ownLifeTest(index) : undefined;
    const items = spoken
      .filter(({ document }) => !isOfOwnLife?.(document))
      .map(({ facts, text }) => turnItem(facts, text));
    return { items, unread };
  });
  warnings.push(...found.unread);
  return found.items;
}

function isAside(text: string): boolean {
  return text.length <= LONGEST_ASIDE && isFiller(text);
}

/** A reply goes with the turn that it answers. */
async function ownLifeTest(index: SearchIndex): Promise<(turn: number) => boolean> {
  const { speaksOfOwnLife } = await import("../../language/statements/chat.js");
  const isOwn = (turn: number | undefined): boolean =>
    turn !== undefined &&
    index.facts(turn).role === "user" &&
    speaksOfOwnLife(index.text(turn).body.slice(0, READ_LENGTH));
  return (turn) => isOwn(index.facts(turn).role === "user" ? turn : index.neighbour(turn, -1));
}

/** The last turns of the latest session that no full summary covers yet, in the order they were said. */
export async function latestTurns(root: View): Promise<Item[]> {
  const summarised = readSummarisedOffsets(root);
  const tailOf = ({ session, file, size }: EvidenceSession): Turn[] => [
    ...readTurns(file, Math.max(summarised.get(session) ?? 0, size - TAIL_BYTES)),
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
  const { withoutPersonalExchanges } = await import("../../language/statements/chat.js");
  const closing = latest.turns.slice(-TURNS_JUDGED);
  return (
    (root.settings["personal.share"] ? closing : withoutPersonalExchanges(closing))
      // The human's "yes" answers the turn before it; the assistant's tells nothing.
      .filter(({ role, text }) => role === "user" || (role !== "tool" && !isAside(text)))
      .slice(-LATEST_TURNS)
      .map(({ id, role, name, timestamp, text }) =>
        turnItem(
          { id: `${latest.session}#${id}`, path: latest.path, role, speaker: name, date: timestamp?.slice(0, 10) },
          text,
        ),
      )
  );
}
