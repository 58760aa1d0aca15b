import { isAbsolute, join } from "node:path";
import { readInside } from "../../store/cite/read-project.js";
import { readMarks } from "../../store/import-marks.js";
import { DURABLE_LAYERS } from "../../store/layout.js";
import { activeMemories } from "../../store/memory.js";
import { readMemories } from "../../store/read-memories.js";
import type { Root } from "../../store/root.js";
import { viewAsMerged } from "../../store/view.js";
import { shorten } from "../../text/lines.js";
import { asList, groupBy } from "../../text/list.js";
import { toShellWord } from "../../text/shell.js";

/** A difference between memory and the instruction files that it came from or was exported to. */
export interface Drift {
  /** Relative to the project. */
  path: string;
  message: string;
  fix: string;
}

export async function findDrift(root: Root): Promise<Drift[]> {
  const drift = await ofExport(root);
  const marks = activeMemories(readMemories(root, DURABLE_LAYERS).memories).flatMap(readMarks);
  const sources = asList(marks.map(({ file }) => file)).filter(
    (file) => !isAbsolute(file) && readInside(root.project, file),
  );
  if (sources.length === 0) return drift;
  // Asking import itself makes sure that the remedy clears the drift.
  const { importFiles } = await import("../import/import.js");
  const { imported } = await importFiles(
    root,
    sources.map((file) => join(root.project, file)),
    { dryRun: true },
  );
  for (const [path, changed] of groupBy(imported, ({ source }) => source.replace(/:[\d-]+$/, ""))) {
    if (drift.some((known) => known.path === path && known.fix !== "memrepo export")) continue;
    const message = `${path} has changed since it was imported, at ${shorten(changed.map(({ source }) => source).join(", "), 120)}.`;
    drift.push({ path, message, fix: `memrepo import ${toShellWord(path)}` });
  }
  return drift;
}

async function ofExport(root: Root): Promise<Drift[]> {
  const { exportMemory } = await import("../export/export.js");
  const { stale, edits } = await exportMemory(viewAsMerged(root), [], { check: true });
  if (edits.length > 0) return edits;
  const [path] = stale;
  if (path === undefined) return [];
  return [{ path, message: `The export is behind memory: ${shorten(stale.join(", "), 200)}.`, fix: "memrepo export" }];
}
