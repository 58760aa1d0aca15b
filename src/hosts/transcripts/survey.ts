import { type Dirent, existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, parse, resolve } from "node:path";
import { locateGit } from "../../store/git/locate.js";
import { tryGit } from "../../store/git/run.js";
import type { Root } from "../../store/root.js";
import { explainSystemError, ifPossible, MemrepoError, systemCode } from "../../text/errors.js";
import { isInside, isMissing, realPath } from "../../text/paths.js";
import { type JsonObject, RecordSplitter, TranscriptInput } from "./input.js";

export const JSON_LINES = /\.jsonl$/;

/** Where a host keeps its files: what its variable says, else a folder in the user's home. */
export function hostFolder(name: string, variable?: string): string {
  return resolve((variable && process.env[variable]) || join(homedir(), name));
}

/** One look through a host's files. What cannot be read becomes a warning, and the rest goes on. */
export class Survey {
  readonly files: string[] = [];
  readonly warnings: string[] = [];

  constructor(readonly project: ProjectFolders) {}

  /** The names in a folder, in order. A missing folder has none. */
  list(folder: string, wanted: (entry: Dirent) => boolean): string[] {
    try {
      const entries = readdirSync(folder, { withFileTypes: true });
      return entries.flatMap((entry) => (wanted(entry) ? entry.name : [])).sort();
    } catch (error) {
      if (!isMissing(error)) this.passOver(folder, error);
      return [];
    }
  }

  listFolders(folder: string): string[] {
    return this.list(folder, (entry) => entry.isDirectory() || entry.isSymbolicLink());
  }

  /** The paths of the files whose names match. */
  listFiles(folder: string, name: RegExp): string[] {
    return this.list(folder, (entry) => entry.isFile() && name.test(entry.name)).map((file) => join(folder, file));
  }

  /** Keeps a file if the first record that can tell says that it is this project's. No more of it is read. */
  async consider(file: string, isOurs: Judge): Promise<void> {
    try {
      const verdict = await findVerdict(file, isOurs);
      if (verdict) this.files.push(file);
      else if (verdict === undefined) this.warnings.push(`${file} was left out: no record in it names its project.`);
    } catch (error) {
      this.passOver(file, error);
    }
  }

  passOver(path: string, error: unknown): void {
    if (!(error instanceof MemrepoError) && systemCode(error) === undefined) throw error;
    const { message } = explainSystemError(error) as Error;
    this.warnings.push(message.includes(path) ? message : `${path} was left out: ${message}`);
  }
}

type Judge = (record: JsonObject) => boolean | undefined;

async function findVerdict(file: string, judge: Judge): Promise<boolean | undefined> {
  const splitter = new RecordSplitter();
  for await (const chunk of new TranscriptInput(file)) {
    for (const piece of splitter.push(chunk)) {
      const verdict = "record" in piece ? judge(piece.record) : undefined;
      if (verdict !== undefined) return verdict;
    }
  }
  return undefined;
}

/** The folders in which a session is this project's. */
export interface ProjectFolders {
  /** The top of each work tree. */
  tops: string[];
  /** True for a work tree and its subfolders, even deleted ones, but not for another repository nested there. */
  includes(folder: unknown): boolean;
}

export function findProjectFolders({ project, git }: Root): ProjectFolders {
  const hasWorktrees = git !== undefined && existsSync(join(git.commonDir, "worktrees"));
  const listing = (hasWorktrees && tryGit(project, ["worktree", "list", "--porcelain"])) || "";
  const listed = [...listing.matchAll(/^worktree (.+)$(?!\nbare)/gm)].flatMap(([, path]) => path ?? []);
  const tops = [...new Set([project, ...listed].flatMap((top) => [top, realPath(top) ?? top]))];
  const repository = git && realPath(git.commonDir);

  function includes(folder: unknown): boolean {
    if (typeof folder !== "string" || !isAbsolute(folder) || folder.includes("\0")) return false;
    // Another project's folder may be closed to us, which is no fault of this one.
    const path = ifPossible(() => realPath(folder)) ?? folder;
    const around = tops.filter((top) => isInside(top, path));
    if (around.length === 0) return false;
    const found = locateGit(path);
    const isOwnRepository = found !== undefined && around.some((top) => isInside(top, found.workTree));
    return !isOwnRepository || realPath(found.commonDir) === repository;
  }

  return { tops, includes };
}

/** Claude Code cuts a longer slug and adds a hash. */
const COMPARED_LENGTH = 100;

/** Hosts name a project's folder after its path, with dashes for all but letters and digits. Runs of them vary. */
function toWords(path: string): string {
  return (path.toLowerCase().match(/[a-z\d]+/g) ?? []).map((word) => `${word}-`).join("");
}

/** Whether a slug could stand for one of these folders or a subfolder. Other paths can give the same slug. */
export function mayBeWithin(slug: string, tops: readonly string[]): boolean {
  return tops.some((top) => toWords(slug).startsWith(toWords(top.slice(0, COMPARED_LENGTH)).slice(0, -1)));
}

/** Every existing folder that has this slug, on the drives of the given folders. */
export function findFoldersOfSlug(slug: string, tops: readonly string[]): string[] {
  const drives = new Set(tops.map((top) => parse(top).root));
  return [...drives].flatMap((drive) => descend(drive, toWords(slug)));
}

function descend(folder: string, words: string): string[] {
  if (!words.startsWith(toWords(folder))) return [];
  const deeper = listSubfolders(folder).flatMap((name) => descend(join(folder, name), words));
  return toWords(folder) === words ? [folder, ...deeper] : deeper;
}

/** A folder that the user cannot list holds none of their projects. */
function listSubfolders(folder: string): string[] {
  const entries = ifPossible(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.flatMap((entry) => (entry.isDirectory() ? entry.name : []));
}
