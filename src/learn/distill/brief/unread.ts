import { redactForModel } from "../../../language/model/ask.js";
import { findOwnLines } from "../../../language/statements/own-words.js";
import { type EvidenceSession, listSessions, readTurns } from "../../../store/evidence.js";
import type { Root } from "../../../store/root.js";
import { shortenTurnId, type Turn } from "../../../store/turn.js";
import { oneLine } from "../../../text/lines.js";
import type { ModelReading, Span } from "./reading.js";

export const FENCED_BLOCK = /^ {0,3}(`{3,}|~{3,})[^`\n]*\n[\s\S]*?(?:^ {0,3}\1|(?![\s\S]))/gm;
export const SENTENCE_BREAK = /(?<=[\n。！？])|(?<=[.!?])\s/;
/** In UTF-8 bytes, which follow tokens across scripts. A block's ends say what it is, and often hold the error or the command. */
const LONGEST = { user: 2400, typed: 16_000, assistant: 1600, block: 300 };

/** As much of the unread evidence as fits one brief. */
export interface Portion {
  spans: Span[];
  text: string;
  /** The user's words in it, by which the nearest memories are found. */
  userWords: string;
  /** The sessions that still have unread evidence after it. */
  remaining: number;
}

/** Takes the newest sessions first, since their lessons are the likeliest to hold. Tool notes are left out. */
export function takeUnread(root: Root, reading: ModelReading, budgetBytes: number): Portion {
  const unread = listSessions(root)
    .filter((session) => reading.offsetIn(session) < session.size)
    .sort((first, second) => second.mtimeMs - first.mtimeMs);
  const portion: Portion = { spans: [], text: "", userWords: "", remaining: unread.length };
  for (const session of unread) {
    const room = budgetBytes - Buffer.byteLength(portion.text);
    const { span, text, userWords, isWhole } = takeTurns(root, session, reading.offsetIn(session), room);
    // A lesson often spans turns, so a session is divided only where the brief would be half empty without it.
    if (portion.text !== "" && Buffer.byteLength(text) > room) break;
    if (!isWhole && room < budgetBytes / 2) break;
    if (span.to > span.from) portion.spans.push(span);
    portion.text += text;
    portion.userWords += userWords;
    if (!isWhole) break;
    portion.remaining -= 1;
  }
  return portion;
}

/** At least one turn, so that every brief gets further. */
function takeTurns(
  root: Root,
  { session, file }: EvidenceSession,
  from: number,
  room: number,
): { span: Span; text: string; userWords: string; isWhole: boolean } {
  const heading = `## Session ${session}${from > 0 ? " (continued)" : ""}\n\n`;
  const taken = { span: { session, from, to: from }, text: "", userWords: "", isWhole: false };
  const turns = readTurns(file, from);
  for (const turn of turns) {
    if (turn.role !== "tool") {
      const shown = showTurn(turn, redactForModel(root.settings, turn.text));
      if (taken.text !== "" && Buffer.byteLength(taken.text + shown) > room) return taken;
      taken.text = (taken.text || heading) + shown;
      if (turn.role === "user") taken.userWords += shown;
    }
    taken.span.to = turns.offset;
  }
  return { ...taken, span: { session, from, to: turns.offset }, isWhole: true };
}

function showTurn({ id, role, review }: Turn, text: string): string {
  const prose = text.replace(FENCED_BLOCK, (block) => keepEnds(block, LONGEST.block).join(" […] "));
  const [start, end] = keepEnds(prose, role === "user" ? LONGEST.user : LONGEST.assistant);
  const middle = role === "user" && end !== undefined ? typedBetween(prose, start, end) : [];
  const place = review?.path
    ? `, on ${oneLine(review.path)}, under ${JSON.stringify(review.hunk?.split("\n").slice(-3).join("\n").slice(-240) ?? "")}`
    : "";
  return `[${review ? "reviewer" : role} ${shortenTurnId(id)}${place}]\n${[start, ...middle, end].filter(Boolean).join(" […] ")}\n\n`;
}

/** What the user typed in the middle of a long turn, which is mostly pasted. */
function typedBetween(text: string, start: string, end: string): Array<string | undefined> {
  const sentences = findOwnLines(text).flatMap((line) => line.text.split(SENTENCE_BREAK));
  const unseen = new Set(sentences.filter((sentence) => !start.includes(sentence) && !end.includes(sentence)));
  return keepEnds([...unseen].join("\n"), LONGEST.typed);
}

/** The whole text if it fits, or else its start and its end. */
function keepEnds(text: string, bytes: number): [start: string, end?: string] {
  const whole = Buffer.from(text);
  if (whole.length <= bytes) return [text];
  const decode = (part: Buffer): string => part.toString().replaceAll("\uFFFD", "");
  return [decode(whole.subarray(0, bytes / 2)), decode(whole.subarray(-bytes / 2))];
}
