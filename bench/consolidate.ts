// Times a first consolidate, with ten turns of evidence for each memory. Usage: npm run bench:consolidate
import { join } from "node:path";
import { markdownTable } from "../src/text/markdown/write.js";
import { inProject } from "./support/project.js";
import { CLI, timeBaseline, timeProcess } from "./support/timing.js";
import { writeTranscript } from "./support/transcripts.js";

const SIZES = [2500, 5000, 10_000];
const TARGET_MS = 20_000;
/** Four times the input may take this many times as long. */
const MOST_GROWTH = 5;

function timeConsolidate(cwd: string, memories: number): number {
  timeProcess([CLI, "capture", writeTranscript(join(cwd, ".git/turns.jsonl"), 10 * memories)], { cwd });
  const { ms, stdout } = timeProcess([CLI, "consolidate", "--json"], { cwd });
  if (JSON.parse(stdout).candidates.length === 0) throw new Error("consolidate proposed nothing.");
  return ms;
}

const times: number[] = [];
for (const size of SIZES) times.push(await inProject(size, (cwd) => timeConsolidate(cwd, size)));
const baseline = timeBaseline();
const rows = times.map((ms, at) => [`${SIZES[at]}`, `${(ms / 1000).toFixed(1)} s`, `${(ms / baseline).toFixed(0)}x`]);
console.log(markdownTable(["memories", "consolidate", `over node -e 0 (${baseline.toFixed(0)} ms)`], rows));
const [smallest = 0, largest = 0] = [times[0], times.at(-1)];
if (largest > TARGET_MS || largest > MOST_GROWTH * smallest) process.exitCode = 1;
