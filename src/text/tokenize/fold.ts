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
  // NFKC would glue "TM" to the name before it.
  "™": " ",
  // The zero-width space ends a word, unlike the other invisible characters.
  "\u200b": " ",
};
const HAS_PLAIN_FORM = new RegExp(Object.keys(PLAIN_FORMS).join("|"), "g");

/** Evens out widths, ligatures, accents and invisible characters. Case is kept, since it divides identifiers. */
export function foldText(text: string): string {
  const { accents, invisible } = unicodePatterns();
  return toPlainForms(
    toPlainForms(text).replace(invisible, "").normalize("NFKD").replace(accents, "").normalize("NFC"),
  );
}

// Runs on both sides of normalisation, which removes some of these characters and brings out others (ǿ).
function toPlainForms(text: string): string {
  return text.replace(HAS_PLAIN_FORM, (character) => PLAIN_FORMS[character] ?? character);
}
