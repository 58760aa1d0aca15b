import { isExcerpt } from "../text/headline.js";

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

/** An imported body repeats its summary. This is that line, if only one of the two has been edited. */
export function findOutdatedLine(summary: string, body: string): string | undefined {
  if (isExcerpt(summary, body)) return undefined;
  const sentences = body
    .split("\n", 10)
    .flatMap((line) => line.replace(/^\s*(?:[-*+>]|\d+\.) +/, "").split(/(?<=[.!?]) |(?<=[。！？])/));
  return sentences.find((sentence) => isOutdatedCopy(sentence, summary));
}

function wordsOf(text: string): string[] {
  return text.slice(0, 1000).toLowerCase().match(WORD) ?? [];
}
