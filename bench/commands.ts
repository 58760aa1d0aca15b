// Times each command once in a large project, where many renames have moved the code that a tenth of the memories cite.
// Usage: npm run bench:commands [-- <memories>]
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { markdownTable } from "../src/text/markdown/write.js";
import { inProject } from "./support/project.js";
import { renameMuch, writeCitedCode } from "./support/renames.js";
import { CLI, timeBaseline, timeProcess } from "./support/timing.js";
import { writeTranscript } from "./support/transcripts.js";

const memories = Number(process.argv[2] ?? 10_000);
const citing = memories / 10;

/** In the order of use, since later commands work on what earlier ones stored. */
const COMMANDS = [
  ["search", "cluster"],
  ["load", "--task", "cluster"],
  ["list"],
  ["show", "step3"],
  ["graph", "step3"],
  ["log"],
  ["validate"],
  ["status"],
  ["diff", "--base", "before"],
  ["check", "--all"],
  ["stats"],
  ["report"],
  ["export", "agents-md"],
  ["capture", ".git/turns.jsonl"],
  ["distill"],
  ["recall", "cluster"],
  ["consolidate"],
  ["inbox"],
  ["promote"],
  ["add", "Amounts are integers in cents."],
  ["retire", "step3"],
  ["eject"],
];

await inProject(memories - citing, (cwd) => {
  const files = writeCitedCode(cwd, citing);
  execFileSync("git", ["tag", "before"], { cwd });
  renameMuch(cwd, files);
  writeTranscript(join(cwd, ".git/turns.jsonl"), 10 * memories);
  execFileSync("git", ["config", "user.name", "Bench"], { cwd });
  execFileSync("git", ["config", "user.email", "bench@example.com"], { cwd });
  const baseline = timeBaseline();
  const rows = COMMANDS.map((args) => {
    const { ms } = timeProcess([CLI, ...args], { cwd });
    return [args.join(" "), `${(ms / 1000).toFixed(1)} s`, `${(ms / baseline).toFixed(0)}x`];
  });
  console.log(markdownTable(["command", "one run", "over node -e 0"], rows));
});
