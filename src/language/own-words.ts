import { readTurns } from "../store/private/evidence.js";
import { noteUsage, readUsage } from "../store/private/hook-log.js";
import type { Root } from "../store/root.js";
import { shortHash } from "../text/hash.js";
import { findOwnLines } from "./statements.js";

/** In scripts that put no space between words, each character counts as one. */
const WORD = /[\u0e00-\u0eff\u3041-\u30fa\u30fc-\ud7af]|[^\s\p{P}\p{S}\u0e00-\u0eff\u3041-\ud7af]+/gu;
/** What a quote leaves out. */
export const OMISSION = /\[?(?:…|\.{3})\]?/;
/** Each hash covers this many words in a row. */
const RUN = 3;
const FEWEST_LETTERS = 10;
/** Of a longer prompt, only the two ends are noted. */
const MOST_WORDS = 1000;

function wordsOf(text: string): string[] {
  return text.normalize("NFKC").toLowerCase().match(WORD) ?? [];
}

function ownWordsOf(text: string): string[] {
  return findOwnLines(text).flatMap((line) => wordsOf(line.text));
}

function hashRuns(words: readonly string[]): string {
  return words
    .slice(RUN - 1)
    .map((_, at) => shortHash(words.slice(at, at + RUN).join(" "), 6))
    .join(" ");
}

/** Anybody says "yes, do it". A Han character or a Hangul syllable counts as two letters. */
export function isTooShort(quote: string): boolean {
  const words = wordsOf(quote);
  return words.length < RUN || words.join("").replace(/[\u3400-\ud7af]/g, "..").length < FEWEST_LETTERS;
}

/** Notes what the user typed in a prompt, as hashes, so that a quote can be checked with no transcript. */
export function noteTyped(root: Root, session: string, prompt: string): void {
  const words = ownWordsOf(prompt);
  words.splice(MOST_WORDS / 2, words.length - MOST_WORDS);
  if (words.length >= RUN) noteUsage(root, "typed", { session, hashes: hashRuns(words) });
}

/** Tells whether the user typed a quote, in one recent prompt or in one turn of these evidence files. */
export function typedFinder(root: Root, files: readonly string[]): (quote: string) => boolean {
  const prompts = readUsage(root, "typed").map(({ hashes }) => String(hashes));
  const turns: string[] = [];
  for (const file of files)
    for (const { role, review, text } of readTurns(file))
      if (role === "user" && !review) turns.push(` ${ownWordsOf(text).join(" ")} `);
  return (quote) => {
    if (isTooShort(quote)) return false;
    const parts = quote
      .split(OMISSION)
      .map(wordsOf)
      .filter((words) => words.length > 0);
    const hashed = parts.map(hashRuns);
    return (
      prompts.some((prompt) => hashed.every((part) => part !== "" && prompt.includes(part))) ||
      turns.some((turn) => parts.every((words) => turn.includes(` ${words.join(" ")} `)))
    );
  };
}
