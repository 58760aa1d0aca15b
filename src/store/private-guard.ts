import { join } from "node:path";
import { MemrepoError } from "../text/errors.js";
import { realPath, relativePath } from "../text/paths.js";
import { toShellWord } from "../text/shell.js";
import { locateGit } from "./git/locate.js";
import { tryGit } from "./git/run.js";
import { layerOf } from "./layout.js";
import type { Plan } from "./plan.js";
import { privateFile } from "./private.js";
import type { Root } from "./root.js";

export function assertPlanStaysPrivate(root: Root, plan: Plan): void {
  assertStaysPrivate(
    root,
    plan.flatMap(({ place, path, after }) => (place === "private" && after ? path : [])),
  );
}

/**
 * Refuses to put private text where git could commit it. The first private write adds a rule to `info/exclude`, so
 * what remains is whatever beats that rule: a link, a tracked file, or a `!` pattern.
 */
export function assertStaysPrivate(root: Root, paths: readonly string[]): void {
  const files = paths.map((path) => privateFile(root, path));
  const git = files.length > 0 ? locateGit(realPath(root.privateDir) ?? root.privateDir) : undefined;
  if (git === undefined) return;
  try {
    assertIgnored(root, git.workTree, new Set(files.map((file) => relativePath(git.workTree, file))));
  } catch (error) {
    // Capture must work without git. Personal memory can wait until git can be asked.
    const isGitMissing = error instanceof MemrepoError && error.code === "git-missing";
    if (!isGitMissing || paths.some((path) => layerOf(path) === "personal")) throw error;
  }
}

function assertIgnored(root: Root, workTree: string, names: Set<string>): void {
  // Git answers with the last pattern that matches each path, and with none for a path that it tracks.
  const matches = ask(workTree, ["check-ignore", "-v", "-z", "--stdin"], names);
  for (let at = 0; at < matches.length; at += 4) {
    const [file, line, pattern = "", name = ""] = matches.slice(at, at + 4);
    if (pattern.startsWith("!"))
      throw refusal(`"${pattern}" at ${file}:${line} lets ${name} in`, "Remove that line, or narrow it");
    names.delete(name);
  }
  if (names.size === 0) return;

  const tracked = ask(workTree, ["ls-files", "-z", "--", relativePath(workTree, root.privateDir) || "."]);
  // A submodule is tracked as its folder.
  const published = tracked.find((path) => names.has(path) || [...names].some((name) => name.startsWith(`${path}/`)));
  if (published === undefined) return;
  const command = `git rm -r --cached ${toShellWord(join(workTree, published))}`;
  throw refusal(`git tracks ${published}`, `Run: ${command}, and commit that`);
}

/** Always at the top of the work tree: a folder below it may be a bare repository that came with a clone. */
function ask(workTree: string, args: string[], paths?: Iterable<string>): string[] {
  // Without the "./", a leading colon would make a name a pathspec with options.
  const input = paths && {
    input: [...paths].map((path) => `./${path}`).join("\0"),
    env: { GIT_LITERAL_PATHSPECS: "0" },
  };
  const records =
    tryGit(workTree, ["-c", "core.fsmonitor=false", ...args], input)
      ?.split("\0")
      .slice(0, -1) ?? [];
  return records.map((record) => record.replace(/^\.\//, ""));
}

function refusal(cause: string, fix: string): MemrepoError {
  return new MemrepoError(
    "private-not-ignored",
    `A private file was not written, since git could commit it: ${cause}. ${fix}.`,
  );
}
