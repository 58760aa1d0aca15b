/** What the engine needs to know of a language. Each pattern is tested on one clause, with quoted text masked. */
export interface Language {
  /** Where a run-on sentence starts a new thought ("… btw …"). */
  pivot: RegExp;
  /** A clause that cannot stand without the next one ("before you merge"). */
  dependent: RegExp;
  /** A clause that leans on the one before ("otherwise …", "it …"). */
  continuation: RegExp;

  /** Lead-ins, which are cut from a statement: small talk, "that is wrong", "remember that". */
  filler: RegExp;
  correction: RegExp;
  memo: RegExp;
  /** "It is settled:". */
  verdict: RegExp;
  /** "Found it:". */
  discovery: RegExp;
  /** Words after a statement that are cut too ("thanks", "覚えておいて"). */
  closer: RegExp;

  question: RegExp;
  /** Guesses, hypotheticals, jokes. */
  unsure: RegExp;
  /** Somebody else's words. */
  reported: RegExp;
  /** Limited to the task or the day. */
  temporary: RegExp;
  /** The imperative mood. */
  request: RegExp;
  /** A request that is plainly for now ("then show me"), even beside a rule. */
  errand: RegExp;
  /** Orders one piece of work ("add a …"). What it says the result must do is a specification, not a rule. */
  task: RegExp;
  /** Asks for a diagnosis, which makes the plain statements beside it a bug report. */
  inquiry: RegExp;
  /** Points at what is on the screen. */
  deictic: RegExp;
  /** Complaints and progress reports: true today, not once the task is done. */
  symptom: RegExp;

  /** Opens with a pronoun, or has one for its first object, so that it needs an earlier sentence. */
  dangling: RegExp;
  /** A mistake in what was just typed. */
  slip: RegExp;

  /** Short replies to the assistant: "for good", "that fixed it", and what takes either back. */
  lasting: RegExp;
  confirmation: RegExp;
  refusal: RegExp;

  /** Ties a rule to one part of the project or one occasion. */
  narrow: RegExp;
  /** An explicit general rule. */
  rule: RegExp;
  /** How the team does things: habitual "we", obligation, prohibition. */
  convention: RegExp;
  /** Forbids something, so that an imperative beside it gives the alternative. */
  prohibition: RegExp;
  /** An imperative that says what to do instead. */
  alternative: RegExp;
  /** "Use this, not that". */
  substitution: RegExp;
  decision: RegExp;
  /** A cause that was found, or a fix that worked. */
  lesson: RegExp;
  procedure: RegExp;
  /** Predicates that describe how a system is built or behaves. */
  fact: RegExp;
  /** Any present-tense statement: a fact only with more evidence. */
  declarative: RegExp;
  /** Frequency, exclusivity, limits and consequences: marks of a general truth. */
  generic: RegExp;
  /** Says what follows from a fact, for anyone: "so we cannot", "or it breaks". */
  consequence: RegExp;
  /** Nouns for what is drawn on a screen, which is mostly spoken of in order to change it. */
  screen: RegExp;
  /** Nouns for the lasting parts of a project. */
  system: RegExp;
  /** Words for what nearly any task involves: commits, tests, naming, dependencies. */
  craft: RegExp;

  /** Somebody's health, family, money, beliefs or plans, and opinions of people. */
  privateLife: RegExp;
  /** Words for such matters that a clinic's or a payroll's software uses too. */
  lifeTopic: RegExp;
  /** Shows that such a word is the product's. */
  product: RegExp;
  /** Days, hours and absences: with nothing of the work beside them, somebody's diary. */
  whereabouts: RegExp;
  /** An "I" that only frames a statement about the work ("I want", "I checked"). */
  workingSelf: RegExp;
  /** One person's taste, habits or background. */
  taste: RegExp;
  /** The team or the project is the topic. */
  team: RegExp;
  /** The speaker, or another individual, is the topic. */
  individual: RegExp;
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
