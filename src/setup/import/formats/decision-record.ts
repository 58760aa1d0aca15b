import { posix } from "node:path";
import { textOf } from "../../../store/memory.js";
import { readDay } from "../../../text/dates.js";
import type { Format, Piece, Reading, SourceFile } from "../piece.js";
import { clipAtSentence, toPlain } from "../split/wording.js";
import { openNote } from "./note.js";
import { listChapters, sliceLines } from "./outline.js";
import { fileNameOf, PLACES, placeOf, stemOf } from "./places.js";

const STATUS_LINE = /^(?:[-*] +)?\**(?:status|状态|状態|ステータス|상태)\**[:：]\** *(.+)/im;
const DATE_LINE = /^(?:[-*] +)?\**(?:date|日期|日付|날짜)\**[:：]\** *(.+)\n?/im;
const STATUS_HEADING = /^(?:status|状态|状態|ステータス|상태)$/i;
const DECISION_HEADING = /^(?:(?:the )?decision(?: outcome)?|决策|决定|決定|결정)$/i;
/** A record may list every status that it has had, so the latest kind comes first. */
const STATUS_WORDS: Array<[RegExp, Piece["status"]]> = [
  [/^(?:supersede|replaced)|supers?[ec]ded by|被.*(?:取代|替代)|置き換え|대체/im, "superseded"],
  [/^(?:rejected|deprecated|withdrawn|obsolete|not accepted)|拒绝|废弃|却下|廃止|거부|폐기/im, "deprecated"],
  [/^accepted/im, "active"],
  [/^(?:proposed|draft)|提议|草案|提案|제안/im, "draft"],
];

/** Nygard's and MADR's architecture decision records. Each is one memory, since its options and context are no rules. */
export const decisionRecord: Format = {
  name: "decision-record",
  recognises: (source) =>
    PLACES.decisionRecord.test(placeOf(source)) ||
    (/^(?:adr[-_]?)?\d+[-_]/i.test(fileNameOf(source)) && /^#+ +Decision(?: Outcome)?\s*$/im.test(source.text)),
  read,
};

function read(source: SourceFile): Reading {
  const note = openNote(source, ["status", "date", "title"]);
  const chapters = listChapters(note.text);
  const under = (heading: RegExp): string => {
    const lines = chapters.find(({ title }) => heading.test(title))?.lines;
    return lines ? sliceLines(note.text, [lines[0] + 1, lines[1]]).trim() : "";
  };
  if (note.text.trim() === "") return note;
  if (/template/i.test(fileNameOf(source))) return { pieces: [], skipped: [{ reason: "it is a template" }] };

  const stated = textOf(note.fields.status) || under(STATUS_HEADING) || STATUS_LINE.exec(note.text)?.[1] || "";
  // "Supersedes 3" is an accepted record's note on another.
  const status = STATUS_WORDS.find(([words]) => words.test(stated.replace(/^[^\p{L}\n]+|supersedes\b.*/gimu, "")))?.[1];
  const successor =
    status === "superseded"
      ? /\d+/.exec(/\]\(([^)]*)/.exec(stated)?.[1]?.split("/").at(-1) ?? stated.split(/ by /i)[1] ?? "")?.[0]
      : undefined;
  const title = (chapters[0]?.depth === 1 ? chapters[0].title : textOf(note.fields.title) || stemOf(source)).replace(
    /^(?:ADR[-_ ]?)?\d+ ?[.:：–-]? */i,
    "",
  );
  const nameOf = (number: string): string => `${posix.dirname(placeOf(source))}#${Number(number)}`;
  const outcome = under(DECISION_HEADING)
    .split(/\n\s*\n/)
    .find((paragraph) => /^[^#|`]/.test(paragraph));
  note.pieces.push({
    title,
    summary: outcome ? clipAtSentence(toPlain(outcome), 280) : title,
    body: note.text.replace(/^\s*# .*\n/, "").trim(),
    lines: [1, note.text.trimEnd().split("\n").length],
    destination: "learnings",
    type: "decision",
    day: readDay(textOf(note.fields.date) || DATE_LINE.exec(note.text)?.[1]?.trim() || "").day,
    names: [stemOf(source), nameOf(/\d+/.exec(fileNameOf(source))?.[0] ?? "")],
    status: status ?? "active",
    ...(successor && { successor: nameOf(successor) }),
  });
  return note;
}
