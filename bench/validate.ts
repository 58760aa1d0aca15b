// Times `validate` through the built CLI. Usage: npm run bench:validate [-- --large]
import { parseArgs } from "node:util";
import { markdownTable } from "../src/text/markdown/write.js";
import { inProject } from "./support/project.js";
import { CLI, median, timeBaseline, timeProcess } from "./support/timing.js";

const TARGET = { memories: 10_000, ratio: 60 };
const RUNS = 5;

type Measured = Record<"memories" | "ms" | "baseline" | "findings", number>;

/** `validate` keeps no cache, so every run is a first one. */
function measure(cwd: string, memories: number): Measured {
  const samples = Array.from({ length: RUNS }, () => ({
    baseline: timeBaseline(),
    ...timeProcess([CLI, "validate", "--json"], { cwd }),
  }));
  const { files, findings } = JSON.parse(samples[0]?.stdout ?? "");
  if (files < memories) throw new Error(`Only ${files} of ${memories} files were checked.`);
  const [ms, baseline] = [median(samples.map((run) => run.ms)), median(samples.map((run) => run.baseline))];
  return { memories, ms, baseline, findings: findings.length };
}

const { values } = parseArgs({ options: { large: { type: "boolean" } } });
const results: Measured[] = [];
for (const memories of [1000, 4000, TARGET.memories, ...(values.large ? [100_000] : [])]) {
  results.push(await inProject(memories, (cwd) => measure(cwd, memories)));
}
const rows = results.map(({ memories, ms, baseline, findings }) =>
  [memories, ms, baseline, ms / baseline, (1000 * ms) / memories, findings].map((value) => value.toFixed(0)),
);
console.log(markdownTable(["memories", "validate, ms", "node -e 0, ms", "ratio", "µs a memory", "warnings"], rows));

if (results.some(({ memories, ms, baseline }) => memories === TARGET.memories && ms / baseline > TARGET.ratio)) {
  console.error(`Over the target of ${TARGET.ratio} times node -e 0 at ${TARGET.memories} memories.`);
  process.exitCode = 1;
}
