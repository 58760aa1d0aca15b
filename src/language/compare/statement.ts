import { type Clause, splitClauses } from "./clauses.js";
import { readTokens } from "./read-tokens.js";
import { makeToken, type Token } from "./vocabulary.js";

/** A token in its place. */
export interface Term {
  /** The token's key, numbered from its second use on. */
  id: string;
  token: Token;
  denied: boolean;
  part: Clause["type"];
  /** The link that governs the term's phrase: "in" for "in Redis", "topic" for "セッションは". */
  link: string | undefined;
  /** Index in `Statement.sequence`. */
  position: number;
}

export interface ParsedStatement {
  clauses: Clause[];
  /** Terms and links, in the order of the active voice. */
  sequence: Term[];
  terms: Term[];
  byId: Map<string, Term>;
  weight: number;
}

const NEEDED = makeToken("term", "needed", "required");
const isPostposition = (token: Token): boolean =>
  (token.text >= "ぁ" && token.text < "ァ") || token.text >= "가" || token.text === "的";

/** Turns "B is called by A" into "A called B". */
function toActiveVoice(tokens: Token[]): Token[] {
  const by = tokens.findIndex((token) => token.key === "by");
  if (by < 1) return tokens;
  const isChinese = tokens[by]?.text !== "by";
  if (isChinese) return [...tokens.slice(by + 1), ...tokens.slice(0, by)];
  if (tokens[by - 1]?.text === "belongs")
    return [...tokens.slice(by + 1), ...tokens.slice(by - 1, by), ...tokens.slice(0, by - 1)];
  const be = tokens.findLastIndex((token, at) => at < by - 1 && (token.key === "be" || token.key === "get"));
  if (be < 1) return tokens;
  const agentEnd = tokens.findIndex((token, at) => at > by && token.role === "link");
  const end = agentEnd < 0 ? tokens.length : agentEnd;
  return [...tokens.slice(by + 1, end), ...tokens.slice(be + 1, by), ...tokens.slice(0, be), ...tokens.slice(end)];
}

export function buildStatement(clauses: Clause[]): ParsedStatement {
  const statement: ParsedStatement = { clauses, sequence: [], terms: [], byId: new Map(), weight: 0 };
  const { sequence, terms, byId } = statement;
  let repeats: Map<string, number> | undefined;
  for (const { tokens, denied, type } of clauses) {
    let link: string | undefined;
    let phraseStart = terms.length;
    for (const written of toActiveVoice(tokens)) {
      // "May not" is plain "not", whereas "not required" is weaker than "not".
      if (denied && written.key === "may") continue;
      const token = denied && written.key === "need" ? NEEDED : written;
      let id = token.role === "link" ? `(${token.key})` : token.key;
      if (byId.has(id)) {
        repeats ??= new Map();
        repeats.set(id, (repeats.get(id) ?? 1) + 1);
        id = `${id} #${repeats.get(id)}`;
      }
      const term = { id, token, denied, part: type, link, position: sequence.length };
      sequence.push(term);
      byId.set(id, term);
      if (token.role === "term") {
        terms.push(term);
        statement.weight += token.weight;
        continue;
      }
      link = isPostposition(token) ? undefined : token.key;
      if (!link) for (const governed of terms.slice(phraseStart)) governed.link = token.key;
      phraseStart = terms.length;
    }
  }
  return statement;
}

export function parseStatement(text: string): ParsedStatement {
  return buildStatement(splitClauses(readTokens(text)));
}
