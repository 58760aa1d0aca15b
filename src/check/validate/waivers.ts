import { textOf } from "../../store/memory.js";
import type { MemoryFile } from "../../store/memory-file.js";
import { isYamlMap } from "../../store/yaml/simple.js";

/** Rules of earlier releases. A policy or a waiver may still name them. */
export const REMOVED_RULES = ["contradiction", "core-runtime-quirk", "core-task-state"];

/** A file can excuse neither a secret, nor being private and tracked, nor a faulty waiver. */
export function canBeWaived(rule: string): boolean {
  return !rule.includes("secret") && rule !== "tracked-private-file" && rule !== "invalid-waiver";
}

export function isWaived(file: MemoryFile | undefined, rule: string): boolean {
  const waive = file?.fields?.waive;
  return waive !== undefined && isYamlMap(waive) && textOf(waive[rule]) !== "" && canBeWaived(rule);
}
