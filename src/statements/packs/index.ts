import type { Language } from "../language.js";
import { en } from "./en.js";
import { ja } from "./ja.js";
import { ko } from "./ko.js";
import { zh } from "./zh.js";

/** The first whose script a text has reads it, so Japanese comes before Chinese. */
const PACKS: readonly Language[] = [ko, ja, zh, en];

/** A text's language, and the text spelt as that language's patterns are. Offsets do not change. */
export function detectLanguage(text: string): { language: Language; folded: string } {
  const language = PACKS.find(({ script }) => script.test(text)) ?? en;
  return { language, folded: language.fold?.(text) ?? text };
}
