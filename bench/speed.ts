// Times search and load as whole processes, beside plain MiniSearch and ripgrep. Usage: npm run bench:speed [-- --large --instructions 50]
import { spawnSync } from "node:child_process";
import { appendFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { markdownTable } from "../src/text/markdown/write.js";
import { inProject, writePrompt } from "./support/project.js";
import { CLI, compareProcesses, median, peakMegabytes, timeProcess } from "./support/timing.js";
import { writeTranscript } from "./support/transcripts.js";

const PLAIN_MINISEARCH = fileURLToPath(new URL("support/plain-minisearch.cjs", import.meta.url));
const EVIDENCE_TURNS = 20_000;

function timeRipgrep(cwd: string, prompt: string): number | undefined {
  const patterns = prompt.split(" ").flatMap((word) => ["-e", word]);
  const start = performance.now();
  const { status } = spawnSync("rg", ["-l", "-i", "-F", ...patterns, ".agent-memory/memories"], {
    cwd,
    stdio: "ignore",
  });
  return status === 0 ? performance.now() - start : undefined;
}

async function measure(cwd: string): Promise<Record<string, string>> {
  const prompt = writePrompt();
  const search = [CLI, "search", prompt, "--json"];
  const first = timeProcess(search, { cwd });
  if (JSON.parse(first.stdout).hits.length !== 10) throw new Error("The search found too little to be a fair test.");
  const { baseline, ratios } = compareProcesses({ search, load: [CLI, "load", "--task", prompt, "--json"] }, { cwd });
  const megabytes = peakMegabytes(search, cwd);

  const folder = join(cwd, ".agent-memory/memories/learnings");
  const afterEdit: number[] = [];
  for (const name of readdirSync(folder).slice(0, 5)) {
    appendFileSync(join(folder, name), "\nEdited.\n");
    await sleep(50);
    afterEdit.push(timeProcess(search, { cwd }).ms);
  }

  timeProcess([CLI, "capture", writeTranscript(join(cwd, ".git/turns.jsonl"), EVIDENCE_TURNS)], { cwd });
  timeProcess([...search, "--layer", "evidence"], { cwd });
  const besideEvidence = compareProcesses({ search }, { cwd }).ratios.search;

  const plainIndex = join(cwd, ".git/plain.json");
  timeProcess([PLAIN_MINISEARCH, "build", plainIndex, folder]);
  const plain = timeProcess([PLAIN_MINISEARCH, "search", plainIndex, prompt]).ms;
  const ripgrep = timeRipgrep(cwd, prompt);
  const times = (ratio: number): string => `${ratio.toFixed(ratio < 20 ? 1 : 0)}x`;
  return {
    "node -e 0": `${baseline.toFixed(0)} ms`,
    search: times(ratios.search),
    "load --task": times(ratios.load),
    "search after one edit": times(median(afterEdit) / baseline),
    [`search beside ${EVIDENCE_TURNS.toLocaleString("en")} turns of evidence`]: times(besideEvidence),
    "first index": times(first.ms / baseline),
    "peak memory of a search": `${megabytes.toFixed(0)} MB`,
    "plain MiniSearch, saved index, no freshness check": times(plain / baseline),
    "ripgrep, unranked": ripgrep === undefined ? "rg is not installed" : times(ripgrep / baseline),
  };
}

const { values } = parseArgs({
  options: { large: { type: "boolean" }, instructions: { type: "string", default: "0" } },
});
const sizes = [1000, 10_000, ...(values.large ? [100_000] : [])];
const columns: Array<Record<string, string>> = [];
for (const memories of sizes) columns.push(await inProject(memories, measure, Number(values.instructions)));
const rows = Object.keys(columns[0] ?? {}).map((name) => [name, ...columns.map((column) => column[name] ?? "")]);
console.log(markdownTable(["memories", ...sizes.map((size) => size.toLocaleString("en"))], rows));
