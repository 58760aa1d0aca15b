import { unicodePatterns } from "./patterns.js";

/** Characters that Unicode does not decompose, each with what people type in its place. */
const PLAIN_FORMS: Record<string, string> = {
  ß: "ss",
  ẞ: "SS",
  æ: "ae",
  Æ: "AE",
  œ: "oe",
  Œ: "OE",
  ø: "o",
  Ø: "O",
  ł: "l",
  Ł: "L",
  đ: "d",
  Đ: "D",
  ı: "i",
  ё: "е",
  Ё: "Е",
  "\u2019": "'",
  "\u2010": "-",
  "\u2011": "-",
};
const HAS_PLAIN_FORM = new RegExp(Object.keys(PLAIN_FORMS).join("|"), "g");
// NFKC would glue "TM" to the name before it. The zero-width space ends a word, unlike the other invisible characters.
const ENDS_WORD = /[™\u200b]/g;

/** Evens out widths, ligatures, accents and invisible characters. Case is kept, since it divides identifiers. */
export function foldText(text: string): string {
  const { accents, invisible } = unicodePatterns();
  const bare = text.replace(ENDS_WORD, " ").replace(invisible, "").normalize("NFKD").replace(accents, "");
  // Last, since normalisation brings out some of these characters (ǿ).
  return bare.normalize("NFC").replace(HAS_PLAIN_FORM, (character) => PLAIN_FORMS[character] ?? character);
}
