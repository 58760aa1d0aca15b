import { posix } from "node:path";
import { matchesGlob } from "../../text/glob.js";

/** Whether any file lies within a memory's `paths`. A plain folder covers all below it, and `!glob` excludes. */
export function coversAny(globs: readonly string[], files: readonly string[]): boolean {
  const included = globs.filter((glob) => !glob.startsWith("!")).map(coverOf);
  const excluded = globs.filter((glob) => glob.startsWith("!")).map((glob) => coverOf(glob.slice(1)));
  return files.some((file) => included.some((covers) => covers(file)) && !excluded.some((covers) => covers(file)));
}

/** A plain folder that holds all that the glob covers; empty for the whole project. Most globs start with one. */
export function folderOfGlob(typed: string): string {
  return /^(?:[^/*?[{\\]+\/)*/.exec(tidy(typed))?.[0].slice(0, -1) ?? "";
}

function tidy(typed: string): string {
  return typed.replace(/^\.?\//, "").replace(/\/$/, "");
}

function coverOf(typed: string): (file: string) => boolean {
  const [glob, folder] = [tidy(typed), folderOfGlob(typed)];
  return (file) => {
    if (!file.startsWith(folder)) return false;
    if (glob === "" || glob === "." || `${file}/`.startsWith(`${glob}/`)) return true;
    // As in .gitignore, a pattern with no folder, such as *.sql, matches at any depth.
    return matchesGlob(glob, glob.includes("/") ? file : posix.basename(file));
  };
}
