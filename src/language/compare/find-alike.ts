import { type Comparison, compareParsed, IDENTICAL } from "./compare.js";
import { FRAMES } from "./meanings.js";
import { getChineseWords, getJapaneseWords } from "./read-cjk.js";
import { getEnglishWords } from "./read-english.js";
import { getKoreanWords } from "./read-korean.js";
import { normalizeText } from "./read-tokens.js";
import { type ParsedStatement, parseStatement } from "./statement.js";
import type { Token } from "./vocabulary.js";

const MOST_PROBES = 12;

/** The start that a word's inflections have in common: "polic" for "policy" and "policies". */
function findRoot(spelling: string): string {
  const [word = ""] = spelling.toLowerCase().split(" ");
  return word.length > 3 ? word.slice(0, Math.min(5, Math.max(3, word.length - 1))) : word;
}

/** Matches any spelling of a token; for a value, also any of its rivals. */
function makeProbe({ key, kind, text }: Token): RegExp {
  const known = [getEnglishWords(), getChineseWords(), getJapaneseWords(), getKoreanWords()].flatMap(({ tokens }) =>
    tokens.filter((token) => (kind ? token.kind === kind : token.key === key && token.role === "term")),
  );
  const roots = [...known.map((token) => token.text), kind ? text : key].map(findRoot);
  return new RegExp([...new Set(roots)].map((root) => root.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"), "i");
}

/** A cheap test on raw text, to parse only what has half the words of the statement's main clause. */
function makePrefilter({ clauses, terms }: ParsedStatement): (text: string) => boolean {
  const main = clauses.find((clause) => clause.type === "main")?.tokens ?? terms.map((term) => term.token);
  const words = main.filter((token) => token.role === "term" && !token.kind && !FRAMES.has(token.key));
  const names = terms.map((term) => term.token).filter((token) => token.isName);
  const probes = (words.length > 1 ? words : [...words, ...names]).slice(0, MOST_PROBES).map(makeProbe);
  const allowedMisses = words.length > 1 ? Math.ceil(probes.length / 2) : Math.max(probes.length - 1, 0);
  return (text) => {
    let misses = 0;
    return probes.every((probe) => probe.test(text) || ++misses <= allowedMisses);
  };
}

/** Every `same` or `conflict` among the texts for one incoming statement: `same` first, then by similarity. */
export function findAlike(texts: readonly string[], incoming: string): Array<Comparison & { index: number }> {
  const statement = parseStatement(incoming);
  const mayBeAlike = makePrefilter(statement);
  const trimmed = incoming.trim();
  const found: Array<Comparison & { index: number }> = [];
  texts.forEach((text, index) => {
    if (text.trim() === trimmed) found.push({ ...IDENTICAL, index });
    else if (mayBeAlike(normalizeText(text))) {
      const comparison = compareParsed(parseStatement(text), statement);
      if (comparison.verdict !== "distinct") found.push({ ...comparison, index });
    }
  });
  const rank = ({ verdict, similarity }: Comparison): number => similarity + (verdict === "same" ? 2 : 0);
  return found.sort((a, b) => rank(b) - rank(a));
}
