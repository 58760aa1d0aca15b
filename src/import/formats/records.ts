import { posix } from "node:path";
import { isObject, parseJson } from "../../hosts/transcripts/format.js";
import { textOf } from "../../store/memory/memory.js";
import { readDay } from "../../text/dates.js";
import { toHeadline, toTitle } from "../../text/headline.js";
import { oneLine } from "../../text/lines.js";
import type { Lines, Piece, Reading, SourceFile } from "../piece.js";
import { addSections, findChapters, isPersonalFact, openNote, summaryOf, takeLines } from "./note.js";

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
    const names = LOG_ENTRY.exec(title)?.slice(1);
    note.pieces.push({ title: toTitle(summary), summary, body, lines, names, day, ...routing });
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

interface Row {
  record: Record<string, unknown>;
  lines: Lines;
}

/** The server's suggested prompt calls the human `default_user`. */
const USER = /^(?:default[_ ]user|(?:the )?user|me)$/i;

/** The knowledge graph of the MCP memory server: a line for each entity and each relation. */
export function isMcpMemory({ place, text }: SourceFile): boolean {
  return /\.(?:jsonl?|ndjson)$/i.test(place) || /^\s*\{"type": ?"entity"/.test(text);
}

export function readMcpMemory({ text, isShared }: SourceFile): Reading {
  const rows = listRows(text);
  const entities = rows.filter(({ record }) => isName(record.name) && isName(record.entityType));
  const relations = rows.filter(({ record }) => [record.from, record.to, record.relationType].every(isName));
  if (entities.length + relations.length === 0) {
    return {
      pieces: [],
      skipped: [{ reason: "it holds no entity of the MCP memory server; for a transcript, use capture" }],
    };
  }
  const pieces = entities.flatMap((row) => toPieces(row, isShared));
  const byName = new Map(pieces.flatMap((piece) => piece.names?.map((name) => [name, piece] as const) ?? []));
  for (const { record, lines } of relations) {
    const [from = "", type = "", to = ""] = [record.from, record.relationType, record.to].map((name) =>
      oneLine(String(name)),
    );
    const [origin, target] = [byName.get(from), byName.get(to)];
    const isPersonal = USER.test(from) || USER.test(to);
    if (origin && target && !USER.test(to)) origin.relations?.push({ type, to });
    else {
      const headline = toHeadline(`${from} ${type.replaceAll("_", " ")} ${to}.`);
      pieces.push({ ...headline, lines, type: "fact", destination: isPersonal ? "personal" : "learnings" });
    }
  }
  const known = new Set([...entities, ...relations]);
  const reason = "it is not a complete entity or relation in JSON";
  return { pieces, skipped: rows.filter((row) => !known.has(row)).map(({ lines }) => ({ lines, reason })) };
}

function isName(value: unknown): boolean {
  return typeof value === "string" && value.trim() !== "";
}

/** The server's `read_graph` answer, saved to a file, holds the same records in two lists. */
function listRows(text: string): Row[] {
  const all = text.trimEnd().split("\n");
  const toRow = (value: unknown, lines: Lines): Row => ({ record: isObject(value) ? value : {}, lines });
  const whole = parseJson(text.trim());
  const records = isObject(whole) && whole.entities ? [whole.entities, whole.relations ?? []].flat() : whole;
  if (Array.isArray(records)) return records.map((record) => toRow(record, [1, all.length]));
  return all.flatMap((line, at) => (line.trim() ? [toRow(parseJson(line.trim()), [at + 1, at + 1])] : []));
}

function toPieces({ record, lines }: Row, isShared: boolean): Piece[] {
  const [name, category] = [oneLine(String(record.name)), oneLine(String(record.entityType))];
  const observations = [record.observations ?? []]
    .flat()
    .map((said) => (typeof said === "string" ? said : JSON.stringify(said)));
  const isUser = USER.test(name);
  const personal = isUser || isShared ? [] : observations.filter(isPersonalFact);
  const shared = observations.filter((said) => isName(said) && !personal.includes(said));
  const lead = toHeadline(`${name} (${category})${shared[0] ? `: ${shared[0]}` : ""}`);
  const listed = shared.length > 1 || lead.body ? shared : [];
  const entity: Piece = {
    title: name,
    summary: lead.summary,
    body: listed.map((said) => `- ${said.trim().replaceAll("\n", "\n  ")}`).join("\n"),
    lines,
    destination: isUser ? "personal" : "learnings",
    type: "entity",
    names: [name],
    relations: [],
    fields: { category },
  };
  return [
    entity,
    ...personal.map((said): Piece => ({ ...toHeadline(`${name}: ${said}`), lines, destination: "personal" })),
  ];
}
