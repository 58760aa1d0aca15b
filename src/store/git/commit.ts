import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MemrepoError } from "../../text/errors.js";
import { git, tryGit } from "./run.js";

export interface CommitFile {
  /** Relative to the top of the repository. */
  path: string;
  /** Undefined deletes the file. */
  content: Buffer | undefined;
}

/** Makes a commit on top of `parent` through an index of its own, so HEAD, the index and the files stay as they are. */
export function commitFiles(workTree: string, parent: string, files: readonly CommitFile[], message: string): string {
  assertIdentity(workTree);
  const scratch = mkdtempSync(join(tmpdir(), "memrepo-"));
  const env = { GIT_INDEX_FILE: join(scratch, "index") };
  try {
    git(workTree, ["read-tree", parent], { env });
    const copies = files.map(({ content = "" }, at) => {
      writeFileSync(join(scratch, `${at}`), content);
      return `${join(scratch, `${at}`)}\n`;
    });
    const hashAll = ["hash-object", "-w", "--no-filters", "--stdin-paths"];
    const objects = git(workTree, hashAll, { input: copies.join("") }).split("\n");
    const entries = files.map(
      ({ path, content }, at) => `${content ? `100644 ${objects[at]}` : `0 ${"0".repeat(parent.length)}`}\t${path}\0`,
    );
    git(workTree, ["update-index", "-z", "--index-info"], { env, input: entries.join("") });
    const tree = git(workTree, ["write-tree"], { env });
    // Unlike `git commit`, the plumbing ignores this setting.
    const sign = tryGit(workTree, ["config", "--bool", "commit.gpgSign"]) === "true" ? ["-S"] : [];
    return git(workTree, ["commit-tree", ...sign, "-p", parent, tree], { input: message });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function assertIdentity(workTree: string): void {
  if (tryGit(workTree, ["var", "GIT_AUTHOR_IDENT"]) && tryGit(workTree, ["var", "GIT_COMMITTER_IDENT"])) return;
  throw new MemrepoError(
    "no-git-identity",
    'Git does not know who you are, so it cannot commit. Run: git config user.name "Your Name" && git config user.email you@example.com',
  );
}

export interface BranchMove {
  branch: string;
  commit: string;
  /** Where the branch must still be. Undefined: it must not exist. */
  from: string | undefined;
}

export function moveBranch(workTree: string, { branch, commit, from }: BranchMove): void {
  git(workTree, ["update-ref", "-m", "memrepo promote", `refs/heads/${branch}`, commit, from ?? ""]);
}

export function hasMoved(workTree: string, { branch, commit }: BranchMove): boolean {
  const args = ["merge-base", "--is-ancestor", "--end-of-options", commit, `refs/heads/${branch}`];
  return tryGit(workTree, args) !== undefined;
}

/** A trailer, as `git commit --signoff` writes it. */
export function signOff(workTree: string): string {
  assertIdentity(workTree);
  return `Signed-off-by: ${git(workTree, ["var", "GIT_COMMITTER_IDENT"]).replace(/(?<=>) \d+ \S+$/, "")}\n`;
}
