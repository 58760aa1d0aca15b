import { mkdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Root } from "../../store/root.js";
import { writeWholeFile } from "../../store/whole-file.js";
import { appendBlock, cutBlock } from "../../text/marked-block.js";
import { readIfPresent } from "../../text/paths.js";

/** Makes these the files that `--local` keeps out of git. */
export function setExcluded({ git }: Root, paths: readonly string[]): void {
  if (!git) return;
  // Worktrees share the file, so each has a block of its own.
  const owner = git.gitDir === git.commonDir ? "" : ` in worktree ${encodeURIComponent(basename(git.gitDir))}`;
  const [begin, end] = [`# memrepo connect --local${owner}`, "# end of memrepo connect"];
  const block = new RegExp(`^${begin.replace(/[.*()]/g, "\\$&")}\\n(?:/.*\\n)*${end}$`, "m");
  const patterns = paths.map((path) => `/${path.replace(/[\\*?[\]]/g, "\\$&").replace(/[\r\n]/g, "?")}`);

  const file = join(git.commonDir, "info", "exclude");
  const before = readIfPresent(file)?.toString() ?? "";
  const rest = cutBlock(before, block);
  const after = paths.length > 0 ? appendBlock(rest, [begin, ...patterns, end], "\n") : rest;
  if (after === before) return;
  mkdirSync(dirname(file), { recursive: true });
  writeWholeFile(file, after);
}
