import type { Language } from "../language.js";
import { chinese, foldChinese } from "./chinese.js";
import { english } from "./english.js";

/** A text's language, and the text spelt as that language's cues are. Offsets do not change. */
export function detectLanguage(text: string): { language: Language; folded: string } {
  if (/\p{Script=Han}/u.test(text)) return { language: chinese, folded: foldChinese(text) };
  return { language: english, folded: text.replaceAll("’", "'") };
}
