import type { Profile } from "../store/layout.js";

export type Severity = "error" | "warning";

export interface Finding {
  rule: string;
  severity: Severity;
  /** Relative to the root. */
  path: string;
  line: number;
  column: number;
  message: string;
  /** The offending line, or the part of it around the column. Never a line that holds a secret. */
  excerpt?: string;
}

export interface ValidateOptions {
  /** A policy file to use in place of the root's policy.json. */
  policy?: string;
  /** Default: the config's, else `minimal`. */
  profile?: Profile;
  /** Fail on warnings too. */
  strict?: boolean;
}

export interface ValidateResult {
  ok: boolean;
  /** How many Markdown files were checked. */
  files: number;
  /** In order of path, line and column. */
  findings: Finding[];
  /** What the policy asks for in vain, and faults in the user's own settings. */
  warnings: string[];
}
