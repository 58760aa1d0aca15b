import { stem } from "porter2";
import { ENGLISH } from "../packs/en/vocabulary.js";
import { makeQuantity, readEnglishNumber, startsNumber } from "./quantities.js";
import { RIVALS } from "./rivals.js";
import { buildOnce, invertTable, listTokens, makeToken, splitList, type Token } from "./vocabulary.js";

interface Phrase {
  stems: string[];
  token: Token;
}

interface Word {
  lower: string;
  stem: string;
  isNumber: boolean;
  /** Longest first. */
  phrases: Phrase[];
  alone: Token;
}

const UNITS = invertTable(ENGLISH.units);
const PLAIN_WORD = /^[a-z']+$/;
const PATH = /\/.|.\/|\\|^\.\w|\w\.[a-z]{1,5}$/;
const BRITISH_OUR = /(?<=^(?:col|behavi|fav|flav|hon))our/;
const BRITISH_ISE = /(?<=[a-z]{3}[lmnrt])is(?=e[ds]?$|ing$|ation)/;
const MOST_CACHED_WORDS = 50_000;

const rivalTokens = (): Token[] =>
  Object.entries(RIVALS).flatMap(([kind, names]) =>
    splitList(names).flatMap((name) =>
      name.split("/").map((text) => makeToken("term", `${kind}:${name.split("/")[0]}`, text, kind, true)),
    ),
  );

export const getEnglishWords = buildOnce(() => {
  const tokens = [...listTokens(ENGLISH), ...rivalTokens()];

  const bySpelling = new Map(tokens.map((token) => [token.text, token]));
  /** These share a stem with a word that means something else. */
  const uninflected = new Set(
    splitList(`${ENGLISH.plain}, production, development, lowered, changed, switched, located`),
  );
  const byStem = new Map<string, Token>();
  const phrasesByStem = new Map<string, Phrase[]>();
  for (const token of tokens) {
    const [first = "", ...stems] = token.text.split(/[ -]/).map(stemWord);
    // Grammar words count only as spelled: "moved" announces a change, "move" is an ordinary verb.
    const inflects = ["term", "link", "not"].includes(token.role) && !uninflected.has(token.text);
    if (stems.length > 0) phrasesByStem.set(first, [...(phrasesByStem.get(first) ?? []), { stems, token }]);
    else if (inflects && !byStem.has(first)) byStem.set(first, token);
  }
  for (const phrases of phrasesByStem.values()) phrases.sort((a, b) => b.stems.length - a.stems.length);
  return { tokens, bySpelling, byStem, phrasesByStem };
});

function stemWord(lower: string): string {
  if (!PLAIN_WORD.test(lower)) return lower;
  return stem(lower.replace(BRITISH_OUR, "or").replace(BRITISH_ISE, "iz"));
}

function readAlone(text: string, lower: string, stemmed: string): Token {
  if (text.startsWith("-")) return makeToken("term", text, text, undefined, true);
  const { bySpelling, byStem } = getEnglishWords();
  const singular = lower.endsWith("s") ? bySpelling.get(lower.slice(0, -1)) : undefined;
  const known = bySpelling.get(lower) ?? (singular?.role === "term" ? singular : byStem.get(stemmed));
  if (known && text !== "US" && text !== "IT") return makeToken(known.role, known.key, text, known.kind, known.isName);
  if (PATH.test(text)) return makeToken("term", `path:${text.replace(/^\.\/|\/$/g, "")}`, text, "path", true);
  return makeToken("term", stemmed, text, undefined, text !== lower || !PLAIN_WORD.test(lower));
}

const NO_PHRASES: Phrase[] = [];
const words = new Map<string, Word>();

function lookUp(text: string): Word {
  const cached = words.get(text);
  if (cached) return cached;
  const lower = text.toLowerCase();
  const stemmed = stemWord(lower);
  const phrases = getEnglishWords().phrasesByStem.get(stemmed) ?? NO_PHRASES;
  const word = { lower, stem: stemmed, isNumber: startsNumber(lower), phrases, alone: readAlone(text, lower, stemmed) };
  if (words.size >= MOST_CACHED_WORDS) words.clear();
  words.set(text, word);
  return word;
}

/** Reads the word, phrase or quantity that starts at `pieces[at]`, and returns how many pieces it took. */
export function readEnglish(pieces: readonly string[], at: number, tokens: Token[]): number {
  const word = lookUp(pieces[at] ?? "");
  if (word.isNumber) {
    const { digits, length } = readEnglishNumber(word.lower, pieces[at + 1]?.toLowerCase() ?? "");
    const unit = UNITS.get(pieces[at + length]?.toLowerCase() ?? "");
    const taken = unit ? length + 1 : length;
    tokens.push(makeQuantity(digits, unit, pieces.slice(at, at + taken).join(" ")));
    return taken;
  }
  const following = word.phrases.length > 0 ? lookUp(pieces[at + 1] ?? "").stem : "";
  for (const { stems, token } of word.phrases) {
    if (stems[0] !== following || !stems.every((next, offset) => lookUp(pieces[at + 1 + offset] ?? "").stem === next))
      continue;
    tokens.push(token);
    return stems.length + 1;
  }
  tokens.push(
    isLabel(pieces, at, tokens)
      ? makeToken("term", word.lower === "on" ? "enable" : word.lower, word.alone.text)
      : word.alone,
  );
  return 1;
}

/** "Plan A", the `any` type and the "on" of "caching is on" are meant literally. */
function isLabel(pieces: readonly string[], at: number, tokens: readonly Token[]): boolean {
  const piece = pieces[at];
  if (piece === "A") return tokens.length > 0 && tokens.at(-1)?.role !== "stop";
  if (piece !== "any" && piece !== "all" && piece !== "on") return false;
  return /^(?:[.,;]|in|for|by|types?|)$/.test(pieces[at + 1] ?? "");
}
