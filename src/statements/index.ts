import type { Turn } from "../store/turn.js";
import { findNames } from "../text/compare/index.js";
import { findCue, splitSentences } from "./clauses.js";
import { findOwnLines } from "./own-words.js";
import { findPassages, type Passage, SHORTEST_STATEMENT } from "./passages.js";
import { hasSentence, isInDoubt, isPrivate, isSafeBesidePrivate } from "./privacy.js";
import { findEndorsed } from "./replies.js";
import { countWords, findSignal, isRequest, isTechnical, SIGNALS, type Signal } from "./signals.js";
import type { Statement } from "./statement.js";

const MOST_TAGS = 4;
/** A path or a snake_case name. */
const PLACE_IN_CODE = /[a-z][/_][a-z]|\w\/(?:\s|$)/;

const AGENT_NAMES: Record<string, RegExp> = {
  "claude-code": /\bclaude[ -]code\b/i,
  codex: /\bcodex\b/i,
  "gemini-cli": /\bgemini[ -]cli\b/i,
  // A cursor is more often a database's or a mouse's.
  cursor: /\b(?:Cursor|(?:in|under) cursor)\b(?![ -](?:pag|based|position))|\bcursor (?:agent|ide|editor)\b/,
  copilot: /\bcopilot\b/i,
};

/** Composed letters and plain spaces, as the cues are written. */
function normalize(text: string): string {
  return text.normalize().replace(/[\0\u00a0\u202f]/g, " ");
}

/** The agent that a text names, when it names only one. */
export function findAgent(text: string): string | undefined {
  // A package such as `codex-usage-report` only has an agent in its name.
  const prose = text.replace(/\b[a-z\d]{1,40}(?:-[a-z\d]{1,40}){2,8}\b(?<!-(?:specific|only))/g, "");
  const named = Object.entries(AGENT_NAMES).filter(([, name]) => name.test(prose));
  return named.length === 1 ? named[0]?.[0] : undefined;
}

/** Capitalises an opening function word (others may be names, such as `npm`) and closes the sentence. */
function writeSummary(quote: string): string {
  const opening = /^(?:always|never|we|our|the|an?|all|every|do|don'?t|use|from|in|for|if|when|this|i|my|no|to)(?= )/;
  const text = quote
    .replace(/```\w* (.{1,200}?) ```/g, "`$1`")
    .replace(/\s+/g, " ")
    .replace(opening, (word) => word.charAt(0).toUpperCase() + word.slice(1));
  return text + (/[\u3040-\u9fff]/.test(text) ? "。" : ".");
}

function toStatement(quote: string, signal: Signal, turnId: string): Statement {
  const agent = findAgent(quote);
  const { type, confidence, importance, why } = signal;
  return {
    text: writeSummary(quote),
    type,
    audience: isPersonal(quote) ? "personal" : "team",
    isStandingRule: false,
    ...(agent && { agent }),
    confidence,
    importance,
    tags: findNames(quote).slice(0, MOST_TAGS),
    why,
    turnId,
    quote,
  };
}

/** Every session loads a standing rule, so it has to bear on nearly any task. */
function isGeneral({ language, view }: Passage): boolean {
  const [rule = ""] = view.split(/, (?=it|because|因为)/i);
  return language.craft.test(rule) && !language.narrow.test(rule) && !PLACE_IN_CODE.test(rule);
}

function isWorthKeeping({ language, view }: Passage, signal: Signal): boolean {
  if (countWords(view) < SHORTEST_STATEMENT || language.dangling.test(view)) return false;
  if (signal !== SIGNALS.hint) return true;
  // Somebody reads a weak signal too, so it must name a thing and its place in the project, and hold in general.
  const marks = [isTechnical(view), language.system.test(view), language.generic.test(view)];
  return marks.every(Boolean) && !language.screen.test(view) && !language.symptom.test(view);
}

function extractFromTurn(turn: Turn, before: Turn | undefined): Statement[] {
  const text = normalize(turn.text);
  const endorsed = before?.role === "assistant" ? findEndorsed(normalize(before.text), text) : undefined;
  const isPrivateTurn = hasSentence(text, isPrivate);
  if (endorsed && !isPrivateTurn) return [{ ...toStatement(endorsed.text, endorsed.signal, turn.id), quote: text }];
  const statements = new Map<string, Statement>();
  for (const { text: line, isListedRule } of findOwnLines(text)) {
    for (const passage of findPassages(line, isListedRule ? "memo" : undefined)) {
      const { signal, lead } = passage;
      const quote = line.slice(passage.start, passage.end);
      // What ends in a colon only announces what follows.
      if (!signal || !isWorthKeeping(passage, signal) || /[:：]$/.test(quote)) continue;
      const isForAuthor =
        passage.isPersonal || isInDoubt(passage, signal) || (isPrivateTurn && !isSafeBesidePrivate(passage, signal));
      const isCorrection = lead === "correction" && signal !== SIGNALS.hint && signal !== SIGNALS.rule;
      statements.set(quote, {
        ...toStatement(quote, signal, turn.id),
        isStandingRule: signal === SIGNALS.rule && isGeneral(passage),
        ...(isForAuthor && { audience: "personal" }),
        ...(isCorrection && { why: SIGNALS.correction.why }),
      });
    }
  }
  return [...statements.values()];
}

/** What the human said in one session that is worth keeping, in order. */
export function extractStatements(turns: readonly Turn[]): Statement[] {
  const spoken = turns.filter(({ role }) => role !== "tool");
  return spoken.flatMap((turn, at) => (turn.role === "user" ? extractFromTurn(turn, spoken[at - 1]) : []));
}

/** Whether a text is about somebody's private life or own taste, and so not for the team. */
export function isPersonal(text: string): boolean {
  return hasSentence(
    normalize(text),
    (sentence, language) => isPrivate(sentence, language) || language.taste.test(sentence),
  );
}

/** Whether a text holds only for the task at hand. */
export function isTaskState(text: string): boolean {
  return findCue(splitSentences(normalize(text)), "temporary") !== undefined;
}

/** The type of memory a text reads as; a fact when nothing says otherwise. */
export function guessType(text: string): Statement["type"] {
  for (const { language, clauses } of splitSentences(normalize(text))) {
    for (const clause of clauses) {
      if (language.taste.test(clause.view)) return "preference";
      const type = findSignal(clause, text.slice(0, 600), language)?.type ?? "fact";
      if (type !== "fact") return type;
      if (language.substitution.test(clause.view) || isRequest(clause, language)) return "principle";
    }
  }
  return "fact";
}
