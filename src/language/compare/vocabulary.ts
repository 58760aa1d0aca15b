/** What a word does to the clause around it. */
export type Grammar =
  | "filler" // Carries no meaning.
  | "change" // Announces a new state: "now", "moved".
  | "not" // Denies its clause.
  | "notBefore" // Denies its clause, and stands at the end of it.
  | "reject" // Denies the phrase after it: "instead of".
  | "rejectBefore" // Denies the phrase before it: "ではなく".
  | "relative" // Opens a relative clause.
  | "reason" // Opens an explanation.
  | "reasonBefore" // Closes an explanation.
  | "condition" // Opens a condition.
  | "conditionBefore" // Closes a condition.
  | "but" // Opens an exception.
  | "comma"
  | "stop";

/** One language's words. Every list is separated by commas, and every key is shared by all languages. */
export interface Vocabulary {
  grammar: Partial<Record<Grammar, string>>;
  /** Prepositions, particles and light verbs: a paraphrase may drop them, but they tell who does what. */
  links: Record<string, string>;
  /** Spellings of one meaning. Only true synonyms belong here, since they make statements the same. */
  synonyms: Record<string, string>;
  /** Keyed `kind:value`. Two values of one kind exclude each other. */
  values: Record<string, string>;
  /** Keyed by the names in `UNITS`; they count only after a number. */
  units: Record<string, string>;
  /** Ordinary words that would otherwise be cut up or mistaken for grammar. */
  plain: string;
}

export interface Token {
  role: Grammar | "link" | "term";
  key: string;
  /** As written, for messages. */
  text: string;
  /** Set on values: "duration", "weekday", "path", "package-manager". */
  kind: string | undefined;
  /** Looks like the name of a tool, a product or an identifier. */
  isName: boolean;
  /** One CJK character is about half a word. */
  weight: number;
}

export function makeToken(
  role: Token["role"],
  key: string,
  text: string,
  kind?: string,
  isName = false,
  weight = 1,
): Token {
  return { role, key, text, kind, isName, weight };
}

export function splitList(list: string): string[] {
  return list.split(",").flatMap((item) => item.trim() || []);
}

export function listTokens(vocabulary: Vocabulary): Token[] {
  const expand = (table: Record<string, string>, make: (key: string, text: string) => Token): Token[] =>
    Object.entries(table).flatMap(([key, list]) => splitList(list).map((text) => make(key, text)));
  return [
    ...expand(vocabulary.grammar, (role, text) => makeToken(role as Grammar, role, text)),
    ...expand(vocabulary.links, (key, text) => makeToken("link", key, text)),
    ...expand(vocabulary.synonyms, (key, text) => makeToken("term", key, text)),
    ...expand(vocabulary.values, (key, text) => makeToken("term", key, text, key.split(":")[0])),
    ...splitList(vocabulary.plain).map((text) => makeToken("term", text, text)),
  ];
}

/** Maps each spelling in a table to its key. */
export function invertTable(table: Record<string, string>): Map<string, string> {
  return new Map(Object.entries(table).flatMap(([key, list]) => splitList(list).map((text) => [text, key] as const)));
}

/** Builds a table on first use, so that commands which compare nothing start no slower. */
export function buildOnce<T>(build: () => T): () => T {
  let built: T | undefined;
  return (): T => {
    built ??= build();
    return built;
  };
}
