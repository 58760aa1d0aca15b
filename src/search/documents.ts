import { currentStatus, type Memory, supersededIds, textOf } from "../store/memory.js";
import type { Turn } from "../store/turn.js";
import { isYamlMap, type YamlValue } from "../store/yaml/simple.js";
import { readDay } from "../text/dates.js";
import type { SearchDocument } from "./search-index.js";

export function memoryDocuments(memories: readonly Memory[]): SearchDocument[] {
  const superseded = supersededIds(memories);
  return memories.map((memory) => {
    const { id, path, layer, date, type, tags, title, summary, body, paths, fields } = memory;
    const keywords = [id, ...tags, ...paths, ...citedNames(fields.cites), ...valuesOf(fields.attributes)].join("\n");
    return {
      facts: { id, path, layer, date, type, tags, status: currentStatus(memory, superseded) },
      text: { title, summary, keywords, body },
    };
  });
}

export function turnDocuments(session: string, path: string, turns: readonly Turn[]): SearchDocument[] {
  return turns.map(({ id, role, name, text, timestamp }) => ({
    facts: {
      id: `${session}#${id}`,
      path,
      layer: "evidence",
      date: timestamp === undefined ? undefined : readDay(timestamp).day,
      status: "active",
      role,
      speaker: name,
    },
    text: { title: "", summary: "", keywords: name ?? "", body: text },
  }));
}

function citedNames(cites: YamlValue | undefined): string[] {
  const list = Array.isArray(cites) ? cites : [cites];
  return list.flatMap((cite) => (isYamlMap(cite) ? [cite.path, cite.symbol] : [cite])).map(textOf);
}

function valuesOf(attributes: YamlValue | undefined): string[] {
  return isYamlMap(attributes) ? Object.values(attributes).flat().map(textOf) : [];
}
