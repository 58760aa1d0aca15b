import { posix } from "node:path";
import { count } from "../../text/lines.js";
import { asList, groupBy } from "../../text/list.js";
import { toShellWord } from "../../text/shell.js";
import type { Root } from "../root.js";
import { tryGit } from "./run.js";

const MOST_NAMED = 12;

/** Of some files that the team must get, says which git ignores, why, and what to do. Paths are relative to the project. */
export function ignoredWarnings({ git, project }: Root, paths: readonly string[]): string[] {
  if (!git || paths.length === 0) return [];
  const ask = { input: paths.map((path) => `${path}\0`).join(""), env: { GIT_LITERAL_PATHSPECS: "0" } };
  const answer = tryGit(project, ["check-ignore", "--verbose", "-z", "--stdin"], ask) ?? "";
  const ignored = [...answer.matchAll(/([^\0]*)\0([^\0]*)\0([^\0]*)\0([^\0]*)\0/g)].filter(
    ([, , , pattern]) => !pattern?.startsWith("!"),
  );
  return [...groupBy(ignored, ([, file, line, pattern]) => `"${pattern}" in ${file}:${line}`)].map(
    ([cause, matches]) => {
      const files = matches.map(([, , , , path = ""]) => path);
      const named = files.length > MOST_NAMED ? asList(files.map((path) => posix.dirname(path))) : files;
      return `Git ignores ${count(files.length, "file")} that teammates need, because of ${cause}. Narrow that line, or run: git add -f ${named.map(toShellWord).join(" ")}`;
    },
  );
}
