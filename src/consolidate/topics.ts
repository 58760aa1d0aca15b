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
const HEADING = /^(.{2,60}?)(?:: |：)(?=.)/;

/** Gives the topics of any of these memories. What counts as a topic depends on them all. */
export function topicsAmong(memories: readonly Memory[]): (memory: Memory) => Topic[] {
  const headingOf = headingsAmong(memories);
  const wordsOf = findSubjectWords(memories.map(({ title, summary }) => `${title}. ${summary}`));
  return (memory: Memory): Topic[] => {
    const { summary, body, tags, type } = memory;
    const title = withoutHeading(memory);
    // The summary of a long text names much in passing.
    const subject = body === "" ? summary : title;
    const topics = [
      ...headingOf(memory).map((name) => toTopic("heading", name)),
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

/** Titles such as "Testing: Fixtures" keep their heading. One that spans most of its file only names the file. */
function headingsAmong(memories: readonly Memory[]): (memory: Memory) => string[] {
  const placeOf = ({ title, fields }: Memory): { name?: string; file: string; line: number } => {
    const [, file = "", line = 0] =
      (fields.imported && /^(.*):(\d+)[-\d]*$/.exec(listOf(fields.source)[0] ?? "")) || [];
    return { name: HEADING.exec(title)?.[1], file, line: Number(line) };
  };
  const spans = new Map<string, [number, number]>();
  for (const { name, file, line } of memories.map(placeOf)) {
    for (const key of [file, `${file}\n${name}`]) {
      const [first, last] = spans.get(key) ?? [line, line];
      spans.set(key, [Math.min(first, line), Math.max(last, line)]);
    }
  }
  const lengthOf = (key: string): number => (spans.get(key)?.[1] ?? 0) - (spans.get(key)?.[0] ?? 0);
  return (memory: Memory): string[] => {
    const { name, file } = placeOf(memory);
    return name === undefined || lengthOf(`${file}\n${name}`) > 0.75 * lengthOf(file) ? [] : [name];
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
