import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { generateMemories, writeMemories } from "./memories.js";
import { CLI, timeProcess } from "./timing.js";

const PROMPT_WORDS = 30;

/** Runs `work` in a temporary repository with committed memories, under a temporary HOME. */
export async function inProject<Result>(
  memories: number,
  work: (cwd: string) => Result | Promise<Result>,
): Promise<Result> {
  const [cwd = "", home = ""] = ["bench", "home"].map((name) => mkdtempSync(join(tmpdir(), `memrepo-${name}-`)));
  Object.assign(process.env, { HOME: home, XDG_CONFIG_HOME: home });
  try {
    execFileSync("git", ["init", "-q", "-b", "main"], { cwd });
    timeProcess([CLI, "init"], { cwd });
    writeMemories(join(cwd, ".agent-memory"), memories);
    commitAll(cwd, "Add memory");
    return await work(cwd);
  } finally {
    for (const folder of [cwd, home]) rmSync(folder, { recursive: true, force: true });
  }
}

export function commitAll(cwd: string, message: string): void {
  const identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"];
  execFileSync("git", ["add", "-A"], { cwd });
  execFileSync("git", [...identity, "commit", "-q", "-m", message], { cwd });
}

/** Thirty words as the memories use them: one memory's summary, filled up from memories that the root does not hold. */
export function writePrompt(): string {
  const sources = [...[...generateMemories(102)].slice(-1), ...generateMemories(4, 99)];
  return sources
    .flatMap(({ summary }) => summary.split(" "))
    .slice(0, PROMPT_WORDS)
    .join(" ");
}
