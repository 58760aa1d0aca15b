import { readFileSync, statSync } from "node:fs";
import { CONFIG_FILE } from "../../store/layout.js";
import { brokenFile, type MemoryFile, parseMemoryText } from "../../store/memory-file.js";
import { readMemoryFile } from "../../store/read-memories.js";
import type { Root } from "../../store/root.js";
import { decodeText, toLf } from "../../text/encoding.js";
import { LIMITS } from "../../text/limits.js";
import { isMarkdown, listTeamFiles, type TeamListing } from "./list-files.js";

export { isMarkdown };

/** The team's files: the root's Markdown and its config. What cannot be read comes back with a `problem`. */
export function readTeamFiles(root: Root, { tree, paths, skipped }: TeamListing = listTeamFiles(root)): MemoryFile[] {
  const config = tree.read(CONFIG_FILE);
  return [
    ...(config ? [toPlainFile(CONFIG_FILE, config)] : []),
    ...paths.filter(isMarkdown).flatMap((path) => readPlainUtf8(root, path) ?? readMemoryFile(tree, path) ?? []),
    ...skipped.map(({ path, reason }) =>
      brokenFile(path, "", 0, `Not read: ${reason}. Move it into the root's folders.`),
    ),
  ];
}

/**
 * Node reads UTF-8 in one native call, which is faster than reading bytes. The listing has shown that the path
 * stays inside the root. Undefined leaves any other encoding, size or failure to the careful reader.
 */
function readPlainUtf8({ dir }: Root, path: string): MemoryFile | undefined {
  let text: string;
  try {
    if (statSync(`${dir}/${path}`).size > LIMITS.fileBytes) return undefined;
    text = readFileSync(`${dir}/${path}`, "utf8");
  } catch {
    return undefined;
  }
  const isOtherEncoding = text.startsWith("\ufeff") || text.includes("\ufffd") || text.includes("\0");
  return isOtherEncoding ? undefined : parseMemoryText(path, text);
}

export function toPlainFile(path: string, bytes: Buffer): MemoryFile {
  return { path, text: toLf(decodeText(bytes, path)), frontmatter: { kind: "none", bodyStart: 0 } };
}
