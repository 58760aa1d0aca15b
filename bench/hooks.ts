// Times the hooks, `check` and `export` as whole processes. Usage: npm run bench:hooks
import { appendFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { markdownTable } from "../src/text/markdown/write.js";
import { commitAll, inProject, writePrompt } from "./support/project.js";
import { CLI, compareProcesses, median, timeProcess } from "./support/timing.js";
import { writeTranscript } from "./support/transcripts.js";

const ROUNDS = 15;
const GUARDS = 200;
/** Lets the end hook's worker finish, so that it does not slow the next measurement. */
const WORKER_MS = 1500;
const rows: string[][] = [];

function report(name: string, ratio: number, target: number): void {
  if (!(ratio <= target)) process.exitCode = 1;
  rows.push([name, `${ratio.toFixed(1)}x`, `${target}x`]);
}

/** Gives every fifth learning a folder and a command, and the first few a guard. */
function addTriggers(cwd: string, guards: number): void {
  const folder = join(cwd, ".agent-memory/memories/learnings");
  for (const [at, name] of readdirSync(folder)
    .filter((file) => file !== "README.md")
    .entries()) {
    const [key, pattern] = at % 2 ? ["command", `^tool${at} (run|go)`] : ["text", `legacy${at}[(]`];
    const guard = at < guards ? `guard: { ${key}: "${pattern}", bad: ["tool${at} go legacy${at}("], good: [x] }\n` : "";
    const triggers = at % 5 === 0 ? `paths: ["src/area${at}/**"]\ncommands: [tool${at} deploy]\n` : "";
    const text = readFileSync(join(folder, name), "utf8");
    writeFileSync(join(folder, name), text.replace(/^paths:.*\n/m, "").replace("---\n", `---\n${guard}${triggers}`));
  }
  commitAll(cwd, "Add triggers");
}

/** Each round is a new session, since a session is given nothing twice. The first two build the caches. */
async function timeHook(
  name: string,
  target: number,
  cwd: string,
  fields: object,
  speaks: boolean,
  pauseMs = 0,
): Promise<void> {
  const [baselines, times]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS + 2; round++) {
    baselines.push(timeProcess(["-e", "0"]).ms);
    const input = JSON.stringify({ session_id: `s${rows.length}-${round}`, cwd, ...fields });
    const { ms, stdout } = timeProcess([CLI, "hook"], { cwd, input });
    if (stdout.includes("additionalContext") !== speaks) throw new Error(`${name} answered ${stdout}`);
    times.push(ms);
    await sleep(round < 2 ? 100 + pauseMs : pauseMs);
  }
  report(name, median(times.slice(2)) / median(baselines), target);
}

/** Times the end of a turn in which `files` files got 20 lines each. One of them breaks a guard. */
function timeTurn(name: string, target: number, cwd: string, files: number): void {
  const [baselines, times]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS + 2; round++) {
    const send = (hook_event_name: string): ReturnType<typeof timeProcess> =>
      timeProcess([CLI, "hook"], { cwd, input: JSON.stringify({ session_id: name, cwd, hook_event_name }) });
    send("UserPromptSubmit");
    for (let file = 0; file < files; file++)
      appendFileSync(join(cwd, `src/f${file}.ts`), `${file === 0 ? "legacy2" : "call"}(${round});\n`.repeat(20));
    baselines.push(timeProcess(["-e", "0"]).ms);
    const { ms, stdout } = send("Stop");
    if (stdout.includes("src/f0.ts") !== files > 0) throw new Error(`${name} answered ${stdout}`);
    times.push(ms);
  }
  report(name, median(times.slice(2)) / median(baselines), target);
}

const tool = (tool_name: string, tool_input: object): object => ({
  hook_event_name: "PreToolUse",
  tool_name,
  tool_input,
});
const SHELL = tool("Bash", { command: "cd web && pnpm test -- src/a.test.ts | tail -n 20" });

await inProject(1000, async (cwd) => {
  addTriggers(cwd, 0);
  timeProcess([CLI, "config", "set", "capture.enabled", "true"], { cwd });
  const transcript_path = writeTranscript(join(cwd, ".git/turns.jsonl"), 40);
  await timeHook("session start, 1,000 memories", 4.2, cwd, { hook_event_name: "SessionStart" }, true);
  await timeHook("prompt", 4.2, cwd, { hook_event_name: "UserPromptSubmit", prompt: writePrompt() }, true);
  await timeHook("tool call that brings a memory", 3.5, cwd, tool("Read", { file_path: "src/area5/a.ts" }), true);
  await timeHook("session end", 2.5, cwd, { hook_event_name: "SessionEnd", transcript_path }, false, WORKER_MS);
  for (const targets of [["agents-md"], ["agents-md", "claude-code", "gemini-cli", "cursor", "copilot"]]) {
    const samples = Array.from({ length: 5 }, () => {
      timeProcess([CLI, "export", "--remove"], { cwd });
      return timeProcess([CLI, "export", ...targets], { cwd }).ms / timeProcess(["-e", "0"]).ms;
    });
    report(targets.length > 1 ? "export for every host: 600 rule files" : "export", median(samples), 25);
  }
});

await inProject(1000, async (cwd) => {
  addTriggers(cwd, GUARDS);
  await timeHook("command that none of 200 guards matches", 2.5, cwd, SHELL, false);
  await timeHook(
    "edit that none matches",
    2.5,
    cwd,
    tool("Write", { file_path: "src/a.ts", content: "const a = call(1);\n".repeat(200) }),
    false,
  );
  mkdirSync(join(cwd, "src"));
  for (let line = 0; line < 10_000; line++)
    appendFileSync(join(cwd, `src/f${line % 100}.ts`), `const v${line} = legacy${line % GUARDS}.call(${line});\n`);
  report("check of 10,000 added lines", compareProcesses({ check: [CLI, "check"] }, { cwd }, 5).ratios.check, 30);
  commitAll(cwd, "Add code");
  timeTurn("turn's end with no change", 2.5, cwd, 0);
  timeTurn("turn's end with 20 changed files and 200 guards", 8, cwd, 20);
  const guard = ["--guard-syntax", "eval($A)", "--guard-language", "typescript"];
  timeProcess([CLI, "add", "Never evaluate text.", ...guard, "--bad", "eval(a)", "--good", "parse(a)"], { cwd });
  commitAll(cwd, "Add a syntax guard");
  const content = 'const a = call("eval", 1);\n'.repeat(200);
  await timeHook("edit under a syntax guard", 4, cwd, tool("Write", { file_path: "src/a.ts", content }), false);
});

await inProject(10_000, async (cwd) => {
  addTriggers(cwd, 0);
  await timeHook(
    "read with nothing to say, 10,000 memories",
    2,
    cwd,
    tool("Read", { file_path: "src/other/a.ts" }),
    false,
  );
  await timeHook("command with nothing to say", 2, cwd, SHELL, false);
});
for (const waiting of [20, 600]) {
  await inProject(1000, async (cwd) => {
    const candidates = Array.from({ length: waiting }, (_, at) => ({
      summary: `Route job${at} through queue${at}.`,
      why: `Worker${at} dropped it.`,
      quote: `always route job${at} through queue${at}`,
      paths: [`src/job${at}/**`],
    }));
    for (let from = 0; from < waiting; from += 20) {
      const some = candidates.slice(from, from + 20);
      const prompt = some.map(({ quote }) => quote).join("\n");
      timeProcess([CLI, "hook"], { cwd, input: JSON.stringify({ hook_event_name: "UserPromptSubmit", cwd, prompt }) });
      timeProcess([CLI, "distill", "--candidates", "-"], { cwd, input: JSON.stringify(some) });
    }
    await timeHook(`session start, ${waiting} lessons waiting`, 4.2, cwd, { hook_event_name: "SessionStart" }, true);
    await timeHook("read that brings one", 3.5, cwd, tool("Read", { file_path: `src/job${waiting - 1}/a.ts` }), true);
    await timeHook("command with nothing to say", 2, cwd, SHELL, false);
  });
}
console.log(markdownTable(["", "over node -e 0", "target"], rows));
