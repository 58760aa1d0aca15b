// Without arguments, times recall at 10,000 memories and 100,000 turns. Given BEIR folders of conversations, measures
// the share of their evidence that recall returns. Usage: npm run bench:recall [-- <folder…>]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { markdownTable } from "../src/text/markdown/write.js";
import { findCorpora, readCorpus, readQueries } from "./support/beir.js";
import { inProject, writePrompt } from "./support/project.js";
import { recalledTurns } from "./support/rankers.js";
import { CLI, compareProcesses, timeProcess } from "./support/timing.js";
import { writeTranscript } from "./support/transcripts.js";

const TARGET = 10;

function measureSpeed(cwd: string): void {
  timeProcess([CLI, "capture", writeTranscript(join(cwd, ".git/turns.jsonl"), 100_000)], { cwd });
  const prompt = writePrompt();
  const commands = {
    "no query": [CLI, "recall"],
    "a question of eight words": [CLI, "recall", `why did we ${prompt.split(" ").slice(0, 5).join(" ")}`],
    "a prompt of thirty words": [CLI, "recall", prompt],
  };
  for (const args of Object.values(commands)) {
    if (!timeProcess(args, { cwd }).stdout.includes("## ")) throw new Error(`${args.slice(1).join(" ")} gave nothing.`);
  }
  const { baseline, ratios } = compareProcesses(commands, { cwd }, 11);
  const rows = Object.entries(ratios).map(([name, ratio]) => [name, `${ratio.toFixed(1)}x`]);
  console.log(markdownTable(["recall with", `over node -e 0 (${baseline.toFixed(0)} ms)`], rows));
  if (Object.values(ratios).some((ratio) => ratio > TARGET)) process.exitCode = 1;
}

async function measureShare(folders: readonly string[]): Promise<void> {
  const shares: number[] = [];
  for (const folder of folders.flatMap(findCorpora)) {
    const dir = mkdtempSync(join(tmpdir(), "memrepo-bench-"));
    const recall = await recalledTurns(readCorpus(folder), dir);
    for (const { text, gains } of readQueries(folder)) {
      shares.push((await recall(text)).filter((id) => gains.has(id)).length / gains.size);
    }
    rmSync(dir, { recursive: true });
  }
  const mean = shares.reduce((sum, share) => sum + share, 0) / shares.length;
  console.log(`recall returned ${(100 * mean).toFixed(1)}% of the evidence, averaged over ${shares.length} questions.`);
}

const folders = process.argv.slice(2);
await (folders.length > 0 ? measureShare(folders) : inProject(10_000, measureSpeed));
