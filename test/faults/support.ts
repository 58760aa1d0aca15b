import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const STEPS = fileURLToPath(new URL("steps.cjs", import.meta.url));

export const { readState, systemError, watchSteps } = createRequire(import.meta.url)(STEPS);

export const YARN = "Always use yarn in this repo, never npm.";
export const LOGS = "以后日志一律用结构化格式，不要用 print。";

/** The environment of a process that is to meet a fault. See the end of steps.cjs. */
export function withFault(fault) {
  return { NODE_OPTIONS: `--require ${JSON.stringify(STEPS)}`, FAULT: JSON.stringify(fault) };
}

export function restoreState(dir, state) {
  const present = readState(dir);
  for (const path of Object.keys(present)) {
    if (!(path in state)) rmSync(join(dir, path), { recursive: true, force: true });
  }
  for (const [path, content] of Object.entries<string | null>(state)) {
    if (content === null && present[path] !== null) mkdirSync(join(dir, path));
    else if (content !== present[path]) writeFileSync(join(dir, path), content, "latin1");
  }
}

/** The files of a state, less those whose path matches. */
export function filesOf(state, ignored: RegExp) {
  return Object.fromEntries(Object.entries(state).filter(([path, text]) => text !== null && !ignored.test(path)));
}

/** An answer to the brief for guards, in a project with the memory `ttl`. */
export const GUARD_ANSWER = [
  {
    summary: "Read the limit from the settings.",
    why: "It changes.",
    repeats: "ttl",
    guard: { text: "ttl = 30", bad: ["ttl = 30"], good: ["ttl = LIMIT"] },
  },
];

/** Puts candidates in the inbox, as an agent would. */
export function propose(memory, ...summaries) {
  return memory.distill({ candidates: summaries.map((summary) => ({ summary, why: "The user said so." })) });
}
