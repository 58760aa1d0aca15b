import { type SimpleGit, simpleGit } from "simple-git";
import { redact } from "../../safety/redact.js";
import { MemrepoError } from "../../text/errors.js";
import { git, tryGit } from "./run.js";

const SILENCE_LIMIT_MS = 120_000;
// simple-git drops these unless told otherwise. They are the user's own, and pushing may depend on them.
const USERS_VARIABLES = /^(?:GIT_(?!DIR$|WORK_TREE$|INDEX_FILE$|CONFIG_PARAMETERS$)|SSH_ASKPASS$)/;

export interface Remote {
  name: string;
  /** As configured, before any `insteadOf`. */
  url: string;
}

/** The remote that a base such as `upstream/main` belongs to, else `origin`, else the only one. */
export function findRemote(workTree: string, baseName: string): Remote {
  const names = git(workTree, ["remote"]).split("\n").filter(Boolean);
  const name =
    names.find((known) => baseName.startsWith(`${known}/`)) ??
    (names.length === 1 ? names[0] : names.find((known) => known === "origin"));
  if (name === undefined) {
    throw new MemrepoError(
      "no-remote",
      'There is no remote named origin to push to. Add one with "git remote add", or leave out --pr.',
    );
  }
  return { name, url: tryGit(workTree, ["config", "--get", `remote.${name}.url`]) ?? "" };
}

/** Brings the remote-tracking refs of some branches up to date, and drops those whose branch is gone. */
export async function fetchBranches(workTree: string, { name }: Remote, branches: readonly string[]): Promise<void> {
  await talkTo(workTree, "fetch from", name, async (client) => {
    const listed = await client.listRemote(["--heads", name, ...branches.map((branch) => `refs/heads/${branch}`)]);
    const present = branches.filter((branch) => `${listed}\n`.includes(`\trefs/heads/${branch}\n`));
    for (const gone of branches.filter((branch) => !present.includes(branch))) {
      git(workTree, ["update-ref", "-d", `refs/remotes/${name}/${gone}`]);
    }
    const refspecs = present.map((branch) => `+refs/heads/${branch}:refs/remotes/${name}/${branch}`);
    if (refspecs.length > 0) await client.raw(["fetch", "--no-tags", name, ...refspecs]);
  });
}

/** Never forces, so a reviewer's commit cannot be lost. */
export async function pushBranch(workTree: string, { name }: Remote, branch: string): Promise<void> {
  await talkTo(workTree, "push to", name, (client) =>
    client.raw(["push", "--no-follow-tags", name, `refs/heads/${branch}:refs/heads/${branch}`]),
  );
}

async function talkTo(
  workTree: string,
  action: string,
  remote: string,
  work: (client: SimpleGit) => Promise<unknown>,
): Promise<void> {
  const env = { ...(process.stdin.isTTY ? {} : { GIT_TERMINAL_PROMPT: "0" }), ...process.env };
  const kept = Object.entries(env).filter(
    ([name]) => !/^(?:GIT_|EDITOR$|VISUAL$|PAGER$|PREFIX$)/.test(name) || USERS_VARIABLES.test(name),
  );
  const allowEnvironment = kept.map(([name]) => name).filter((name) => USERS_VARIABLES.test(name));
  try {
    await work(
      simpleGit({ baseDir: workTree, allowEnvironment, timeout: { block: SILENCE_LIMIT_MS } }).env(
        Object.fromEntries(kept),
      ),
    );
  } catch (error) {
    if (error instanceof MemrepoError) throw error;
    // An address may hold a password.
    throw new MemrepoError(
      "remote-failed",
      `Could not ${action} ${remote}: ${redact((error as Error).message.trim()).text}`,
    );
  }
}
