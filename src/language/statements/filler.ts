import { anyOf } from "../packs/language.js";

const ENGLISH_FILLER = anyOf(`
  ok(?:ay)?, yes, yeah, yep, no, nope, sure, please, thanks?, thx, you, continue, proceed, go, on, ahead, keep, going,
  do, it, that, this, is, s, all, for, today, now, good, great, nice, cool, perfect, fine, looks?, sounds?, lgtm, hi,
  hey, hello, bye, done, understood, got, will, noted, try, again, next, and, so, very, much, a, lot, to, me, re, welcome,
  could, be, maybe, perhaps, agreed, alright, makes, sense`);
const CJK_FILLER = anyOf(`
  好的?, 可以, 是的, 继续, 繼續, [谢謝]{2}你?, 没问题, 明白了?, 收到, 辛苦了, 今天就?到这里?, 你好, [请請吧了嗯对行],
  はい, 了解(?:です|しました)?, 続けて(?:ください)?, お願いします, ありがとう(?:ございます|ございました)?, わかりました, 承知しました,
  네, 응, 좋아요?, 계속(?:해\\s?줘|해\\s?주세요|하세요|해)?, 진행해\\s?(?:줘|주세요), 감사합니다, 고마워요?, 알겠습니다`);
const FILLER = new RegExp(`\\b${ENGLISH_FILLER}\\b|${CJK_FILLER}|[^\\p{L}\\p{N}]`, "giu");

/** It only greets, agrees or says "go on". */
export function isFiller(text: string): boolean {
  return text.replace(FILLER, "").length <= 1;
}
