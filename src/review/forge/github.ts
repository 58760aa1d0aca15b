import { spawnSync } from "node:child_process";
import type { Root } from "../../store/root.js";
import { MemrepoError, systemCode } from "../../text/errors.js";
import {
  type Forge,
  ForgeApi,
  type PullRequest,
  type Repository,
  type ReviewComment,
  storedToken,
  toOrigin,
  withinLength,
} from "./forge.js";

const TEAM = ["OWNER", "MEMBER", "COLLABORATOR"];
const LONGEST_BODY = 65_536;

export interface GitHubComment {
  id?: number;
  in_reply_to_id?: number;
  html_url?: string;
  pull_request_url?: string;
  body?: string;
  path?: string;
  diff_hunk?: string;
  created_at?: string;
  submitted_at?: string;
  author_association?: string;
  user?: { login?: string; type?: string } | null;
}

interface Pull {
  number: number;
  html_url: string;
  merged_at: string | null;
  updated_at: string;
}

export function github({ project, onProgress }: Root, { origin, path }: Repository): Forge {
  const { GITHUB_API_URL, GH_TOKEN, GITHUB_TOKEN, GH_HOST, GH_ENTERPRISE_TOKEN } = process.env;
  const isPublic = origin === "https://github.com";
  const isCloud = isPublic || origin?.endsWith(".ghe.com");
  // A token of the environment goes to GitHub itself or where the environment says, never to a host that a remote names.
  const given =
    GITHUB_API_URL || isPublic
      ? GH_TOKEN || GITHUB_TOKEN
      : origin && origin === toOrigin(GH_HOST) && ((isCloud && (GH_TOKEN || GITHUB_TOKEN)) || GH_ENTERPRISE_TOKEN);
  const pulls = `/repos/${path}/pulls`;
  let known: ForgeApi | undefined;

  function api(): ForgeApi {
    if (known) return known;
    const token =
      given || storedToken("gh", ["auth", "token", "--hostname", new URL(origin ?? "https://github.com").host]);
    if (!token)
      throw new MemrepoError(
        "no-token",
        'There is no token for GitHub. Set GITHUB_TOKEN or run "gh auth login", or give capture the file that "gh api --paginate repos/{owner}/{repo}/pulls/comments" prints.',
      );
    const headers = {
      Accept: "application/vnd.github+json",
      Authorization: `Bearer ${token}`,
      "X-GitHub-Api-Version": "2022-11-28",
    };
    const base = GITHUB_API_URL || (isCloud ? `${origin?.replace("://", "://api.")}` : `${origin}/api/v3`);
    known = new ForgeApi({ name: "GitHub", base, headers, onProgress });
    return known;
  }

  const standings = new Map<string, ReviewComment["standing"]>();
  /** A member whose membership is private looks like an outsider to most tokens, so their rights decide. */
  async function withStanding(comment: ReviewComment): Promise<ReviewComment> {
    const { author, standing } = comment;
    if (standing !== "outsider" || !author) return comment;
    try {
      if (!standings.has(author)) {
        const address = `/repos/${path}/collaborators/${encodeURIComponent(author)}/permission`;
        const { permission } = await api().call<{ permission: string }>("GET", address);
        standings.set(author, ["admin", "write"].includes(permission) ? "team" : "outsider");
      }
    } catch (error) {
      const status = /answered (40[34])/.exec((error as Error).message)?.[1];
      if (!status) throw error;
      standings.set(author, status === "404" ? "outsider" : "unknown");
    }
    return { ...comment, standing: standings.get(author) ?? standing };
  }
  const ownersHead = ({ fork, head }: PullRequest): string => `${(fork?.path ?? path).split("/")[0]}:${head}`;
  const headOf = (request: PullRequest): string => (request.fork ? ownersHead(request) : request.head);

  return {
    async publish(request) {
      const fields = { title: request.title, body: withinLength(request.body, LONGEST_BODY) };
      const repository = request.fork && origin ? ["--repo", `${new URL(origin).host}/${path}`] : [];
      if (!given) return throughGh(project, { ...request, ...fields, head: headOf(request) }, repository);
      const [open] = await api().get<Pull[]>(pulls, { head: ownersHead(request), state: "open" });
      if (open) await api().call("PATCH", `${pulls}/${open.number}`, fields);
      return (open ?? (await api().call<Pull>("POST", pulls, { head: headOf(request), base: request.base, ...fields })))
        .html_url;
    },

    newRequestPage: (request) =>
      origin && `${origin}/${path}/compare/${encodeURI(request.base)}...${encodeURI(headOf(request))}?expand=1`,

    async *mergedSince(instant) {
      for await (const pull of api().list<Pull>(pulls, { state: "closed", sort: "updated", direction: "desc" })) {
        const { number, html_url, merged_at, updated_at } = pull;
        if (Date.parse(updated_at) < Date.parse(instant)) return;
        if (merged_at) yield { number, url: html_url, mergedAt: merged_at, updatedAt: updated_at ?? merged_at };
      }
    },

    async *comments({ number }) {
      for await (const comment of api().list<GitHubComment>(`${pulls}/${number}/comments`))
        yield withStanding(readGitHubComment(comment));
      // Most reviews have no summary, and one that is still a draft has no date.
      for await (const review of api().list<GitHubComment>(`${pulls}/${number}/reviews`))
        if (review.body && review.submitted_at)
          yield withStanding({
            ...readGitHubComment(review),
            id: `review-${review.id}`,
            createdAt: review.submitted_at,
          });
    },
  };
}

/** The fields may come from a file, so none is taken for granted. */
export function readGitHubComment(comment: GitHubComment): ReviewComment {
  const text = (value: unknown): string => (typeof value === "string" ? value : "");
  const [author, link] = [text(comment.user?.login), text(comment.html_url)];
  const isBot = comment.user?.type === "Bot" || author.endsWith("[bot]");
  return {
    id: typeof comment.id === "number" ? String(comment.id) : text(comment.id) || link,
    request: link.replace(/(?:\/files)?#.*/s, "") || text(comment.pull_request_url),
    link,
    author,
    standing: isBot ? "bot" : TEAM.includes(text(comment.author_association)) ? "team" : "outsider",
    body: text(comment.body),
    createdAt: text(comment.created_at) || undefined,
    path: text(comment.path) || undefined,
    hunk: text(comment.diff_hunk) || undefined,
    replyTo: typeof comment.in_reply_to_id === "number" ? String(comment.in_reply_to_id) : undefined,
  };
}

function throughGh(cwd: string, { head, base, title, body }: PullRequest, repository: readonly string[]): string {
  const run = (...args: string[]): ReturnType<typeof spawnSync> =>
    spawnSync("gh", ["pr", ...args, ...repository, "--title", title, "--body-file", "-"], {
      cwd,
      input: body,
      timeout: 30_000,
    });
  let result = run("create", "--head", head, "--base", base);
  if (systemCode(result.error) === "ENOENT")
    throw new MemrepoError("no-token", "neither gh nor a GITHUB_TOKEN is available");
  if (/already exists/.test(String(result.stderr))) result = run("edit", head);
  const url = /https?:\/\/\S+/.exec(String(result.stdout))?.[0];
  if (result.status === 0 && url) return url;
  throw new MemrepoError(
    "forge-failed",
    `gh said: ${String(result.stderr).trim() || result.error?.message || "nothing"}`,
  );
}
