import { shorten } from "../../text/lines.js";
import type { Memory } from "./memory.js";

/** A digest of related memories, in `learnings`. */
export const SCENARIO = "scenario";
/** A digest of recent rounds, in `rollout_summaries`. */
export const CRYSTAL = "crystal";
/** How many of the newest crystals count as recent work. */
export const CRYSTAL_WINDOW = 4;

const GIST_LENGTH = 200;
const MEMBER_LINE = /^- .+ \[\[([^[\]\n]+)\]\]$/;

export function isDigest({ type }: { type?: string | undefined }): boolean {
  return type === SCENARIO || type === CRYSTAL;
}

/** The summary that `promote` writes of a round. */
export function isRound({ id, type }: { id: string; type?: string | undefined }): boolean {
  return type === "episode" && id.startsWith("round-");
}

/** The id of the memory that a line of a digest stands for, if it does. */
export function memberOf(line: string): string | undefined {
  return MEMBER_LINE.exec(line.trimEnd())?.[1]?.normalize("NFC");
}

/** What a digest says of a memory. A summary that is the whole statement is never cut, lest it lose its exception. */
export function gistOf({ summary, body }: Pick<Memory, "summary" | "body">): string {
  if (body === "" || summary.length <= GIST_LENGTH) return summary;
  return /^.{20,}(?:[^.][.](?= [A-Z])|。)/.exec(summary.slice(0, GIST_LENGTH))?.[0] ?? shorten(summary, GIST_LENGTH);
}

/** Whether a digest's line still says what its memory does, whatever was escaped in it. */
export function quotes(line: string, member: Pick<Memory, "summary" | "body">): boolean {
  const bare = (marked: string): string => marked.replace(/[\\\s\u0085]+/g, "");
  return bare(line).includes(bare(gistOf(member)));
}
