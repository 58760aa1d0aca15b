import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../../src/text/encoding.js";

export interface BeirDocument {
  _id: string;
  title?: string;
  text: string;
  /** A document with a speaker is a turn of a conversation. */
  metadata?: { speaker?: string; session?: string; date?: string };
}

export interface JudgedQuery {
  text: string;
  /** The gain of each relevant document, by id. */
  gains: Map<string, number>;
}

/** The ids of the best documents for a query, best first. */
export type Ranker = (query: string) => string[] | Promise<string[]>;

export const DEPTH = 10;

/** The folder itself if it holds a corpus, else those beneath it that do. */
export function findCorpora(folder: string): string[] {
  if (existsSync(join(folder, "corpus.jsonl"))) return [folder];
  const subfolders = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return subfolders.flatMap(({ name }) => findCorpora(join(folder, name)));
}

export function readCorpus(folder: string): BeirDocument[] {
  return readLines(join(folder, "corpus.jsonl")).map((line) => JSON.parse(line));
}

/** Only the queries that have a relevant document. */
export function readQueries(folder: string): JudgedQuery[] {
  const flat = join(folder, "qrels.tsv");
  const judged = new Map<string, Map<string, number>>();
  for (const line of readLines(existsSync(flat) ? flat : join(folder, "qrels", "test.tsv"))) {
    const [query = "", document = "", gain] = line.split("\t");
    if (Number(gain) > 0) judged.set(query, (judged.get(query) ?? new Map()).set(document, Number(gain)));
  }
  return readLines(join(folder, "queries.jsonl")).flatMap((line) => {
    const { _id, text } = JSON.parse(line);
    const gains = judged.get(String(_id));
    return gains ? { text, gains } : [];
  });
}

export function judge(ranking: readonly string[], { gains }: JudgedQuery): { ndcg: number; recall: number } {
  const found = ranking.slice(0, DEPTH).map((id) => gains.get(id) ?? 0);
  const ideal = [...gains.values()].sort((a, b) => b - a).slice(0, DEPTH);
  return { ndcg: discountedGain(found) / discountedGain(ideal), recall: found.filter(Boolean).length / gains.size };
}

function discountedGain(gains: readonly number[]): number {
  return gains.reduce((sum, gain, place) => sum + gain / Math.log2(place + 2), 0);
}

function readLines(file: string): string[] {
  const lines = decodeText(readFileSync(file), file).split(/\r?\n/);
  return lines.filter((line) => line.trim() !== "");
}
