import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { INDEX_FILE, MEMORIES } from "../../../store/layout.js";
import type { MemoryFile } from "../../../store/memory/file.js";
import type { Root } from "../../../store/root.js";
import { LIMITS } from "../../../text/limits.js";
import { decodePath, type Link, parseLinks, scanLinks } from "../../../text/markdown/links.js";
import { blankFences } from "../../../text/markdown/parse.js";
import { isInside, locateInside } from "../../../text/paths.js";
import { durableMemories, knownIds, listRelations } from "../memories.js";
import {
  type CheckedFile,
  type CheckedRoot,
  memoryWith,
  oncePerRoot,
  quote,
  type RootProblem,
  type RootRule,
} from "../rule.js";

const brokenLink: RootRule = {
  id: "broken-link",
  description:
    "A Markdown link or image leads to a file or folder of the project, from its own file's folder or, with a leading `/`, from the top. Code, URLs, the part after `#` and retired memories are not checked.",
  severity: "warning",
  passing: { "memories/rollout_summaries/deploy.md": "See [the map](../memory_index.md#rings).\n" },
  failing: { "memories/rollout_summaries/deploy.md": "See [the map](memory_index.md#rings).\n" },
  checkRoot(checked): RootProblem[] {
    const index = checked.files.get(INDEX_FILE);
    // The index's bullets have their own rule.
    const bullets = new Set(index && listIndexEntries(index).map(({ offset }) => offset));
    return findBrokenLinks(checked)
      .links.filter(({ kind, path, offset }) => kind === "path" && !(path === INDEX_FILE && bullets.has(offset)))
      .map(({ path, offset, target }) => ({
        path,
        at: offset,
        message: `The link to ${quote(target)} leads to no file of the project. Give the path from this file's folder, or with a leading / from the top of the project.`,
      }));
  },
};

const LINKING = { "memories/rollout_summaries/deploy.md": "See [[retries|how we retry]].\n" };

const brokenWikiLink: RootRule = {
  id: "broken-wiki-link",
  description:
    "`[[name]]`, `[[name|label]]` and `[[name#heading]]` name an id or a file of the root. Code and retired memories are not checked.",
  severity: "warning",
  passing: { ...LINKING, "memories/learnings/retries.md": { header: ["id: retries"] } },
  failing: LINKING,
  checkRoot: (checked): RootProblem[] =>
    findBrokenLinks(checked)
      .links.filter(({ kind }) => kind === "wiki")
      .map(({ path, offset, target }) => ({
        path,
        at: offset,
        message: `No memory has the id or file name ${quote(target)}. Correct the link, or put it in backticks if it is not one.`,
      })),
};

const RELATED = memoryWith("relations: [{ type: depends_on, to: timeouts }]");

const brokenRelation: RootRule = {
  id: "broken-relation",
  description: "The `to` of every entry in `relations` is the id of a file in the root.",
  severity: "error",
  passing: { ...RELATED, "memories/learnings/timeouts.md": { header: ["id: timeouts"] } },
  failing: RELATED,
  checkRoot: (checked): RootProblem[] =>
    durableMemories(checked).flatMap((memory) =>
      listRelations(memory)
        .filter(({ to }) => !knownIds(checked).has(to))
        .map(({ to, at }) => ({
          path: memory.path,
          at,
          message: `No memory has the id ${quote(to)}. Correct it, or remove the relation.`,
        })),
    ),
};

const uncheckedMarkdown: RootRule = {
  id: "unchecked-markdown",
  description:
    "A file whose links need a full parse can be parsed in under a second, and has at most 5,000 of them. Otherwise its links are not checked; every other rule still applies.",
  severity: "warning",
  passing: { "memories/rollout_summaries/deploy.md": "- - See [the map](../memory_index.md).\n" },
  failing: { "memories/rollout_summaries/deploy.md": `${"- ".repeat(20_000)}See [the map](map.md).\n` },
  checkRoot: (checked): RootProblem[] =>
    findBrokenLinks(checked).unchecked.map((path) => ({
      path,
      message: "The links were not checked: the Markdown is too long or too deeply nested. Split or flatten it.",
    })),
};

const indexTarget: RootRule = {
  id: "index-target",
  description:
    "`memories/memory_index.md` exists, and each of its bullets is a path that exists, from `memories/`. A bullet that ends in a colon is a heading.",
  severity: "error",
  passing: { "memories/memory_index.md": "- `core/`\n" },
  failing: { "memories/memory_index.md": "- `core/style.md`\n" },
  checkRoot({ root, files }): RootProblem[] {
    const index = files.get(INDEX_FILE);
    if (!index)
      return [{ path: INDEX_FILE, message: "The index is missing. Restore it; memrepo init writes a new one." }];
    return listIndexEntries(index)
      .filter(({ target }) => !exists(root, target))
      .map(({ target, offset }) => ({
        path: INDEX_FILE,
        at: offset,
        message: `${quote(target)} does not exist under ${MEMORIES}/. Correct the path or remove the bullet; write prose as a paragraph.`,
      }));
  },
};

function exists(root: Root, target: string): boolean {
  // Asked first, because a sentence may be too long to resolve as a path.
  const path = join(root.dir, MEMORIES, target);
  return existsSync(path) && locateInside(root.project, path) !== undefined;
}

interface BrokenLinks {
  /** Offsets are into the file's text. */
  links: Array<Link & { path: string }>;
  /** The files whose links are unknown, because their Markdown could not be parsed in time. */
  unchecked: string[];
}

const RETIRED = ["superseded", "deprecated"];

const findBrokenLinks = oncePerRoot((checked): BrokenLinks => {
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

interface IndexEntry {
  /** Relative to `memories/`. */
  target: string;
  offset: number;
}

const BULLET = /^[ \t]*[-*+][ \t]+(?=[^\s*-])/;
const CODE = /^`([^`]+)`/;
const LINK = /^\[[^\]]*\]\((?:<([^>]*)>|([^\s)]*))/;
const URL_SCHEME = /^[a-z][a-z+.-]+:/i;

/** The paths that the index's bullets name: bare, or as leading code or a link that a remark may follow. */
export function listIndexEntries({ text, frontmatter }: MemoryFile): IndexEntry[] {
  const entries: IndexEntry[] = [];
  let offset = frontmatter.bodyStart;
  for (const line of blankFences(text.slice(offset)).split("\n")) {
    const marker = BULLET.exec(line)?.[0];
    const target = marker && readTarget(line.slice(marker.length).trimEnd());
    if (marker && target) entries.push({ target, offset: offset + marker.length });
    offset += line.length + 1;
  }
  return entries;
}

function readTarget(item: string): string | undefined {
  const link = LINK.exec(item);
  if (link) return readLinkTarget(link[1] ?? link[2] ?? "");
  // A sentence with code in it is prose; the blueprint's validator passes over it too.
  const target = CODE.exec(item)?.[1] ?? (item.includes("`") ? undefined : item);
  return target && /[:：]$/.test(target) ? undefined : target;
}

function readLinkTarget(url: string): string | undefined {
  if (URL_SCHEME.test(url)) return undefined;
  const [path = ""] = url.split("#");
  return decodePath(path);
}

export const LINK_RULES = [brokenLink, brokenWikiLink, brokenRelation, uncheckedMarkdown, indexTarget];
