import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { generateMemories, writeMemories } from "./memories.js";
import { CLI, timeProcess } from "./timing.js";

const PROMPT_WORDS = 30;

/** Runs `work` in a temporary repository with committed memories, under a temporary HOME. */
export async function inProject<Result>(
  memories: number,
  work: (cwd: string) => Result | Promise<Result>,
  instructionFiles = 0,
): Promise<Result> {
  const [cwd = "", home = ""] = ["bench", "home"].map((name) => mkdtempSync(join(tmpdir(), `memrepo-${name}-`)));
  Object.assign(process.env, { HOME: home, XDG_CONFIG_HOME: home });
  try {
    execFileSync("git", ["init", "-q", "-b", "main"], { cwd });
    timeProcess([CLI, "init"], { cwd });
    writeMemories(join(cwd, ".agent-memory"), memories);
    writeInstructionFiles(cwd, instructionFiles);
    commitAll(cwd, "Add memory");
    return await work(cwd);
  } finally {
    for (const folder of [cwd, home]) rmSync(folder, { recursive: true, force: true });
  }
}

/** An AGENTS.md at the top and one in each of some packages, with eight sections of four rules each. */
function writeInstructionFiles(cwd: string, files: number): void {
  for (let file = 0; file < files; file++) {
    const folder = file === 0 ? cwd : join(cwd, "packages", `part-${file}`);
    const lines = [...generateMemories(32, 1000 + file)].map(
      ({ title, summary }, at) => `${at % 4 === 0 ? `\n## ${title}\n\n` : ""}- ${summary}\n`,
    );
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "AGENTS.md"), `# Guide\n${lines.join("")}`);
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
