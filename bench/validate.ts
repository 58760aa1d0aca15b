// Times `validate` through the built CLI. Usage: npm run bench:validate [-- --large]
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { markdownTable } from "../src/text/markdown.js";
import { writeMemories } from "./support/memories.js";
import { CLI, median, timeBaseline, timeProcess } from "./support/timing.js";

const TARGET = { memories: 10_000, ratio: 60 };
const RUNS = 3;

/** `validate` keeps no cache, so every run is a first one. */
function measure(memories: number): { memories: number; ms: number; baseline: number; findings: number } {
  const cwd = mkdtempSync(join(tmpdir(), "memrepo-bench-"));
  try {
    execFileSync("git", ["init", "-q"], { cwd });
    timeProcess([CLI, "init"], { cwd });
    writeMemories(join(cwd, ".agent-memory"), memories);
    const baseline = timeBaseline();
    const runs = Array.from({ length: RUNS }, () => timeProcess([CLI, "validate", "--json"], { cwd }));
    const { files, findings } = JSON.parse(runs[0]?.stdout ?? "");
    if (files < memories) throw new Error(`Only ${files} of ${memories} files were checked.`);
    return { memories, ms: median(runs.map(({ ms }) => ms)), baseline, findings: findings.length };
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

const { values } = parseArgs({ options: { large: { type: "boolean" } } });
const results = [1000, TARGET.memories, ...(values.large ? [100_000] : [])].map(measure);
const rows = results.map(({ memories, ms, baseline, findings }) =>
  [memories, ms, baseline, ms / baseline, (1000 * ms) / memories, findings].map((value) => value.toFixed(0)),
);
console.log(markdownTable(["memories", "validate, ms", "node -e 0, ms", "ratio", "µs a memory", "warnings"], rows));

if (results.some(({ memories, ms, baseline }) => memories === TARGET.memories && ms / baseline > TARGET.ratio)) {
  console.error(`Over the target of ${TARGET.ratio} times node -e 0 at ${TARGET.memories} memories.`);
  process.exitCode = 1;
}
