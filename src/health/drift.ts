import { isAbsolute, join } from "node:path";
import type { DiffOptions, DiffResult } from "../check/diff/diff.js";
import { changedFiles } from "../store/git/changes.js";
import { tryGit } from "../store/git/run.js";
import { DURABLE_LAYERS, isDurable } from "../store/layout.js";
import { readMarks, splitSource } from "../store/memory/imported.js";
import { activeMemories, type Memory } from "../store/memory/memory.js";
import { readMemories } from "../store/memory/read.js";
import { projectPath, type Root } from "../store/root.js";
import { viewAsMerged } from "../store/view.js";
import { MemrepoError } from "../text/errors.js";
import { shorten } from "../text/lines.js";
import { asList } from "../text/list.js";
import { readInside } from "../text/paths.js";
import { toShellWord } from "../text/shell.js";

/** A difference between memory and the instruction files that it came from or was exported to. */
export interface Drift {
  /** Relative to the project. */
  path: string;
  message: string;
  fix: string;
}

export async function diffWithDrift(root: Root, options: DiffOptions): Promise<DiffResult> {
  const changes = await (await import("../check/diff/diff.js")).diff(root, options);
  // What keeps the files from being compared is for `validate` and `status` to report.
  const drift = await findDrift(root).catch((error) => (error instanceof MemrepoError ? [] : Promise.reject(error)));
  return { ...changes, drift };
}

export async function findDrift(root: Root): Promise<Drift[]> {
  const drift = await ofExport(root);
  const marked = activeMemories(readMemories(root, DURABLE_LAYERS).memories);
  const files = asList(marked.flatMap(readMarks).map(({ file }) => file)).filter(
    (file) => !isAbsolute(file) && readInside(root.project, file),
  );
  if (files.length === 0) return drift;
  // Asking import itself makes sure that the remedy clears the drift.
  const { importFiles } = await import("../import/import.js");
  const paths = files.map((file) => join(root.project, file));
  const { imported, skipped, gone } = await importFiles(root, paths, { dryRun: true });
  for (const path of files) {
    const isHere = ({ source }: { source: string }): boolean => splitSource(source).file === path;
    const changed = imported.filter((each) => isHere(each) && isDurable(each.layer));
    const fix = `memrepo import ${toShellWord(path)}`;
    const isLeft = skipped.some((each) => isHere(each) && each.isUnchanged) || gone.some(isHere);
    const named = [...changed, ...skipped.filter((each) => isHere(each) && each.id && !each.isUnchanged)];
    const old = changed.flatMap(({ supersedes }) => supersedes);
    // A file that has none of its imported sections left is the team's own again.
    const isInUse = isLeft || named.length > changed.length;
    if (old.length > 0 || (named.length > 0 && isInUse && !isAsFirstImported(root, path, marked))) {
      const outdated = old.length > 0 ? ` Outdated: ${listed(old)}.` : "";
      const lines = listed(named.map(({ source }) => source));
      drift.push({ path, message: `${path} has changed since it was imported, at ${lines}.${outdated}`, fix });
    }
    const ids = gone.filter(isHere).map(({ id }) => id);
    if (ids.length === 0) continue;
    const message = `${path} no longer has the text of ${listed(ids)}. Retire a rule that is over ("memrepo retire ${toShellWord(ids[0] ?? "")}"); importing again keeps the others.`;
    drift.push({ path, message, fix });
  }
  return drift;
}

/** The first release left out lines that import now keeps, so git must tell whether such a file has changed. */
function isAsFirstImported(root: Root, path: string, memories: readonly Memory[]): boolean {
  const own = memories.filter((memory) => readMarks(memory).some(({ file }) => file === path));
  if (own.flatMap(readMarks).some(({ file, text }) => file === path && text !== undefined)) return false;
  const files = own.map((memory) => projectPath(root, memory.path));
  const added = root.git && tryGit(root.project, ["log", "-1", "--diff-filter=A", "--format=%H", "--", ...files]);
  return added !== undefined && changedFiles(root.project, added.trim() || "HEAD", { within: path }).length === 0;
}

function listed(names: readonly string[]): string {
  return shorten(names.join(", "), 300);
}

async function ofExport(root: Root): Promise<Drift[]> {
  const { exportMemory } = await import("../setup/export/export.js");
  const { stale, edits } = await exportMemory(viewAsMerged(root), [], { check: true });
  if (edits.length > 0) return edits;
  const [path] = stale;
  if (path === undefined) return [];
  return [{ path, message: `The export is behind memory: ${shorten(stale.join(", "), 200)}.`, fix: "memrepo export" }];
}
