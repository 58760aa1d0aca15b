import { readDay, utcDay } from "../../text/dates.js";
import { toTitle } from "../../text/headline.js";
import { oneLine, shorten } from "../../text/lines.js";
import { isDurable, type Layer, rankOf } from "../layout.js";
import { isYamlMap, type YamlMap, type YamlValue } from "../yaml/simple.js";
import { findOutdatedSentence, isOutdatedTitle, sourceOrder } from "./imported.js";

export const STATUSES = ["active", "draft", "deprecated", "superseded"] as const;
const COMMA = /[,，、]/;
/** A shell line is matched without these. */
const BEFORE_COMMAND = /^(?:cd \S+ && |\w+=\S* |sudo |env )+/;

/** A memory as its author meant it. Readers are lenient; `validate` is the one that complains. */
export interface Memory {
  id: string;
  /** Relative to the root. */
  path: string;
  /** The read-only root that it comes from, if it is not the project's own. `path` is then relative to that root. */
  origin?: string | undefined;
  /** From the folder, whatever the header says. */
  layer: Layer;
  title: string;
  summary: string;
  body: string;
  type: string;
  /** As written, in lower case. `currentStatus` also counts expiry and successors. */
  status: string;
  /** Agents, or `["all"]`. */
  appliesTo: string[];
  tags: string[];
  paths: string[];
  /** The first words of the shell commands that it concerns. */
  commands: string[];
  guard: Guard | undefined;
  supersedes: string[];
  /** `YYYY-MM-DD`: the last review, else the creation, else a day in the file's name. */
  date: string | undefined;
  expires: string | undefined;
  ring: number | undefined;
  confidence: number | undefined;
  importance: number | undefined;
  /** For an imported memory, its place among the sources. */
  order?: string | undefined;
  /** The whole header, as typed. */
  fields: YamlMap;
}

export function toMemory(path: string, layer: Layer, fields: YamlMap, rawBody: string): Memory {
  const body = rawBody.replace(/^\s*\n/, "").trimEnd();
  const name = path.slice(path.lastIndexOf("/") + 1, -".md".length).normalize("NFC");
  const title = textOf(fields.title) || /^# +(.+)/m.exec(body)?.[1]?.trim() || name;
  const summary = textOf(fields.summary) || shorten(/^[^#\s].*/m.exec(body)?.[0] ?? title, 200);
  const outdated = findOutdatedSentence(fields, summary, body);
  const appliesTo = wordsOf(fields.applies_to).map((agent) => agent.toLowerCase());
  return {
    id: textOf(fields.id).normalize("NFC") || name,
    path,
    layer,
    // A reviewer who edits the summary seldom edits its copies too.
    title: isOutdatedTitle(title, summary) ? toTitle(summary) : title,
    summary,
    body: outdated ? body.replace(outdated.old, () => outdated.now) : body,
    type: textOf(fields.type).toLowerCase(),
    status: readStatus(textOf(fields.status).toLowerCase(), layer),
    appliesTo: appliesTo.length > 0 ? appliesTo : ["all"],
    tags: wordsOf(fields.tags),
    paths: globsOf(fields.paths),
    commands: wordsOf(fields.commands).map((command) => oneLine(command).replace(BEFORE_COMMAND, "")),
    guard: fields.guard ? readGuard(fields.guard) : undefined,
    supersedes: wordsOf(fields.supersedes).map((id) => id.normalize("NFC")),
    date: dayOf(fields.last_reviewed) ?? dayOf(fields.created) ?? dayOf(/\d{4}-\d\d-\d\d/.exec(name)?.[0]),
    expires: dayOf(fields.expires),
    ring: numberOf(fields.ring),
    confidence: numberOf(fields.confidence),
    importance: numberOf(fields.importance),
    order: sourceOrder(fields),
    fields,
  };
}

// Outside the durable layers values are free, so only a status that we know can hide a file.
function readStatus(status: string, layer: Layer): string {
  const counts = isDurable(layer) ? status !== "" : (STATUSES as readonly string[]).includes(status);
  return counts ? status : "active";
}

/** The ids that other memories replace. A successor counts even when the old file still says `active`. */
export function supersededIds(
  memories: Iterable<{ id: string; status: string; supersedes?: string[] | undefined }>,
): Set<string> {
  const ids = new Set<string>();
  for (const { id, status, supersedes = [] } of memories) {
    if (status !== "active" && status !== "superseded") continue;
    for (const older of supersedes) if (older !== id) ids.add(older);
  }
  return ids;
}

/** The written status, or `superseded` or `expired` when that overrides `active`. */
export function currentStatus(
  { id, status, expires }: { id: string; status: string; expires?: string | undefined },
  superseded: ReadonlySet<string>,
): string {
  if (status !== "active") return status;
  if (superseded.has(id)) return "superseded";
  return expires !== undefined && expires < utcDay() ? "expired" : "active";
}

/** Gives the current status of any of these memories. One from another root cannot supersede the project's. */
export function statusAmong(memories: readonly Memory[]): (memory: Memory) => string {
  const byRank = [0, 1, 2].map((rank) => supersededIds(memories.filter(({ origin }) => rankOf(origin) <= rank)));
  return (memory: Memory): string => currentStatus(memory, byRank[rankOf(memory.origin)] ?? new Set());
}

export function activeMemories(memories: readonly Memory[]): Memory[] {
  const statusOf = statusAmong(memories);
  return memories.filter((memory) => statusOf(memory) === "active");
}

export function textOf(value: YamlValue | undefined): string {
  return typeof value === "string" ? value.trim() : "";
}

/** A list field; a single value counts as a list of one. */
export function listOf(value: YamlValue | undefined): string[] {
  if (Array.isArray(value)) return value.map(textOf).filter((item) => item !== "");
  const text = textOf(value);
  return text === "" ? [] : [text];
}

function wordsOf(value: YamlValue | undefined): string[] {
  return listOf(typeof value === "string" && COMMA.test(value) ? value.split(COMMA) : value);
}

/** One value may hold several globs, as editors' rule files write them. A comma in braces belongs to its glob. */
function globsOf(value: YamlValue | undefined): string[] {
  return listOf(typeof value === "string" ? (value.match(/(?:\{[^{}]*\}|[^,])+/g) ?? []) : value);
}

function dayOf(value: YamlValue | undefined): string | undefined {
  return typeof value === "string" ? readDay(value).day : undefined;
}

function numberOf(value: YamlValue | undefined): number | undefined {
  if (textOf(value) === "") return undefined;
  const number = Number(textOf(value).replace(",", "."));
  return Number.isFinite(number) ? number : undefined;
}

/** A founding moment or decision. Only a person makes one, and it neither decays nor falls due for review. */
export const ANCHOR = "anchor";

export function isAnchor(type: string | undefined): boolean {
  return type?.trim().toLowerCase() === ANCHOR;
}

/** An ast-grep rule, with the keys that ast-grep gives it. */
export type SyntaxRule = { language: string; rule?: YamlValue; constraints?: YamlValue; utils?: YamlValue };

/** The part of a rule that a program can check. It can only refuse. */
export type Guard = {
  /** A pattern for a shell command. */
  command?: string;
  /** A pattern for an added line, within the memory's `paths`. */
  text?: string;
  /** A rule for the code that a change adds, within the memory's `paths`. */
  syntax?: SyntaxRule;
  /** Globs, of which one must change when a file within the memory's `paths` does. */
  with?: string[];
  /** Globs of the files that no agent may write. */
  edit?: string[];
  /** A pattern for the commands and lines that pass all the same. */
  unless?: string;
  /** Examples that it must refuse, and that it must pass. */
  bad?: string[];
  good?: string[];
};

export const GUARD_KEYS = ["command", "text", "syntax", "with", "edit", "unless", "bad", "good"] as const;

/** Keeps what is well formed and not empty. Nothing is trimmed, since a space counts in a pattern. */
export function readGuard(value: unknown): Guard | undefined {
  const fields = (typeof value === "object" && value !== null ? value : {}) as Record<string, unknown>;
  const guard: Guard = {};
  for (const name of GUARD_KEYS) {
    if (name === "syntax") {
      if (fields.syntax) guard.syntax = readSyntax(fields.syntax as YamlValue);
      continue;
    }
    const texts = [fields[name]].flat().filter((text): text is string => typeof text === "string" && text !== "");
    if (texts.length === 0) continue;
    if (name === "edit" || name === "with" || name === "bad" || name === "good") guard[name] = texts;
    else guard[name] = texts.length === 1 ? texts[0] : texts.map((text) => `(?:${text})`).join("|");
  }
  return Object.keys(guard).length > 0 ? guard : undefined;
}

/** A faulty rule is kept, so that it is reported rather than dropped. A rule that is only text is a pattern. */
function readSyntax(value: YamlValue): SyntaxRule {
  // An answer in JSON may hold numbers and nulls, and must equal what its file will read as.
  const asText = (_: string, part: unknown): unknown =>
    typeof part === "object" ? (part ?? undefined) : part?.toString();
  const { language, rule, ...rest }: YamlMap = JSON.parse(
    JSON.stringify(isYamlMap(value) ? value : { rule: value }, asText),
  );
  const read = typeof rule === "string" ? { pattern: rule } : rule;
  return { language: textOf(language).toLowerCase(), ...(rule ? { rule: read } : {}), ...rest };
}

export function describeGuard({ command, text, syntax, with: others, edit, unless }: Guard): string {
  const { language, rule, ...helpers } = syntax ?? {};
  const refused = [
    command && `commands that match /${command}/`,
    text && `added lines that match /${text}/`,
    syntax &&
      `added ${language} code that matches ${JSON.stringify(Object.keys(helpers).length > 0 ? { rule, ...helpers } : rule)}`,
    others && `a change that comes without one to ${others.join(" or ")}`,
    edit && `edits of ${edit.join(" ")}`,
  ];
  return `Refuses ${refused.filter(Boolean).join(", and ")}${unless ? `, unless /${unless}/ matches` : ""}.`;
}
