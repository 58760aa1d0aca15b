import { readTokens } from "./read-tokens.js";

/** Kinds of value that are also ordinary words, such as "main" and "space". */
const EVERYDAY_KINDS = new Set(["branch", "indent", "quote", "boolean"]);
const NAME = /^\.?[a-z][\w./@+#-]{1,39}$/i;
const MARKED = /^.+[A-Z]|[_./\d]/;

/** The tools, identifiers and proper names in a text, in order and in lower case. */
export function findNames(text: string): string[] {
  const isAmidCjk = /[\u3040-\ud7af]/.test(text);
  const names = readTokens(text).filter(({ role, kind, isName, text: word }, at, tokens) => {
    if (role !== "term" || !NAME.test(word) || EVERYDAY_KINDS.has(kind ?? "")) return false;
    if (isAmidCjk || MARKED.test(word)) return true;
    const opensSentence = at === 0 || tokens[at - 1]?.role === "stop";
    return isName && (kind === undefined ? !opensSentence : !/^(?:go|rest|moment|black)$/.test(word));
  });
  return [...new Set(names.map((name) => name.text.toLowerCase()))];
}
