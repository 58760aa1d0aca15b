import { makeToken, type Token } from "./vocabulary.js";

const BE = makeToken("link", "be", "is");
const IN = makeToken("link", "in", "in");
const EVERY = makeToken("term", "everi", "every");
const BY = makeToken("link", "by", "by");
const OWNED = makeToken("term", "own", "belongs");
const AFTER = makeToken("term", "after", "once");
const EXPIRE = makeToken("term", "expire", "expire");
const IMPLIED = makeToken("filler", "filler", "");

const isDuration = (token: Token | undefined): boolean => token?.kind === "duration";
const isNear = (tokens: readonly Token[], at: number, test: (token: Token) => boolean): boolean =>
  tokens.slice(Math.max(at - 4, 0), at + 5).some(test);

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
    // Before a duration, "lasts", "is valid for" and "expires after" all give a lifetime.
    case "last":
      return token.text === "lasts" || (tokens[at - 1]?.role === "term" && isDuration(next)) ? EXPIRE : token;
    case "valid":
    case "ttl":
      return isNear(tokens, at, isDuration) ? EXPIRE : token;
    case "after": {
      const [before, beyond] = token.text < "ぁ" ? [tokens[at - 1], next] : [next, tokens[at - 1]];
      return isDuration(beyond) && (before?.key === "expire" || before?.key === "timeout") ? IMPLIED : token;
    }
    case "内":
      return isDuration(tokens[at - 1]) && next?.key === "valid" ? IMPLIED : token;
    case "time":
      return isNear(tokens, at, isDuration) ? IMPLIED : token;
    case "keep":
      return token.text.startsWith("belong") && next?.key === "to" ? OWNED : token;
    case "to":
      return tokens[at - 1]?.text.startsWith("belong") ? BY : token;
    case "onc":
      return next?.role === "filler" && !/^(?:an?|every|each)$/.test(next.text) ? AFTER : token;
    case "from":
      return tokens[at - 1]?.text === "served" ? BY : token;
    default:
      return token;
  }
}
