import { AGENTS } from "../../store/layout.js";
import { projectPath, type Root } from "../../store/root.js";
import { folderTree } from "../../store/tree.js";
import { decodeText } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";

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
  try {
    const {
      hosts = [],
      wasEmpty = {},
      added = [],
      skills = {},
      excluded = [],
    } = bytes ? JSON.parse(decodeText(bytes, path)) : {};
    const lists: unknown[][] = [hosts, added, excluded, Object.values(wasEmpty), Object.values(skills)];
    if (lists.every((list) => list.every((item) => typeof item === "string"))) {
      return { hosts: TARGETS.filter((target) => hosts.includes(target)), wasEmpty, added, skills, excluded };
    }
  } catch {
    // Reported below, like any other damage.
  }
  throw new MemrepoError(
    "damaged-receipt",
    `${path}, the record of what connect wrote, is damaged. Restore or delete it.`,
  );
}

/** Empty once no host is left. */
export function formatReceipt(receipt: Receipt): string {
  const filled = Object.entries(receipt).filter(([, value]) => Object.keys(value).length > 0);
  return receipt.hosts.length > 0 ? `${JSON.stringify(Object.fromEntries(filled), undefined, 2)}\n` : "";
}
