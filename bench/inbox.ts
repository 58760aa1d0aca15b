// Times the commands that read the inbox, with 20 and with 600 waiting candidates. Usage: npm run bench:inbox
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { markdownTable } from "../src/text/markdown/write.js";
import { inProject, writePrompt } from "./support/project.js";
import { CLI, compareProcesses, timeProcess } from "./support/timing.js";

const rows: string[][] = [];
for (const waiting of [20, 600]) {
  await inProject(200, (cwd) => {
    const propose = (count: number): string[] => {
      const file = join(cwd, `.git/${count}.json`);
      const items = Array.from({ length: count }, () => ({
        summary: writePrompt().slice(0, 120),
        why: "It was asked.",
      }));
      writeFileSync(file, JSON.stringify(items));
      return [CLI, "distill", "--candidates", file];
    };
    for (let given = 0; given < waiting; given += 200) timeProcess(propose(Math.min(waiting, 200)), { cwd });
    const commands = { status: [CLI, "status"], inbox: [CLI, "inbox"], propose: [...propose(1), "--dry-run"] };
    const { ratios } = compareProcesses(commands, { cwd }, 7);
    rows.push([String(waiting), ...Object.values(ratios).map((ratio) => `${ratio.toFixed(1)}x`)]);
  });
}
console.log(markdownTable(["waiting", "status", "inbox", "one more candidate"], rows));
