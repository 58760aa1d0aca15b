import { isExcerpt } from "../text/excerpt.js";
import type { YamlMap } from "./yaml/simple.js";

const WORD =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]|[^\s\p{P}\p{S}]+?(?=$|[\s\p{P}\p{S}\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}])/gu;
/** A shorter text is a topic, not a statement. */
const FEWEST_WORDS = 4;
const LEAST_SHARED = 0.6;

/** Whether a text reads as a copy of another that has been edited since: it begins and ends alike, and says something else between. */
export function isOutdatedCopy(copy: string, current: string): boolean {
  const [old, now] = [wordsOf(copy), wordsOf(current)];
  const shortest = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shortest && old[head] === now[head]) head += 1;
  while (head + tail < shortest && old.at(-1 - tail) === now.at(-1 - tail)) tail += 1;
  const isDifferent = head + tail < old.length && head < shortest;
  return old.length >= FEWEST_WORDS && isDifferent && head + tail >= LEAST_SHARED * Math.max(old.length, now.length);
}

/**
 * Finds a sentence of the body that an edit of the summary has left behind. Only `summary_from` tells that the summary
 * began as a quote: in any other body, a sentence that reads like it is a rule of its own.
 */
export function findOutdatedSentence(
  fields: YamlMap,
  summary: string,
  body: string,
): { old: string; now: string } | undefined {
  if (fields.summary_from !== "body" || isExcerpt(summary, body)) return undefined;
  const quotes = sentencesOf(summary);
  const sentences = body.split("\n", 30).flatMap((line) => sentencesOf(line.replace(/^\s*(?:[-*+>]|\d+\.) +/, "")));
  for (const now of quotes.filter((quote) => !isExcerpt(quote, body))) {
    const old = sentences.find((sentence) => !isExcerpt(sentence, summary) && isOutdatedCopy(sentence, now));
    if (old) return { old, now };
  }
  return undefined;
}

function sentencesOf(text: string): string[] {
  return text.split(/[.!?;:](?: |$)|[。！？；：] ?/).filter(Boolean);
}

function wordsOf(text: string): string[] {
  return text.slice(0, 1000).toLowerCase().match(WORD) ?? [];
}
