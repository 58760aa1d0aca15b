import { readInContext } from "./context.js";
import { getChineseWords, getJapaneseWords, readUnspaced } from "./read-cjk.js";
import { readEnglish } from "./read-english.js";
import { readKorean } from "./read-korean.js";
import { makeToken, type Token } from "./vocabulary.js";

const UNSPACED = "ぁ-ゖァ-ヺー々〇㐀-鿿";
const HANGUL = "가-힣";
const LETTER = String.raw`[\w\u00c0-\u1fff]`;
const FLAG = String.raw`(?<![\w-])--?[a-zA-Z][\w-]*`;
const NUMBER = String.raw`(?:(?<![\w-])-)?\d+(?:[.:]\d+|,\d{3})*`;
const WORD = String.raw`(?:(?<!\w)[./~@*]{1,3})?${LETTER}+(?:[./\\@*']{1,6}${LETTER}+)*(?:/|\+\+|#)?`;
const OPERATOR = String.raw`[<>=!]=+|[-=]>|<-|!(?=\w)`;
const SIGN = String.raw`[,;、。%&]|[.!:](?!\w)|(?<= )[-–](?= )|[—()?]|[^\x60\P{S}]|\p{L}`;
const PIECE = new RegExp([FLAG, NUMBER, WORD, `[${UNSPACED}]+`, `[${HANGUL}]+`, OPERATOR, SIGN].join("|"), "gu");

const NOT_ASCII = /[^ -~]/;
const KANA = /[ぁ-ゖァ-ヺ]/;
const VERSION_PREFIX = /\bv(?=\d)/g;

/** Words around a statement that only say it was decided, or holds from now on, each with what stands in for it. */
const ANNOUNCEMENTS: ReadonlyArray<[RegExp, string]> = [
  [/^we(?:'ve| have)? (?:decided|agreed) not to /i, "never "],
  [/^we(?:'ve| have)? (?:decided|agreed) (?:to|that) /i, ""],
  [/^[我咱]们(?:已经)?(?:决定|约定|商定)了?[,:]?/, ""],
  [/^(?:[我咱]们|请)?(?:从今)?以后,?/, "今后"],
  [/ことに(?:した|しました|決めた|決めました)(?=。?$)/, ""],
  [/하기로 (?:결정)?(?:했다|했습니다|했어요?)(?=\.?$)/, "한다"],
];

const PUNCTUATION = new Map([
  ...[...",、:()-–—"].map((mark) => [mark, makeToken("comma", "comma", mark)] as const),
  ...[...".;。!"].map((mark) => [mark, makeToken("stop", "stop", mark)] as const),
]);

/** Folds full-width forms and typographic apostrophes. */
export function normalizeText(text: string): string {
  return NOT_ASCII.test(text) ? text.normalize("NFKC").replaceAll("’", "'") : text;
}

export function readTokens(text: string): Token[] {
  const normal = ANNOUNCEMENTS.reduce((rest, [words, plain]) => rest.replace(words, plain), normalizeText(text));
  const pieces = normal.replace(VERSION_PREFIX, "").match(PIECE) ?? [];
  const getDictionary = KANA.test(normal) ? getJapaneseWords : getChineseWords;
  const tokens: Token[] = [];
  for (let at = 0; at < pieces.length; at++) {
    const piece = pieces[at] ?? "";
    const mark = piece.length === 1 ? PUNCTUATION.get(piece) : undefined;
    // Code units compare much faster than strings: 々 to the last Han character, then Hangul.
    const initial = piece.charCodeAt(0);
    if (mark) tokens.push(mark);
    else if (initial >= 0x3005 && initial <= 0x9fff) readUnspaced(piece, getDictionary(), tokens);
    else if (initial >= 0xac00 && initial <= 0xd7a3) readKorean(piece, pieces[at + 1] ?? "", tokens);
    else at += readEnglish(pieces, at, tokens) - 1;
  }
  return tokens.map(readInContext);
}
