import { en } from "./en/statements.js";
import { ja } from "./ja/statements.js";
import { ko } from "./ko/statements.js";
import type { Language } from "./language.js";
import { zh } from "./zh/statements.js";

/** The first whose script a text has reads it, so Japanese comes before Chinese. */
const PACKS: readonly Language[] = [ko, ja, zh, en];

/** A text's language, and the text spelt as that language's patterns are. Offsets do not change. */
export function detectLanguage(text: string): { language: Language; folded: string } {
  const language = PACKS.find(({ script }) => script.test(text)) ?? en;
  return { language, folded: language.fold?.(text) ?? text };
}
