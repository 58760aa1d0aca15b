import { posix } from "node:path";
import { textOf } from "../../../store/memory.js";
import { readDay } from "../../../text/dates.js";
import { toTitle } from "../../../text/headline.js";
import type { Piece, Reading, SourceFile } from "../piece.js";
import { addSections, findChapters, openNote, summaryOf, takeLines } from "./note.js";

const STATUS_LINE = /^(?:[-*] +)?\**(?:status|状态|状態|ステータス|상태)\**[:：]\** *(.+)/im;
const DATE_LINE = /^(?:[-*] +)?\**(?:date|日期|日付|날짜)\**[:：]\** *(.+)/im;
const STATUS_HEADING = /^(?:status|状态|状態|ステータス|상태)$/i;
const DECISION_HEADING = /^(?:(?:the )?decision(?: outcome)?|决策|决定|決定|결정)$/i;
/** A record may list every status that it has had, so the latest kind comes first. */
const STATUS_WORDS: Array<[RegExp, Piece["status"]]> = [
  [/^(?:supersede|replaced)|supers?[ec]ded by|被.*(?:取代|替代)|置き換え|대체/im, "superseded"],
  [/^(?:rejected|deprecated|withdrawn|obsolete|not accepted)|拒绝|废弃|却下|廃止|거부|폐기/im, "deprecated"],
  [/^accepted/im, "active"],
  [/^(?:proposed|draft)|提议|草案|提案|제안/im, "draft"],
];
const LOG_ENTRY = /^\[([A-Z]+-\d{8}-\w+)\]/;

export function isDecisionRecord({ place, text }: SourceFile): boolean {
  return /^(?:adr[-_]?)?\d+[-_]/i.test(posix.basename(place)) && /^#+ +Decision(?: Outcome)?\s*$/im.test(text);
}

/** Nygard's and MADR's architecture decision records. Each is one memory, since its options and context are no rules. */
export function readDecisionRecord(source: SourceFile): Reading {
  const note = openNote(source, ["status", "date", "title"]);
  const { text, fields } = note;
  const { dir, name } = posix.parse(source.place);
  if (text.trim() === "") return note;
  if (/template/i.test(name)) return { pieces: [], skipped: [{ reason: "it is a template" }] };

  const stated = textOf(fields.status) || textUnder(text, STATUS_HEADING) || STATUS_LINE.exec(text)?.[1] || "";
  // "Supersedes 3" is an accepted record's note on another.
  const own = stated.replace(/^[^\p{L}\n]+|supersedes\b.*/gimu, "");
  const status = STATUS_WORDS.find(([words]) => words.test(own))?.[1] ?? "active";
  const replacement = /\]\(([^)]*)/.exec(stated)?.[1]?.split("/").at(-1) ?? stated.split(/ by /i)[1];
  const [line = "", heading] = /^\s*# +(.*)\n/.exec(text) ?? [];
  const title = (heading ?? (textOf(fields.title) || name)).replace(/^(?:ADR[-_ ]?)?\d+ ?[.:：–-]? */i, "") || name;
  const byNumber = (label = ""): string => `${dir}#${Number(/\d+/.exec(label)?.[0])}`;
  note.pieces.push({
    title,
    summary: summaryOf(textUnder(text, DECISION_HEADING)) ?? title,
    body: text.slice(line.length).trim(),
    lines: [1, text.trimEnd().split("\n").length],
    destination: "learnings",
    type: "decision",
    day: readDay(textOf(fields.date) || DATE_LINE.exec(text)?.[1]?.trim() || "").day,
    names: [name, byNumber(name)],
    status,
    ...(status === "superseded" && /\d/.test(replacement ?? "") && { successor: byNumber(replacement) }),
  });
  return note;
}

/** `.learnings/`: entries headed `[LRN-20260101-001] category`, whose subheadings are parts of one lesson. */
export function readLearningsLog(source: SourceFile): Reading {
  const note = openNote(source);
  const routing = { destination: "learnings", type: "learning" } as const;
  for (const { title, lines } of findChapters(note.text, (heading) => LOG_ENTRY.test(heading))) {
    const body = takeLines(note, lines).replace(/^\s*#+ |\n+---\s*$/g, "");
    const summary = summaryOf(textUnder(body, /^Summary$/)) ?? title;
    const { day } = readDay(/^\*\*Logged\*\*: *([\d-]{10})/m.exec(body)?.[1] ?? "");
    note.pieces.push({
      title: toTitle(summary),
      summary,
      body,
      lines,
      names: LOG_ENTRY.exec(title)?.slice(1),
      day,
      ...routing,
    });
  }
  addSections(note, routing);
  return note;
}

function textUnder(text: string, heading: RegExp): string {
  const lines = findChapters(text, (title) => heading.test(title))[0]?.lines ?? [0, 0];
  return text
    .split("\n")
    .slice(...lines)
    .join("\n")
    .trim();
}
