import type { Language } from "../language.js";
import { chinese, foldChinese } from "./chinese.js";
import { english } from "./english.js";
import { japanese } from "./japanese.js";
import { korean } from "./korean.js";

/** A text's language, and the text spelt as that language's cues are. Offsets do not change. */
export function detectLanguage(text: string): { language: Language; folded: string } {
  if (/[가-힣]/.test(text)) return { language: korean, folded: text };
  if (/[ぁ-んァ-ン]/.test(text)) return { language: japanese, folded: text };
  if (/\p{Script=Han}/u.test(text)) return { language: chinese, folded: foldChinese(text) };
  return { language: english, folded: text.replaceAll("’", "'") };
}
