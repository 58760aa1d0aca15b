// Times the hooks as whole processes at 1,000 memories. Usage: npm run bench:hooks
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { markdownTable } from "../src/text/markdown/write.js";
import { inProject, writePrompt } from "./support/project.js";
import { CLI, median, timeProcess } from "./support/timing.js";
import { writeTranscript } from "./support/transcripts.js";

const MEMORIES = 1000;
const ROUNDS = 15;
/** Lets the end hook's worker finish, so that it does not slow the next measurement. */
const WORKER_MS = 1500;

await inProject(MEMORIES, async (cwd) => {
  timeProcess([CLI, "config", "set", "capture.enabled", "true"], { cwd });
  const transcript_path = writeTranscript(join(cwd, ".git/turns.jsonl"), 40);
  const events = { SessionStart: 3.5, UserPromptSubmit: 3.5, SessionEnd: 2.5 };
  const times = new Map<string, number[]>();
  const note = (name: string, ms: number): unknown => times.set(name, [...(times.get(name) ?? []), ms]);

  // Each round is a new session, since a session is given nothing twice. The first builds the index.
  for (let round = 0; round <= ROUNDS; round++) {
    for (const name of Object.keys(events)) {
      const baseline = timeProcess(["-e", "0"]).ms;
      const input = JSON.stringify({
        hook_event_name: name,
        session_id: `s${round}`,
        cwd,
        transcript_path,
        prompt: writePrompt(),
      });
      const { ms, stdout } = timeProcess([CLI, "hook"], { cwd, input });
      if (name !== "SessionEnd" && !stdout.includes("additionalContext")) throw new Error(`${name} gave no context.`);
      if (round === 0) continue;
      note("baseline", baseline);
      note(name, ms);
    }
    await sleep(WORKER_MS);
  }

  const baseline = median(times.get("baseline") ?? []);
  const rows = Object.entries(events).map(([name, target]) => {
    const ratio = median(times.get(name) ?? []) / baseline;
    if (!(ratio <= target)) process.exitCode = 1;
    return [name, `${ratio.toFixed(1)}x`, `${target}x`];
  });
  console.log(markdownTable(["hook", `over node -e 0 (${baseline.toFixed(0)} ms)`, "target"], rows));
});
