import { ifPossible } from "../../text/errors.js";
import { shortHash } from "../../text/hash.js";
import type { Memory } from "../memory/memory.js";
import { readMemoryFile } from "../memory/read.js";
import type { Root } from "../root.js";
import { folderTree } from "../tree.js";
import { type Repeat, readUsage } from "./hook-log.js";

export const REPAIR_SUBJECT = "repair:";
const OPEN_DAYS = 30;

/** All of a memory that decides whether it arrives and is followed. */
export function stateOf({ summary, body, paths, commands, guard, status }: Memory): string {
  return shortHash(JSON.stringify([summary, body, paths, commands, guard, status]), 8);
}

/** The latest recent repeat of each memory that has not changed since. */
export function openRepeats(root: Root): Repeat[] {
  const recent = readUsage(root, "repeats").filter(({ at }) => Date.now() - Date.parse(at) < OPEN_DAYS * 86_400_000);
  return [...new Map(recent.map((repeat) => [repeat.id, repeat])).values()].filter(({ path, state }) => {
    const memory = ifPossible(() => readMemoryFile(folderTree(root.dir), String(path))?.memory);
    return memory !== undefined && stateOf(memory) === state;
  });
}
