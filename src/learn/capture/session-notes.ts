import { isAside } from "../../language/cues.js";
import { extractStatements, findOwnLines, keepWork } from "../../language/statements.js";
import { LAYER_FOLDERS, SESSION_SUMMARY } from "../../store/layout.js";
import { isSealed, renderSealed } from "../../store/memory/draft.js";
import { parseMemoryFile } from "../../store/memory/file.js";
import type { NotePart, Progress } from "../../store/private/cursors.js";
import { type EvidenceSession, readTurns, type Turn } from "../../store/private/evidence.js";
import type { Stage } from "../../store/write/plan.js";
import type { Fields } from "../../store/yaml/write.js";
import { localDay } from "../../text/dates.js";
import { shortHash } from "../../text/hash.js";
import { slugify, toTitle } from "../../text/headline.js";
import { count, oneLine, shorten } from "../../text/lines.js";
import { codeSpan } from "../../text/markdown/write.js";
import { splitSentences } from "../../text/sentences.js";

const PART_TURNS = 100;
/** Beyond this, a session keeps its first part and its newest ones. */
const MOST_PARTS = 50;
const MOST_FILES = 8;
const MOST_FAILURES = 3;
const TOOL_NOTE = /^(?<tool>[\w.-]{1,80})(?<failed> failed)?: (?<detail>.+)/;
const PATCHED_FILE = /(?<=\*\*\* (?:Add|Update|Delete) File: )\S+/g;

/** A session to be noted, with what an agent has just said that it came to. */
export type NoteSource = EvidenceSession & { project: string; outcome?: string | undefined };

/** Stages the notes for what a session has gained since `before`. */
export function noteSession(stage: Stage, source: NoteSource, before?: Progress): Progress {
  const { session, size, mtimeMs, file } = source;
  // The last part is written again even when it is full, since it takes the agent's summary.
  const last = before?.parts.at(-1);
  const spans: Array<Pick<NotePart, "number" | "from">> = [];
  const reader = readTurns(file, last?.from ?? 0);
  let [turns, closedAt] = [((last?.number ?? 1) - 1) * PART_TURNS, last?.from ?? 0];
  for (const _turn of reader) {
    if (turns % PART_TURNS === 0) spans.push({ number: turns / PART_TURNS + 1, from: closedAt });
    if (++turns % PART_TURNS === 0) closedAt = reader.offset;
  }
  const capturedBy = { ...before?.capturedBy, [localDay(new Date(mtimeMs))]: turns };
  const isKept = ({ number }: { number: number }): boolean =>
    number === 1 || number > Math.ceil(turns / PART_TURNS) - MOST_PARTS + 1;
  const fresh = spans
    .filter(isKept)
    .map((span) =>
      writePart(stage, span === spans.at(-1) ? source : { ...source, outcome: undefined }, span, capturedBy),
    );
  const parts = [...(before?.parts.slice(0, -1).filter(isKept) ?? []), ...fresh];
  for (const { id } of before?.parts ?? []) if (parts.every((part) => part.id !== id)) removeNote(stage, id);
  return { session, size, turns, closedAt, capturedBy, parts };
}

function writePart(
  stage: Stage,
  source: NoteSource,
  { number, from }: Pick<NotePart, "number" | "from">,
  capturedBy: Progress["capturedBy"],
): NotePart {
  const { session } = source;
  const reader = readTurns(source.file, from);
  const turns: Turn[] = [];
  for (const turn of reader) if (turns.push(turn) === PART_TURNS) break;
  const first = (number - 1) * PART_TURNS + 1;
  const work = keepWork(turns);

  // A turn without a timestamp takes that of the turn before it, else the day on which it was captured.
  const byDay = new Map<string, Turn[]>();
  let lastSaid: number | undefined;
  for (const [index, turn] of turns.entries()) {
    lastSaid = Date.parse(turn.timestamp ?? "") || lastSaid;
    const captured = Object.entries(capturedBy).find(([, total]) => total >= first + index)?.[0] ?? localDay();
    const day = lastSaid === undefined ? captured : localDay(new Date(lastSaid));
    byDay.set(day, [...(byDay.get(day) ?? []), ...(work.includes(turn) ? [turn] : [])]);
  }
  const created = [...byDay.keys()].sort().at(-1);

  const stem = slugify([...session].slice(0, 18).join(""));
  const id = freeId(
    stage,
    ["session", stem, shortHash(session, 6), number > 1 && `part${number}`].filter(Boolean).join("-"),
  );
  // The note is the only place that keeps the agent's summary.
  const old = stage.read(notePath(id));
  const kept = old && parseMemoryFile(notePath(id), old).memory?.fields.outcome;
  const outcome = toNoteLine(source.outcome ?? (typeof kept === "string" ? kept : ""), 600);
  const { request: topic = "", turn } = findRequest(work) ?? {};
  const course = (request = "", end = outcome): string => [request, end].filter(Boolean).join(" → ");
  const summary = shorten(course(topic), 400) || `${count(turns.length, "turn")} with no request to note.`;
  const facts = listToolUse(work, source.project);
  const fields = { title: toTitle(topic || summary), summary, type: SESSION_SUMMARY, created, session };
  const range = { turns: `${first}-${first + turns.length - 1}`, evidence_bytes: reader.offset };
  writeNote(stage, id, { ...fields, ...range, outcome: outcome || undefined }, facts);
  const days = [...byDay].map(([day, said]) => [
    day,
    course(findRequest(said)?.request, day === created ? outcome : ""),
  ]);
  return {
    number,
    from,
    id,
    topic,
    turn,
    facts,
    ended: lastSaid ?? Math.round(source.mtimeMs),
    days: Object.fromEntries(days),
  };
}

/** The first thing asked in turns of work. A rule is no request: it reaches later sessions through review. */
function findRequest(work: readonly Turn[]): { request: string; turn: string } | undefined {
  for (const turn of work.filter(({ role }) => role === "user")) {
    const rules = extractStatements(turn);
    const sentences = findOwnLines(turn.text.slice(0, 4000)).flatMap(({ text }) => splitSentences(text));
    const asked = sentences.filter(
      (sentence) => !isAside(sentence) && !rules.some(({ quote }) => sentence.includes(quote)),
    );
    if (asked.length > 0) return { request: toNoteLine(asked.join(" "), 200), turn: turn.id };
  }
  return undefined;
}

/** The files and failures that tool notes name, such as `Edit: src/a.ts` and `Bash failed: …`. */
function listToolUse(turns: readonly Turn[], project: string): string[] {
  const [changed, read, failures] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const local = (file: string): string => file.replaceAll("\\", "/").replace(`${project.replaceAll("\\", "/")}/`, "");
  for (const { role, text } of turns) {
    const { tool = "", failed, detail = "" } = (role === "tool" && TOOL_NOTE.exec(text)?.groups) || {};
    const patched = detail.match(PATCHED_FILE);
    if (failed) failures.add(`- Failed: ${toNoteLine(`${tool}: ${detail.replace(/<\/?tool_use_error>/g, "")}`, 140)}`);
    else if (patched || /edit|write|patch|replace|(?:create|delete)_?file/i.test(tool))
      for (const file of patched ?? [detail]) changed.add(local(file));
    else if (/^(?:read|view)(?:_?file)?$/i.test(tool)) read.add(local(detail));
  }
  const lists = Object.entries({ Changed: [...changed], Read: [...read].filter((file) => !changed.has(file)) });
  const files = lists.flatMap(([label, all]) => {
    const rest = all.length > MOST_FILES ? ` and ${all.length - MOST_FILES} more` : "";
    return all.length > 0 ? `- ${label}: ${all.slice(0, MOST_FILES).map(codeSpan).join(", ")}${rest}` : [];
  });
  return [...files, ...[...failures].slice(-MOST_FAILURES)];
}

/** One short line that opens no link or HTML tag. Code marks stay, since agents read the notes unrendered. */
function toNoteLine(text: string, length: number): string {
  return shorten(oneLine(text).replace(/[\p{Cc}\p{Cf}\p{Cs}]/gu, ""), length)
    .replace(/\[(?=\[)|\](?=[([:])/g, "$& ")
    .replace(/<(?=[a-z/!?])/gi, "< ");
}

/** The name itself, or one beside it when a person wrote or edited the file of that name. */
export function freeId(stage: Stage, name: string): string {
  let id = name;
  for (let copy = 2; !isReplaceable(stage, id); copy++) id = `${name}-${copy}`;
  return id;
}

export function writeNote(stage: Stage, id: string, fields: Fields, lines: readonly string[]): void {
  stage.write(notePath(id), renderSealed({ id, ...fields }, lines.join("\n")));
}

export function removeNote(stage: Stage, id: string): void {
  if (isReplaceable(stage, id)) stage.write(notePath(id), undefined);
}

function isReplaceable(stage: Stage, id: string): boolean {
  const bytes = stage.read(notePath(id));
  return bytes === undefined || isSealed(bytes);
}

function notePath(id: string): string {
  return `${LAYER_FOLDERS.sessions}/${id}.md`;
}
