import { citesOf } from "../store/cite/citation.js";
import { layerOf } from "../store/layout.js";
import { readMarks } from "../store/memory/imported.js";
import { listOf, type Memory, textOf } from "../store/memory/memory.js";
import { readMemoryFile, skippedWarnings } from "../store/memory/read.js";
import { type EvidenceSession, listSessions, readTurns, type Turn } from "../store/private/evidence.js";
import type { Root } from "../store/root.js";
import type { Tree } from "../store/tree.js";
import { isYamlMap, type YamlValue } from "../store/yaml/simple.js";
import { readDay } from "../text/dates.js";
import { MemrepoError, systemCode } from "../text/errors.js";
import { count, oneLine } from "../text/lines.js";
import { ifAny } from "../text/list.js";
import { splitSentences } from "../text/sentences.js";
import type { DocumentText, SearchDocument } from "./search-index.js";

/** A run of ASCII, or two characters of a script that may have no spaces. */
const WORD = /[!-~]+|[^\s!-~]{1,2}/g;

export interface FileDocuments {
  documents: SearchDocument[];
  warnings: string[];
}

/** Reads one file at a time: a memory is one document, and a session one for each turn. */
export function documentReader(root: Root, tree: Tree): (path: string) => FileDocuments {
  let sessions: Map<string, EvidenceSession> | undefined;
  return (path: string): FileDocuments => {
    try {
      if (layerOf(path) === "evidence") {
        sessions ??= new Map(listSessions(root).map((session) => [session.path, session]));
        return sessionDocuments(sessions.get(path));
      }
      const { memory, problem } = readMemoryFile(tree, path) ?? {};
      return { documents: memory ? [memoryDocument(memory)] : [], warnings: skippedWarnings(problem ? [problem] : []) };
    } catch (error) {
      const cause = error instanceof MemrepoError ? error.code : systemCode(error);
      if (cause === undefined) throw error;
      return { documents: [], warnings: [`Skipped ${path}: it cannot be read (${cause}). Check its owner and mode.`] };
    }
  };
}

function memoryDocument(memory: Memory): SearchDocument {
  const { id, path, layer, date, status, type, tags, title, summary, body, paths, fields } = memory;
  const { appliesTo, supersedes, expires, ring, importance, confidence, order, commands, guard } = memory;
  const names = [...listOf(fields.aliases), ...citedNames(fields.cites), ...valuesOf(fields.attributes)];
  const keywords = [id, ...tags, ...paths, ...names].join("\n");
  const [created, retired] = [fields.created, fields.retired].map((typed) => readDay(textOf(typed)).day);
  const life = { status, date, created, retired, expires, supersedes: ifAny(supersedes) };
  const priority = { ring, importance, confidence, order };
  const triggers = { appliesTo, paths: ifAny(paths), commands: ifAny(commands), cites: ifAny(citesOf(memory)), guard };
  const imported = ifAny(readMarks(memory));
  return {
    facts: { id, path, layer, type, tags: ifAny(tags), imported, ...life, ...priority, ...triggers },
    text: memoryText({ title, summary, keywords, body }),
  };
}

/** The same words score alike, whether they were filed under summary or body, or copied from one to the other. */
export function memoryText(text: DocumentText): SearchDocument["text"] {
  return { ...text, whole: prepend(text.title, prepend(text.summary, text.body)) };
}

function prepend(heading: string, text: string): string {
  const start = oneLine(text.slice(0, 8 * heading.length)).replace(/^#+ /, "");
  return start.startsWith(oneLine(heading).replace(/…$/, "")) ? text : `${heading}\n${text}`;
}

function sessionDocuments(evidence: EvidenceSession | undefined): FileDocuments {
  if (evidence === undefined) return { documents: [], warnings: [] };
  const { session, path, file } = evidence;
  const turns = readTurns(file);
  const documents = Array.from(turns, (turn) => turnDocument(session, path, turn));
  return {
    documents,
    warnings: turns.damaged > 0 ? [`Skipped ${count(turns.damaged, "damaged line")} in ${path}.`] : [],
  };
}

export function turnDocument(session: string, path: string, { id, role, name, text, timestamp }: Turn): SearchDocument {
  const date = timestamp === undefined ? undefined : readDay(timestamp).day;
  const said = { date, instant: Date.parse(timestamp ?? "") || undefined, words: text.match(WORD)?.length ?? 0 };
  const questions = splitSentences(text).filter((sentence) => /[?？]$/.test(sentence));
  const whole = `${name ?? ""}\n${text}`;
  return {
    facts: { id: `${session}#${id}`, path, layer: "evidence", status: "active", role, speaker: name, ...said },
    text: { title: "", summary: questions.join(" "), keywords: "", body: text, whole },
  };
}

function citedNames(cites: YamlValue | undefined): string[] {
  const list = Array.isArray(cites) ? cites : [cites];
  return list.flatMap((cite) => (isYamlMap(cite) ? [cite.path, cite.symbol] : [cite])).map(textOf);
}

function valuesOf(attributes: YamlValue | undefined): string[] {
  return isYamlMap(attributes) ? Object.values(attributes).flat().map(textOf) : [];
}
