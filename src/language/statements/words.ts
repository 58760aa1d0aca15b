import type { Language } from "../packs/language.js";

/** Identifiers, paths, acronyms, and Latin words within CJK text. */
const TECHNICAL = /_|\w[./:=]\w|\w\/|[a-z][A-Z]|[A-Z]{2}|[a-z]-[a-z]|[a-z] ?[\u3040-\ud7af]|[\u3040-\ud7af] ?[A-Za-z]/;
const WIDE_CHARACTER = /[\u3040-\ud7af]/g;

/** A length that is comparable between scripts: roughly, English words. */
export function countWords(text: string): number {
  return (text.match(WIDE_CHARACTER)?.length ?? 0) / 2 + (text.match(/[\w'./-]+/g)?.length ?? 0);
}

/** Whether a text names a part of the project or something technical, which a remark about a person does not. */
export function isAboutWork(text: string, language: Language): boolean {
  return TECHNICAL.test(text) || language.system.test(text);
}

/** Composed letters and plain spaces, as the patterns are written. */
export function normalize(text: string): string {
  return text.normalize().replace(/[\0\u00a0\u202f]/g, " ");
}
