import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { type CompiledPolicy, compilePolicy } from "../../check/validate/compile-policy.js";
import { fitItems } from "../../read/load/fit.js";
import { ringZeroLimit, ringZeroRules } from "../../read/load/ring-zero.js";
import { applyPlan } from "../../store/apply.js";
import { FROM_EXPORT } from "../../store/import-marks.js";
import { isPrivate } from "../../store/layout.js";
import { withLockUnless } from "../../store/lock.js";
import { activeMemories, type Memory } from "../../store/memory.js";
import { parseMemoryFile } from "../../store/memory-file.js";
import type { Plan } from "../../store/plan.js";
import { diffPlan } from "../../store/plan-diff.js";
import { readPolicy } from "../../store/policy.js";
import type { Root } from "../../store/root.js";
import { MemrepoError, oneOf } from "../../text/errors.js";
import { asList, type List } from "../../text/list.js";
import { fileChange } from "../../upkeep/change.js";
import { relink } from "./links.js";
import { planEdits, planLogEntry } from "./plan-edits.js";
import { readEntries } from "./read-entries.js";
import { type Reconciled, reconcile } from "./reconcile.js";
import { type Rendered, renderNewcomer } from "./render.js";
import { type ImportOptions, type ImportResult, ON_CONFLICT, type Report } from "./result.js";
import { findErrors } from "./screen.js";
import { findSources } from "./sources/index.js";

export async function importFiles(root: Root, paths: List | undefined, options: ImportOptions): Promise<ImportResult> {
  const onConflict = oneOf("conflict choice", options.onConflict ?? "keep", ON_CONFLICT);
  const named = asList(paths);
  const { sources, skipped, warnings } = await findSources(root, named, { encoding: options.encoding });
  const report: Report = { skipped: [...skipped], conflicts: [], mended: [], drafts: [], gone: [], warnings };
  const policy = compilePolicy(readPolicy(root));
  const files = sources.map((source) => readEntries(root, source, policy, report));
  const read = new Set(files.map(({ name }) => name));
  const isDeleted = (name: string): boolean =>
    named.length === 0 &&
    !name.endsWith(FROM_EXPORT) &&
    !isAbsolute(name) &&
    !name.startsWith("~") &&
    !existsSync(join(root.project, name));
  const isRead = (name: string): boolean => read.has(name) || isDeleted(name);

  return withLockUnless(options.dryRun, root, async () => {
    const entries = files.flatMap((file) => file.entries);
    const reconciled = reconcile(root, { entries, isRead, onConflict }, policy, report);
    const { newcomers, replaced } = reconciled;
    const staying = activeMemories(reconciled.live).filter(({ id }) => !replaced.has(id));
    const rendered = renderAll(root, reconciled, policy, report);
    const plan = withLogEntry(root, reconciled, [
      ...rendered.map(({ path, bytes }) => fileChange(path, undefined, bytes)),
      ...planEdits(root, reconciled.live, reconciled, reconciled.orphans),
    ]);
    if (!options.dryRun) await applyPlan(root, plan);
    return {
      sources: files.map(({ name, format }) => ({ source: name, format })),
      imported: newcomers.map(({ id, layer, supersedes, entry: { source, draft } }, index) => ({
        id,
        path: (rendered[index] as Rendered).path,
        source,
        title: draft.title,
        layer,
        supersedes,
        paths: draft.paths,
        commands: [],
      })),
      ...report,
      tokens: {
        before: files.reduce((sum, { tokens }) => sum + tokens, 0),
        after: measureRingZero(root, staying, rendered),
      },
      written: !options.dryRun && plan.length > 0,
      diff: diffPlan(root, plan),
    };
  });
}

function renderAll(
  root: Root,
  { newcomers, names, replaced }: Reconciled,
  policy: CompiledPolicy,
  report: Report,
): Rendered[] {
  const rendered = newcomers.map((newcomer) => {
    const { id, entry } = newcomer;
    if (entry.hazard) report.drafts.push({ id, source: entry.source, reason: `It holds ${entry.hazard}.` });
    return renderNewcomer(root, newcomer, { ...relink(root, newcomer, names, report), isSuperseded: replaced.has(id) });
  });
  // Each passed alone, but a team's schema may ask more of the layer or the links that it has been given since.
  const [error] = findErrors(rendered, policy);
  if (error)
    throw new MemrepoError("refused", `Nothing was imported: ${error[0]} would not pass validation. ${error[1]}`);
  return rendered;
}

function withLogEntry(root: Root, { newcomers, copies }: Reconciled, plan: Plan): Plan {
  if (plan.length === 0) return plan;
  const shared = newcomers.filter(({ layer }) => !isPrivate(layer));
  const entries = [
    ...shared.flatMap(({ entry, copies }) => [entry, ...copies]),
    ...[...copies].flatMap(([{ layer }, same]) => (isPrivate(layer) ? [] : same)),
  ];
  const changed = plan.filter(({ place, before }) => place === "root" && before !== undefined).length;
  return [...plan, planLogEntry(root, [...new Set(entries.map(({ mark }) => mark.file))], shared.length, changed)];
}

function measureRingZero(root: Root, staying: readonly Memory[], rendered: readonly Rendered[]): number {
  const added = activeMemories(rendered.flatMap(({ path, bytes }) => parseMemoryFile(path, bytes).memory ?? []));
  const items = ringZeroRules([...staying, ...added], undefined);
  return fitItems(items, ringZeroLimit(root.settings)).tokens;
}
