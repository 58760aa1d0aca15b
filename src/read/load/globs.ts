import { posix } from "node:path";
import { matchesGlob } from "../../text/glob.js";

/** Whether any file lies within a memory's `paths`. A plain folder covers all below it, and `!glob` excludes. */
export function coversAny(globs: readonly string[], files: readonly string[]): boolean {
  return files.some(
    (file) =>
      globs.some((glob) => !glob.startsWith("!") && covers(glob, file)) &&
      !globs.some((glob) => glob.startsWith("!") && covers(glob.slice(1), file)),
  );
}

function covers(typed: string, file: string): boolean {
  // Most globs start with a plain folder, which settles the matter at once.
  if (!file.startsWith(/^\w[\w./-]*(?=\/)/.exec(typed)?.[0] ?? "")) return false;
  const glob = typed.replace(/^\.?\//, "").replace(/\/$/, "");
  if (glob === "" || glob === "." || `${file}/`.startsWith(`${glob}/`)) return true;
  // As in .gitignore, a pattern with no folder, such as *.sql, matches at any depth.
  return matchesGlob(glob, glob.includes("/") ? file : posix.basename(file));
}
