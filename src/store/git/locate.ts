import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { ifPossible } from "../../text/errors.js";
import { LIMITS } from "../../text/limits.js";
import { readIfPresent } from "../../text/paths.js";

export interface GitLocation {
  /** The top of this work tree. */
  workTree: string;
  /** Git's folder for this work tree. */
  gitDir: string;
  /** The folder that all linked worktrees share. */
  commonDir: string;
}

/** Finds the work tree around a folder. It reads git's files directly, since every command pays for this. */
export function locateGit(start: string): GitLocation | undefined {
  for (let folder = start; ; folder = dirname(folder)) {
    const gitDir = readGitDir(folder);
    if (gitDir !== undefined) {
      const pointer = join(gitDir, "commondir");
      const commonDir = existsSync(pointer) ? resolve(gitDir, readFileSync(pointer, "utf8").trim()) : gitDir;
      return { workTree: folder, gitDir, commonDir };
    }
    if (folder === dirname(folder)) return undefined;
  }
}

/** The work tree that has this one as a submodule. A clone that merely lies inside another has none. */
export function locateSuperproject({ workTree }: GitLocation): GitLocation | undefined {
  const outer = locateGit(dirname(workTree));
  const listed = outer && ifPossible(() => readIfPresent(join(outer.workTree, ".gitmodules"), LIMITS.fileBytes));
  const paths = [...String(listed).matchAll(/^[ \t]*path[ \t]*=[ \t]*"?([^"\r\n]+)/gm)];
  return outer &&
    paths.some(([, path = ""]) => join(outer.workTree, path.trim()) === workTree) &&
    outer.workTree !== workTree
    ? outer
    : undefined;
}

function readGitDir(folder: string): string | undefined {
  const entry = join(folder, ".git");
  if (!existsSync(entry)) return undefined;
  // In a linked worktree or a submodule, `.git` is a file that names the real folder.
  const target = statSync(entry).isDirectory() ? entry : /^gitdir: (.+)/.exec(readFileSync(entry, "utf8"))?.[1];
  const gitDir = target && resolve(folder, target);
  return gitDir && existsSync(join(gitDir, "HEAD")) ? gitDir : undefined;
}

/** HEAD's commit where git's files hold it plainly, else a text that changes with it unless `packed-refs` or the reftable does. */
export function readHead({ gitDir, commonDir }: GitLocation): string {
  const read = (...parts: string[]): string => ifPossible(() => readFileSync(join(...parts), "utf8").trim()) ?? "";
  const head = read(gitDir, "HEAD");
  return (head.startsWith("ref: ") && read(commonDir, head.slice(5))) || head + read(gitDir, "reftable/tables.list");
}

/** The work tree that linked worktrees belong to; undefined for a bare repository. */
export function mainWorkTree({ workTree, gitDir, commonDir }: GitLocation): string | undefined {
  if (gitDir === commonDir) return workTree;
  const config = readFileSync(join(commonDir, "config"), "utf8");
  if (/^[ \t]*bare[ \t]*=[ \t]*true/im.test(config)) return undefined;
  const submodule = /^[ \t]*worktree[ \t]*=[ \t]*(.+)/im.exec(config)?.[1];
  if (submodule !== undefined) return resolve(commonDir, submodule);
  return basename(commonDir) === ".git" ? dirname(commonDir) : undefined;
}
