import { stripVTControlCharacters } from "node:util";
import { decodeText, toLf } from "../../text/encoding.js";
import { ifPossible } from "../../text/errors.js";
import { shortHash } from "../../text/hash.js";
import { type Headline, isExcerpt, toTitle } from "../../text/headline.js";
import { splitSentences } from "../../text/sentences.js";
import { teamText } from "../instructions/team-text.js";
import { isYamlMap, type YamlMap } from "../yaml/simple.js";
import type { Memory } from "./memory.js";

/** What a memory keeps, under `imported`, of each section that it came from. It is how a later import knows them. */
export type Mark = {
  file: string;
  /** Of what the section says and of its reach. */
  hash: string;
  /** Of its lines, which a reader can look for without splitting the file. The first release wrote none. */
  text?: string | undefined;
};

export function readMarks({ fields: { imported } }: Pick<Memory, "fields">): Mark[] {
  return (Array.isArray(imported) ? imported : []).filter(isYamlMap).map(({ file = "", hash = "", text }) => ({
    file: String(file),
    hash: String(hash),
    text: text ? String(text) : undefined,
  }));
}

/** Reads `file`, `file:3` or `file:3-5`. */
export function splitSource(source: string): { file: string; first: number; last: number } {
  const [, file = source, first = 0, last = first] = /^(.*):(\d+)(?:-(\d+))?$/.exec(source) ?? [];
  return { file, first: Number(first), last: Number(last) };
}

/** Sorts imported memories as their sections stood in their files. */
export function sourceOrder({ imported, source }: Memory["fields"]): string | undefined {
  if (imported === undefined) return undefined;
  const { file, first } = splitSource(String([source].flat()[0]));
  return `${file}\n${String(first).padStart(7, "0")}`;
}

/** A text without all that a formatter may change. */
export function lettersOf(text: string): string {
  return stripVTControlCharacters(text)
    .normalize("NFC")
    .replace(/^[ \t>]*\d+[.)] |[^\p{L}\p{N}\n]/gmu, "")
    .replaceAll("\n", "");
}

/** Its source gave it to every session, and import worked out `paths` from its words. */
export function hasGuessedPaths({ fields }: Memory): boolean {
  return fields.placed_by === "import";
}

/** The section that `import --brief` divided to make this rule: a memory that it supersedes, and whose mark it shares. */
export function wholeSectionOf(rule: Memory, memories: readonly Memory[]): Memory | undefined {
  if (rule.supersedes.length === 0) return undefined;
  const hashes = readMarks(rule).map(({ hash }) => hash);
  return memories.find(
    (memory) => rule.supersedes.includes(memory.id) && readMarks(memory).some(({ hash }) => hashes.includes(hash)),
  );
}

/** The lines of a memory whose words none of the others has. */
export function linesBeyond({ summary, body }: Memory, others: readonly Memory[]): string[] {
  const letters = others.map((other) => lettersOf(`${other.title}\n${other.summary}\n${other.body}`)).join();
  // A link's definition is copied only where the link is used.
  return (body || summary).split("\n").filter((line) => !/^\[.+\]: /.test(line) && !letters.includes(lettersOf(line)));
}

const WORD =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]|[^\s\p{P}\p{S}]+?(?=$|[\s\p{P}\p{S}\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}])/gu;
/** A shorter text is a topic, not a statement. */
const FEWEST_WORDS = 4;
const LEAST_SHARED = 0.6;

/** Whether a text reads as a copy of another that has been edited since: it begins and ends alike, and says something else between. */
export function isOutdatedCopy(copy: string, current: string): boolean {
  const [old, now] = [wordsOf(copy), wordsOf(current)];
  const shortest = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shortest && old[head] === now[head]) head += 1;
  while (head + tail < shortest && old.at(-1 - tail) === now.at(-1 - tail)) tail += 1;
  const isDifferent = head + tail < old.length && head < shortest;
  return old.length >= FEWEST_WORDS && isDifferent && head + tail >= LEAST_SHARED * Math.max(old.length, now.length);
}

/** Whether a title was cut from an earlier version of the summary. */
export function isOutdatedTitle(title: string, summary: string): boolean {
  if (summary.startsWith(title)) return false;
  // Every memory is asked, and most titles are ruled out by their words without cutting a new one.
  const [words, text] = [wordsOf(title), summary.toLowerCase()];
  const shared = words.filter((word) => text.includes(word)).length;
  return (
    words.length >= FEWEST_WORDS && shared >= LEAST_SHARED * words.length && isOutdatedCopy(title, toTitle(summary))
  );
}

/**
 * Finds a sentence of the body that an edit of the summary has left behind. Only `summary_from` tells that the summary
 * began as a quote: in any other body, a sentence that reads like it is a rule of its own.
 */
export function findOutdatedSentence(
  fields: YamlMap,
  summary: string,
  body: string,
): { old: string; now: string } | undefined {
  if (fields.summary_from !== "body" || isExcerpt(summary, body)) return undefined;
  const quotes = sentencesOf(summary);
  const sentences = body.split("\n", 30).flatMap((line) => sentencesOf(line.replace(/^\s*(?:[-*+>]|\d+\.) +/, "")));
  for (const now of quotes.filter((quote) => !isExcerpt(quote, body))) {
    const old = sentences.find((sentence) => !isExcerpt(sentence, summary) && isOutdatedCopy(sentence, now));
    if (old) return { old, now };
  }
  return undefined;
}

/** What the team has written in a file that memories were imported from. */
export class SourceText {
  readonly #lines: string[];
  readonly #letters: string;
  /** Where lines begin and end in the letters. */
  readonly #edges = new Set([0]);
  #pairs: Set<string> | undefined;

  constructor(text: string) {
    this.#lines = teamText(text).text.split("\n");
    const letters = this.#lines.map(lettersOf);
    let end = 0;
    for (const { length } of letters) {
      end += length;
      this.#edges.add(end);
    }
    this.#letters = letters.join("");
  }

  /** The hash and the number of the letters in some lines, as in `9f2c41d0-412`. */
  fingerprint([first, last]: readonly [number, number]): string {
    const letters = this.#lines
      .slice(first - 1, last)
      .map(lettersOf)
      .join("");
    return `${shortHash(letters, 8)}-${letters.length}`;
  }

  /** Whether a section still stands somewhere in the file, word for word. A mark with no `text` trusts any file that has some. */
  holds({ text }: Mark): boolean {
    if (text === undefined) return this.#letters !== "";
    const [hash, length] = text.split("-");
    return [...this.#edges].some((start) => {
      const end = start + Number(length);
      return this.#edges.has(end) && shortHash(this.#letters.slice(start, end), 8) === hash;
    });
  }

  /** Whether the file has a version of this section: its heading, or half of its wording. */
  resembles(section: Headline): boolean {
    if (this.#letters === "") return false;
    const own = lettersOf(section.title.split(": ").at(-1) ?? "");
    if (this.#lines.some((line) => line.startsWith("##") && lettersOf(line) === own)) return true;
    this.#pairs ??= pairsOf(this.#lines.join("\n"));
    const pairs = pairsOf(section.body || section.summary);
    return pairs.size > 0 && countShared(pairs, this.#pairs) >= pairs.size / 2;
  }
}

/** Reads each source once. One that is gone or cannot be read is empty. */
export function sourceReader(read: (path: string) => Buffer | undefined): (path: string) => SourceText {
  const known = new Map<string, SourceText>();
  const textOf = (path: string): string =>
    ifPossible(() => toLf(decodeText(read(path) ?? Buffer.alloc(0), path))) ?? "";
  return (path: string): SourceText => {
    if (!known.has(path)) known.set(path, new SourceText(textOf(path)));
    return known.get(path) as SourceText;
  };
}

/** From 0 to 1: how many words two sections share. */
export function likeness(first: Headline, second: Headline): number {
  const wordsIn = ({ title, summary, body }: Headline): Set<string> =>
    new Set(`${title}\n${summary}\n${body}`.toLowerCase().match(WORD));
  const [one, other] = [wordsIn(first), wordsIn(second)];
  return (2 * countShared(one, other)) / (one.size + other.size);
}

function pairsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(WORD) ?? [];
  return new Set(words.slice(1).map((word, at) => `${words[at]} ${word}`));
}

function countShared(some: ReadonlySet<string>, others: ReadonlySet<string>): number {
  return [...some].filter((each) => others.has(each)).length;
}

function sentencesOf(text: string): string[] {
  return splitSentences(text)
    .flatMap((sentence) => sentence.split(/[;:] |[；：] ?|[.!?;:。！？]$/))
    .filter(Boolean);
}

function wordsOf(text: string): string[] {
  const start = text.slice(0, 1000).toLowerCase();
  // Every title is read this way, and in ASCII a far quicker pattern finds the same words.
  return start.match(/[^ -~]/.test(start) ? WORD : /[a-z\d]+/g) ?? [];
}
