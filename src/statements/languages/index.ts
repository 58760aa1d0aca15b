import { languageOf } from "../../text/language.js";
import type { Language } from "../language.js";
import { chinese, foldChinese } from "./chinese.js";
import { english } from "./english.js";
import { japanese } from "./japanese.js";
import { korean } from "./korean.js";

/** A text's language, and the text spelt as that language's cues are. Offsets do not change. */
export function detectLanguage(text: string): { language: Language; folded: string } {
  const name = languageOf(text);
  if (name === "chinese") return { language: chinese, folded: foldChinese(text) };
  if (name === "english") return { language: english, folded: text.replaceAll("’", "'") };
  return { language: name === "korean" ? korean : japanese, folded: text };
}
