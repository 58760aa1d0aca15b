import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { tryGit } from "../../../store/git/run.js";
import { INDEX_FILE } from "../../../store/layout.js";
import { isInside, locateInside, realPath, relativePath } from "../../../text/paths.js";
import type { Area, Collector } from "./collector.js";

/** The folders in which hosts keep rules and memory. People often hide them from git, or link them. */
export const HOST_FOLDER =
  /(?:^|\/)(?:\.claude|\.cursor|\.github|\.clinerules|\.gemini|\.kiro|\.windsurf|\.roo|\.junie|\.serena|\.learnings|memory-bank)(?:\/|$)/;
const NEVER_ENTERED = /^(?:\.git|node_modules|\.venv|site-packages|\.obsidian|\.trash|\.inbox)$/;
const INSTRUCTION_FILES = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"];

/** The files below a folder, shallow ones first. A folder that is left out is named, if it may hold any of interest. */
export function listFiles(collector: Collector, start: string, area: Area): string[] {
  const ignored = listIgnoredFolders(start, area);
  const files: string[] = [];
  const folders = [start];
  const linked = new Set<string>();

  function visit(path: string, isLink: boolean): void {
    const place = relativePath(area.top, path);
    const isHosts = HOST_FOLDER.test(place) || place === "memory";
    if (NEVER_ENTERED.test(basename(path)) || collector.isOwn(path) || collector.isExtended(path)) return;
    if (isLink) {
      const target = locateInside(area.boundary, path);
      if (!target) collector.skip(path, "it is a link to a folder outside, which is not followed");
      if (!target || !isHosts || linked.has(target) || isInside(target, path)) return;
      linked.add(target);
    }
    const reason = whyLeftOut(path) ?? (ignored.has(path) && !isHosts ? "git ignores it" : undefined);
    if (reason === undefined) folders.push(path);
    else if (isHosts || !ignored.has(path) || INSTRUCTION_FILES.some((name) => existsSync(join(path, name)))) {
      collector.skip(path, reason);
    }
  }

  for (const folder of folders) {
    collector.attempt(folder, () => {
      const entries = readdirSync(folder, { withFileTypes: true }).sort((one, other) =>
        one.name < other.name ? -1 : 1,
      );
      for (const entry of entries) {
        const path = join(folder, entry.name);
        const isLink = entry.isSymbolicLink();
        if (isLink ? isFolder(path) : entry.isDirectory()) visit(path, isLink);
        else files.push(path);
      }
    });
  }
  return files;
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function whyLeftOut(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return "it is another repository; import it by name if you want it";
  if (existsSync(join(folder, INDEX_FILE))) return "it is a memory root; list it under extends to use it";
  return undefined;
}

/** Build output and vendored code hold other people's instruction files. */
function listIgnoredFolders(start: string, { boundary }: Area): Set<string> {
  if (!existsSync(join(boundary, ".git"))) return new Set();
  const listing = [
    "-c",
    "core.fsmonitor=false",
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--directory",
  ];
  const folders = (tryGit(boundary, listing) ?? "").split("\0").filter((path) => path.endsWith("/"));
  return new Set(folders.map((path) => resolve(boundary, path)).filter((path) => path !== realPath(start)));
}
