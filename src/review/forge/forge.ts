/** A repository on a forge, as a remote's address names it. */
export interface Repository {
  /** Such as `https://github.com`. Undefined for a remote that is a folder. */
  origin: string | undefined;
  /** `owner/name`, with any groups before it. */
  path: string;
}

/** GitLab calls it a merge request. */
export interface PullRequest {
  head: string;
  base: string;
  title: string;
  body: string;
  /** The repository that holds `head`, if that is another one. */
  fork?: Repository | undefined;
}

export interface MergedRequest {
  number: number;
  url: string;
  /** ISO 8601 instants. */
  mergedAt: string;
  updatedAt: string;
}

export interface ReviewComment {
  id: string;
  /** The pull request's page, and the comment's own place on it. */
  request: string;
  link: string;
  author: string;
  standing: "team" | "bot" | "outsider";
  body: string;
  createdAt: string | undefined;
  path: string | undefined;
  hunk: string | undefined;
  /** For a reply, the id of the first comment of its thread. */
  replyTo: string | undefined;
}

/** All that memrepo asks of a forge. */
export interface Forge {
  /** Opens the branch's request, or updates the open one. Gives its address. */
  publish(request: PullRequest): Promise<string>;
  /** The page on which a person can open it. */
  newRequestPage(request: PullRequest): string | undefined;
  /** Those that changed at or after an instant, in any order. "" stands for all. */
  mergedSince(instant: string): AsyncIterable<MergedRequest>;
  comments(request: MergedRequest): AsyncIterable<ReviewComment>;
}

export const FORGES = ["github", "gitlab"] as const;
export type ForgeName = (typeof FORGES)[number];

/** Cuts a description at a line's end, and says so. */
export function withinLength(body: string, length: number): string {
  const notice = "\n\nThis description is cut short. The changed files have the rest.\n";
  return body.length <= length
    ? body
    : body.slice(0, Math.max(0, body.lastIndexOf("\n", length - notice.length))) + notice;
}
