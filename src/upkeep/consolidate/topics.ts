import { findNames } from "../../language/compare/index.js";
import { citeEntries, readCitation } from "../../store/cite/citation.js";
import type { Memory } from "../../store/memory.js";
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
const HEADING = /^(.{2,60}?)(?:: |：)(?=.)/;

/** Gives the topics of any of these memories. What counts as a topic depends on them all. */
export function topicsAmong(memories: readonly Memory[]): (memory: Memory) => Topic[] {
  const wordsOf = findSubjectWords(memories.map(({ title, summary }) => `${title}. ${summary}`));
  return (memory: Memory): Topic[] => {
    const { summary, body, tags, type } = memory;
    const title = withoutHeading(memory);
    // The summary of a long text names much in passing.
    const subject = body === "" ? summary : title;
    const topics = [
      ...(HEADING.exec(memory.title)?.slice(1) ?? []).map((name) => toTopic("heading", name)),
      ...areasOf(memory).map((name) => toTopic("area", name)),
      ...tags.map((name) => toTopic("tag", name)),
      ...findNames(subject).flatMap((name) => (name.length > 2 ? toTopic("name", asWritten(name, subject)) : [])),
      ...wordsOf(title).map(({ text, stem }) => toTopic("word", text, stem)),
      ...(type === "preference" ? [toTopic("preferences", "")] : []),
    ];
    return topics.filter(({ key }, at) => topics.findIndex((other) => other.key === key) === at);
  };
}

/** An imported section's own title, less that of the section around it. */
export function withoutHeading({ title, fields }: Memory): string {
  return fields.imported ? title.replace(HEADING, "") : title;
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
