import type { Command } from "commander";
import { type Memrepo, MemrepoError } from "../index.js";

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
