import { LIMITS } from "../limits.js";
import { findFrontmatter } from "../store/frontmatter.js";
import { CONFIG_FILE } from "../store/layout.js";
import { brokenFile, type MemoryFile } from "../store/memory-file.js";
import { readMemoryFile } from "../store/read-memories.js";
import type { Root } from "../store/root.js";
import type { Tree } from "../store/tree.js";
import { decodeText, detectFormat, toLf } from "../text/encoding.js";
import { isMarkdown, listTeamFiles, type TeamListing } from "./list-files.js";

export { isMarkdown };

const MAX_HEADER_LENGTH = 20_000;

/** The team's files: the root's Markdown and its config. What cannot be read comes back with a `problem`. */
export function readTeamFiles(root: Root, { tree, paths, skipped }: TeamListing = listTeamFiles(root)): MemoryFile[] {
  const config = tree.read(CONFIG_FILE);
  return [
    ...(config ? [toPlainFile(CONFIG_FILE, config)] : []),
    ...paths.filter(isMarkdown).flatMap((path) => readBoundedFile(tree, path) ?? []),
    ...skipped.map(({ path, reason }) =>
      brokenFile(path, "", 0, `Not read: ${reason}. Move it into the root's folders.`),
    ),
  ];
}

function readBoundedFile(tree: Tree, path: string): MemoryFile | undefined {
  let refused: MemoryFile | undefined;
  const read = (): Buffer | undefined => {
    const bytes = tree.read(path);
    refused = bytes && refuseLongHeader(path, bytes);
    return refused ? undefined : bytes;
  };
  return readMemoryFile({ list: tree.list, read }, path) ?? refused;
}

/** The YAML parser is super-linear, so a header of absurd length is a finding before it is parsed. */
export function refuseLongHeader(path: string, bytes: Buffer): MemoryFile | undefined {
  if (bytes.length <= MAX_HEADER_LENGTH || bytes.length > LIMITS.fileBytes) return undefined;
  const text = new TextDecoder(detectFormat(bytes).encoding).decode(bytes);
  const header = findFrontmatter(text);
  if (header.kind !== "closed" || header.headerEnd - header.headerStart <= MAX_HEADER_LENGTH) return undefined;
  return brokenFile(
    path,
    toLf(text),
    0,
    `The frontmatter is over ${MAX_HEADER_LENGTH} characters. Move the detail into the body.`,
  );
}

export function toPlainFile(path: string, bytes: Buffer): MemoryFile {
  return { path, text: toLf(decodeText(bytes, path)), frontmatter: { kind: "none", bodyStart: 0 } };
}
