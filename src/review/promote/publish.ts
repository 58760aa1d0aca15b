import { join } from "node:path";
import { toActiveGuards } from "../../check/guards/guards.js";
import { formatHistory, replayGuards } from "../../check/guards/history.js";
import { type Base, resolveCommit } from "../../store/git/base.js";
import { commitTree } from "../../store/git/commit-tree.js";
import { fetchBranches, findPushRemote, findRemote, pushBranch, type Remote } from "../../store/git/remote.js";
import { gitRecords } from "../../store/git/run.js";
import { readMemoryFile } from "../../store/memory/read.js";
import { Inbox } from "../../store/private/inbox.js";
import type { Root } from "../../store/root.js";
import { MemrepoError } from "../../text/errors.js";
import { append } from "../../text/list.js";
import { codeSpan } from "../../text/markdown/write.js";
import { relativePath } from "../../text/paths.js";
import type { PullRequest } from "../forge/forge.js";
import { forgeNameOf, openForge, otherRequestPage, readRepository } from "../forge/locate.js";
import { writeReport, writeSubject } from "./round.js";
import { findPromotionBase, openBranches } from "./target.js";

/** Where a pull request goes. */
export interface Upstream {
  remote: Remote;
  /** Where its branch goes: the same remote, or the user's fork. */
  pushRemote: Remote;
  /** The base as the remote has it, so that commits which are only in this clone are not published along. */
  base: Base;
  baseBranch: string;
  warnings: string[];
}

/** Fetches the base and the open memory branches. If a remote is out of reach, what is known of it serves. */
export async function findUpstream(
  root: Root,
  named: string | undefined,
  dryRun: boolean | undefined,
): Promise<Upstream> {
  const { project } = root;
  const local = findPromotionBase(root, named);
  const remote = findRemote(project, named ?? root.settings.base);
  const pushRemote = findPushRemote(project, remote);
  const owner = [remote.name, "origin"].find((name) => local.name.startsWith(`${name}/`));
  const baseBranch = owner ? local.name.slice(owner.length + 1) : local.name;
  const warnings: string[] = [];
  const wanted = new Map([[remote.name, [baseBranch]]]);
  for (const branch of openBranches(project, new Inbox(root))) append(wanted, pushRemote.name, branch);
  for (const [from, branches] of dryRun ? [] : wanted) {
    await fetchBranches(project, from, branches).catch((error: unknown) => {
      if (!(error instanceof MemrepoError)) throw error;
      warnings.push(error.message);
    });
  }
  const name = `${remote.name}/${baseBranch}`;
  const commit = resolveCommit(project, `refs/remotes/${name}`);
  if (commit === undefined) {
    throw new MemrepoError(
      "no-base",
      warnings[0] ?? `${remote.name} has no branch ${baseBranch} to open a pull request against. Push it first.`,
    );
  }
  return { remote, pushRemote, base: { name, commit }, baseBranch, warnings };
}

/** Pushes a memory branch, and opens or updates its pull request. Gives that, or the page on which to open it. */
export async function publishBranch(
  root: Root,
  { remote, pushRemote, base, baseBranch }: Upstream,
  branch: string,
  warnings: string[],
): Promise<string | null> {
  const offered = await pushBranch(root.project, pushRemote, branch).catch((error: unknown) => {
    if (!(error instanceof MemrepoError)) throw error;
    throw new MemrepoError(
      "push-failed",
      `${error.message}\nNothing is lost: it is all on ${branch}. Run "memrepo promote --pr" to try again.`,
    );
  });
  const [repository, source] = [remote, pushRemote].map(({ url }) => readRepository(url));
  const fork = source?.path === repository?.path ? undefined : source;
  const request = { head: branch, base: baseBranch, fork, ...describeBranch(root, base, branch) };
  const name = forgeNameOf(root, repository);
  // `gh` may know a host that we do not.
  const forge = openForge(root, name ?? "github", repository);
  const otherPage = otherRequestPage(fork ?? repository, request);
  let cause = "memrepo cannot open one on this forge";
  try {
    if (!otherPage) return await forge.publish(request);
  } catch (error) {
    if (!(error instanceof MemrepoError)) throw error;
    cause = error.message;
  }
  const url = (name ? forge.newRequestPage(request) : otherPage) ?? offered;
  const next = `Open one ${url ? `at ${url}` : `for ${branch}`}`;
  warnings.push(`The branch is pushed, but no pull request was opened (${cause}). ${next}`);
  return url ?? null;
}

function describeBranch(root: Root, base: Base, branch: string): Pick<PullRequest, "title" | "body"> {
  const candidates = new Inbox(root).candidates.filter(({ promotion }) => promotion?.branch === branch);
  const files = gitRecords(root.project, ["diff", "--name-only", "-z", `${base.commit}...refs/heads/${branch}`, "--"]);
  const tree = commitTree(root, `refs/heads/${branch}`);
  const guarded = candidates.flatMap(({ draft, promotion }) => {
    const file = draft.guard && files.find((path) => path.endsWith(`/${promotion?.memoryId}.md`));
    return (file && readMemoryFile(tree, relativePath(root.dir, join(root.project, file)))?.memory) || [];
  });
  const past = replayGuards(root, toActiveGuards(guarded, false), undefined, base.commit);
  const previews = [
    ...past.guards.map((one) => formatHistory(one, codeSpan)),
    ...past.warnings.map((text) => `- ${codeSpan(text)}`),
  ];
  const guards = previews.length > 0 ? `## Guards\n\n${previews.join("\n")}\n\n` : "";
  return { title: writeSubject(root, candidates), body: guards + writeReport(candidates, files, "description") };
}
