import { type Dirent, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { explainSystemError, MemrepoError, systemCode } from "../../text/errors.js";
import { isMissing } from "../../text/paths.js";
import type { ProjectFolders } from "./project-folders.js";
import { type JsonObject, RecordSplitter } from "./record-splitter.js";
import { TranscriptInput } from "./transcript-input.js";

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
  async consider(file: string, isOurs: (record: JsonObject) => boolean | undefined): Promise<void> {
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

async function findVerdict(
  file: string,
  judge: (record: JsonObject) => boolean | undefined,
): Promise<boolean | undefined> {
  const splitter = new RecordSplitter();
  for await (const chunk of new TranscriptInput(file)) {
    for (const piece of splitter.push(chunk)) {
      const verdict = "record" in piece ? judge(piece.record) : undefined;
      if (verdict !== undefined) return verdict;
    }
  }
  return undefined;
}
