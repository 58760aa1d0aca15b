/** One redacted turn of a session: a line of an evidence file. */
export interface Turn {
  /** Unique within its session. */
  id: string;
  /** `user` is only ever the human's own words. `tool` is a short note of a call or a failure. */
  role: "user" | "assistant" | "tool";
  text: string;
  /** The speaker, where the transcript names one. */
  name?: string;
  /** An ISO 8601 instant with an offset. */
  timestamp?: string;
  /** Set for a comment in a code review. */
  review?: ReviewPlace;
}

export interface ReviewPlace {
  link: string;
  /** The file that it is on, and the end of the change that it stands under. */
  path?: string | undefined;
  hunk?: string | undefined;
  /** For a reply, the id of the first comment of its thread. */
  replyTo?: string | undefined;
}

/** Starts the name of a session that holds the comments of one pull request. */
export const REVIEW_SESSION = "review.";

/** A whole UUID costs as much as a short turn, so context names a turn by the start of each. */
export function shortenTurnId(id: string): string {
  return id.replace(/([0-9a-f]{8})[0-9a-f-]{20,}/g, "$1");
}

/** What tells two turns under one id apart. */
export function contentOf({ role, text }: Turn): string {
  return `${role}:${text}`;
}
