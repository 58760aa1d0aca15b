import { JAPANESE } from "../packs/ja/vocabulary.js";
import { CHINESE } from "../packs/zh/vocabulary.js";
import { HAN_NUMBER, makeQuantity, readHanNumber } from "./quantities.js";
import { buildOnce, invertTable, listTokens, makeToken, type Token, type Vocabulary } from "./vocabulary.js";

/** A vocabulary for text without spaces, where the longest known word wins. */
export interface Dictionary {
  tokens: Token[];
  byInitial: Map<string, Token[]>;
  units: Array<[spelling: string, name: string]>;
}

export function buildDictionary(vocabulary: Vocabulary): Dictionary {
  const tokens = listTokens(vocabulary).sort((a, b) => b.text.length - a.text.length);
  const byInitial = new Map<string, Token[]>();
  for (const token of tokens) {
    const initial = token.text.charAt(0);
    byInitial.set(initial, [...(byInitial.get(initial) ?? []), token]);
  }
  return { tokens, byInitial, units: [...invertTable(vocabulary.units)].sort(([a], [b]) => b.length - a.length) };
}

export const getChineseWords = buildOnce(() => buildDictionary(CHINESE));
export const getJapaneseWords = buildOnce(() => buildDictionary(JAPANESE));

const KATAKANA_WORD = /[ァ-ー]+/y;
const isHiragana = (character: string): boolean => character >= "ぁ" && character <= "ゖ";
const isHan = (character: string): boolean => character >= "㐀" && character <= "鿿";

const characters = new Map<string, Token>();

/** Unknown words are compared character by character, which needs no segmenter and ignores spacing. */
export function makeCharacter(character: string): Token {
  const token = characters.get(character) ?? makeToken("term", character, character, undefined, false, 0.5);
  characters.set(character, token);
  return token;
}

/** Joins a unit at `run[at]` to the bare number before it, and returns how many characters that took. */
export function attachUnit(run: string, at: number, dictionary: Dictionary, tokens: Token[]): number {
  const number = tokens.at(-1);
  if (number?.kind !== "number") return 0;
  const unit = dictionary.units.find(([spelling]) => run.startsWith(spelling, at));
  if (!unit) return 0;
  tokens[tokens.length - 1] = makeQuantity(number.key.slice("number:".length), unit[1], number.text + unit[0]);
  return unit[0].length;
}

function matchAt(pattern: RegExp, run: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(run)?.[0] ?? "";
}

function readWord(run: string, at: number, dictionary: Dictionary, tokens: Token[]): number {
  const character = run.charAt(at);
  const katakana = character >= "ァ" && character <= "ー" ? matchAt(KATAKANA_WORD, run, at) : "";
  const known = dictionary.byInitial.get(character)?.find((token) => run.startsWith(token.text, at));
  if (known && known.text.length >= katakana.length) {
    tokens.push(known);
    return known.text.length;
  }
  if (katakana) {
    tokens.push(makeToken("term", katakana.replace(/ー$/, ""), katakana));
    return katakana.length;
  }
  const numeral = matchAt(HAN_NUMBER, run, at);
  if (numeral) {
    tokens.push(makeQuantity(readHanNumber(numeral), undefined, numeral));
    return numeral.length;
  }
  const isProhibition =
    character === "な" && at === run.length - 1 && "うくぐすつぬぶむる".includes(run[at - 1] ?? "-");
  const isInflection = isHiragana(character) && isHan(run.charAt(at - 1));
  if (isProhibition) tokens.push(makeToken("notBefore", "notBefore", character));
  else if (!isInflection) tokens.push(makeCharacter(character));
  return 1;
}

/** Reads an unbroken run of Chinese or Japanese. */
export function readUnspaced(run: string, dictionary: Dictionary, tokens: Token[]): void {
  for (let at = 0; at < run.length; ) {
    at += attachUnit(run, at, dictionary, tokens) || readWord(run, at, dictionary, tokens);
  }
}
