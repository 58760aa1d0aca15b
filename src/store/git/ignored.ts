import { dirname, join, posix, relative } from "node:path";
import { count } from "../../text/lines.js";
import { asList, groupBy } from "../../text/list.js";
import { isInside, isLink } from "../../text/paths.js";
import { toShellWord } from "../../text/shell.js";
import type { Root } from "../root.js";
import { tryGit } from "./run.js";

const MOST_NAMED = 12;
// check-ignore refuses to run with literal paths.
const AS_PATTERNS = { GIT_LITERAL_PATHSPECS: "0" };

/** The files and folders, there or not, that git's patterns ignore. Paths are relative to the project. */
export function ignoredAmong({ project }: Root, paths: readonly string[]): Set<string> {
  // One path that leaves the project or passes through a link would make git refuse them all.
  const isPlain = (place: string): boolean =>
    isInside(project, place) && (relative(project, place) === "" || (!isLink(place) && isPlain(dirname(place))));
  const plain = paths.filter((path) => !path.includes("\0") && isPlain(join(project, path)));
  if (plain.length === 0) return new Set();
  const input = plain.map((path) => `./${path}\0./${path}/\0`).join("");
  const answer = tryGit(project, ["check-ignore", "--no-index", "-z", "--stdin"], { input, env: AS_PATTERNS });
  const ignored = new Set(answer?.split("\0"));
  return new Set(plain.filter((path) => ignored.has(`./${path}`) || ignored.has(`./${path}/`)));
}

/** Of some files that the team must get, says which git ignores, why, and what to do. Paths are relative to the project. */
export function ignoredWarnings({ git, project }: Root, paths: readonly string[]): string[] {
  if (!git || paths.length === 0) return [];
  const ask = { input: paths.map((path) => `${path}\0`).join(""), env: AS_PATTERNS };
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
