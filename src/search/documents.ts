import { MemrepoError, systemCode } from "../errors.js";
import { type EvidenceSession, listSessions, readTurns } from "../store/evidence.js";
import { layerOf } from "../store/layout.js";
import { type Memory, textOf } from "../store/memory.js";
import { readMemoryFile, skippedWarnings } from "../store/read-memories.js";
import type { Root } from "../store/root.js";
import type { Tree } from "../store/tree.js";
import type { Turn } from "../store/turn.js";
import { isYamlMap, type YamlValue } from "../store/yaml/simple.js";
import { readDay } from "../text/dates.js";
import { count } from "../text/lines.js";
import type { SearchDocument } from "./search-index.js";

interface FileDocuments {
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
  const { appliesTo, supersedes, expires, ring, importance, confidence } = memory;
  const keywords = [id, ...tags, ...paths, ...citedNames(fields.cites), ...valuesOf(fields.attributes)].join("\n");
  const lists = { tags: ifAny(tags), paths: ifAny(paths), supersedes: ifAny(supersedes) };
  return {
    facts: { id, path, layer, date, status, type, appliesTo, expires, ring, importance, confidence, ...lists },
    text: { title, summary, keywords, body },
  };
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
  return {
    facts: { id: `${session}#${id}`, path, layer: "evidence", date, status: "active", role, speaker: name },
    text: { title: "", summary: "", keywords: name ?? "", body: text },
  };
}

function ifAny(items: string[]): string[] | undefined {
  return items.length > 0 ? items : undefined;
}

function citedNames(cites: YamlValue | undefined): string[] {
  const list = Array.isArray(cites) ? cites : [cites];
  return list.flatMap((cite) => (isYamlMap(cite) ? [cite.path, cite.symbol] : [cite])).map(textOf);
}

function valuesOf(attributes: YamlValue | undefined): string[] {
  return isYamlMap(attributes) ? Object.values(attributes).flat().map(textOf) : [];
}
