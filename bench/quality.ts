// Scores search on BEIR folders, beside three baselines. Usage: npm run bench:quality -- [--ripgrep] [--semantic] <folder…>
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { escapeMarkdown, markdownTable } from "../src/text/markdown/write.js";
import { type BeirDocument, DEPTH, findCorpora, judge, type Ranker, readCorpus, readQueries } from "./support/beir.js";
import { bigramBm25, memrepo, plainMiniSearch, ripgrep, semantic } from "./support/rankers.js";

type System = (corpus: readonly BeirDocument[], dir: string) => Ranker | Promise<Ranker>;

/** Each corpus is indexed alone; the figures are averages over all their queries. */
async function measure(system: System, corpora: readonly string[]): Promise<string> {
  const verdicts: Array<ReturnType<typeof judge>> = [];
  for (const folder of corpora) {
    const dir = mkdtempSync(join(tmpdir(), "memrepo-quality-"));
    try {
      const ranker = await system(readCorpus(folder), dir);
      for (const query of readQueries(folder)) verdicts.push(judge(await ranker(query.text), query));
    } finally {
      rmSync(dir, { recursive: true, force: true });
    }
  }
  const percent = (metric: "ndcg" | "recall"): string =>
    ((100 * verdicts.reduce((sum, verdict) => sum + verdict[metric], 0)) / verdicts.length).toFixed(1);
  return `${percent("ndcg")} / ${percent("recall")}`;
}

const { values, positionals } = parseArgs({
  options: { ripgrep: { type: "boolean" }, semantic: { type: "boolean" } },
  allowPositionals: true,
});
const sets = positionals.map((folder) => ({ folder, corpora: findCorpora(folder) }));
if (sets.length === 0 || sets.some(({ corpora }) => corpora.length === 0)) {
  console.error("Give folders that hold corpus.jsonl, queries.jsonl and qrels.tsv, or folders of such folders.");
  process.exit(2);
}

const server = values.semantic ? await (await import("./support/embedding-server.js")).serveEmbeddings() : undefined;
const systems: Record<string, System> = {
  memrepo,
  ...(server && { "with meaning": semantic(server.url), "meaning alone": semantic(server.url, 100) }),
  "plain MiniSearch": plainMiniSearch,
  "bigram BM25": bigramBm25,
  // Optional, since it takes a process for each query.
  ...(values.ripgrep && { ripgrep }),
};
const rows: string[][] = [];
for (const { folder, corpora } of sets) {
  const row = [escapeMarkdown(basename(folder))];
  for (const system of Object.values(systems)) row.push(await measure(system, corpora));
  rows.push(row);
}
server?.close();
console.log(markdownTable([`nDCG@${DEPTH} / recall@${DEPTH}`, ...Object.keys(systems)], rows));
