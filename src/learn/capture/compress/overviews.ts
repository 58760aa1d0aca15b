import { withoutChat } from "../../../language/statements/chat.js";
import { evidenceFile } from "../../../store/evidence.js";
import { DAILY_SUMMARY, SIDECAR } from "../../../store/layout.js";
import type { Root } from "../../../store/root.js";
import type { NotePart, Progress } from "../../../store/session-ledger.js";
import type { Stage } from "../../../store/stage.js";
import { toTitle } from "../../../text/headline.js";
import { byCodeUnit, count, shorten } from "../../../text/lines.js";
import { digestTurns } from "./digest.js";
import { removeNote, writeNote } from "./note-files.js";
import { PART_TURNS, takeTurns } from "./session-notes.js";
import { readToolNotes } from "./tool-notes.js";
import { listFiles, listLines } from "./wording.js";

const MOST_RECENT = 8;
const MOST_IN_A_DAY = 60;

/** A note for each of these days, with a line for each session part that was active on it. */
export function writeDailyNotes(stage: Stage, sessions: readonly Progress[], days: ReadonlySet<string>): void {
  const partsOf = new Map<string, NotePart[]>([...days].map((day) => [day, []]));
  for (const part of sessions.flatMap(({ parts }) => parts).sort(oldestFirst)) {
    for (const [day, line] of Object.entries(part.days)) if (line) partsOf.get(day)?.push(part);
  }
  for (const [day, parts] of partsOf) {
    const name = `daily-${day}`;
    if (parts.length === 0) {
      removeNote(stage, name);
      continue;
    }
    const topics = new Set(parts.map((part) => toTitle(part.days[day]?.split(" → ")[0] ?? "")));
    const summary = shorten([...topics].join("; "), 200);
    const lines = parts.map((part) => `${part.days[day]} (${part.id})`);
    const fields = { title: `Sessions of ${day}`, summary, type: DAILY_SUMMARY, created: day };
    writeNote(stage, name, fields, listLines("Session", lines, MOST_IN_A_DAY));
  }
}

/** The `current` and `recent` pages. Sessions are ordered by their last turn, whenever they were captured. */
export function writePages(stage: Stage, root: Root, sessions: readonly Progress[]): void {
  const recent = sessions
    .filter(({ parts }) => parts.some(({ days }) => Object.values(days).some(Boolean)))
    .flatMap((progress) => progress.parts.slice(-1).map((last) => ({ progress, last })))
    .sort((first, second) => oldestFirst(second.last, first.last))
    .slice(0, MOST_RECENT);
  const lines = recent.map(({ progress, last }) => `- ${lastDay(last)}: ${describeSession(progress)} (${last.id})`);
  writePage(stage, "recent", lines);
  writePage(stage, "current", recent[0] ? describeCurrent(root, recent[0].progress, recent[0].last) : []);
}

function describeSession({ parts }: Progress): string {
  const topic = parts.find((part) => part.topic)?.topic;
  const courses = parts.flatMap(({ days }) => Object.values(days)).filter(Boolean);
  const outcome = courses.at(-1)?.split(" → ").at(-1);
  return [...new Set([topic, outcome])].flatMap((text) => (text ? shorten(text, 110) : [])).join(" → ");
}

// Stated rules are not here: they reach every session through review.
function describeCurrent(root: Root, { session, parts, turns: total }: Progress, last: NotePart): string[] {
  // The last part may have only just begun.
  const { turns } = takeTurns(evidenceFile(root, session), (parts.at(-2) ?? last).from, 2 * PART_TURNS);
  const { asked, outcome, unanswered } = digestTurns(turns);
  const opening = parts.length > 2 ? parts[0]?.topic || asked[0] : asked[0];
  const later = asked.filter((request) => request !== opening && request !== unanswered);
  return [
    `${lastDay(last)}, ${count(total, "turn")} (${last.id})`,
    "",
    ...listLines("Began with", opening && opening !== unanswered ? [opening] : [], 1),
    ...listLines("Later asked", later.slice(-2), 2),
    ...listFiles("Changed", readToolNotes(withoutChat(turns), root.project).changed),
    ...listLines("Ended with", [outcome], 1),
    ...listLines("Not yet answered", [unanswered], 1),
  ];
}

function writePage(stage: Stage, name: string, lines: readonly string[]): void {
  stage.write(`${SIDECAR}/indexes/${name}.md`, lines.length > 0 ? Buffer.from(`${lines.join("\n")}\n`) : undefined);
}

function lastDay({ days }: NotePart): string {
  return Object.keys(days).sort().at(-1) ?? "";
}

function oldestFirst(first: NotePart, second: NotePart): number {
  return first.ended - second.ended || byCodeUnit(first.id, second.id);
}
