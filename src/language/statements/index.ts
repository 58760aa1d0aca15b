import type { Turn } from "../../store/turn.js";
import { findNames } from "../compare/index.js";
import { splitSentences } from "./clauses.js";
import { findOwnLines } from "./own-words.js";
import { findPassages, type Passage } from "./passages.js";
import { hasSentence, isInDoubt, isPersonal, isPrivate } from "./privacy.js";
import type { Statement } from "./statement.js";
import { countWords, normalize } from "./words.js";

export { isPersonal };

const MOST_TAGS = 4;
/** A path or a snake_case name. */
const PLACE_IN_CODE = /[a-z][/_][a-z]|\w\/(?:\s|$)/;
/** In words. A longer turn is mostly a paste or a specification, with the user's own words at either end. */
const LONGEST_TYPED_TURN = 150;
/** Bold text and tables come from an agent or a document. */
const TYPESET = /\*\*|\s\|\s/;

const WEIGHTS: Record<Passage["cue"], Pick<Statement, "confidence" | "importance">> = {
  rule: { confidence: 0.9, importance: 0.9 },
  decision: { confidence: 0.85, importance: 0.8 },
  memo: { confidence: 0.8, importance: 0.7 },
  duty: { confidence: 0.75, importance: 0.7 },
};

const AGENT_NAMES: Record<string, RegExp> = {
  opencode: /\bopencode\b/i,
  "claude-code": /\bclaude[ -]code\b/i,
  codex: /\bcodex\b/i,
  "gemini-cli": /\bgemini[ -]cli\b/i,
  // A cursor is more often a database's or a mouse's.
  cursor: /\b(?:Cursor|(?:in|under) cursor)\b(?![ -](?:pag|based|position))|\bcursor (?:agent|ide|editor)\b/,
  copilot: /\bcopilot\b/i,
};

/** The agent that a text names, when it names only one. */
export function findAgent(text: string): string | undefined {
  // A package such as `codex-usage-report` only has an agent in its name.
  const prose = text.replace(/\b[a-z\d]{1,40}(?:-[a-z\d]{1,40}){2,8}\b(?<!-(?:specific|only))/g, "");
  const named = Object.entries(AGENT_NAMES).filter(([, name]) => name.test(prose));
  return named.length === 1 ? named[0]?.[0] : undefined;
}

/** Capitalises an opening function word (others may be names, such as `npm`) and closes the sentence. */
export function writeSummary(words: string): string {
  const opening = /^(?:always|never|we|our|the|an?|all|every|do|don'?t|use|from|in|for|if|when|this|i|my|no|to)(?= )/;
  const text = words
    .replace(/```\w* (.{1,200}?) ```/g, "`$1`")
    .replace(/\s+/g, " ")
    .replace(opening, (word) => word.charAt(0).toUpperCase() + word.slice(1));
  return text + (/[\u3040-\u9fff]/.test(text) ? "。" : ".");
}

/** Every session loads a standing rule, so it has to bear on nearly any task. */
function isGeneral({ language, view, cue }: Passage): boolean {
  const rule = view.replace(language.reason, "");
  return cue === "rule" && language.craft.test(rule) && !language.narrow.test(rule) && !PLACE_IN_CODE.test(rule);
}

function toStatement(passage: Passage, line: string, turnId: string, isPrivateTurn: boolean): Statement {
  const { start, end, view, language, cue, memo = passage } = passage;
  const words = line.slice(start, end);
  const agent = findAgent(words);
  const reason = language.reason.exec(language.fold?.(words) ?? words);
  return {
    text: writeSummary(words),
    type: cue === "decision" ? cue : cue === "memo" || isPersonal(words) ? guessType(words) : "principle",
    audience: isPersonal(words) || isInDoubt(view, language, isPrivateTurn) ? "personal" : "team",
    isStandingRule: isGeneral(passage),
    ...(agent && { agent }),
    ...WEIGHTS[cue],
    tags: findNames(words).slice(0, MOST_TAGS),
    why: reason ? words.slice(reason.index, reason.index + reason[0].length).trim() : "",
    turnId,
    quote: line.slice(Math.min(start, memo.start), Math.max(end, memo.end)),
  };
}

function extractFromTurn(turn: Turn): Statement[] {
  const text = normalize(turn.text);
  const lines = findOwnLines(text);
  const isLong = countWords(lines.map((line) => line.text).join(" ")) > LONGEST_TYPED_TURN;
  const typed = lines.filter(
    (line, at) => line.isListedRule || (!TYPESET.test(line.text) && (!isLong || at === 0 || at === lines.length - 1)),
  );
  const found = typed.flatMap(({ text: line, isListedRule }) =>
    findPassages(line, isListedRule).map((passage) => ({ line, passage })),
  );
  if (found.length === 0) return [];
  // Beside a piece of work, what "must" be so is that work's specification.
  const hasTask = isLong || typed.some((line) => ordersWork(line.text));
  const isPrivateTurn = hasSentence(text, isPrivate);
  const statements = found
    .filter(({ passage }) => passage.cue !== "duty" || !hasTask)
    .map(({ line, passage }) => toStatement(passage, line, turn.id, isPrivateTurn));
  return [...new Map(statements.map((statement) => [statement.text, statement])).values()];
}

function ordersWork(line: string): boolean {
  return splitSentences(line).some(({ language, clauses }) =>
    clauses.some(({ view }) => language.task.test(view) && !language.duty.test(view)),
  );
}

/** What the human asked to have remembered, laid down as a rule or reported as decided, in order. */
export function extractStatements(turns: readonly Turn[]): Statement[] {
  return turns.filter(({ role }) => role === "user").flatMap(extractFromTurn);
}

/** Whether a text holds only for the task at hand. */
export function isTaskState(text: string): boolean {
  return splitSentences(normalize(text)).some(({ language, clauses }) =>
    clauses.some(({ view }) => language.temporary.test(view)),
  );
}

const TYPE_CUES = [
  ["taste", "preference"],
  ["rule", "principle"],
  ["decision", "decision"],
  ["lesson", "learning"],
  ["procedure", "procedure"],
  ["duty", "principle"],
  ["order", "principle"],
] as const;

/** The type of memory a text reads as; a fact when nothing says otherwise. */
export function guessType(text: string): Statement["type"] {
  for (const { language, clauses } of splitSentences(normalize(text))) {
    const views = clauses.map(({ view }) => view);
    const found = TYPE_CUES.find(([cue]) => [views.join(", "), ...views].some((view) => language[cue].test(view)));
    if (found) return found[1];
  }
  return "fact";
}
