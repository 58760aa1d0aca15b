import { posix } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { listIndexEntries } from "../../check/validate/rules/links.js";
import { INDEX_FILE, isPrivate, layerOf, MEMORIES } from "../../store/layout.js";
import { editText } from "../../store/memory/edit-fields.js";
import { parseMemoryFile } from "../../store/memory/file.js";
import { type Memory, textOf } from "../../store/memory/memory.js";
import type { Root } from "../../store/root.js";
import { folderTree } from "../../store/tree.js";
import type { Plan } from "../../store/write/plan.js";
import { isYamlMap } from "../../store/yaml/simple.js";
import { positionAt } from "../../text/lines.js";
import { fileChange } from "./change.js";

const WIKI_LINK = /\[\[([^[\]|#\n]+)/g;
const FILE_LINK = /\]\((?:<([^<>\n#]+)|([^\s()#]+))/g;

/** Makes the index's bullets follow a file, or drops them when it turns private. */
export function planIndexUpdate(root: Root, from: string, to: string): Plan {
  const bytes = folderTree(root.dir).read(INDEX_FILE);
  if (!bytes) return [];
  const index = parseMemoryFile(INDEX_FILE, bytes);
  const bullets = listIndexEntries(index).filter(({ target }) => posix.join(MEMORIES, target) === from);
  const numbers = new Set(bullets.map(({ offset }) => positionAt(index.text, offset).line));
  if (numbers.size === 0) return [];
  // Only the layer's folder changes, so the rest stays however it was escaped.
  const folder = new RegExp(String.raw`(?<![\w-])(?<!\w/)${layerOf(from)}/`, "g");
  const follow = (line: string): string => (isPrivate(layerOf(to)) ? "" : line.replace(folder, `${layerOf(to)}/`));
  const edited = editText(bytes, (text) =>
    text
      .split(/(?<=\n|\r(?!\n))/)
      .map((line, offset) => (numbers.has(offset + 1) ? follow(line) : line))
      .join(""),
  );
  return [fileChange(INDEX_FILE, bytes, edited)];
}

/** Names the links that a move breaks: any by path, and those by id when the memory leaves the tracked layers. */
export function linkWarnings(memory: Memory, to: string, all: readonly Memory[]): string[] {
  const tracked = all.filter((other) => other !== memory && !isPrivate(other.layer));
  const inward = tracked.filter(
    (other) =>
      linkedFiles(other.body, other.path).includes(memory.path) ||
      (isPrivate(layerOf(to)) && linkedIds(other).includes(memory.id)),
  );
  const fromNewPlace = linkedFiles(memory.body, to);
  const outward = linkedFiles(memory.body, memory.path).filter((path, index) => path !== fromNewPlace[index]);
  return [
    ...inward.map(({ id, path }) => `${id} (${path}) still links to ${memory.id}. Correct or remove that link.`),
    ...outward.map((path) => `Its own link to ${path} is relative to its old folder. Correct it.`),
  ];
}

function linkedIds({ body, supersedes, fields }: Memory): string[] {
  const related = [fields.relations ?? []].flat().map((relation) => (isYamlMap(relation) ? textOf(relation.to) : ""));
  const inBody = [...body.matchAll(WIKI_LINK)].map(([, id = ""]) => id.trim());
  return [...supersedes, ...related, ...inBody].map((id) => id.normalize("NFC"));
}

function linkedFiles(body: string, path: string): string[] {
  return [...body.matchAll(FILE_LINK)]
    .map(([, bracketed, bare = ""]) => bracketed ?? bare)
    .filter((url) => !/^(?:\/|[a-z][a-z+.-]+:)/i.test(url))
    .map((url) => posix.join(posix.dirname(path), unescapeUrl(url)));
}
