import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import MiniSearch from "minisearch";
import { initMemory, type Memrepo, openMemory } from "../../src/index.js";
import { renderMemoryFile } from "../../src/store/memory/file.js";
import { toHeadline } from "../../src/text/headline.js";
import { type BeirDocument, DEPTH, type Ranker } from "./beir.js";

const CJK = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー]`;
const PLAIN_TOKEN = new RegExp(String.raw`(${CJK}+)|[[\p{L}\p{N}]--${CJK}]+`, "gv");

/** The library with its default settings, on a new root in the empty folder `dir`. */
export async function memrepo(corpus: readonly BeirDocument[], dir: string): Promise<Ranker> {
  const { memory, areTurns } = await storeCorpus(corpus, dir);
  const options = { limit: DEPTH, ...(areTurns && { layer: "evidence" }) };
  // Ids are positions, so that a corpus's own ids can neither match a query nor be unfit for a file name.
  return async (query) => {
    const { hits, warnings } = await memory.search(query, options);
    const failure = warnings.find((warning) => warning.startsWith("Semantic search fell back"));
    if (failure) throw new Error(failure);
    return hits.map(({ id }) => idAt(corpus, id));
  };
}

/** The same with an embeddings endpoint, which has all the time it needs. */
export function semantic(endpoint: string, weight?: number): typeof memrepo {
  const settings = { ENDPOINT: endpoint, TIMEOUT_SECONDS: "0", WEIGHT: String(weight ?? "") };
  return async (corpus, dir) => {
    const ranker = await memrepo(corpus, dir);
    return async (query) => {
      for (const [name, value] of Object.entries(settings)) process.env[`MEMREPO_EMBEDDINGS_${name}`] = value;
      try {
        return await ranker(query);
      } finally {
        for (const name of Object.keys(settings)) delete process.env[`MEMREPO_EMBEDDINGS_${name}`];
      }
    };
  };
}

/** The turns of a conversation that `recall` gives whole, with its default budget. */
export async function recalledTurns(corpus: readonly BeirDocument[], dir: string): Promise<Ranker> {
  const { memory } = await storeCorpus(corpus, dir);
  return async (query) => {
    const { text, items } = await memory.recall(query);
    const turns = items.filter(({ path }) => path.endsWith(".jsonl")).map(({ id }) => idAt(corpus, id));
    const isWhole = ({ text: said }: BeirDocument): boolean =>
      text.includes(said.replace(/\s+/g, " ").trim().slice(-30));
    return corpus.filter((document) => turns.includes(document._id) && isWhole(document)).map(({ _id }) => _id);
  };
}

async function storeCorpus(
  corpus: readonly BeirDocument[],
  dir: string,
): Promise<{ memory: Memrepo; areTurns: boolean }> {
  const root = join(dir, ".agent-memory");
  await initMemory({ root });
  const memory = await openMemory({ root });
  const areTurns = corpus.every(({ metadata }) => metadata?.speaker !== undefined);
  if (areTurns) await captureTurns(memory, corpus, dir);
  else writeMemories(root, corpus);
  return { memory, areTurns };
}

export function plainMiniSearch(corpus: readonly BeirDocument[]): Ranker {
  const engine = new MiniSearch({ idField: "_id", fields: ["title", "text"] });
  engine.addAll(corpus);
  return (query) => engine.search(query).map(({ id }) => id);
}

/** Textbook BM25 (k1 1.2, b 0.75) over lower-case words and CJK bigrams, with no stemming and no stop words. */
export function bigramBm25(corpus: readonly BeirDocument[]): Ranker {
  const [k, b] = [1.2, 0.75];
  const tokens = corpus.map((document) => plainTokens(fullText(document)));
  const averageLength = tokens.reduce((sum, { length }) => sum + length, 0) / corpus.length;
  const postings = new Map<string, Map<number, number>>();
  for (const [at, list] of tokens.entries()) {
    for (const token of list) postings.set(token, addTo(postings.get(token) ?? new Map(), at, 1));
  }
  return (query) => {
    const scores = new Map<number, number>();
    for (const token of new Set(plainTokens(query))) {
      const counts = postings.get(token) ?? new Map<number, number>();
      const rarity = Math.log(1 + (corpus.length - counts.size + 0.5) / (counts.size + 0.5));
      for (const [at, count] of counts) {
        const norm = k * (1 - b + (b * (tokens[at]?.length ?? 0)) / averageLength);
        addTo(scores, at, (rarity * count * (k + 1)) / (count + norm));
      }
    }
    return bestIds(corpus, scores);
  };
}

/** Ranks by how many different words of the query (bigrams in CJK) ripgrep finds in a document. */
export function ripgrep(corpus: readonly BeirDocument[], dir: string): Ranker {
  const file = join(dir, "corpus.txt");
  writeFileSync(file, corpus.map((document) => fullText(document).replace(/\s+/g, " ")).join("\n"));
  return (query) => {
    const tokens = plainTokens(query).sort((first, second) => second.length - first.length);
    const args = ["--no-config", "-a", "-i", "-o", "-n", "-F", "-f", "-", file];
    const { stdout, stderr, status } = spawnSync("rg", args, {
      input: tokens.join("\n"),
      encoding: "utf8",
      maxBuffer: 2 ** 30,
    });
    if (status !== 0 && status !== 1) throw new Error(`ripgrep failed. Is rg installed? ${stderr ?? ""}`);
    const scores = new Map<number, number>();
    for (const match of new Set(stdout.toLowerCase().match(/.+/g))) addTo(scores, Number.parseInt(match, 10) - 1, 1);
    return bestIds(corpus, scores);
  };
}

async function captureTurns(memory: Memrepo, corpus: readonly BeirDocument[], dir: string): Promise<void> {
  const firstSpeaker = corpus[0]?.metadata?.speaker;
  const lines = corpus.map(({ text, metadata: { speaker, session, date } = {} }, at) => {
    const role = speaker === firstSpeaker ? "user" : "assistant";
    const content = text.startsWith(`${speaker}: `) ? text.slice(`${speaker}: `.length) : text;
    return JSON.stringify({ id: String(at), role, name: speaker, session, timestamp: date, content });
  });
  const file = join(dir, "transcript.jsonl");
  writeFileSync(file, `${lines.join("\n")}\n`);
  await memory.capture(file);
}

/** Divides each text into title, summary and body as `add` does, but passes no gate: every document must be there. */
function writeMemories(root: string, corpus: readonly BeirDocument[]): void {
  const folder = join(root, "memories", "learnings");
  mkdirSync(folder, { recursive: true });
  for (const [at, document] of corpus.entries()) {
    const { title, summary, body } = toHeadline(document.text);
    const fields = { id: `doc${at}x`, title: document.title || title, summary };
    writeFileSync(join(folder, `${fields.id}.md`), renderMemoryFile(fields, body));
  }
}

function idAt(corpus: readonly BeirDocument[], hitId: string): string {
  return corpus[Number(/(\d+)x?$/.exec(hitId)?.[1])]?._id ?? hitId;
}

function plainTokens(text: string): string[] {
  return [...text.normalize("NFKC").toLowerCase().matchAll(PLAIN_TOKEN)].flatMap(([token, run]) => {
    const characters = [...(run ?? "")];
    return characters.length < 2 ? token : characters.slice(1).map((character, at) => characters[at] + character);
  });
}

function fullText({ title = "", text }: BeirDocument): string {
  return `${title}\n${text}`;
}

function addTo(totals: Map<number, number>, key: number, amount: number): Map<number, number> {
  return totals.set(key, (totals.get(key) ?? 0) + amount);
}

function bestIds(corpus: readonly BeirDocument[], scores: ReadonlyMap<number, number>): string[] {
  const best = [...scores].sort(([atA, a], [atB, b]) => b - a || atA - atB).slice(0, DEPTH);
  return best.map(([at]) => corpus[at]?._id ?? "");
}
