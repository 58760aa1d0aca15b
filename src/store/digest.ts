/** A digest of related memories, in `learnings`. */
export const SCENARIO = "scenario";
/** A digest of recent rounds, in `rollout_summaries`. */
export const CRYSTAL = "crystal";
/** How many of the newest crystals count as recent work. */
export const CRYSTAL_WINDOW = 4;

const MEMBER_LINE = /^- .+ \[\[([^[\]\n]+)\]\]$/;

export function isDigest({ type }: { type?: string | undefined }): boolean {
  return type === SCENARIO || type === CRYSTAL;
}

/** The id of the memory that a line of a digest stands for, if it does. */
export function memberOf(line: string): string | undefined {
  return MEMBER_LINE.exec(line.trimEnd())?.[1]?.normalize("NFC");
}

/** Whether a digest's line still gives this text, whatever was escaped in it. */
export function quotes(line: string, text: string): boolean {
  const bare = (marked: string): string => marked.replace(/[\\\s\u0085]+/g, "");
  return bare(line).includes(bare(text));
}
