import { posix } from "node:path";
import { matchesGlob } from "../../text/glob.js";

/** Whether any file lies within a memory's `paths`. A plain folder covers all below it, and `!glob` excludes. */
export function coversAny(globs: readonly string[], files: readonly string[]): boolean {
  const excluded = globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
  const included = globs.filter((glob) => !glob.startsWith("!"));
  return files.some(
    (file) => included.some((glob) => covers(glob, file)) && !excluded.some((glob) => covers(glob, file)),
  );
}

function covers(typed: string, file: string): boolean {
  const glob = typed.replace(/^\.?\//, "").replace(/\/$/, "");
  if (glob === "" || glob === "." || `${file}/`.startsWith(`${glob}/`)) return true;
  // Most globs start with a plain folder, which settles the matter at once.
  if (!file.startsWith(/^[\w./-]*\/(?=.*\/)|^[\w.-]*/.exec(glob)?.[0].replace(/\/$/, "") ?? "")) return false;
  // As in .gitignore, a pattern with no folder, such as *.sql, matches at any depth.
  return matchesGlob(glob, glob.includes("/") ? file : posix.basename(file));
}
