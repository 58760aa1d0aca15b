import type { Command } from "commander";
import { type Memrepo, MemrepoError } from "../index.js";
import { OPTIONS } from "../text/options.js";

export interface Call<Options> {
  args: string[];
  /** The flags in camelCase, as the library takes them. */
  options: Options & { root?: string; json?: boolean };
  open(): Promise<Memrepo>;
}

/** A command only declares its flags, calls the library, and words the result. */
export interface CommandSpec<Options = never, Result extends object = object> {
  summary: string;
  /** Adds `--dry-run`. */
  writes?: boolean;
  examples: string[];
  /** Declares arguments and flags. `--root` and `--json` are there already. */
  declare?(command: Command): void;
  run(call: Call<Options>): Promise<Result>;
  /** The text for stdout. A result's `warnings` go to stderr by themselves. */
  format(result: Result, options: Options): string;
  /** Remarks for stderr. */
  notices?(result: Result, options: Options): string[];
  /** True for findings and refusals, which exit with 1. */
  hasFailed?(result: Result, options: Options): boolean;
}

/** For a flag that may be repeated, or given once with commas. */
export function commaList(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(",").map((item) => item.trim())].filter((item) => item !== "");
}

/** For a flag that may be repeated, and whose values may hold commas. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function numeric(flag: string): (value: string) => number {
  return (value: string): number => {
    if (value.trim() !== "" && Number.isFinite(Number(value))) return Number(value);
    throw new MemrepoError("invalid-option", `${flag} takes a number, not "${value}".`);
  };
}

/** The flags of every command that has a brief. */
export function withBriefFlags(command: Command): Command {
  return command
    .option("--brief", "print the next part of the work with an instruction, for any agent to answer")
    .option("--candidates <file>", "take an agent's list (JSON or YAML, - for standard input)")
    .option("--answers <id>", "the brief that --candidates answers");
}

/** The flags of `edit` and `inbox edit`. */
export function withEditFlags(command: Command): Command {
  return withTriggerFlags(command)
    .option("--summary <text>", "the statement")
    .option("--title <text>", "its title")
    .option("--body <text>", "the detail")
    .option("--why <text>", "why it holds; replaces its evidence")
    .option("--tag <tags>", 'comma-separated, or repeated; "" for none', commaList)
    .option("--layer <layer>", "core, platform or learnings; for a candidate, also personal")
    .option("--applies-to <agent>", "the agent of a platform rule, or all")
    .option("--path <glob>", 'files that it concerns; may be repeated; "" for none', repeated)
    .option("--supersedes <ids>", 'the memories that it replaces; "" for none', commaList);
}

export function hasEditFlag(options: object): boolean {
  return Object.keys(options).some((name) => name !== "dryRun" && OPTIONS.edit.split(" ").includes(name));
}

/** The flags that `add` and the edits share. */
export function withTriggerFlags(command: Command): Command {
  return command
    .option("--command <words>", "give it around shell commands that start so; may be repeated", repeated)
    .option("--guard-command <pattern>", "refuse a shell command that matches")
    .option("--guard-text <pattern>", "refuse an added line that matches, within --path")
    .option("--guard-syntax <pattern>", "refuse added code that matches this ast-grep pattern or rule, within --path")
    .option("--guard-language <name>", "its language: javascript, typescript, tsx, python, go, rust or java")
    .option("--guard-with <glob>", "refuse a change within --path without one here; may be repeated", repeated)
    .option("--guard-edit <glob>", "refuse an agent's write to these files; may be repeated", repeated)
    .option("--guard-unless <pattern>", "let a command or line that also matches this pass")
    .option("--bad <text>", "an example that the guard must refuse; may be repeated", repeated)
    .option("--good <text>", "an example that the guard must pass; may be repeated", repeated);
}

/** A model spends the user's quota, so memrepo only offers to use one. */
export const MODEL_OFFER =
  "To have your agent find lessons after each session, on your quota: memrepo config set model.command auto";
