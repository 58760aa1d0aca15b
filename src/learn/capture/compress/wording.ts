import { codeSpan } from "../../../text/markdown/write.js";
import type { Digest } from "./digest.js";

const MOST_FILES = 8;

/** What the turns opened with. */
export function findTopic({ asked, stated }: Digest): string {
  return asked[0] ?? stated[0] ?? "";
}

/** `request → outcome`, or whichever of the two there is. */
export function describeCourse(digest: Digest): string {
  return [findTopic(digest), digest.outcome].filter(Boolean).join(" → ");
}

/** A labelled line for each text. Of too many, the first and last ones stay, and the rest are counted. */
export function listLines(label: string, texts: readonly string[], most: number): string[] {
  const lines = texts.filter(Boolean).map((text) => `- ${label}: ${text}`);
  if (lines.length <= most + 1) return lines;
  const head = Math.floor(most / 2);
  return [...lines.slice(0, head), `- (${lines.length - most} more)`, ...lines.slice(head - most)];
}

export function listFiles(label: string, files: readonly string[]): string[] {
  const rest = files.length > MOST_FILES ? ` and ${files.length - MOST_FILES} more` : "";
  return listLines(label, [files.slice(0, MOST_FILES).map(codeSpan).join(", ") + rest], 1);
}
