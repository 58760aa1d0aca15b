import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { changedFile, type FileChange } from "./plan.js";
import { PRIVATE_FILE_MODE, preparePrivateFile } from "./private.js";
import type { Root } from "./root.js";
import { publishDraft, removeFile, writeDraft } from "./whole-file.js";

type Change = Pick<FileChange, "place" | "path" | "after">;

/** The part of a change that needs space. Nothing that a reader sees is changed yet. */
export function prepareChange(root: Root, change: Change): void {
  if (change.after === undefined) return;
  if (change.place === "private") {
    writeDraft(preparePrivateFile(root, change.path), change.after, PRIVATE_FILE_MODE);
    return;
  }
  const file = changedFile(root, change);
  mkdirSync(dirname(file), { recursive: true });
  writeDraft(file, change.after);
}

export function completeChange(root: Root, change: Change): void {
  if (change.after === undefined) removeFile(changedFile(root, change));
  else publishDraft(changedFile(root, change));
}

export function makeChange(root: Root, change: Change): void {
  prepareChange(root, change);
  completeChange(root, change);
}
