import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { MemrepoError } from "../../text/errors.js";
import { shortHash } from "../../text/hash.js";
import { readIfPresent } from "../../text/paths.js";
import { type BranchMove, hasMoved } from "../git/commit.js";
import { journalFile, PRIVATE_FILE_MODE, preparePrivateFile } from "../private/places.js";
import type { Root } from "../root.js";
import { changedFile, type FileChange, type Place, type Plan } from "./plan.js";
import { discardScratch, publishScratch, removeFile, writeScratch, writeWholeFile } from "./whole-file.js";

interface Journal {
  /** `before` is a hash, and `after` is the content in Base64. */
  changes: Array<{ place: Place; path: string; before?: string; after?: string }>;
  /** The changes are due only if this took place. */
  move?: BranchMove;
}

const PLACES: readonly Place[] = ["root", "private", "project"];

/** Records a plan before its first change. */
export function openJournal(root: Root, plan: Plan, move: BranchMove | undefined): void {
  const changes = plan.map(({ place, path, before, after }) => ({
    place,
    path,
    before: hashOf(before),
    after: after?.toString("base64"),
  }));
  mkdirSync(dirname(journalFile(root)), { recursive: true, mode: 0o700 });
  writeWholeFile(journalFile(root), JSON.stringify({ changes, move } satisfies Journal), PRIVATE_FILE_MODE);
}

export function closeJournal(root: Root): void {
  removeFile(journalFile(root));
}

/** Finishes the plan of a killed process, or drops it if its branch never moved. The caller holds the lock. */
export function finishJournal(root: Root): void {
  const journal = readJournal(root);
  if (journal === undefined) return;
  const isDue = journal.move === undefined || (root.git !== undefined && hasMoved(root.project, journal.move));
  for (const { place, path, before, after } of journal.changes) {
    // Outside git the journal lies in the root, where anyone may have put it, so it stays within the root.
    if (place === "project" && !root.git) continue;
    const file = changedFile(root, { place, path });
    discardScratch(file);
    // A file that someone has edited since is theirs to keep.
    if (!isDue || hashOf(readIfPresent(file)) !== before) continue;
    makeChange(root, { place, path, after: after === undefined ? undefined : Buffer.from(after, "base64") });
  }
  closeJournal(root);
}

function readJournal(root: Root): Journal | undefined {
  const bytes = readIfPresent(journalFile(root));
  if (bytes === undefined) return undefined;
  try {
    const journal = JSON.parse(String(bytes)) as Journal;
    if (journal.changes.every(isChange)) return journal;
  } catch {
    // Named below.
  }
  throw new MemrepoError(
    "damaged-journal",
    `${journalFile(root)}, the record of an interrupted write, is damaged. Delete it, then run "memrepo validate".`,
  );
}

function isChange({ place, path, before = "", after = "" }: Journal["changes"][number]): boolean {
  return PLACES.includes(place) && [path, before, after].every((text) => typeof text === "string");
}

function hashOf(content: Buffer | undefined): string | undefined {
  return content && shortHash(content, 32);
}

type Change = Pick<FileChange, "place" | "path" | "after">;

/** The part of a change that needs space. Nothing that a reader sees is changed yet. */
export function prepareChange(root: Root, change: Change): void {
  if (change.after === undefined) return;
  if (change.place === "private") {
    writeScratch(preparePrivateFile(root, change.path), change.after, PRIVATE_FILE_MODE);
    return;
  }
  const file = changedFile(root, change);
  mkdirSync(dirname(file), { recursive: true });
  writeScratch(file, change.after);
}

export function completeChange(root: Root, change: Change): void {
  if (change.after === undefined) removeFile(changedFile(root, change));
  else publishScratch(changedFile(root, change));
}

export function makeChange(root: Root, change: Change): void {
  prepareChange(root, change);
  completeChange(root, change);
}
