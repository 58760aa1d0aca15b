import { redactForModel } from "../../../language/model/ask.js";
import { tokenize } from "../../../language/tokenize/index.js";
import { evidenceFile, readTurns } from "../../../store/evidence.js";
import type { Sighting } from "../../../store/inbox/candidate.js";
import { quotedLetters } from "../../../store/inbox/candidate.js";
import type { Root } from "../../../store/root.js";
import type { ReviewPlace, Turn } from "../../../store/turn.js";
import type { Span } from "./reading.js";
import { FENCED_BLOCK, SENTENCE_BREAK } from "./unread.js";

const OMISSION = /\[?(?:…|\.{3})\]?/;
const BLOCK_QUOTE = /^ {0,3}>.*/gm;
const SHORTEST_QUOTE_TERMS = 2;

/** Where a quote was found. */
export interface QuoteSource {
  session: string;
  turn: Turn;
  /** The whole sentences that it is taken from. */
  sentences: string[];
  /** Every review comment that holds the quote. */
  reviews: Array<Sighting & ReviewPlace>;
}

/** Finds the turn that backs a summary, among those of one brief. */
export function quoteFinder(
  root: Root,
  spans: readonly Span[],
): (quote: string, summary: string) => QuoteSource | undefined {
  const spoken = spans.flatMap((span) =>
    [...readSpan(root, span)].map((turn) => {
      const text = redactForModel(root.settings, turn.text);
      // What the user fenced or quoted is someone else's text.
      const words = turn.role === "user" ? text.replace(FENCED_BLOCK, "").replace(BLOCK_QUOTE, "") : text;
      return { session: span.session, turn, words, letters: quotedLetters(words) };
    }),
  );
  return (quote, summary) => {
    if (!bearsOn(quote, summary)) return undefined;
    const parts = quote.split(OMISSION).map(quotedLetters).filter(Boolean);
    const holders = spoken.filter(({ letters }) => parts.every((part) => letters.includes(part)));
    const holder = holders.find(({ turn }) => turn.role === "user") ?? holders[0];
    if (!holder) return undefined;
    const sentences = holder.words.split(SENTENCE_BREAK).filter((sentence) => {
      const letters = quotedLetters(sentence);
      return letters !== "" && parts.some((part) => letters.includes(part) || part.includes(letters));
    });
    const reviews = holders.flatMap(({ session, turn }) =>
      turn.review ? { session, turn: turn.id, ...turn.review } : [],
    );
    return { session: holder.session, turn: holder.turn, sentences, reviews: holder.turn.review ? reviews : [] };
  };
}

function* readSpan(root: Root, { session, from, to }: Span): Generator<Turn> {
  const turns = readTurns(evidenceFile(root, session), from);
  for (const turn of turns) {
    if (turns.offset > to) return;
    if (turn.role !== "tool") yield turn;
  }
}

/** A real "ok, go ahead" is no evidence for whatever the assistant had read out. */
function bearsOn(quote: string, summary: string): boolean {
  const quoted = new Set(tokenize(quote));
  const isLongEnough = quoted.size >= SHORTEST_QUOTE_TERMS || /\p{L}\s+\p{L}/u.test(quote);
  return isLongEnough && tokenize(summary).some((term) => quoted.has(term));
}
