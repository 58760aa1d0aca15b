import { MemrepoError } from "../errors.js";
import { readBlobs } from "../git/objects.js";
import { listSessions, readTurns } from "../store/evidence.js";
import { HANDOFF_FILE, SIDECAR } from "../store/layout.js";
import { relativePath } from "../store/paths.js";
import type { Review } from "../store/review.js";
import type { Root } from "../store/root.js";
import { folderTree } from "../store/tree.js";
import type { Turn } from "../store/turn.js";
import { decodeText, toLf } from "../text/encoding.js";
import { byCodeUnit, oneLine, shorten } from "../text/lines.js";
import { type Item, pageItem, toItem } from "./item.js";

export const HANDOFF_ID = "handoff";
const LATEST_TURNS = 10;
const TAIL_BYTES = 256 * 1024;

interface Page {
  id: string;
  path: string;
  name: string;
  read(): Buffer | undefined;
}

/** The hand-off note, and the pages on current and recent sessions. */
export function workPages(root: Root, { base, overrides }: Review, warnings: string[]): Item[] {
  const handoffPath = relativePath(root.dir, `${root.project}/${HANDOFF_FILE}`);
  const readHandoff = (): Buffer | undefined =>
    base && overrides
      ? readBlobs(root.project, [`${base.commit}:${HANDOFF_FILE}`])[0]
      : folderTree(root.project).read(HANDOFF_FILE);
  const privatePage = (id: string, name: string): Page => {
    const path = `${SIDECAR}/indexes/${id}.md`;
    return { id, path, name: `${name}, in ${path}`, read: () => folderTree(root.privateDir).read(path) };
  };
  const pages: Page[] = [
    { id: HANDOFF_ID, path: handoffPath, name: `The hand-off note, in ${HANDOFF_FILE}`, read: readHandoff },
    privatePage("current", "The latest session"),
    privatePage("recent", "Recent sessions"),
  ];
  return pages.flatMap(({ id, path, name, read }) => {
    try {
      const bytes = read();
      const text = bytes && toLf(decodeText(bytes, path)).trim();
      return text ? [pageItem(id, path, 2, name, text)] : [];
    } catch (error) {
      if (!(error instanceof MemrepoError)) throw error;
      warnings.push(`Skipped ${error.message}`);
      return [];
    }
  });
}

/** The turns with these ids, in that order. */
export function namedTurns(root: Root, wanted: ReadonlyArray<{ id: string; path: string }>): Item[] {
  const found = new Map<string, Item>();
  for (const { session, path, file } of listSessions(root)) {
    if (!wanted.some((match) => match.path === path)) continue;
    for (const turn of readTurns(file)) {
      const id = `${session}#${turn.id}`;
      if (wanted.some((match) => match.id === id)) found.set(id, turnItem(id, path, turn));
    }
  }
  return wanted.flatMap(({ id }) => found.get(id) ?? []);
}

/** How the latest session ended. */
export function latestTurns(root: Root): Item[] {
  const [latest] = listSessions(root).sort((a, b) => b.mtimeMs - a.mtimeMs || byCodeUnit(a.path, b.path));
  if (latest === undefined) return [];
  const turns = [...readTurns(latest.file, Math.max(0, latest.size - TAIL_BYTES))].filter(
    ({ role }) => role !== "tool",
  );
  return turns.slice(-LATEST_TURNS).map((turn) => turnItem(`${latest.session}#${turn.id}`, latest.path, turn));
}

function turnItem(id: string, path: string, { role, name, timestamp, text }: Turn): Item {
  const lead = oneLine(`- ${timestamp ? `(${timestamp.slice(0, 10)})` : ""} ${name ?? role} said:`);
  return toItem(id, path, 3, { full: `${lead} ${oneLine(text)}`, brief: `${lead} ${shorten(text, 200)}` });
}
