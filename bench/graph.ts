// Times graph, and recall with graph facts, among 200 entities and ten turns of evidence for each memory.
// Usage: npm run bench:graph [-- <memories>]
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { renderMemoryFile } from "../src/store/memory/file.js";
import { markdownTable } from "../src/text/markdown/write.js";
import { commitAll, inProject, writePrompt } from "./support/project.js";
import { CLI, compareProcesses, timeProcess } from "./support/timing.js";
import { writeTranscript } from "./support/transcripts.js";

const ENTITIES = 200;
const memories = Number(process.argv[2] ?? 10_000);

function writeEntities(cwd: string): void {
  for (let at = 0; at < ENTITIES; at++) {
    const relations = [{ type: "depends_on", to: `entity-${Math.floor(at / 4)}` }];
    const fields = { id: `entity-${at}`, title: `app-${at}`, type: "entity", category: "service", relations };
    writeFileSync(join(cwd, `.agent-memory/memories/learnings/entity-${at}.md`), renderMemoryFile(fields, ""));
  }
  commitAll(cwd, "Add entities");
}

await inProject(memories, (cwd) => {
  timeProcess([CLI, "capture", writeTranscript(join(cwd, ".git/turns.jsonl"), 10 * memories)], { cwd });
  const words = writePrompt().split(" ").slice(0, 7).join(" ");
  const rows: string[][] = [];
  const measure = (commands: Record<string, string[]>, expected: string, rounds: number): void => {
    for (const args of Object.values(commands)) {
      if (!timeProcess(args, { cwd }).stdout.includes(expected)) throw new Error(`${args[1]} lacks "${expected}".`);
    }
    const { baseline, ratios } = compareProcesses(commands, { cwd }, rounds);
    for (const [name, ratio] of Object.entries(ratios)) {
      rows.push([name, `${(ratio * baseline).toFixed(0)} ms`, `${ratio.toFixed(1)}x`]);
    }
  };
  measure({ "recall, before there are entities": [CLI, "recall", words] }, "## ", 11);
  writeEntities(cwd);
  measure({ "recall that names no entity": [CLI, "recall", words] }, "## ", 11);
  measure({ "recall that names one": [CLI, "recall", `${words} app-7`] }, "depends_on", 11);
  measure(
    { graph: [CLI, "graph", "app-7"], "graph --depth 3": [CLI, "graph", "app-7", "--depth", "3"] },
    "depends_on",
    3,
  );
  console.log(markdownTable(["command", "median", "over node -e 0"], rows));
});
