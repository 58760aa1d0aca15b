import type { DocumentText } from "./search-index.js";
import { foldText, isAscii } from "./tokenize.js";

/** Single quotes are missing on purpose: most of them are apostrophes. */
const QUOTE_PAIRS = ['""', "“”", "„“", "＂＂", "「」", "『』", "«»"];
const QUOTED = QUOTE_PAIRS.map(([open, close]) => `${open}[^${open}${close}]*${close}`).join("|");
/** In characters. Anything longer is a pasted passage. */
const LONGEST_PHRASE = 120;
/** Outside ASCII each letter stands alone, since spaces do not mark the words of every script. */
const UNIT = String.raw`[a-z0-9]+|[\p{L}\p{N}]`;

export function findPhrases(query: string): string[] {
  const quoted = (query.match(new RegExp(QUOTED, "g")) ?? []).map((phrase) => phrase.slice(1, -1));
  return quoted.filter((phrase) => phrase.length <= LONGEST_PHRASE && spell(phrase).trim() !== "");
}

/** Whether each phrase is in one field, word for word. Case, accents, spacing and punctuation do not count. */
export function holdsPhrases({ title, summary, keywords, body }: DocumentText, phrases: readonly string[]): boolean {
  const fields = [title, summary, keywords, body].map(spell);
  return phrases.map(spell).every((phrase) => fields.some((field) => field.includes(phrase)));
}

function spell(text: string): string {
  const units = isAscii(text)
    ? text.toLowerCase().match(/[a-z0-9]+/g)
    : foldText(text).toLowerCase().match(new RegExp(UNIT, "gu"));
  return ` ${units?.join(" ") ?? ""} `;
}
