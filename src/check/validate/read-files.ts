import { CONFIG_FILE } from "../../store/layout.js";
import { brokenFile, type MemoryFile } from "../../store/memory-file.js";
import { readMemoryFile } from "../../store/read-memories.js";
import type { Root } from "../../store/root.js";
import { decodeText, toLf } from "../../text/encoding.js";
import { flatMapWithProgress } from "../../text/progress.js";
import { isMarkdown, listTeamFiles, type TeamListing } from "./list-files.js";

export { isMarkdown };

/** The team's files: the root's Markdown and its config. What cannot be read comes back with a `problem`. */
export function readTeamFiles(root: Root, { tree, paths, skipped }: TeamListing = listTeamFiles(root)): MemoryFile[] {
  const config = tree.read(CONFIG_FILE);
  return [
    ...(config ? [toPlainFile(CONFIG_FILE, config)] : []),
    ...flatMapWithProgress(root, "Reading files", paths.filter(isMarkdown), (path) => readMemoryFile(tree, path) ?? []),
    ...skipped.map(({ path, reason }) =>
      brokenFile(path, "", 0, `Not read: ${reason}. Move it into the root's folders.`),
    ),
  ];
}

export function toPlainFile(path: string, bytes: Buffer): MemoryFile {
  return { path, text: toLf(decodeText(bytes, path)), frontmatter: { kind: "none", bodyStart: 0 } };
}
