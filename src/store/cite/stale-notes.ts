import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { ifPossible } from "../../text/errors.js";
import { shortHash } from "../../text/hash.js";
import { oneLine } from "../../text/lines.js";
import { readIfPresent } from "../../text/paths.js";
import { cachePath, PRIVATE_FILE_MODE, parseStored, preparePrivateFile, privateFile } from "../private/places.js";
import type { Root } from "../root.js";
import { writeWholeFile } from "../write/whole-file.js";
import type { Mention } from "./mentions.js";

export interface StaleMention extends Pick<Mention, "kind" | "name"> {
  /** Relative to the project. */
  file: string;
  line: number;
  column: number;
  /** The memory's. An instruction file has none. */
  id?: string;
  /** Where a path is now. */
  to?: string;
}

export function describeMention({ kind, name, to }: StaleMention, write: (text: string) => string = oneLine): string {
  return `the ${kind === "target" ? "make target" : kind} ${write(name)} is ${to ? `now ${write(to)}` : "gone"}`;
}

// Worktrees share their private folder, and each has its own code.
const cacheOf = ({ dir }: Root): string => cachePath(`stale-${shortHash(dir, 8)}.json`);
const stampOf = ({ project }: Root, file: string): number | undefined =>
  ifPossible(() => statSync(join(project, file)).mtimeMs);

/** Keeps what was found for the hooks, which must not wait for history. */
export function keepStaleMentions(root: Root, found: readonly StaleMention[]): void {
  const mentions = found.map((mention) => ({ ...mention, stamp: stampOf(root, mention.file) }));
  ifPossible(() => {
    if (found.length > 0 || existsSync(privateFile(root, cacheOf(root))))
      writeWholeFile(preparePrivateFile(root, cacheOf(root)), JSON.stringify({ mentions }), PRIVATE_FILE_MODE);
  });
}

/** What the last search found, less the files that were edited since and the paths that are back. */
export function knownStaleMentions(root: Root): StaleMention[] {
  const { mentions } = parseStored(ifPossible(() => readIfPresent(privateFile(root, cacheOf(root)))));
  const holds = ({ file, stamp, kind, name }: StaleMention & { stamp: number }): boolean =>
    stampOf(root, file) === stamp && !(kind === "path" && existsSync(join(root.project, name)));
  return ifPossible(() => (Array.isArray(mentions) ? mentions.filter(holds) : [])) ?? [];
}
