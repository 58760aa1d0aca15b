import { type SimpleGit, simpleGit } from "simple-git";
import { redact } from "../../safety/redact.js";
import { MemrepoError } from "../../text/errors.js";
import { git, tryGit } from "./run.js";

const SILENCE_LIMIT_MS = 120_000;
// simple-git drops these unless told otherwise. They are the user's own, and pushing may depend on them.
const USERS_VARIABLES = /^(?:GIT_(?!DIR$|WORK_TREE$|INDEX_FILE$|CONFIG_PARAMETERS$)|SSH_ASKPASS$)/;

// The shells of Copilot and Gemini CLI set git's settings through the environment, mostly to switch things off.
// simple-git refuses these by name, whatever their value. None comes from the repository or from our arguments.
const USERS_SETTINGS = {
  allowUnsafeConfigEnvCount: true,
  allowUnsafeConfigPaths: true,
  allowUnsafeCredentialHelper: true,
  allowUnsafeFsMonitor: true,
  allowUnsafeHooksPath: true,
  allowUnsafeSshCommand: true,
  allowUnsafeAskPass: true,
  allowUnsafeEditor: true,
  allowUnsafePager: true,
  allowUnsafeDiffExternal: true,
  allowUnsafeUrlRewrite: true,
};

export interface Remote {
  name: string;
  /** As configured, before any `insteadOf`. */
  url: string;
}

/** Where a pull request goes: the remote that `named` starts with, else `upstream`, else `origin`, else the only one. */
export function findRemote(workTree: string, named: string): Remote {
  const names = git(workTree, ["remote"]).split("\n").filter(Boolean);
  const name =
    names.find((known) => named.startsWith(`${known}/`)) ??
    (names.length === 1 ? names[0] : ["upstream", "origin"].find((known) => names.includes(known)));
  if (name === undefined) {
    throw new MemrepoError("no-remote", 'There is no remote named origin. Add one with "git remote add".');
  }
  return toRemote(workTree, name) ?? { name, url: "" };
}

/** Where the user's branches go: their `remote.pushDefault`, else their fork beside an `upstream`, else the target itself. */
export function findPushRemote(workTree: string, target: Remote): Remote {
  const name =
    tryGit(workTree, ["config", "--get", "remote.pushDefault"]) ??
    (target.name === "upstream" ? "origin" : target.name);
  return toRemote(workTree, name) ?? target;
}

function toRemote(workTree: string, name: string): Remote | undefined {
  const url = tryGit(workTree, ["config", "--get", `remote.${name}.url`]);
  return url === undefined ? undefined : { name, url };
}

/** Brings the remote-tracking refs of some branches up to date, and drops those whose branch is gone. */
export async function fetchBranches(workTree: string, name: string, branches: readonly string[]): Promise<void> {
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

/** Never forces, so a reviewer's commit cannot be lost. Gives the page for a new pull request, if the remote names one. */
export async function pushBranch(workTree: string, { name }: Remote, branch: string): Promise<string | undefined> {
  const { remoteMessages } = await talkTo(workTree, "push to", name, (client) =>
    client.push(["--no-follow-tags", name, `refs/heads/${branch}:refs/heads/${branch}`]),
  );
  return /https?:\/\/[!-~]*(?:pull|merge_request|compare)[!-~]*/.exec(remoteMessages.all.join(" "))?.[0];
}

async function talkTo<Result>(
  workTree: string,
  action: string,
  remote: string,
  work: (client: SimpleGit) => Promise<Result>,
): Promise<Result> {
  const env = { ...(process.stdin.isTTY ? {} : { GIT_TERMINAL_PROMPT: "0" }), ...process.env };
  const kept = Object.entries(env).filter(
    ([name]) => !/^(?:GIT_|EDITOR$|VISUAL$|PAGER$|PREFIX$)/.test(name) || USERS_VARIABLES.test(name),
  );
  const allowEnvironment = kept.map(([name]) => name).filter((name) => USERS_VARIABLES.test(name));
  try {
    return await work(
      simpleGit({
        baseDir: workTree,
        allowEnvironment,
        unsafe: USERS_SETTINGS,
        timeout: { block: SILENCE_LIMIT_MS },
      }).env(Object.fromEntries(kept)),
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
