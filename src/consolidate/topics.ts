import { citeEntries, readCitation } from "../cite/citation.js";
import { listOf, type Memory } from "../store/memory.js";
import { findNames } from "../text/compare/index.js";
import { findSubjectWords } from "./subject-words.js";

/** What memories can have in common, from the surest sign that they belong together to the weakest. */
export const TOPIC_KINDS = ["heading", "area", "tag", "name", "word", "preferences"] as const;

export interface Topic {
  kind: (typeof TOPIC_KINDS)[number];
  /** As a member writes it. */
  name: string;
  /** The same for every spelling. It is stored in the scenario's header. */
  key: string;
}

/** Folders that nearly every project has, and that say nothing of a subject. */
const CONTAINERS = /^(?:\.|src|source|lib|apps?|packages|pkg|internal|crates|modules|services)$/;
const HEADING = /^(.{2,60}?)(?:: |：)./;

/** Gives the topics of any of these memories. What counts as a topic depends on them all. */
export function topicsAmong(memories: readonly Memory[]): (memory: Memory) => Topic[] {
  const headingOf = headingsAmong(memories);
  const wordsOf = findSubjectWords(memories.map(({ title, summary }) => `${title}. ${summary}`));
  return (memory: Memory): Topic[] => {
    const { title, summary, tags, type } = memory;
    const topics = [
      ...headingOf(memory).map((name) => toTopic("heading", name)),
      ...areasOf(memory).map((name) => toTopic("area", name)),
      ...tags.map((name) => toTopic("tag", name)),
      ...findNames(summary).map((name) => toTopic("name", asWritten(name, summary))),
      ...wordsOf(title).map(({ text, stem }) => toTopic("word", text, stem)),
      ...(type === "preference" ? [toTopic("preferences", "")] : []),
    ];
    return topics.filter(({ key }, at) => topics.findIndex((other) => other.key === key) === at);
  };
}

// A tag, a name and a word that are spelt alike are one topic.
function toTopic(kind: Topic["kind"], name: string, stem = name): Topic {
  const family = kind === "area" || kind === "preferences" ? kind : "subject";
  return { kind, name, key: `${family}:${stem.normalize("NFKC").toLowerCase()}` };
}

function asWritten(name: string, text: string): string {
  const start = text.toLowerCase().indexOf(name);
  const written = text.slice(start, start + name.length);
  return written.toLowerCase() === name ? written : name;
}

/** Titles such as "Testing: Fixtures" keep their heading. One that spans most of its file only names the file. */
function headingsAmong(memories: readonly Memory[]): (memory: Memory) => string[] {
  const fileOf = ({ fields }: Memory): string => listOf(fields.source)[0]?.replace(/:[\d-]+$/, "") ?? "";
  const nameOf = ({ title }: Memory): string | undefined => HEADING.exec(title)?.[1];
  const counts = new Map<string, number>();
  for (const memory of memories.filter(({ fields }) => fields.imported !== undefined))
    for (const key of [fileOf(memory), `${fileOf(memory)}\n${nameOf(memory)}`])
      counts.set(key, (counts.get(key) ?? 0) + 1);
  return (memory: Memory): string[] => {
    const name = nameOf(memory);
    const share = (counts.get(`${fileOf(memory)}\n${name}`) ?? 0) / (counts.get(fileOf(memory)) ?? 1);
    return name === undefined || share > 0.5 ? [] : [name];
  };
}

/** Every folder that holds one of the memory's files. */
export function areasOf({ paths, fields }: Memory): string[] {
  const cited = citeEntries(fields.cites).flatMap((entry) => readCitation(entry)?.path ?? []);
  return [...paths, ...cited].flatMap((path) => {
    const folders = (/^[^*?[{!]*/.exec(path)?.[0] ?? "").split("/").slice(0, -1);
    return folders.flatMap((folder, depth) =>
      folder === "" || CONTAINERS.test(folder) ? [] : folders.slice(0, depth + 1).join("/"),
    );
  });
}
