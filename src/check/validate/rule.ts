import type { Secret } from "../../safety/redact.js";
import type { Profile } from "../../store/layout.js";
import type { MemoryFile } from "../../store/memory/file.js";
import { textOf } from "../../store/memory/memory.js";
import type { Root } from "../../store/root.js";
import { isYamlMap } from "../../store/yaml/simple.js";
import { type Position, shorten } from "../../text/lines.js";
import type { CompiledPolicy } from "./compile-policy.js";
import type { Severity } from "./result.js";
import type { TeamListing } from "./team-files.js";

export type FieldPath = Array<string | number>;

/** What a rule found. The engine adds the rule's id, the severity, the position and the excerpt. */
export interface Problem {
  /** What was found and the fix. Text from the file goes through `quote`. */
  message: string;
  /** A header field, an offset into the text, or a known position. Default: the top of the file. */
  at?: FieldPath | number | Position;
}

export interface RootProblem extends Problem {
  path: string;
}

export interface CheckedFile extends MemoryFile {
  /** Found even when their rule is off, so that no finding repeats one. */
  secrets: Secret[];
  /** Offsets into `path`. */
  pathSecrets: Secret[];
}

export interface CheckedRoot {
  root: Root;
  profile: Profile;
  policy: CompiledPolicy;
  listing: TeamListing;
  /** By path, in order. */
  files: ReadonlyMap<string, CheckedFile>;
}

/**
 * Changes to a fresh root, by path: a file's text, a valid memory but for these header lines, a symbolic link,
 * a text that git is made to track, one that is committed with the rest and then deleted, or null to delete.
 */
export type Example = Record<
  string,
  string | { header: string[]; body?: string } | { linkTo: string } | { tracked: string } | { deleted: string } | null
>;

/** The example of one valid memory, but for these header lines. */
export function memoryWith(...header: string[]): Example {
  return { "memories/learnings/retries.md": { header } };
}

interface RuleInfo {
  /** Stable, since policies and waivers name it. */
  id: string;
  description: string;
  /** The default; a policy's `rules` can change it. */
  severity: Severity;
  /** Set when the mere passing of time breaks the rule, so that no policy can make it an error. */
  isAdvice?: boolean;
  passing: Example;
  failing: Example;
}

/** Needs only one file, so it also guards every write. */
export interface FileRule extends RuleInfo {
  /** Set when the rule runs the policy's patterns or schema, which get a time limit. */
  isTimed?: boolean;
  checkFile(file: CheckedFile, policy: CompiledPolicy): Problem[];
}

export interface RootRule extends RuleInfo {
  checkRoot(checked: CheckedRoot): RootProblem[];
}

export type Rule = FileRule | RootRule;

/** Text from a file, for a message. The engine blanks what is quoted when the file holds a secret. */
export function quote(value: unknown): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(shorten(String(value), 80));
  return Array.isArray(value) ? "a list" : "a map";
}

/** Lets several rules share one piece of work, which is done only if one of them is on. */
export function oncePerRoot<Result>(work: (checked: CheckedRoot) => Result): (checked: CheckedRoot) => Result {
  const results = new WeakMap<CheckedRoot, Result>();
  return (checked: CheckedRoot): Result => {
    if (!results.has(checked)) results.set(checked, work(checked));
    return results.get(checked) as Result;
  };
}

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
