// Times `validate` through the built CLI. Usage: npm run bench:validate [-- --large]
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { markdownTable } from "../src/text/markdown/write.js";
import { inProject } from "./support/project.js";
import { CLI, median, timeBaseline, timeProcess } from "./support/timing.js";

const TARGET = { memories: 10_000, ratio: 60 };
const RUNS = 5;

type Measured = Record<"memories" | "ms" | "baseline" | "findings", number>;

/** `validate` reads no cache, so every run is a first one. */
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

/** 100 instruction files, written over 10,000 commits that edit 1,000 source files. Each names one that then moves. */
function writeHistory(cwd: string): void {
  const put = (path: string, text: string): string => `M 644 inline ${path}\ndata ${text.length}\n${text}\n`;
  const code = (name: string, at: number): string => `export function ${name}() {\n${`  work(${at});\n`.repeat(40)}}\n`;
  const git = (args: string[], input?: string): string =>
    execFileSync("git", args, { cwd, input, encoding: "utf8" }).trim();
  const branch = git(["symbolic-ref", "HEAD"]);
  const commits = Array.from({ length: 10_000 }, (_, at) => {
    const area = Math.floor(at / 100);
    const rules = `Call \`oldStep${area}\` in src/a${area}/old${area}.ts, not \`madeUp${area}\` in src/example.ts.\n`;
    return [
      `commit ${branch}\ncommitter A <a@example.com> ${1.7e9 + at} +0000\ndata 0\n${at === 0 ? `from ${branch}^0\n` : ""}`,
      put(`src/a${at % 100}/part${at % 1000}.ts`, code(`step${at % 1000}`, at)),
      at % 100 === 0
        ? put(`src/a${area}/AGENTS.md`, rules) + put(`src/a${area}/old${area}.ts`, code(`oldStep${area}`, at))
        : "",
      at % 100 === 99
        ? `D src/a${area}/old${area}.ts\n${put(`src/a${area}/new${area}.ts`, code(`newStep${area}`, at - 99))}`
        : "",
    ].join("");
  });
  git(["fast-import", "--quiet"], commits.join(""));
  git(["reset", "-q", "--hard"]);
}

function measureStaleMention(cwd: string): number {
  writeHistory(cwd);
  const on = measure(cwd, 100);
  writeFileSync(join(cwd, ".agent-memory/policy.json"), JSON.stringify({ rules: { "stale-mention": "off" } }));
  const off = measure(cwd, 100);
  if (on.findings - off.findings !== 200) throw new Error(`Found ${on.findings - off.findings} of 200 stale mentions.`);
  return on.ms - off.ms;
}

const added = await inProject(100, measureStaleMention);
console.log(
  `With 100 instruction files and 10,000 commits, stale-mention adds ${added.toFixed(0)} ms; the target is 2,000.\n`,
);
if (added > 2000) process.exitCode = 1;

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
