import { readdirSync } from "node:fs";
import { join } from "node:path";
import isReceipt from "#shapes/receipt";
import { parseJson } from "../../hosts/transcripts/format.js";
import { gitRecords } from "../../store/git/run.js";
import { AGENTS } from "../../store/layout.js";
import { projectPath, type Root, realName } from "../../store/root.js";
import { folderTree } from "../../store/tree.js";
import { type Plan, Stage } from "../../store/write/plan.js";
import { decodeText, detectFormat, detectLineEnd, encodeText } from "../../text/encoding.js";
import { ifPossible, MemrepoError, systemCode } from "../../text/errors.js";
import { withFolders } from "../../text/paths.js";

export function unusableSettings(place: string, cause: string): MemrepoError {
  return new MemrepoError(
    "unusable-settings",
    `${place}: ${cause}. Nothing was written; mend it and run connect again.`,
  );
}

/** The changes of one `connect`, before any is made. Paths are relative to the project. */
export class ConnectPlan {
  readonly warnings = new Set<string>();
  readonly skipped = new Set<string>();
  /** Every file that holds, or would hold, a part of the connection. */
  readonly visited = new Set<string>();
  readonly #stage: Stage;

  constructor(
    readonly root: Root,
    readonly receipt: Receipt,
    readonly isLocal: boolean,
  ) {
    this.#stage = new Stage(folderTree(root.project), "project");
  }

  /** One name for a file that two hosts reach through a link. */
  realName(path: string): string {
    return realName(this.root, path);
  }

  isTracked(path: string): boolean {
    const { git, project } = this.root;
    return git !== undefined && gitRecords(project, ["ls-files", "-z", "--", this.realName(path)]).length > 0;
  }

  read(path: string): Buffer | undefined {
    try {
      return this.#stage.read(this.realName(path));
    } catch (error) {
      // The system's own error does not name the file.
      throw systemCode(error) === "EISDIR"
        ? unusableSettings(path, "This is a folder where a file is expected")
        : error;
    }
  }

  /** Undefined content deletes the file. */
  write(path: string, content: Buffer | undefined): void {
    const name = this.realName(path);
    if (this.isLocal && this.isTracked(name)) {
      const advice = 'Use connect without --local, or your own settings in the host ("memrepo hook", "memrepo mcp").';
      this.warnings.add(`${path} is tracked by git, so --local left it unchanged. ${advice}`);
      this.skipped.add(path);
      return;
    }
    if (content && !this.read(name)) this.#noteEmptyFolder(name);
    this.#stage.write(name, content);
  }

  /** Changes a file's text and keeps its encoding. A file that this leaves empty goes, unless it began so. */
  edit(path: string, change: (text: string, lineEnd: string) => string): void {
    const bytes = this.read(path);
    const before = bytes ? decodeText(bytes, path) : "";
    const after = change(before, detectLineEnd(before));
    this.visited.add(this.realName(path));
    if (after === before) return;
    const { wasEmpty } = this.receipt;
    const isGone = after === "" && wasEmpty[path] === undefined;
    if (after === "") delete wasEmpty[path];
    else if (bytes && before === "") wasEmpty[path] = "";
    this.write(path, isGone ? undefined : encodeText(after, detectFormat(bytes ?? Buffer.alloc(0))));
  }

  changes(): Plan {
    return this.#stage.plan();
  }

  #noteEmptyFolder(path: string): void {
    for (const folder of withFolders(path).slice(0, -1))
      if (ifPossible(() => readdirSync(join(this.root.project, folder)))?.length === 0)
        this.receipt.wasEmpty[`${folder}/`] = "";
  }
}

export const TARGETS = [...AGENTS, "agents-md"] as const;
export type Target = (typeof TARGETS)[number];

/** What `--remove` cannot tell from the files themselves. The team's is committed, so any clone can undo. */
export interface Receipt {
  hosts: Target[];
  /** Files, folders and JSON containers (`file#path`) that were there but empty, with the white space they held. */
  wasEmpty: Record<string, string>;
  /** Additions that do not look like ours: a `version` key, the user's own capture setting. */
  added: string[];
  /** A hash of each skill file as it was written, to tell an older release from the user's edit. */
  skills: Record<string, string>;
  /** What `--local` keeps out of git. */
  excluded: string[];
}

export function receiptPath(root: Root, isLocal: boolean): string {
  return projectPath(root, isLocal ? "connections.local.json" : "connections.json");
}

export function readReceipt(root: Root, isLocal: boolean): Receipt {
  const path = receiptPath(root, isLocal);
  const bytes = folderTree(root.project).read(path);
  const stored: unknown = bytes ? parseJson(decodeText(bytes, path)) : {};
  if (!isReceipt(stored))
    throw new MemrepoError(
      "damaged-receipt",
      `${path}, the record of what connect wrote, is damaged. Restore or delete it.`,
    );
  const { hosts = [], wasEmpty = {}, added = [], skills = {}, excluded = [] } = stored as Partial<Receipt>;
  return { hosts: TARGETS.filter((target) => hosts.includes(target)), wasEmpty, added, skills, excluded };
}

/** Empty once no host is left. */
export function formatReceipt(receipt: Receipt): string {
  const filled = Object.entries(receipt).filter(([, value]) => Object.keys(value).length > 0);
  return receipt.hosts.length > 0 ? `${JSON.stringify(Object.fromEntries(filled), undefined, 2)}\n` : "";
}
