import type { Profile } from "../../store/layout.js";

export type Severity = "error" | "warning";

export const FORMATS = ["text", "json", "github", "sarif"] as const;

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

/** One thing that `fix` mended. */
export interface Fix {
  /** Relative to the root. */
  path: string;
  message: string;
}

export interface ValidateOptions {
  /** A policy file to use in place of the root's policy.json. */
  policy?: string;
  /** Default: the config's, else `minimal`. */
  profile?: Profile;
  /** Fail on warnings too. */
  strict?: boolean;
  /** Mend what is mechanical first. The findings are those that remain. */
  fix?: boolean;
  /** With `fix`: give the same result, and write nothing. */
  dryRun?: boolean;
  /** `github` and `sarif` add a `report` to the result. */
  format?: (typeof FORMATS)[number];
}

export interface ValidateResult {
  ok: boolean;
  /** How many Markdown files were checked. */
  files: number;
  /** In order of path, line and column. */
  findings: Finding[];
  /** What the policy asks for in vain, and faults in the user's own settings. */
  warnings: string[];
  /** With `fix`: what was mended, in order of path. */
  fixed?: Fix[];
  /** With `fix`: whether a file was changed. */
  written?: boolean;
  /** With `fix`: the changes, as a patch. */
  diff?: string;
  /** The findings as GitHub's workflow commands or as a SARIF log, with paths relative to the repository. */
  report?: string;
}
