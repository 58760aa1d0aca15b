import type { Secret } from "../../safety/secrets.js";
import type { Profile } from "../../store/layout.js";
import type { MemoryFile } from "../../store/memory-file.js";
import type { Root } from "../../store/root.js";
import { type Position, shorten } from "../../text/lines.js";
import type { CompiledPolicy } from "./compile-policy.js";
import type { TeamListing } from "./list-files.js";
import type { Severity } from "./result.js";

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
 * a text that git is made to track, or null to delete.
 */
export type Example = Record<
  string,
  string | { header: string[]; body?: string } | { linkTo: string } | { tracked: string } | null
>;

interface RuleInfo {
  /** Stable, and the name of the rule's file. */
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
