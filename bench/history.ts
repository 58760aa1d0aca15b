// Times `check --history 200` in a repository of 5,000 files. Usage: npm run bench:history
import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { commitAll, inProject } from "./support/project.js";
import { CLI, median, timeProcess } from "./support/timing.js";

const [FILES, COMMITS, FILES_OF_A_COMMIT, TARGET_MS] = [5000, 200, 5, 10_000];
const CODE = Array.from({ length: 60 }, (_, at) => `def step_${at}(order):\n    return log(order, ${at})\n\n`).join("");
const GUARDS = {
  "Handlers never print.": ["--guard-text", "\\bprint\\(", "--bad", "print(1)", "--good", "log(1)"],
  "Log takes two values.": [
    "--guard-syntax",
    "log($A)",
    "--guard-language",
    "python",
    "--bad",
    "log(1)",
    "--good",
    "log(1, 2)",
  ],
  "Announce each change.": ["--guard-with", "CHANGELOG.md"],
};

const ms = await inProject(0, (cwd) => {
  const append = (file: number, text: string): void => appendFileSync(join(cwd, "api", `part_${file}.py`), text);
  mkdirSync(join(cwd, "api"));
  for (let file = 0; file < FILES; file++) append(file, `# Part ${file}\n${CODE}`);
  for (const [rule, flags] of Object.entries(GUARDS))
    timeProcess([CLI, "add", rule, "--path", "api/**", ...flags], { cwd });
  commitAll(cwd, "Add the code");
  for (let commit = 0; commit < COMMITS; commit++) {
    for (let file = 0; file < FILES_OF_A_COMMIT; file++) append(commit * FILES_OF_A_COMMIT + file, "print(log(1))\n");
    commitAll(cwd, "Change some files");
  }
  const runs = [1, 2, 3].map(() => timeProcess([CLI, "check", "--history", `${COMMITS}`, "--json"], { cwd }));
  const counts = JSON.parse(runs[0]?.stdout ?? "").guards.map(({ commits }: { commits: number }) => commits);
  if (counts.join() !== [COMMITS, COMMITS, COMMITS].join()) throw new Error(`The guards refused ${counts} commits.`);
  return median(runs.map((run) => run.ms));
});
console.log(`check --history ${COMMITS}, ${FILES} files, a text, a syntax and a with guard: ${ms.toFixed(0)} ms`);

if (ms > TARGET_MS) {
  console.error(`Over the target of ${TARGET_MS} ms.`);
  process.exitCode = 1;
}
