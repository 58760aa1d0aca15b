import { withoutChat } from "../../../language/statements/chat.js";
import { type EvidenceSession, readTurns } from "../../../store/evidence.js";
import { SESSION_SUMMARY, STATED_LABEL } from "../../../store/layout.js";
import type { NotePart, Progress } from "../../../store/session-ledger.js";
import type { Stage } from "../../../store/stage.js";
import type { Turn } from "../../../store/turn.js";
import { localDay } from "../../../text/dates.js";
import { shortHash } from "../../../text/hash.js";
import { toTitle } from "../../../text/headline.js";
import { count } from "../../../text/lines.js";
import { slugify } from "../../../text/slug.js";
import { digestTurns } from "./digest.js";
import { removeNote, writeNote } from "./note-files.js";
import { readToolNotes } from "./tool-notes.js";
import { describeCourse, findTopic, listFiles, listLines } from "./wording.js";

export const PART_TURNS = 100;
/** Beyond this, a session keeps its first part and its newest ones. */
const MOST_PARTS = 50;

interface Span {
  number: number;
  from: number;
}

/** Stages the notes for what a session has gained since `before`. */
export function summariseSession(
  stage: Stage,
  project: string,
  evidence: EvidenceSession,
  before?: Progress,
): Progress {
  const { session, size, mtimeMs } = evidence;
  const closedParts = Math.floor((before?.turns ?? 0) / PART_TURNS);
  const { spans, turns, closedAt } = findSpans(evidence.file, closedParts, before?.closedAt ?? 0);
  const capturedBy = { ...before?.capturedBy, [localDay(new Date(mtimeMs))]: turns };

  const closed = before?.parts.filter(({ number }) => number <= closedParts) ?? [];
  const fresh = spans.map((span) => writePart(stage, project, evidence, span, capturedBy));
  const parts = [...closed, ...fresh];
  parts.splice(1, Math.max(0, parts.length - MOST_PARTS));
  for (const { id } of before?.parts ?? []) if (parts.every((part) => part.id !== id)) removeNote(stage, id);
  return { session, size, turns, closedAt, capturedBy, parts };
}

/** Only finds where the parts start, so that those which would not be kept are never summarised. */
function findSpans(
  file: string,
  closedParts: number,
  from: number,
): { spans: Span[]; turns: number; closedAt: number } {
  const spans: Span[] = [];
  const reader = readTurns(file, from);
  let turns = closedParts * PART_TURNS;
  let closedAt = from;
  for (const _turn of reader) {
    if (turns % PART_TURNS === 0) spans.push({ number: turns / PART_TURNS + 1, from: closedAt });
    const kept = spans[0]?.number === 1 ? 1 : 0;
    if (spans.length - kept >= MOST_PARTS) spans.splice(kept, 1);
    if (++turns % PART_TURNS === 0) closedAt = reader.offset;
  }
  return { spans, turns, closedAt };
}

/** At most `most` turns from a byte, and the byte after them. */
export function takeTurns(file: string, from: number, most: number): { turns: Turn[]; end: number } {
  const reader = readTurns(file, from);
  const turns: Turn[] = [];
  for (const turn of reader) if (turns.push(turn) === most) break;
  return { turns, end: reader.offset };
}

function writePart(
  stage: Stage,
  project: string,
  { session, file, mtimeMs }: EvidenceSession,
  { number, from }: Span,
  capturedBy: Progress["capturedBy"],
): NotePart {
  const { turns, end } = takeTurns(file, from, PART_TURNS);
  const first = (number - 1) * PART_TURNS + 1;
  const { byDay, lastSaid } = groupByDay(turns, first, capturedBy);
  const digest = digestTurns(turns);
  const { changed, read, failures } = readToolNotes(withoutChat(turns), project);
  const topic = findTopic(digest);
  const summary = describeCourse(digest) || `${count(turns.length, "turn")} with no request or outcome to note.`;
  const isNew = (text: string): boolean => text !== topic;

  const fields = {
    title: toTitle(topic || summary),
    summary,
    type: SESSION_SUMMARY,
    created: [...byDay.keys()].sort().at(-1),
    session,
    turns: `${first}-${first + turns.length - 1}`,
    evidence_bytes: end,
  };
  const id = writeNote(stage, nameNote(session, number), fields, [
    ...listLines("Also asked", digest.asked.filter(isNew), 6),
    ...listLines(STATED_LABEL, digest.stated.filter(isNew), 8),
    ...listFiles("Changed", changed),
    ...listFiles("Read", read),
    ...listLines("Failed", failures, 3),
  ]);
  const days = [...byDay].map(([day, said]) => [day, describeCourse(byDay.size === 1 ? digest : digestTurns(said))]);
  return { number, from, id, topic, ended: lastSaid ?? Math.round(mtimeMs), days: Object.fromEntries(days) };
}

/** A turn without a timestamp takes that of the turn before it, else the day on which it was captured. */
function groupByDay(
  turns: readonly Turn[],
  first: number,
  capturedBy: Progress["capturedBy"],
): { byDay: Map<string, Turn[]>; lastSaid: number | undefined } {
  const byDay = new Map<string, Turn[]>();
  const captures = Object.entries(capturedBy);
  let lastSaid: number | undefined;
  for (const [index, turn] of turns.entries()) {
    lastSaid = Date.parse(turn.timestamp ?? "") || lastSaid;
    const captured = captures.find(([, total]) => total >= first + index)?.[0] ?? localDay();
    const day = lastSaid === undefined ? captured : localDay(new Date(lastSaid));
    byDay.set(day, [...(byDay.get(day) ?? []), turn]);
  }
  return { byDay, lastSaid };
}

function nameNote(session: string, number: number): string {
  const stem = slugify([...session].slice(0, 18).join(""));
  return ["session", stem, shortHash(session, 6), number > 1 && `part${number}`].filter(Boolean).join("-");
}
