import { CHANGES, RELATIONS } from "./meanings.js";
import { NUMERIC_KINDS } from "./quantities.js";
import { makeToken, type Token } from "./vocabulary.js";

export interface Clause {
  /** `rejected` is the loser of a choice: the "npm" of "pnpm instead of npm". */
  type: "main" | "condition" | "exception" | "reason" | "rejected";
  /** Terms and links only. */
  tokens: Token[];
  denied: boolean;
  announcesChange: boolean;
}

/** A negation that covers less than its clause is kept as a term, so that its place is compared too. */
const NARROW_NOT = makeToken("term", "not", "not");
const CONDITION = makeToken("term", "condition", "if");

const PREPOSITIONS = new Set(["in", "for", "with", "to", "by", "as"]);

/** How many tokens a Chinese phrase is searched for the word that closes it. */
const LOOKAHEAD = 6;

const isTerm = (token: Token | undefined): boolean => token?.role === "term";

/** Cuts tokens into clauses and works out which of them are denied. */
class ClauseReader {
  readonly clauses: Clause[] = [];
  private clause: Clause = { type: "main", tokens: [], denied: false, announcesChange: false };
  private hasTerms = false;
  private usesSomething = false;
  private inRelativeClause = false;
  private prefers = false;

  constructor(private readonly tokens: readonly Token[]) {
    tokens.forEach((token, at) => {
      this.read(token, at);
    });
    this.open("main");
  }

  private open(type: Clause["type"], denied = false): void {
    if (this.hasTerms) this.clauses.push(this.clause);
    // A clause without terms, such as the "no" of "no, use pnpm", still matters when it is denied.
    else if (this.clause.denied) this.clauses.push({ ...this.clause, tokens: [NARROW_NOT], denied: false });
    this.clause = { type, tokens: [], denied, announcesChange: false };
    this.hasTerms = this.usesSomething = this.inRelativeClause = false;
  }

  private add(token: Token): void {
    this.clause.tokens.push(token);
    this.hasTerms ||= isTerm(token);
    this.usesSomething ||= token.key === "use";
    this.prefers ||= token.key === "use" && token.text.toLowerCase() !== "use";
  }

  private read(token: Token, at: number): void {
    const next = this.tokens[at + 1];
    switch (token.role) {
      case "term":
        this.readTerm(token, at);
        break;
      case "link":
        if (this.clause.type === "rejected" && this.hasTerms && token.key !== "of") this.open("main");
        this.add(token);
        break;
      case "change":
        this.clause.announcesChange = true;
        break;
      case "relative":
        this.inRelativeClause = this.hasTerms;
        break;
      case "reject":
        if (this.rejectsPhrase(token, at)) this.open("rejected", true);
        else this.deny(at);
        break;
      case "not":
        this.deny(at);
        break;
      case "notBefore":
        if (isTerm(next) || this.clause.denied) this.add(NARROW_NOT);
        else this.clause.denied = true;
        break;
      case "rejectBefore":
        this.rejectLastPhrase();
        break;
      case "condition":
        this.open("condition");
        this.add(CONDITION);
        break;
      case "conditionBefore":
        if (this.clause.type !== "condition") this.clause.tokens.unshift(CONDITION);
        this.clause.type = "condition";
        this.open("main");
        break;
      case "reason":
        this.open("reason");
        break;
      case "reasonBefore":
        this.clause.type = "reason";
        this.open("main");
        break;
      case "comma":
        if (!this.continuesAfterComma(at)) this.open("main");
        break;
      case "but":
        this.open("exception");
        break;
      case "stop":
        this.open("main");
    }
  }

  private readTerm(token: Token, at: number): void {
    const losesChoice = token.text === "over" && this.prefers && !NUMERIC_KINDS.has(this.tokens[at + 1]?.kind ?? "");
    const isReplaced = token.text === "从" && this.tokens.slice(at, at + LOOKAHEAD).some((later) => later.key === "be");
    const namesOldValue = isReplaced || (token.key === "from" && CHANGES.has(this.tokens[at - 1]?.key ?? ""));
    if (losesChoice || namesOldValue) this.open("rejected", true);
    else this.add(token);
  }

  /** "Not" rejects a phrase in "tabs, not spaces", but denies the clause in "tabs are not used". */
  private rejectsPhrase(token: Token, at: number): boolean {
    const previous = this.tokens[at - 1];
    if (token.text === "不是") return previous?.role === "comma";
    if (token.text.toLowerCase() !== "not") return true;
    return previous?.role === "comma" || (isTerm(previous) && previous?.key !== "may");
  }

  private deny(at: number): void {
    const modifiesNoun =
      /^[不没]有?$/.test(this.tokens[at]?.text ?? "") &&
      this.tokens.slice(at, at + LOOKAHEAD).some((token) => token.text === "的");
    const startsOver =
      this.tokens[at - 1]?.text === "and" || (this.usesSomething && this.tokens[at + 1]?.key === "use");
    if (startsOver && this.hasTerms) this.open("main", true);
    else if (this.inRelativeClause || modifiesNoun || this.clause.denied) this.add(NARROW_NOT);
    else this.clause.denied = true;
  }

  private rejectLastPhrase(): void {
    const { tokens } = this.clause;
    let start = tokens.findLastIndex(isTerm);
    while (isTerm(tokens[start - 1])) start--;
    const phrase = tokens.splice(Math.max(start, 0));
    this.hasTerms = tokens.some(isTerm);
    this.open("rejected", true);
    for (const token of phrase) this.add(token);
    this.open("main");
  }

  /** True after an opening phrase ("In CI, ...", "本番では、...") and inside a denied list ("never A, B or C"). */
  private continuesAfterComma(at: number): boolean {
    const { tokens, denied, type } = this.clause;
    const [first, last] = [tokens[0], tokens.at(-1)];
    if (!first || !last || type !== "main") return false;
    if (denied) {
      const after = this.tokens[at + 2];
      return (
        isTerm(this.tokens[at + 1]) &&
        (!after || after.key === "or" || after.text === "and" || after.role === "comma" || after.role === "stop")
      );
    }
    const endsOpen = last.key === "topic" || last.key === "in" || RELATIONS.has(last.key);
    return endsOpen || (!this.usesSomething && (PREPOSITIONS.has(first.key) || RELATIONS.has(first.key)));
  }
}

export function splitClauses(tokens: readonly Token[]): Clause[] {
  return new ClauseReader(tokens).clauses;
}
