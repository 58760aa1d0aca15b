import type { MemoryFile } from "../../store/memory-file.js";
import { decodePath } from "../../text/markdown/links.js";
import { blankFences } from "../../text/markdown/parse.js";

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
