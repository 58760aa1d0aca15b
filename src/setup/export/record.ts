import type { Root } from "../../store/root.js";
import { projectPath } from "../../store/root.js";
import { folderTree } from "../../store/tree.js";
import { decodeText } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";

export const EXPORT_TARGETS = ["agents-md", "claude-code", "gemini-cli", "cursor", "copilot"] as const;
export type ExportTarget = (typeof EXPORT_TARGETS)[number];

/** What was exported. It is committed, so that any clone can renew, check or remove the export. */
export interface ExportRecord {
  targets: ExportTarget[];
  /** By path in the project. `isOwn`: export made the file, and deletes it with its block. `ids`: the rules in it. */
  files: Record<string, { isOwn?: boolean; ids?: string[] }>;
}

export function recordPath(root: Root): string {
  return projectPath(root, "exports.json");
}

export function readRecord(root: Root): ExportRecord {
  const path = recordPath(root);
  const bytes = folderTree(root.project).read(path);
  try {
    const { targets = [], files = {} } = bytes ? JSON.parse(decodeText(bytes, path)) : {};
    const isSound = Object.values<ExportRecord["files"][string]>(files).every(({ ids = [] }) =>
      ids.every((id) => typeof id === "string"),
    );
    if (isSound) return { targets: EXPORT_TARGETS.filter((target) => targets.includes(target)), files };
  } catch {
    // Reported below, like any other damage.
  }
  throw new MemrepoError(
    "damaged-receipt",
    `${path}, the record of what export wrote, is damaged. Restore it, or delete it and export again. Nothing was changed.`,
  );
}

export function formatRecord(record: ExportRecord): Buffer | undefined {
  return record.targets.length > 0 ? Buffer.from(`${JSON.stringify(record, undefined, 2)}\n`) : undefined;
}
