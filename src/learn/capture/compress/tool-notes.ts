import type { Turn } from "../../../store/turn.js";
import { shorten } from "../../../text/lines.js";
import { toNoteLine } from "./digest.js";

export interface ToolUse {
  changed: string[];
  read: string[];
  failures: string[];
}

const NOTE = /^(?<tool>[\w.-]{1,80})(?<failed> failed)?: (?<detail>.+)/;
const WRITES = /edit|write|patch|replace|create_?file|delete_?file/i;
const READS = /^(?:read|view)(?:_?file)?$/i;
const PATCHED_FILE = /\*\*\* (?:Add|Update|Delete) File: (\S+)/g;
const FAILURE_LENGTH = 140;

/** The files and failures that tool notes name, such as `Edit: src/a.ts` and `Bash failed: …`. */
export function readToolNotes(turns: readonly Turn[], project: string): ToolUse {
  const [changed, read, failures] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const prefix = `${project.replaceAll("\\", "/")}/`;
  const fromProject = (file: string): string => {
    const path = file.replaceAll("\\", "/");
    return path.startsWith(prefix) ? path.slice(prefix.length) : path;
  };
  for (const { role, text } of turns) {
    const { tool = "", failed, detail = "" } = (role === "tool" && NOTE.exec(text)?.groups) || {};
    const patched = Array.from(detail.matchAll(PATCHED_FILE), ([, file = ""]) => file);
    if (failed)
      failures.add(toNoteLine(shorten(`${tool}: ${detail.replace(/<\/?tool_use_error>/g, "")}`, FAILURE_LENGTH)));
    else if (patched.length > 0) for (const file of patched) changed.add(fromProject(file));
    else if (WRITES.test(tool)) changed.add(fromProject(detail));
    else if (READS.test(tool)) read.add(fromProject(detail));
  }
  return { changed: [...changed], read: [...read].filter((file) => !changed.has(file)), failures: [...failures] };
}
