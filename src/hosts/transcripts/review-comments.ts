import type { ReviewComment } from "../../review/forge/forge.js";
import { readGitHubComment } from "../../review/forge/github.js";
import { REVIEW_SESSION } from "../../store/private/evidence.js";
import { shortHash } from "../../text/hash.js";
import { slugify } from "../../text/headline.js";
import type { Reading, TranscriptFormat } from "./format.js";

const LEFT_OUT = { bot: "from a bot", outsider: "from someone who is no owner, member or collaborator" };
const API_ERROR = "that holds an error of GitHub's, so the download stopped there; fetch the comments again";
const CODE_OR_HIDDEN = /(```[\s\S]*?(?:```|$)|`[^`\n]+`)|<!--[\s\S]*?(?:-->|$)/g;
/** An agent that posts from a member's account signs in its last lines. */
const AGENT_FOOTER = /\n[^\p{L}\n]*(?:<\w+>[^\p{L}\n]*)?Generated (?:with|by) .{1,200}(?:\s*\n.{1,200}){0,2}$/u;

/** What `gh api repos/{owner}/{repo}/pulls/comments` prints. */
export const reviewComments: TranscriptFormat = {
  name: "github-review-comments",
  recognises: (record) => "author_association" in record && ("diff_hunk" in record || "pull_request_url" in record),
  createReader: () => ({
    read: (record) => ["message" in record ? { skipped: API_ERROR } : toReading(readGitHubComment(record))],
  }),
};

/** A comment as a turn of its pull request's session. Only the team's own words count. */
export function toReading(comment: ReviewComment): Reading {
  const { id, request, link, author, standing, body, createdAt, path, hunk, replyTo } = comment;
  if (standing !== "team") return { skipped: LEFT_OUT[standing] };
  // No reader of the review saw what a comment hides.
  const text = body.replace(CODE_OR_HIDDEN, "$1").trim();
  if (text === "" || request === "") return { skipped: "with no text or no link" };
  const parts = request.split("/").filter((part) => part !== "-");
  const session = REVIEW_SESSION + slugify(parts.slice(-3).join(" "));
  return {
    role: AGENT_FOOTER.test(text) ? "assistant" : "user",
    text,
    id,
    idIsFinal: true,
    session: `${session}.${shortHash(request, 6)}`,
    name: author || undefined,
    timestamp: createdAt,
    review: { link, path, hunk, replyTo },
  };
}
