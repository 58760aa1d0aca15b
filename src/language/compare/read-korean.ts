import { KOREAN } from "../packs/ko/vocabulary.js";
import { KOREAN_NUMBERS, makeQuantity } from "./quantities.js";
import { attachUnit, buildDictionary, makeCharacter } from "./read-cjk.js";
import { buildOnce, invertTable, makeToken, type Token } from "./vocabulary.js";

export const getKoreanWords = buildOnce(() => buildDictionary(KOREAN));
const getSpellings = buildOnce(() => new Map(getKoreanWords().tokens.map((token) => [token.text, token])));

const endingsOf = (role: Token["role"], table: Record<string, string>): Array<[string, Token]> =>
  [...invertTable(table)].map(([text, key]) => [text, makeToken(role, key, text)]);

const ENDINGS = new Map([
  ...endingsOf("link", {
    topic: "은, 는, 엔, 에는, 에서는",
    subject: "이, 가",
    object: "을, 를",
    with: "로, 으로, 에서",
    to: "에, 에게",
    of: "의",
  }),
  ...endingsOf("term", {
    only: "만, 에서만, 로만, 으로만, 에만",
    from: "부터, 로부터",
    until: "까지",
    than: "보다",
    everi: "마다",
  }),
  ...endingsOf("term", { may: "해도" }),
  ...endingsOf("conditionBefore", { conditionBefore: "하면, 되면, 으면" }),
  ...endingsOf("reasonBefore", { reasonBefore: "하므로, 되므로, 이므로, 니까" }),
  ...endingsOf("filler", {
    filler: `한다, 합니다, 해, 해요, 하세요, 해라, 하자, 할, 하는, 하고, 하기, 하지, 해야, 해서, 함, 하다, 해줘, 해주세요, 했다, 했어,
      된다, 됩니다, 돼, 돼요, 됨, 되지, 되어, 되고, 되어야, 됐다, 됐어, 되었다, 이다, 이면, 입니다, 이야, 이에요, 예요, 임, 다, 야, 는다, 습니다,
      어야, 아야, 어요, 아요, 지, 와, 과, 도, 들, 들은, 들을`,
  }),
]);
const LONGEST_ENDING = 4;
/** These also end many two-syllable nouns (경로, 추가, 결과), so one syllable before them is not taken for a stem. */
const AMBIGUOUS_ENDINGS = "이가로도의과와만지해함임야다들";

function splitEnding(word: string, followsWord: boolean): [stem: string, ending?: Token] {
  for (let cut = Math.max(word.length - LONGEST_ENDING, followsWord ? 0 : 1); cut < word.length; cut++) {
    const [stem, ending] = [word.slice(0, cut), ENDINGS.get(word.slice(cut))];
    if (!ending) continue;
    if (cut !== 1 || getSpellings().has(stem) || !AMBIGUOUS_ENDINGS.includes(ending.text)) return [stem, ending];
  }
  return [word];
}

/** Reads one space-delimited Korean word: a stem, then a particle or a verb ending. */
export function readKorean(piece: string, next: string, tokens: Token[]): void {
  const digits = KOREAN_NUMBERS.get(piece);
  if (digits && getKoreanWords().units.some(([unit]) => next.startsWith(unit))) {
    tokens.push(makeQuantity(digits, undefined, piece));
    return;
  }
  if (piece === "이상" && tokens.at(-1)?.text === "더") {
    tokens.pop(); // "Any more", not "at least".
    return;
  }
  // "하면 안 된다" is a ban, not a condition.
  if (/^안(?:$|[된돼됨됩])/.test(piece) && tokens.at(-1)?.role === "conditionBefore") tokens.pop();
  const word = piece.slice(attachUnit(piece, 0, getKoreanWords(), tokens));
  const [stem, ending] = getSpellings().has(word) ? [word] : splitEnding(word, tokens.at(-1)?.role === "term");
  const known = getSpellings().get(stem);
  if (known) tokens.push(known);
  else for (const syllable of stem) tokens.push(makeCharacter(syllable));
  if (ending) tokens.push(ending);
}
