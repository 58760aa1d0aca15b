import { OMISSION } from "../../language/own-words.js";
import { findOwnLines } from "../../language/statements.js";
import { redactForModel } from "../../model/request.js";
import { type Proposal, quotedLetters, type Sighting } from "../../store/private/candidate.js";
import { Cursors } from "../../store/private/cursors.js";
import {
  type EvidenceSession,
  evidenceFile,
  listSessions,
  type ReviewPlace,
  readTurns,
  type Turn,
} from "../../store/private/evidence.js";
import type { Root } from "../../store/root.js";
import { oneLine } from "../../text/lines.js";
import { splitSentences } from "../../text/sentences.js";

const FENCED_BLOCK = /^ {0,3}(`{3,}|~{3,})[^`\n]*\n[\s\S]*?(?:^ {0,3}\1|(?![\s\S]))/gm;
const LINE_MARK = /^ *(?:\d+[.)]|>) /gm;
const CUT = " […] ";
const GOES_ON = "(This session goes on in the next brief.)\n\n";
/** Lengths are in UTF-8 bytes, which track tokens in every script. A code block keeps its ends, which often hold the error. */
const LONGEST = { user: 1400, typed: 3000, assistant: 1000, block: 300, repeated: 300, recap: 400 };

/** Part of one session's evidence, in bytes. */
export type EvidenceRange = { session: string; from: number; to: number };

/** As much of the unread evidence as fits one brief. */
export interface Unread {
  spans: EvidenceRange[];
  text: string;
  /** The user's words in it, by which the nearest memories are found. */
  userWords: string;
  /** The sessions that still have unread evidence after it. */
  remaining: number;
}

/** Takes the oldest sessions first, so that a later word can overrule an earlier one. Tool notes are left out. */
export function takeUnread(root: Root, bytes: number): Unread {
  const cursors = new Cursors(root);
  const unread = listSessions(root)
    .filter((session) => cursors.offset("model", session) < session.size)
    .map((session) => ({ ...session, ...dateOf(session) }))
    .sort((first, second) => first.time - second.time);
  const portion: Unread = { spans: [], text: "", userWords: "", remaining: unread.length };
  const seen = new Set<string>();
  for (const { session, file, date, size } of unread) {
    const from = cursors.offset("model", { session, size });
    const room = bytes - Buffer.byteLength(portion.text + GOES_ON);
    const taken = { text: "", userWords: "", to: from, isWhole: true };
    for (const { turns, to } of readExchanges(file, from, bytes)) {
      const shown = turns.map((turn) => showTurn(root, turn, seen, bytes));
      const heading =
        shown.length > 0 && !taken.text ? `## Session ${session}, ${date}${recap(root, file, from)}\n\n` : "";
      const text = taken.text + heading + shown.join("");
      // The first exchange is taken whatever its size, so that every brief gets further.
      taken.isWhole = Buffer.byteLength(text) <= room || portion.text + taken.text === "";
      if (!taken.isWhole) break;
      const userWords = taken.userWords + shown.filter((turn) => /^\[(?:user|reviewer)/.test(turn)).join("");
      Object.assign(taken, { text, userWords, to });
    }
    // A lesson often spans turns, so a session is divided only where the brief would be half empty without it.
    if (!taken.isWhole && (room < bytes / 2 || taken.text === "")) break;
    if (taken.to > from) portion.spans.push({ session, from, to: taken.to });
    portion.text += taken.text + (taken.isWhole ? "" : GOES_ON);
    portion.userWords += taken.userWords;
    if (!taken.isWhole) break;
    portion.remaining -= 1;
  }
  return portion;
}

/** When a session began, or else when it was captured. */
function dateOf({ file, mtimeMs }: EvidenceSession): { time: number; date: string } {
  const [first] = readTurns(file);
  const time = Date.parse(first?.timestamp ?? "");
  if (time) return { time, date: String(first?.timestamp).slice(0, 10) };
  return { time: mtimeMs, date: `captured ${new Date(mtimeMs).toISOString().slice(0, 10)}` };
}

/**
 * The user's turn with all that answers it, or a review comment with its replies. Of a long run of the assistant's
 * turns only the first and the last few are given, since those hold the plan and the outcome.
 */
function* readExchanges(file: string, from: number, bytes: number): Generator<{ turns: Turn[]; to: number }> {
  const reader = readTurns(file, from);
  const mostTurns = Math.max(4, bytes / LONGEST.assistant / 2);
  let exchange = { turns: [] as Turn[], to: from };
  for (const turn of reader) {
    if (turn.role === "user" && !turn.review?.replyTo && exchange.turns.length > 0) {
      yield exchange;
      exchange = { turns: [], to: from };
    }
    if (turn.role !== "tool" && exchange.turns.push(turn) > mostTurns && !turn.review)
      exchange.turns.splice(2, 2, { id: "", role: "assistant", text: CUT });
    exchange.to = reader.offset;
  }
  yield { ...exchange, to: reader.offset };
}

/** For a session that an earlier brief began: how its last part ended, which the user's next turn may answer. */
function recap(root: Root, file: string, from: number): string {
  if (from === 0) return "";
  const reader = readTurns(file);
  let last = "";
  for (const { role, text } of reader) {
    if (reader.offset > from) break;
    if (role !== "tool") last = text;
  }
  const end = keepEnds(redactForModel(root.settings, last), LONGEST.recap * 2).at(-1) ?? "";
  return ` (continued from an earlier brief)\n\nThat part ended: ${oneLine(end)}`;
}

function showTurn(root: Root, { id, role, review, name, text }: Turn, seen: Set<string>, bytes: number): string {
  if (text === CUT) return "[…]\n\n";
  const redacted = redactForModel(root.settings, text);
  const prose = withoutRepeats(redacted, seen).replace(FENCED_BLOCK, (block) =>
    keepEnds(block, LONGEST.block).join(CUT),
  );
  const [start, end] = role === "user" ? keepEnds(prose, LONGEST.user) : keepEnds(prose, LONGEST.assistant, 0.25);
  // The middle of a long turn is mostly pasted, so only what the user typed there is kept.
  const typed =
    role === "user" && end
      ? prose
          .split(/\n\s*\n/)
          .flatMap(findOwnLines)
          .flatMap((line) => splitSentences(line.text))
      : [];
  const middle = [...new Set(typed)].filter((sentence) => !start.includes(sentence) && !end?.includes(sentence));
  // The user's own lines may fill half a brief. Text under a heading or after a colon gets much less room.
  const plain = findOwnLines(prose).reduce((sum, line) => sum + Buffer.byteLength(line.text), LONGEST.typed);
  const kept = [start, ...keepEnds(middle.join("\n"), Math.min(plain, bytes / 2)), end].filter(Boolean).join(CUT);
  const words = kept.length > prose.length * 0.75 ? prose : kept;
  if (!review) return `[${role}]\n${words}\n\n`;
  const hunk = JSON.stringify(
    review.hunk
      ?.split("\n")
      .slice(-12)
      .join("\n")
      .slice(-Math.min(600, bytes / 20)) ?? "",
  );
  const place = review.replyTo
    ? `, in reply to ${review.replyTo}`
    : review.path
      ? `, on ${oneLine(review.path)}, under ${hunk}`
      : "";
  return `[${role === "user" ? "reviewer" : "agent"} ${id}${place}${name ? `, by ${oneLine(name)}` : ""}]\n${words}\n\n`;
}

/** Cuts each long run of lines that the brief has shown already. A short repeat stays, since it may be a correction. */
function withoutRepeats(text: string, seen: Set<string>): string {
  const runs: Array<{ text: string; isSeen: boolean }> = [];
  const lines = text.split(/(?<=\n)/);
  for (const line of lines) {
    const [last, isSeen] = [runs.at(-1), seen.has(line.trim())];
    if (last && (last.isSeen === isSeen || line.trim() === "")) last.text += line;
    else runs.push({ text: line, isSeen });
  }
  for (const line of lines) seen.add(line.trim());
  const cut = (run: string): string => {
    const [start, end] = keepEnds(run, LONGEST.repeated);
    // A fence that lost one of its marks would swallow the words after it.
    const mark = (run.slice(start.length).match(/^ {0,3}```/gm) ?? []).length % 2 === 1 ? "```\n" : "";
    return end === undefined ? run : `${start}${CUT}\n${mark}`;
  };
  return runs.map((run) => (run.isSeen ? cut(run.text) : run.text)).join("");
}

/** The whole text if it fits, or else its start and its end, without half words. */
function keepEnds(text: string, bytes: number, startShare = 0.5): [start: string, end?: string] {
  const whole = Buffer.from(text);
  if (whole.length <= bytes) return [text];
  const decode = (part: Buffer): string => part.toString().replaceAll("\uFFFD", "");
  const [start, end] = [whole.subarray(0, bytes * startShare), whole.subarray(-bytes * (1 - startShare))];
  return [decode(start).replace(/ \w{0,20}$/, ""), decode(end).replace(/^\w{0,20} /, "")];
}

/** Where a quote was found. */
export interface QuoteSource extends Pick<Proposal, "quotedFrom"> {
  /** One turn for each session that holds it. */
  sightings: Sighting[];
  reviews: ReviewPlace[];
}

/** Finds a quote among the turns of one brief. The user's own words come first, then a reviewer's, then a paste. */
export function quoteFinder(root: Root, spans: readonly EvidenceRange[]): (quote: string) => QuoteSource | undefined {
  const spoken: Array<{ session: string; turn: Turn; letters: string; quotedFrom: Proposal["quotedFrom"] }> = [];
  for (const { session, from, to } of spans) {
    const turns = readTurns(evidenceFile(root, session), from);
    for (const turn of turns) {
      if (turns.offset > to) break;
      const text = redactForModel(root.settings, turn.text);
      const add = (quotedFrom: Proposal["quotedFrom"], words: string): number =>
        spoken.push({ session, turn, quotedFrom, letters: quotedLetters(words.replace(LINE_MARK, "")) });
      if (turn.role === "assistant") add("assistant", text);
      if (turn.role === "user") add(turn.review ? "review" : undefined, text);
      if (turn.role !== "user" || turn.review) continue;
      const typed = findOwnLines(text).map((line) => line.text);
      add("user", typed.join("\n"));
    }
  }
  return (quote) => {
    const parts = quote.replace(LINE_MARK, "").split(OMISSION).map(quotedLetters).filter(Boolean);
    const holders = spoken.filter(({ letters }) => parts.length > 0 && parts.every((part) => letters.includes(part)));
    for (const quotedFrom of ["user", "review", undefined, "assistant"] as const) {
      const found = holders.filter((holder) => holder.quotedFrom === quotedFrom);
      if (found.length === 0) continue;
      const sightings = [...new Map(found.map(({ session, turn }) => [session, { session, turn: turn.id }])).values()];
      return { quotedFrom, sightings, reviews: found.flatMap(({ turn }) => turn.review ?? []) };
    }
    return undefined;
  };
}
