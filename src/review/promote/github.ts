import { spawnSync } from "node:child_process";
import { systemCode } from "../../text/errors.js";

const TIMEOUT_MS = 30_000;

export interface PullRequest {
  head: string;
  base: string;
  title: string;
  body: string;
}

export interface Opened {
  /** The pull request, or else the page on which to open it. */
  url: string | undefined;
  warning?: string;
}

interface Repository {
  host: string;
  /** `owner/name` */
  path: string;
}

/** Opens the branch's pull request, or updates the open one: through the API given a token, else through `gh`. */
export async function openPullRequest(workTree: string, remoteUrl: string, request: PullRequest): Promise<Opened> {
  const repository = readRepository(remoteUrl);
  const { GITHUB_API_URL, GH_TOKEN, GITHUB_TOKEN, GITHUB_REPOSITORY } = process.env;
  // A token goes to GitHub itself or where the user's environment says, never to a host that a remote names.
  const api = GITHUB_API_URL || (repository?.host === "github.com" ? "https://api.github.com" : undefined);
  const path = repository?.path ?? GITHUB_REPOSITORY;
  const token = GH_TOKEN || GITHUB_TOKEN;
  let cause = "neither gh nor a GITHUB_TOKEN is available";
  try {
    const url =
      api && path && token
        ? await throughApi(`${api.replace(/\/$/, "")}/repos/${path}/pulls`, token, path, request)
        : throughGh(workTree, request);
    if (url) return { url };
  } catch (error) {
    cause = [error, (error as Error).cause].flatMap((part) => (part instanceof Error ? part.message : [])).join(": ");
  }
  const url = repository && newRequestPage(repository, request);
  return {
    url,
    warning: `The branch is pushed, but no pull request was opened (${cause}). Open one ${url ? `at ${url}` : `for ${request.head}`}`,
  };
}

function readRepository(url: string): Repository | undefined {
  const [, host, path] =
    /^(?:(?:https?|ssh|git):\/\/)?(?:[^/]*@)?([\w.-]{2,})(?::\d+\/|:(?!\/)|\/)((?:[\w.-]+\/)+[\w.-]+?)(?:\.git)?\/?$/.exec(
      url,
    ) ?? [];
  return host && path && !host.startsWith(".") ? { host, path } : undefined;
}

function newRequestPage({ host, path }: Repository, { head, base }: PullRequest): string {
  if (!host.includes("gitlab"))
    return `https://${host}/${path}/compare/${encodeURI(base)}...${encodeURI(head)}?expand=1`;
  const branches = new URLSearchParams({ "merge_request[source_branch]": head, "merge_request[target_branch]": base });
  return `https://${host}/${path}/-/merge_requests/new?${branches}`;
}

async function throughApi(pulls: string, token: string, path: string, request: PullRequest): Promise<string> {
  async function call<Reply>(method: string, url: string, body?: object): Promise<Reply> {
    const response = await fetch(url, {
      method,
      body: body && JSON.stringify(body),
      headers: {
        Accept: "application/vnd.github+json",
        Authorization: `Bearer ${token}`,
        "Content-Type": "application/json",
        "User-Agent": "memrepo",
        "X-GitHub-Api-Version": "2022-11-28",
      },
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const reply = (await response.json().catch(() => ({}))) as Reply & { message?: string };
    if (!response.ok) throw new Error(`GitHub answered ${response.status} ${reply.message ?? response.statusText}`);
    return reply;
  }
  type Pull = { number: number; html_url: string };
  const query = new URLSearchParams({ head: `${path.split("/")[0]}:${request.head}`, state: "open" });
  const [open] = await call<Pull[]>("GET", `${pulls}?${query}`);
  if (open === undefined) return (await call<Pull>("POST", pulls, request)).html_url;
  await call("PATCH", `${pulls}/${open.number}`, { title: request.title, body: request.body });
  return open.html_url;
}

/** Undefined when `gh` is not installed. */
function throughGh(cwd: string, { head, base, title, body }: PullRequest): string | undefined {
  const run = (...args: string[]): ReturnType<typeof spawnSync> =>
    spawnSync("gh", ["pr", ...args, "--title", title, "--body-file", "-"], { cwd, input: body, timeout: TIMEOUT_MS });
  let result = run("create", "--head", head, "--base", base);
  if (systemCode(result.error) === "ENOENT") return undefined;
  if (/already exists/.test(String(result.stderr))) result = run("edit", head);
  const url = /https?:\/\/\S+/.exec(String(result.stdout))?.[0];
  if (result.status === 0 && url) return url;
  throw new Error(`gh said: ${String(result.stderr).trim() || result.error?.message || "nothing"}`);
}
