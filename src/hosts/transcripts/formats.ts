import type { ReviewComment } from "../../review/forge/forge.js";
import { readGitHubComment } from "../../review/forge/github.js";
import { AGENTS } from "../../store/layout.js";
import { REVIEW_SESSION } from "../../store/private/evidence.js";
import { shortHash } from "../../text/hash.js";
import { slugify } from "../../text/headline.js";
import { findHost } from "../index.js";
import { aider } from "./aider.js";
import {
  describeCall,
  describeFailure,
  type Formats,
  isObject,
  parseJson,
  type RawTurn,
  type Reading,
  readBlocks,
  readLabel,
  readText,
  type TranscriptFormat,
} from "./format.js";
import type { JsonObject } from "./input.js";
import { specStory } from "./specstory.js";

export async function loadFormats(): Promise<Formats> {
  const hosts = await Promise.all(AGENTS.map((agent) => findHost(agent).sessions?.()));
  // The plain format accepts the most, so it is asked last.
  return {
    records: [...hosts.flatMap((host) => host?.format ?? []), reviewComments, plain],
    histories: [specStory, aider],
  };
}

const ROLES = new Map<string, RawTurn["role"]>([
  ...["user", "human"].map((name) => [name, "user"] as const),
  ...["assistant", "ai", "model", "bot", "agent", "gpt"].map((name) => [name, "assistant"] as const),
  ...["tool", "function", "tool_result", "observation"].map((name) => [name, "tool"] as const),
]);
const INSTRUCTION_ROLES = ["system", "developer"];

/** `{role, content, id?, name?, timestamp?, session?}` records, also as the `messages` of a chat request. */
const plain: TranscriptFormat = {
  name: "plain",
  recognises: (record) => typeof withPlainKeys(record).role === "string" || Array.isArray(record.messages),
  createReader: () => ({ read: readPlainRecord }),
};

function readPlainRecord(record: JsonObject): Reading[] {
  const fields = withPlainKeys(record);
  if (fields.role !== undefined || !Array.isArray(fields.messages)) return readMessage(fields, undefined);
  const session = readSession(fields) ?? readLabel(fields.id);
  return fields.messages.flatMap((message) => readMessage(isObject(message) ? withPlainKeys(message) : {}, session));
}

function readMessage(fields: JsonObject, outerSession: string | undefined): Reading[] {
  const roleName = readLabel(fields.role)?.toLowerCase() ?? "";
  const role = ROLES.get(roleName);
  if (INSTRUCTION_ROLES.includes(roleName)) return [{ skipped: "a system prompt" }];
  if (role === undefined) return [{ skipped: 'no "role" of user, assistant or tool' }];

  const content = fields.content ?? fields.text ?? fields.parts;
  const id = readLabel(fields.id);
  const session = readSession(fields) ?? outerSession;
  const { timestamp } = fields;
  const notes = readToolNotes(content, fields.tool_calls).map(
    (text, index): RawTurn => ({ session, timestamp, role: "tool", text, id: id && `${id}.${index + 1}` }),
  );
  const text = readText(content);
  if (text.trim() !== "") return [{ session, timestamp, role, text, id, name: readLabel(fields.name) }, ...notes];
  return notes.length > 0 ? notes : [{ skipped: 'no text in "content"' }];
}

/** Tool use as the two common chat APIs record it. */
function readToolNotes(content: unknown, toolCalls: unknown): string[] {
  const functions = readBlocks(toolCalls, "function").map((call) => call.function);
  const failures = readBlocks(content, "tool_result").filter((result) => result.is_error === true);
  return [
    ...readBlocks(content, "tool_use").map((call) => describeCall(call.name, call.input)),
    ...functions.filter(isObject).map((call) => describeCall(call.name, parseJson(call.arguments))),
    ...failures.map((result) => describeFailure(undefined, result.content)),
  ];
}

function readSession(fields: JsonObject): string | undefined {
  return readLabel(fields.session ?? fields.session_id ?? fields.sessionid);
}

/** Exports from spreadsheets and other languages capitalise their keys. */
function withPlainKeys(record: JsonObject): JsonObject {
  if (record.role !== undefined && record.content !== undefined && record.sessionId === undefined) return record;
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key.trim().toLowerCase(), value]));
}

const LEFT_OUT = {
  bot: "from a bot",
  outsider: "from someone who is no owner, member or collaborator",
  unknown: "whose author this token may not look up; a run with a token that has write access will read them",
};
const API_ERROR = "that holds an error of GitHub's, so the download stopped there; fetch the comments again";
const CODE_OR_HIDDEN = /(```[\s\S]*?(?:```|$)|`[^`\n]+`)|<!--[\s\S]*?(?:-->|$)/g;
/** An agent that posts from a member's account signs in its last lines. */
const AGENT_FOOTER = /\n[^\p{L}\n]*(?:<\w+>[^\p{L}\n]*)?Generated (?:with|by) .{1,200}(?:\s*\n.{1,200}){0,2}$/u;

/** What `gh api repos/{owner}/{repo}/pulls/comments` prints. */
const reviewComments: TranscriptFormat = {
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
