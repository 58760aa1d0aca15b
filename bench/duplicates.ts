// Scores the duplicates gate on labelled sets. Usage: npm run bench:duplicates -- <data folder>
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type AddResult, initMemory, type Memrepo, openMemory } from "../src/index.js";
import { markdownTable } from "../src/text/markdown/write.js";

interface LabelledPair {
  label: string;
  a: string;
  b: string;
}

/** A count, and the bounds on its share of the total. */
interface Figure {
  name: string;
  count: number;
  total: number;
  least?: number;
  most?: number;
}

function readRows<Row>(file: string): Row[] {
  const lines = new TextDecoder().decode(readFileSync(file)).split("\n");
  return lines.filter((line) => line.trim() !== "").map((line) => JSON.parse(line) as Row);
}

/** Every row gets a root of its own, so that no row affects another. */
async function inFreshRoot<Result>(use: (memory: Memrepo) => Promise<Result>): Promise<Result> {
  const dir = mkdtempSync(join(tmpdir(), "memrepo-distill-"));
  try {
    const root = join(dir, "memory");
    await initMemory(root);
    return await use(await openMemory({ root }));
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

function share<Item>(name: string, items: readonly Item[], counts: (item: Item) => boolean): Figure {
  return { name, count: items.filter(counts).length, total: items.length };
}

/** What `add` decides for each pair's second statement, once the first is a memory. */
async function decidePairs(pairs: readonly LabelledPair[]): Promise<AddResult[]> {
  const results: AddResult[] = [];
  for (const { a, b } of pairs) {
    const result = await inFreshRoot(async (memory) => {
      await memory.add(a, { layer: "learnings" });
      return memory.add(b, { layer: "learnings" });
    });
    results.push(result);
  }
  return results;
}

const isSwallowed = ({ decision }: AddResult): boolean => decision !== "add";
const isShown = ({ decision, similar }: AddResult): boolean => decision === "revalidate" || similar.length > 0;

async function scorePairs(file: string): Promise<Figure[]> {
  const pairs = readRows<LabelledPair>(file);
  const decide = (wanted: string): Promise<AddResult[]> => decidePairs(pairs.filter(({ label }) => label === wanted));
  const [same, conflict, distinct] = [await decide("same"), await decide("conflict"), await decide("distinct")];
  return [
    { ...share("Different statements swallowed", [...conflict, ...distinct], isSwallowed), most: 0 },
    { ...share("Repeats found equal or shown as similar", same, isShown), least: 0.5 },
    { ...share("Conflicts shown as similar", conflict, isShown), least: 0.7 },
    share("Distinct statements shown as similar", distinct, isShown),
  ];
}

async function scoreContradictions(file: string): Promise<Figure[]> {
  const results = await decidePairs(readRows<LabelledPair>(file).filter(({ label }) => label === "contradiction"));
  return [
    { ...share("SICK contradictions swallowed", results, isSwallowed), most: 0 },
    share("SICK contradictions shown as similar", results, isShown),
  ];
}

/** A figure with nothing to count meets no target. */
function isMet({ count, total, least = 0, most = 1 }: Figure): boolean {
  return count / total >= least && count / total <= most;
}

function toRow(figure: Figure): string[] {
  const { name, count, total, least, most } = figure;
  const target = least === undefined ? (most === undefined ? "none" : `at most ${most}`) : `at least ${least}`;
  return [name, `${count} of ${total}`, (count / total).toFixed(2), isMet(figure) ? target : `${target}: MISSED`];
}

const SETS = {
  "coding/pairs.jsonl": scorePairs,
  "evals/sick-pairs/pairs.jsonl": scoreContradictions,
};

const [folder] = process.argv.slice(2);
if (folder === undefined || Object.keys(SETS).some((file) => !existsSync(join(folder, file)))) {
  console.error(`Give a folder that holds ${Object.keys(SETS).join(", ")}.`);
  process.exit(2);
}
const figures: Figure[] = [];
for (const [file, score] of Object.entries(SETS)) figures.push(...(await score(join(folder, file))));
console.log(markdownTable(["Measure", "Count", "Share", "Target"], figures.map(toRow)));
if (!figures.every(isMet)) process.exitCode = 1;
