import { join } from "node:path";
import { type InstructionFile, listInstructions, readInstructions } from "../../store/instructions/files.js";
import { INSTRUCTIONS } from "../../store/layout.js";
import type { Root } from "../../store/root.js";
import { HELD_BACK } from "../../store/view.js";
import { relativePath } from "../../text/paths.js";
import { type FileDocuments, memoryText } from "../documents.js";
import type { Collection } from "./collection.js";
import { takeStamp } from "./stamps.js";
import type { CollectionListing } from "./update.js";

/** Which files git tracks can change only with its index file, so that file's stamp stands for the list. */
export function listInstructionFiles({ git }: Root, { dir, commit }: Collection): CollectionListing {
  const index = join(git?.gitDir ?? dir, "index");
  const stamp = takeStamp(index, Date.now());
  const { files, warnings } = listInstructions(dir, commit);
  return { paths: files, folders: warnings.length > 0 ? [] : [[relativePath(dir, index), stamp]], warnings };
}

/** Each section of an instruction file is one document. */
export async function instructionReader({ dir, commit }: Collection): Promise<(path: string) => FileDocuments> {
  const { sectionsOf } = await import("../../store/instructions/sections.js");
  const documentsOf = (file: InstructionFile): FileDocuments["documents"] =>
    sectionsOf(file).map(({ id, title, summary, body, bodyLine, headings }) => ({
      facts: { id, path: file.path, layer: INSTRUCTIONS, status: "active", line: bodyLine },
      text: memoryText({ title, summary, body, keywords: [file.path, ...headings.slice(0, -1)].join("\n") }),
    }));
  return (path) => {
    const { files, warnings } = readInstructions(dir, commit, [path]);
    if (commit && readInstructions(dir, undefined, [path]).files[0]?.text !== files[0]?.text)
      warnings.push(`${HELD_BACK}: ${path}`);
    return { documents: files.flatMap(documentsOf), warnings };
  };
}
