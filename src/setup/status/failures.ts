import { findHost } from "../../agents/hosts/index.js";
import { type HookFailure, readFailures } from "../../store/hook-log.js";
import { AGENTS } from "../../store/layout.js";
import type { Root } from "../../store/root.js";
import type { FoldedFailure } from "./result.js";

const RECENT_MS = 7 * 86_400_000;

export function recentFailures(root: Root): FoldedFailure[] {
  const folded = new Map<string, FoldedFailure>();
  for (const failure of readFailures(root).filter(isRecent).reverse()) {
    // Each session has a transcript of its own, so paths do not tell failures apart.
    const words = failure.message.split(" ").filter((word) => !/[/\\]/.test(word));
    const key = [failure.agent, ...words].join(" ");
    const latest = folded.get(key) ?? { ...failure, times: 0 };
    folded.set(key, { ...latest, times: latest.times + 1 });
  }
  return [...folded.values()];
}

function isRecent({ at, message }: HookFailure): boolean {
  return typeof message === "string" && Date.now() - Date.parse(at) < RECENT_MS;
}

export function fixForFailure({ agent, event, message }: HookFailure): string {
  // People paste what we print, so only a name that we know goes into a command.
  const host = AGENTS.find((known) => known === agent) ?? "<agent>";
  if (event === "unreadable") return `memrepo connect ${host}`;
  if (/\.(?:yaml|md)\b|MEMREPO_/.test(message) || event === "start" || event === "prompt") return "memrepo validate";
  // What a host's plugin hands over is kept nowhere else.
  if (host !== "<agent>" && !findHost(host).sessions) return "memrepo distill";
  return `memrepo capture --from ${host} && memrepo distill`;
}
