import { type Base, resolveCommit } from "../../store/git/base.js";
import { fetchBranches, findRemote, pushBranch, type Remote } from "../../store/git/remote.js";
import { gitRecords } from "../../store/git/run.js";
import { Inbox } from "../../store/inbox/inbox.js";
import type { Root } from "../../store/root.js";
import { MemrepoError } from "../../text/errors.js";
import { type Opened, openPullRequest } from "./github.js";
import { openBranches } from "./open-branch.js";
import { writeReport, writeSubject } from "./report.js";

/** Where a pull request goes. */
export interface Upstream {
  remote: Remote;
  /** The base as the remote has it, so that commits which are only in this clone are not published along. */
  base: Base;
  baseBranch: string;
  warnings: string[];
}

/** Fetches the base and the open memory branches. If the remote is out of reach, what is known of it serves. */
export async function findUpstream(root: Root, local: Base, dryRun: boolean | undefined): Promise<Upstream> {
  const remote = findRemote(root.project, local.name);
  const baseBranch = local.name.startsWith(`${remote.name}/`) ? local.name.slice(remote.name.length + 1) : local.name;
  const warnings: string[] = [];
  if (!dryRun) {
    await fetchBranches(root.project, remote, [baseBranch, ...openBranches(root.project, new Inbox(root))]).catch(
      (error: unknown) => {
        if (!(error instanceof MemrepoError)) throw error;
        warnings.push(error.message);
      },
    );
  }
  const name = `${remote.name}/${baseBranch}`;
  const commit = resolveCommit(root.project, `refs/remotes/${name}`);
  if (commit === undefined) {
    throw new MemrepoError(
      "no-base",
      warnings[0] ?? `${remote.name} has no branch ${baseBranch} to open a pull request against. Push it first.`,
    );
  }
  return { remote, base: { name, commit }, baseBranch, warnings };
}

/** Pushes a memory branch, and opens or updates its pull request. */
export async function publishBranch(
  root: Root,
  { remote, base, baseBranch }: Upstream,
  branch: string,
): Promise<Opened> {
  await pushBranch(root.project, remote, branch).catch((error: unknown) => {
    if (!(error instanceof MemrepoError)) throw error;
    throw new MemrepoError(
      "push-failed",
      `${error.message}\nNothing is lost: it is all on ${branch}. Run "memrepo promote --pr" to try again.`,
    );
  });
  const candidates = new Inbox(root).candidates.filter(({ promotion }) => promotion?.branch === branch);
  const files = gitRecords(root.project, ["diff", "--name-only", "-z", `${base.commit}...refs/heads/${branch}`, "--"]);
  const [title, body] = [writeSubject(candidates), writeReport(candidates, files, "description")];
  return openPullRequest(root.project, remote.url, { head: branch, base: baseBranch, title, body });
}
