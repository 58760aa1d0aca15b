import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { gitRecords } from "../../../store/git/run.js";
import { INDEX_FILE } from "../../../store/layout.js";
import { isInside, locateInside, relativePath } from "../../../text/paths.js";
import type { Area, Collector } from "./collector.js";

/** Absolute paths. A folder that git ignores stands for all that is in it. */
export interface GitFiles {
  shared: Set<string>;
  ignored: Set<string>;
}

/** The folders in which hosts keep rules and memory. People often hide them from git, or link them. */
export const HOST_FOLDER =
  /(?:^|\/)(?:\.claude|\.cursor|\.github|\.clinerules|\.gemini|\.kiro|\.windsurf|\.roo|\.junie|\.serena|\.learnings|memory-bank)(?:\/|$)/;
const NEVER_ENTERED = /^(?:\.git|node_modules|\.venv|site-packages|\.obsidian|\.trash|\.inbox)$/;
const INSTRUCTION_FILES = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"];

/** The files below a folder, shallow ones first. A folder that is left out is named, if it may hold any of interest. */
export function listFiles(collector: Collector, start: string, area: Area): string[] {
  const { ignored } = collector.gitFiles(start);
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
    const reason = whyNotEntered(path) ?? (ignored.has(path) && !isHosts ? "git ignores it" : undefined);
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

function whyNotEntered(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return "it is another repository; import it by name if you want it";
  if (existsSync(join(folder, INDEX_FILE))) return "it is a memory root; list it under extends to use it";
  return undefined;
}

export function listGitFiles(workTree: string): GitFiles {
  const list = (...flags: string[]): Set<string> => {
    const paths = gitRecords(workTree, ["-c", "core.fsmonitor=false", "ls-files", "-z", ...flags]);
    return new Set(paths.map((path) => resolve(workTree, path)));
  };
  return { shared: list("--cached"), ignored: list("--others", "--ignored", "--exclude-standard", "--directory") };
}
