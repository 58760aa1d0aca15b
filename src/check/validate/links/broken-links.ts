import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { LIMITS } from "../../../text/limits.js";
import { type Link, parseLinks, scanLinks } from "../../../text/markdown/links.js";
import { isInside, locateInside } from "../../../text/paths.js";
import { oncePerRoot } from "../once-per-root.js";
import type { CheckedFile, CheckedRoot } from "../rule.js";
import { knownIds } from "../supersedes.js";

interface BrokenLinks {
  /** Offsets are into the file's text. */
  links: Array<Link & { path: string }>;
  /** The files whose links are unknown, because their Markdown could not be parsed in time. */
  unchecked: string[];
}

const RETIRED = ["superseded", "deprecated"];

export const findBrokenLinks = oncePerRoot((checked): BrokenLinks => {
  const result: BrokenLinks = { links: [], unchecked: [] };
  const tests = { path: pathTest(checked), wiki: nameTest(checked) };
  for (const { path, text, frontmatter } of [...checked.files.values()].filter(hasLiveLinks)) {
    const holds = ({ kind, target }: Omit<Link, "offset">): boolean => tests[kind](target, path);
    const body = text.slice(frontmatter.bodyStart);
    const likely = scanLinks(body);
    if (likely && likely.length <= LIMITS.links && likely.every(holds)) continue;
    const links = parseLinks(body);
    if (links === undefined || links.length > LIMITS.links) result.unchecked.push(path);
    else {
      for (const link of links)
        if (!holds(link)) result.links.push({ ...link, path, offset: frontmatter.bodyStart + link.offset });
    }
  }
  return result;
});

// A retired memory is history, and may speak of what is gone.
function hasLiveLinks({ fields, memory }: CheckedFile): boolean {
  return fields !== undefined && !RETIRED.includes(memory?.status ?? "");
}

/** As on a forge: a path starts at its own file's folder, or with `/` at the top of the project. */
function pathTest({ root, files }: CheckedRoot): (target: string, from: string) => boolean {
  const known = new Map<string, boolean>();
  const exists = (file: string): boolean =>
    isInside(root.project, file) && existsSync(file) && locateInside(root.project, file) !== undefined;
  return (target: string, from: string): boolean => {
    const isFromTop = target.startsWith("/");
    const path = isFromTop ? target : posix.join(posix.dirname(from), target);
    if (files.has(path)) return true;
    if (!known.has(path)) known.set(path, exists(join(isFromTop ? root.project : root.dir, path)));
    return known.get(path) === true;
  };
}

/** A wiki link names an id or, as note editors write it, a file in any case. */
function nameTest(checked: CheckedRoot): (target: string) => boolean {
  const fold = (name: string): string => name.normalize("NFC").toLowerCase().replace(/\.md$/, "");
  let names: Set<string> | undefined;
  return (target: string): boolean => {
    if (knownIds(checked).has(target.normalize("NFC"))) return true;
    names ??= new Set(checked.listing.paths.flatMap((path) => listEndings(fold(path))));
    return names.has(fold(target));
  };
}

function listEndings(path: string): string[] {
  return path.split("/").map((_, index, steps) => steps.slice(index).join("/"));
}
