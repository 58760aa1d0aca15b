import { join } from "node:path";
import { SIDECAR } from "./layout.js";
import type { Root } from "./root.js";

/**
 * Where a write is recorded until it is complete.
 * In git it lies in git's own folder, so that a clone cannot bring one along.
 */
export function journalFile(root: Root): string {
  if (!root.git) return join(root.privateDir, SIDECAR, "indexes", "journal.json");
  const rootName = encodeURIComponent(root.dir.slice(root.project.length + 1));
  return join(root.git.gitDir, "memrepo", `journal-${rootName.slice(-120)}.json`);
}
