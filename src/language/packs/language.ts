/** One language's words. Each pattern is tested on a clause or a sentence, with quoted text masked. */
export interface Language {
  /** Shows that a text is in this language. */
  script: RegExp;
  /** Spells a text as the patterns are spelt. Offsets must not change. */
  fold?: (text: string) => string;

  /** Where a run-on sentence starts a new thought ("… btw …"). */
  pivot: RegExp;
  /** A clause that belongs to the next one ("before you merge"). */
  dependent: RegExp;
  /** Opens a sentence that belongs to the one before: its reason, or what to do instead. */
  sequel: RegExp;
  /** Words before a statement and after it, which are cut: "ok", "no", "thanks". */
  filler: RegExp;
  closer: RegExp;

  /** A request to remember, at the start of a clause or at its end. It is cut too. */
  memo: RegExp;
  /** An instruction for all time: "from now on", "always", "never". */
  rule: RegExp;
  /** "X must never", which is a rule unless it specifies a piece of work. */
  duty: RegExp;
  /** What the team has settled on. */
  decision: RegExp;
  /** Matches the reason in a statement. */
  reason: RegExp;

  question: RegExp;
  /** Guesses, jokes and other people's words. */
  hearsay: RegExp;
  /** Limited to the task or the day. */
  temporary: RegExp;
  /** Asks for one piece of work. */
  task: RegExp;
  /** Points at the screen or at earlier words, so that it cannot stand alone. */
  pointer: RegExp;
  /** A line that hands over a document, to be read and not obeyed. */
  handover: RegExp;

  /** Any order or obligation. With the next two, it gives the type of a memory that is written by hand. */
  order: RegExp;
  procedure: RegExp;
  lesson: RegExp;

  /** Nouns for the parts of a project. */
  system: RegExp;
  /** Words for what nearly any task involves: commits, tests, naming, dependencies. */
  craft: RegExp;
  /** Ties a rule to one part of the project. */
  narrow: RegExp;

  /** Somebody's health, family, money, beliefs or plans, and opinions of people. */
  privateLife: RegExp;
  /** Words for such matters that a clinic's or a payroll's software uses too. */
  lifeTopic: RegExp;
  /** Shows that such a word is the product's. */
  product: RegExp;
  /** One person's taste, habits or background. */
  taste: RegExp;
  /** The speaker or another individual, unless they only frame a remark on the work ("I want", "I checked"). */
  individual: RegExp;
  workingSelf: RegExp;
}

const GAP = ".{0,60}?";

/**
 * Joins a comma-separated list of patterns into one group.
 * `…` is a short gap, bounded to keep matching linear. An apostrophe is optional, as it is in casual typing.
 */
export function anyOf(list: string): string {
  const entries = list.trim().split(/,\s+/);
  return `(?:${entries.join("|").replaceAll("…", GAP).replaceAll("'", "'?")})`;
}

/** Matches any entry as whole words. */
export function matchWords(list: string): RegExp {
  return new RegExp(`(?<![\\w-])${anyOf(list)}(?![\\w'-])`, "i");
}

/** Matches any entry anywhere, for scripts where spaces do not bound words. */
export function matchText(list: string): RegExp {
  return new RegExp(anyOf(list), "i");
}
