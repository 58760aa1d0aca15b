import type { Turn } from "../../store/turn.js";
import type { Statement } from "../statement.js";
import { findCue, splitSentences } from "./clauses.js";
import type { Language } from "./language.js";
import { detectLanguage } from "./languages/index.js";
import { findOwnLines } from "./own-words.js";
import { findPassages, type Passage, SHORTEST_STATEMENT } from "./passages.js";
import { countWords, findSignal, isAboutWork, isRequest, SIGNALS, type Signal } from "./signals.js";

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
  const named = Object.entries(AGENT_NAMES).filter(([, name]) => name.test(text));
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

function toStatement(passage: Passage, signal: Signal, quote: string, turnId: string): Statement {
  const agent = findAgent(quote);
  const isCorrection = passage.lead === "correction";
  return {
    text: writeSummary(quote),
    type: signal.type,
    audience: passage.isPersonal ? "personal" : "team",
    isStandingRule: signal === SIGNALS.rule,
    ...(agent && { agent }),
    confidence: signal.confidence,
    importance: signal.importance,
    tags: [...new Set([signal.tag, ...(isCorrection ? [SIGNALS.correction.tag] : [])])],
    why: isCorrection && signal.confidence >= 0.5 && signal !== SIGNALS.rule ? SIGNALS.correction.why : signal.why,
    turnId,
    quote,
  };
}

/** Beside something private, only an explicit, impersonal statement about the work may go to the team. */
function isSafeBesidePrivate({ language, view }: Passage, signal: Signal): boolean {
  const isExplicit = [SIGNALS.rule, SIGNALS.convention, SIGNALS.decision].includes(signal);
  return isExplicit && ![language.individual, language.continuation].some((cue) => cue.test(view));
}

/** Whether nothing in a passage ties it to the work, and something ties it to a person. */
function isInDoubt({ language, view }: Passage, signal: Signal): boolean {
  if (isAboutWork(view, language) || language.team.test(view)) return false;
  return language.individual.test(view) || (signal === SIGNALS.memo && !language.fact.test(view));
}

function extractFromTurn(turn: Turn): Statement[] {
  const text = normalize(turn.text);
  const isPrivateTurn = matchesAnywhere(text, ["privateLife"]);
  const statements = new Map<string, Statement>();
  for (const { text: line, isListedRule } of findOwnLines(text)) {
    for (const passage of findPassages(line, isListedRule ? "memo" : undefined)) {
      const { signal } = passage;
      if (!signal || countWords(passage.view) < SHORTEST_STATEMENT) continue;
      const quote = line.slice(passage.start, passage.end);
      // It only announces what follows.
      if (/[:：]$/.test(quote)) continue;
      passage.isPersonal ||=
        isPersonal(quote) || isInDoubt(passage, signal) || (isPrivateTurn && !isSafeBesidePrivate(passage, signal));
      statements.set(quote, toStatement(passage, signal, quote, turn.id));
    }
  }
  return [...statements.values()];
}

/** Tests every sentence in its own language, quoted words included. */
function matchesAnywhere(text: string, cues: readonly (keyof Language)[]): boolean {
  return text.split(/[\n。！？]|[.!?](?:\s|$)/).some((sentence) => {
    const { language, folded } = detectLanguage(sentence);
    return cues.some((cue) => language[cue].test(folded));
  });
}

/** What the human said in one session that is worth keeping, in order. */
export function extractStatements(turns: readonly Turn[]): Statement[] {
  return turns.filter(({ role }) => role === "user").flatMap(extractFromTurn);
}

/** Whether a text is about somebody's private life or own taste, and so not for the team. */
export function isPersonal(text: string): boolean {
  return matchesAnywhere(normalize(text), ["privateLife", "taste"]);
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
