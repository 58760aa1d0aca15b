import { makeToken, type Token } from "./vocabulary/vocabulary.js";

const BE = makeToken("link", "be", "is");
const IN = makeToken("link", "in", "in");
const EVERY = makeToken("term", "everi", "every");
const IMPLIED = makeToken("filler", "filler", "");

/** Settles the words whose meaning depends on their neighbours. */
export function readInContext(token: Token, at: number, tokens: readonly Token[]): Token {
  const next = tokens[at + 1];
  switch (token.key) {
    case "get":
      return next?.text.endsWith("ed") ? BE : token;
    case "below":
      return next?.kind === "path" ? IN : token;
    case "filler":
      return next?.kind === "duration" && /^(?:every|each)$/.test(token.text.toLowerCase()) ? EVERY : token;
    // The "code" of "Python code" and the "files" of "files under src/" go without saying.
    case "code":
      return tokens[at - 1]?.kind === "programming-language" ? IMPLIED : token;
    case "file": {
      const precedesPlace = (next?.key === "in" || next?.key === "below") && tokens[at + 2]?.kind === "path";
      return precedesPlace || tokens[at - 1]?.kind === "path" ? IMPLIED : token;
    }
    case "write":
      return tokens.slice(Math.max(at - 2, 0), at + 5).some((near) => near.kind === "language") ? IMPLIED : token;
    case "size":
      return tokens.slice(at + 1, at + 3).some((later) => later.kind === "size") ? IMPLIED : token;
    default:
      return token;
  }
}
