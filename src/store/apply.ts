import { existsSync, mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { MemrepoError } from "../errors.js";
import { journalFile } from "./journal.js";
import { withLock } from "./lock.js";
import { readIfPresent } from "./paths.js";
import { assertPersonalIsIgnored } from "./personal-guard.js";
import { changedFile, type FileChange, isSameContent, type Place, type Plan } from "./plan.js";
import { PRIVATE_FILE_MODE, preparePrivateFile } from "./private.js";
import type { Root } from "./root.js";

/** Makes all of a plan's changes, or none. */
export async function applyPlan(root: Root, plan: Plan): Promise<void> {
  if (plan.length === 0) return;
  assertPersonalIsIgnored(root, plan);
  await withLock(root, () => {
    finishJournal(root);
    const edited = plan.find((change) => !holds(root, change, change.before));
    if (edited) {
      throw new MemrepoError(
        "changed-meanwhile",
        `${edited.path} changed after memrepo read it, so nothing was written. Run the command again.`,
      );
    }
    if (plan.length > 1) writeJournal(root, plan);
    try {
      for (const change of plan) write(root, change, change.after);
    } catch (error) {
      for (const change of plan) if (holds(root, change, change.after)) write(root, change, change.before);
      rmSync(journalFile(root), { force: true });
      throw error;
    }
    rmSync(journalFile(root), { force: true });
  });
}

/** Completes a plan whose process was killed halfway. */
export async function finishInterruptedWrite(root: Root): Promise<void> {
  await withLock(root, () => finishJournal(root));
}

interface JournalEntry {
  place: Place;
  path: string;
  before?: string;
  after?: string;
}

function writeJournal(root: Root, plan: Plan): void {
  const entries = plan.map(
    ({ place, path, before, after }): JournalEntry => ({
      place,
      path,
      before: before?.toString("base64"),
      after: after?.toString("base64"),
    }),
  );
  mkdirSync(dirname(journalFile(root)), { recursive: true });
  writeFileAtomic.sync(journalFile(root), JSON.stringify(entries), { mode: PRIVATE_FILE_MODE });
}

function finishJournal(root: Root): void {
  if (!existsSync(journalFile(root))) return;
  const decode = (content: string | undefined): Buffer | undefined =>
    content === undefined ? undefined : Buffer.from(content, "base64");
  for (const { place, path, before, after } of readJournal(root)) {
    // Outside git the journal lies in the root, where anyone may have put it, so it stays within the root.
    if (place === "project" && !root.git) continue;
    const change = { place, path, before: decode(before), after: decode(after) };
    // A file that someone has edited since is theirs to keep.
    if (holds(root, change, change.before)) write(root, change, change.after);
  }
  rmSync(journalFile(root), { force: true });
}

function readJournal(root: Root): JournalEntry[] {
  try {
    return [...(JSON.parse(String(readIfPresent(journalFile(root)))) as JournalEntry[])];
  } catch {
    throw new MemrepoError(
      "damaged-journal",
      `${journalFile(root)}, the record of an interrupted write, is damaged. Delete it, then run "memrepo validate".`,
    );
  }
}

function holds(root: Root, change: FileChange, content: Buffer | undefined): boolean {
  return isSameContent(readIfPresent(changedFile(root, change)), content);
}

function write(root: Root, change: FileChange, content: Buffer | undefined): void {
  const file = changedFile(root, change);
  if (content === undefined) {
    rmSync(file, { force: true });
  } else if (change.place === "private") {
    writeFileAtomic.sync(preparePrivateFile(root, change.path), content, { mode: PRIVATE_FILE_MODE });
  } else {
    mkdirSync(dirname(file), { recursive: true });
    writeFileAtomic.sync(file, content);
  }
}
