import { posix } from "node:path";
import type { SourceFile } from "../piece.js";

const AGENT_FILE = /(?:\.claude\/)?CLAUDE(?:\.local)?\.md|AGENTS(?:\.override)?\.md|(?:\.gemini\/)?GEMINI\.md/.source;
const EDITOR_FILE =
  /\.cursorrules|\.clinerules|\.windsurfrules|\.roorules|\.junie\/(?:guidelines|AGENTS)\.md|\.github\/copilot-instructions\.md/
    .source;

/** The first group of each is the folder that the file speaks for: empty, or with a final `/`. */
export const PLACES = {
  instructions: below(`${AGENT_FILE}|${EDITOR_FILE}`),
  claudeRule: below(/\.claude\/rules\/.+\.md/.source),
  cursorRule: below(/\.cursor\/rules\/.+\.mdc?/.source),
  copilotRule: below(/\.github\/instructions\/.+\.instructions\.md/.source),
  clineRule: below(/\.clinerules\/.+\.(?:md|txt)/.source),
  kiroRule: below(/\.kiro\/steering\/.+\.md/.source),
  windsurfRule: below(/\.windsurf\/rules\/.+\.md/.source),
  rooRule: below(/\.roo\/rules(?:-[\w-]+)?\/.+\.(?:md|txt)/.source),
  junieRule: below(/\.junie\/rules\/.+\.md/.source),
  serenaMemory: below(/\.serena\/memories\/.+\.md/.source),
  decisionRecord: below(/(?:adrs?|decisions|decision-records)\/(?:[Aa][Dd][Rr][-_]?)?\d+[-_][^/]*\.md/.source),
  memoryBank: below(/memory-bank\/.+\.md/.source),
  learnings: below(/\.learnings\/.+\.md/.source),
};

export const MEMORY_FILE = /^(?:MEMORY|memory)\.md$/;
export const DATED_FILE = /^(\d{4}-\d{2}-\d{2})([-_ ].+)?\.md$/;
export const TEXT_FILE = /\.(?:md|mdc|mdx|markdown|txt)$/i;

function below(path: string): RegExp {
  return new RegExp(`^((?:[^/]+/)*?)(?:${path})$`);
}

export function placeOf({ place, name }: SourceFile): string {
  return place ?? name;
}

export function fileNameOf(source: SourceFile): string {
  return posix.basename(placeOf(source));
}

export function stemOf(source: SourceFile): string {
  return posix.parse(placeOf(source)).name;
}

/** A folder's name as the start of a glob. Route folders such as `[id]` and `(shop)` are common. */
export function folderOf(place: string, pattern: RegExp): string | undefined {
  return pattern.exec(place)?.[1]?.replace(/[[\](){}?]/g, "\\$&");
}
