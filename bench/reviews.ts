// Captures 5,000 review comments from a stand-in for GitHub, twice. Usage: npm run bench:reviews
import { execFile, execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { markdownTable } from "../src/text/markdown/write.js";
import { standInForge } from "../test/support/forge.js";
import { inProject, writePrompt } from "./support/project.js";
import { CLI } from "./support/timing.js";

const TARGET_MB = 200;
const [body, hunk] = [writePrompt().repeat(2), "+const total = price * amount;\n".repeat(60)];
const requests = Array.from({ length: 500 }, (_, at) => ({
  number: at + 1,
  comments: Array.from({ length: 10 }, () => ({ body, hunk })),
}));
const forge = await standInForge("github", requests, 100);
const reporter = fileURLToPath(new URL("support/report-memory.cjs", import.meta.url));

await inProject(0, async (cwd) => {
  execFileSync("git", ["remote", "add", "origin", "https://github.com/acme/shop.git"], { cwd });
  const rows: string[][] = [];
  for (const run of ["first", "second"]) {
    forge.calls.length = 0;
    const args = ["--require", reporter, CLI, "capture", "--from", "github", "--json"];
    const { stdout } = await promisify(execFile)(process.execPath, args, {
      cwd,
      env: { ...process.env, ...forge.env },
    });
    const megabytes = Number(stdout.trimEnd().split("\n").at(-1)) / 1024;
    if (!(megabytes < TARGET_MB)) process.exitCode = 1;
    rows.push([
      run,
      /"turns": ?(\d+)/.exec(stdout)?.[1] ?? "",
      String(forge.calls.length),
      `${megabytes.toFixed(0)} MB`,
    ]);
  }
  console.log(markdownTable(["run", "comments stored", "calls", `peak memory (target: ${TARGET_MB} MB)`], rows));
});
forge.close();
