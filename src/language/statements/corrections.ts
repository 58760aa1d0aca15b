import { matchText, matchWords } from "../packs/language.js";

/** People correct first and paste after. */
const OPENING_LENGTH = 400;
const CODE_OR_QUOTE = /```.*?(?:```|$)|`[^`\n]*`|(?<=^|\n)>[^\n]*/gs;

// Each list has four lines: a refusal, a prohibition or swap, a reproach, and a standing rule.
const CUES = [
  matchWords(`
    ^(?:no|nope|wait|stop|wrong)(?=\\s*[,.!]|$), ^no (?:i|you|we|it|the|that|this|use), ^actually, (?:that|this|it)(?:'s| is) (?:wrong|incorrect|not (?:right|correct|what|how)),
    (?<!(?:i|they|that|which|still) )(?:don't|do not), shouldn't, should not, stop \\w+ing, instead, use…[,] not,
    why (?:did|are|do|would)(?:n't)? you, i (?:already |just )?(?:said|told you|asked|meant), you (?:should|forgot|missed|keep|didn't|did not|broke),
    always, never, from now on, next time, remember`),
  matchText(`
    ^不[是对對行], [你搞弄写寫改][错錯]了,
    不要, [别別][再用改动動], 不[应應][该該], 而不是, [应應][该該][是用],
    我[说說][过過了的], 你[为為]什[么麼], 你怎[么麼], 你[又忘],
    以[后後][都不别別请請要], 一律, [记記]住, 下次`),
  matchText(`
    ^いや, ^いいえ, 違(?:う|います), 間違,
    ないで(?!す|しょ), やめて, (?:では|じゃ)なく, 代わりに,
    言(?:った|いました), 勝手に,
    今後, 次から, 必ず, 覚えて`),
  matchText(`
    ^아니, ^아냐, 틀렸, 잘못,
    지 ?마(?:[세십라 .!]|$), 말고, 말아, 아니라, 대신,
    했잖, 라고 했,
    앞으로, 항상, 절대, 기억해`),
];

/** A few words that take a step back hold no lesson. */
const UNDO = /\b(?:undo|revert|roll back)\b|撤[销銷回]|回[滚滾退]|戻して|取り消|되돌|취소/i;
const SHORT_REQUEST = 24;

/** Whether a prompt sounds as if it puts the agent right. A hint only: most such prompts hold no lesson. */
export function readsAsCorrection(prompt: string): boolean {
  const opening = prompt
    .replace(CODE_OR_QUOTE, "")
    .trim()
    .slice(0, OPENING_LENGTH)
    .normalize("NFKC")
    .replaceAll("’", "'");
  if (opening.length < SHORT_REQUEST && UNDO.test(opening)) return false;
  return CUES.some((cue) => cue.test(opening));
}
