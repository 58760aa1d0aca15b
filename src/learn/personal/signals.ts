import { stripVTControlCharacters } from "node:util";
import { isPrivate } from "../../language/cues.js";
import { statementKey } from "../../search/similar.js";
import { editText } from "../../store/memory/edit-fields.js";
import { renderMemoryFile } from "../../store/memory/file.js";
import { activeMemories, listOf, type Memory } from "../../store/memory/memory.js";
import { layerTree } from "../../store/memory/read.js";
import { type Candidate, isForTeam } from "../../store/private/candidate.js";
import { listSessions, REVIEW_SESSION, readTurns } from "../../store/private/evidence.js";
import { Inbox } from "../../store/private/inbox.js";
import { isPersonaEntry, isTrackPath, LOGS_FOLDER, parseStored } from "../../store/private/places.js";
import type { Root } from "../../store/root.js";
import type { Stage } from "../../store/write/plan.js";
import { localDay, readDay } from "../../text/dates.js";
import { decodeText } from "../../text/encoding.js";
import { shortHash } from "../../text/hash.js";
import { inLanguageOf } from "../../text/language.js";
import { byCodeUnit, oneLine, shorten } from "../../text/lines.js";
import { asList, type List } from "../../text/list.js";
import { escapeMarkdown } from "../../text/markdown/write.js";
import { Redactor } from "../capture/prepare-turn.js";

export const KIND_LABELS = {
  preference: ["preference", "偏好", "好み", "선호"],
  growth: ["growth", "成长", "成長", "성장"],
  life: ["life", "生活", "暮らし", "생활"],
} as const;
export type Kind = keyof typeof KIND_LABELS;

/** Something that the user once said of themselves. */
export interface Signal {
  day: string;
  kind: Kind;
  text: string;
  /** The persona key that an agent or the user gave it. */
  key?: string | undefined;
  /** `<session>#<turn id>`, the id of a personal memory, or empty for a line that the user typed into the log. */
  source: string;
}

const LOG_PATH = `${LOGS_FOLDER}/raw_signals.md`;
/** What was logged once, so that a line which the user deletes does not return. */
const STATE_PATH = `${LOGS_FOLDER}/state.json`;
const LOG_TITLE = ["Raw signals", "原始信号", "日々のシグナル", "원시 신호"] as const;
/** A full log moves its signals to a numbered file, long before it is too large to be read as a memory. */
const MOST_LINES = 500;
const SIGNAL_LENGTH = 300;
const LINE = /^\s*[-*+]\s+(?<typed>\d{1,4}[-/.年년] ?\d\d?[-/.月월] ?\d{1,4}[日일]?)[\s:：·-]*(?<rest>\S.*)/;
const SOURCE = /\s·\s`([^`]+)`/;
const LABEL = /^(\S+)(?: \((.+?)\))? · /;
const KINDS = Object.keys(KIND_LABELS) as Kind[];

/** Stages the log with the signals that are new, and without those that the user rejected. Gives all, oldest first. */
export function updateLog(root: Root, stage: Stage, memories: readonly Memory[], warnings: string[]): Signal[] {
  const candidates = new Inbox(root).candidates.filter((candidate) => !isForTeam(candidate));
  const rejected = new Set(
    candidates.flatMap((one) => (one.state === "rejected" ? statementKey(one.draft.summary) : [])),
  );
  const isWanted = ({ source, text }: Signal): boolean => source === "" || !rejected.has(statementKey(text));
  const linesOf = (path: string): string[] =>
    decodeText(stage.read(path) ?? Buffer.alloc(0), path).split(/\r\n|[\r\n]/);
  const signals: Signal[] = [];
  const rewrite = (path: string, removed: readonly string[], added: readonly string[]): void => {
    if (removed.length + added.length === 0) return;
    const title = inLanguageOf(signals.map(({ text }) => text))(LOG_TITLE);
    const edited = editText(stage.read(path) ?? blankPage(path, title), (text, lineEnd) => {
      const kept = text
        .trimEnd()
        .split(/\r\n|[\r\n]/)
        .filter((line) => !removed.includes(line));
      const gap = added.length > 0 && !/^(?:[-*+] |$)/.test(kept.at(-1) ?? "") ? [""] : [];
      return [...kept, ...gap, ...added, ""].join(lineEnd);
    });
    stage.write(path, edited);
  };

  const numberOf = (path: string): number => Number(/\/raw_signals-(\d+)\.md$/.exec(path)?.[1] ?? 0);
  const archives = layerTree(root, "personal").list(LOGS_FOLDER).files.filter(numberOf);
  for (const path of [...archives.sort((first, second) => numberOf(first) - numberOf(second)), LOG_PATH]) {
    const unwanted: string[] = [];
    for (const [at, line] of linesOf(path).entries()) {
      const signal = parseLine(line);
      if (typeof signal === "string") warnings.push(`Skipped ${path}:${at + 1}: ${signal}.`);
      else if (signal && isWanted(signal)) signals.push(signal);
      else if (signal) unwanted.push(line);
    }
    rewrite(path, unwanted, []);
  }

  const taken = new Set([...asList(parseStored(stage.read(STATE_PATH)).taken as List), ...signals.map(markOf)]);
  const redactor = new Redactor(root.settings);
  const fresh = [...fromCandidates(root, candidates, taken), ...fromMemories(memories)]
    .filter((signal) => !taken.has(turnOf(signal.source)) && !taken.has(markOf(signal)) && taken.add(markOf(signal)))
    .filter(isWanted)
    .map((signal) => ({ ...signal, text: shorten(redactor.text(signal.text).text, SIGNAL_LENGTH) }))
    .sort(oldestFirst);
  if (fresh.length > 0) stage.write(STATE_PATH, Buffer.from(`${JSON.stringify({ taken: [...taken] })}\n`));
  signals.push(...fresh);

  const word = inLanguageOf(signals.map(({ text }) => text));
  const logged = linesOf(LOG_PATH).filter((line) => LINE.test(line) && SOURCE.test(line));
  const lines = [...logged, ...fresh.map((signal) => renderLine(signal, word(KIND_LABELS[signal.kind])))];
  const isFull = lines.length > MOST_LINES;
  for (let number = numberOf(archives.at(-1) ?? "") + 1; lines.length > MOST_LINES; number++)
    rewrite(`${LOGS_FOLDER}/raw_signals-${number}.md`, [], lines.splice(0, MOST_LINES));
  rewrite(LOG_PATH, isFull ? logged : [], isFull ? lines : lines.slice(logged.length));
  return signals.sort(oldestFirst);
}

/** A page with nothing on it yet. Its id keeps it apart from a team memory of the same file name. */
export function blankPage(path: string, title: string): Buffer {
  const id = `personal-${path.replace(/^.*\/|\.md$/g, "")}`;
  return renderMemoryFile({ id, title, summary: title, type: "personal-track" }, `# ${title}`);
}

function fromCandidates(root: Root, candidates: readonly Candidate[], taken: ReadonlySet<string>): Signal[] {
  const sessions = new Map(listSessions(root).map((evidence) => [evidence.session, evidence]));
  // Persona reaches agents, so words that the user only pasted or was told must wait for their yes.
  const needsYes = ({ state, quote, quotedFrom }: Candidate): boolean =>
    state === "pending" && Boolean(quote) && quotedFrom !== "user";
  return candidates
    .filter((candidate) => candidate.state !== "withdrawn" && !needsYes(candidate))
    .flatMap(({ draft: { summary, type, key }, sightings }) =>
      sightings.flatMap(({ session, turn }) => {
        const signal = {
          kind: kindOf(summary, key ? "preference" : type),
          text: summary,
          key,
          source: `${session}#${turn}`,
        };
        const evidence = sessions.get(session);
        // A review holds the words of colleagues, which say nothing of the user.
        if (!evidence || session.startsWith(REVIEW_SESSION) || taken.has(markOf(signal))) return [];
        const said = [...readTurns(evidence.file)].find(({ id }) => id === turn);
        return said ? { ...signal, day: localDay(new Date(Date.parse(said.timestamp ?? "") || evidence.mtimeMs)) } : [];
      }),
    );
}

/** What the user added, imported or accepted from a list. What was distilled has its turns already. */
function fromMemories(memories: readonly Memory[]): Signal[] {
  return activeMemories(memories)
    .filter((memory) => !isTrackPath(memory.path) && !isPersonaEntry(memory))
    .filter(({ fields }) => !listOf(fields.source).some((source) => /^(?:session |https?:)/.test(source)))
    .map(({ id, date, summary, type }) => ({
      day: date ?? localDay(),
      kind: kindOf(summary, type),
      text: summary,
      source: id,
    }));
}

/** A private matter is never a preference, however it is put, since preferences may be given to agents. */
function kindOf(text: string, type: string): Kind {
  if (isPrivate(text)) return "life";
  if (type === "learning") return "growth";
  return ["preference", "principle", "procedure"].includes(type) ? "preference" : "life";
}

/** A line of ours, or a dated one that the user typed. Gives the reason when its date cannot be read. */
function parseLine(line: string): Signal | string | undefined {
  const { typed, rest } = LINE.exec(stripVTControlCharacters(line).replaceAll("\0", ""))?.groups ?? {};
  if (typed === undefined || rest === undefined) return undefined;
  const { day, problem } = readDay(typed);
  if (day === undefined) return `"${typed}" ${problem}`;
  const whole = oneLine(rest.replace(SOURCE, "")).replace(/\\([^\p{L}\p{N}\s])/gu, "$1");
  const [prefix = "", label, key] = LABEL.exec(whole) ?? [];
  const kind = KINDS.find((one) => KIND_LABELS[one].some((known) => known === label));
  const text = kind ? whole.slice(prefix.length) : whole;
  const source = (SOURCE.exec(rest)?.[1] ?? "").replace(/%(?:25|60|0A|0D)/g, decodeURIComponent);
  return { day, kind: kind ?? kindOf(text, "preference"), text, key: kind && key, source };
}

function renderLine({ day, key, text, source }: Signal, label: string): string {
  const said = escapeMarkdown(`${label}${key ? ` (${key})` : ""} · ${text}`);
  return `- ${day} · ${said} · \`${source.replace(/[%`\n\r]/g, encodeURIComponent)}\``;
}

function markOf({ source, text, key }: Omit<Signal, "day">): string {
  return `${turnOf(source)} ${shortHash(key ?? statementKey(text), 8)}`;
}

/** A forked session repeats its parent's turns under their ids. Ids that merely count from 1 say nothing of that. */
function turnOf(source: string): string {
  return /#([^#]{20,})$/.exec(source)?.[1] ?? source;
}

function oldestFirst(first: Signal, second: Signal): number {
  return byCodeUnit(first.day, second.day);
}
