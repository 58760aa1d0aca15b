import { existsSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { projectTextReader } from "../../agents/hosts/loaded-rules.js";
import { type CompiledPolicy, compilePolicy } from "../../check/validate/compile-policy.js";
import { fitItems } from "../../read/load/fit.js";
import { ringOf, ringZeroLimit, ringZeroRules } from "../../read/load/ring-zero.js";
import { findFrontmatter } from "../../store/frontmatter.js";
import { FROM_EXPORT } from "../../store/import-marks.js";
import { HANDOFF_FILE, isPrivate } from "../../store/layout.js";
import { withLockUnless } from "../../store/lock.js";
import { activeMemories, type Memory } from "../../store/memory.js";
import { parseMemoryFile } from "../../store/memory-file.js";
import type { Plan } from "../../store/plan.js";
import { kindOfChange } from "../../store/plan.js";
import { diffPlan } from "../../store/plan-diff.js";
import { readPolicy } from "../../store/policy.js";
import type { Root } from "../../store/root.js";
import { viewAsMerged } from "../../store/view.js";
import { toLf } from "../../text/encoding.js";
import { MemrepoError, oneOf } from "../../text/errors.js";
import { count, shorten } from "../../text/lines.js";
import { asList, type List } from "../../text/list.js";
import { isInside, realPath } from "../../text/paths.js";
import { fileChange } from "../../upkeep/change.js";
import { applyExport, readTeamMemory } from "../export/export.js";
import { assertNoneOverwritten, findHandEdits, planHandEdits } from "../export/hand-edits.js";
import { readRecord } from "../export/record.js";
import type { Entry, Newcomer } from "./entry.js";
import { planHandoff } from "./hand-over.js";
import { relink } from "./links.js";
import type { SourceFile } from "./piece.js";
import { placeNewcomers } from "./place.js";
import { planEdits, planLogEntry } from "./plan-edits.js";
import { readEntries } from "./read-entries.js";
import { type Reconciled, reconcile } from "./reconcile.js";
import { type Rendered, renderNewcomer } from "./render.js";
import { planReplacement } from "./replace.js";
import { type ImportOptions, type ImportResult, ON_CONFLICT, type Report } from "./result.js";
import { findErrors } from "./screen.js";
import { findSources } from "./sources/index.js";

export async function importFiles(root: Root, paths: List | undefined, options: ImportOptions): Promise<ImportResult> {
  const onConflict = oneOf("conflict choice", options.onConflict ?? "keep", ON_CONFLICT);
  const named = asList(paths);
  const { sources, skipped, warnings } = await findSources(root, named, { encoding: options.encoding });
  const report: Report = { skipped: [...skipped], conflicts: [], mended: [], drafts: [], gone: [], warnings };
  const policy = compilePolicy(readPolicy(root));
  const everyEdit = findHandEdits(root, readRecord(root), projectTextReader(root));
  const edits = everyEdit.filter(
    ({ path }) =>
      named.length === 0 ||
      named.some((typed) => isInside(realPath(resolve(typed)) ?? typed, join(root.project, path))),
  );
  if (options.replace) assertNoneOverwritten(everyEdit.filter((edit) => edit.isOfFrame || !edits.includes(edit)));
  const files = sources.map((source) => readEntries(root, source, policy, report));
  const added = edits.flatMap(({ path, memory, text, isOfFrame }) =>
    memory || isOfFrame ? [] : readAddition(root, path, text, policy, report),
  );
  const read = new Set(files.map(({ name }) => name));
  const isDeleted = (name: string): boolean =>
    named.length === 0 &&
    !name.endsWith(FROM_EXPORT) &&
    !isAbsolute(name) &&
    !name.startsWith("~") &&
    !existsSync(join(root.project, name));
  const isRead = (name: string): boolean => read.has(name) || isDeleted(name);
  const isHandoffRead = sources.some(({ file }) => realPath(file) === realPath(join(root.project, HANDOFF_FILE)));

  return withLockUnless(options.dryRun, root, async () => {
    const entries = [...files.flatMap((file) => file.entries), ...added];
    const reconciled = reconcile(root, { entries, isRead, onConflict }, policy, report);
    const { newcomers, replaced } = reconciled;
    const staying = activeMemories(reconciled.live).filter(({ id }) => !replaced.has(id));
    const standing = newcomers.filter(({ id }) => !replaced.has(id));
    report.warnings.push(...describeLeftOut(placeNewcomers(root, standing, staying)));
    const rendered = renderAll(root, reconciled, policy, report);
    // A source is never changed, even when it is the hand-off note.
    const handoff = planHandoff(root, isHandoffRead ? [] : standing.map(({ entry }) => entry));
    const ofMemory = withLogEntry(root, reconciled, [
      ...planHandEdits(root, edits, onConflict === "replace"),
      ...rendered.map(({ path, bytes }) => fileChange(path, undefined, bytes)),
      ...planEdits(root, reconciled.live, reconciled, reconciled.orphans),
      ...handoff.plan,
    ]);
    const ofFiles = options.replace ? replaceSources(root, sources, reconciled, ofMemory, report.warnings) : [];
    const plan = [...ofMemory, ...ofFiles];
    if (!options.dryRun) await applyExport(root, plan);
    return {
      sources: files.map(({ name, format }) => ({ source: name, format })),
      imported: newcomers.map(({ id, layer, supersedes, inferred, entry: { source, draft } }, index) => ({
        id,
        path: (rendered[index] as Rendered).path,
        source,
        title: draft.title,
        layer,
        supersedes,
        paths: inferred?.paths ?? draft.paths,
        commands: inferred?.commands ?? [],
      })),
      ...report,
      edited: edits.flatMap(({ path, memory }) => (memory && !memory.origin ? { id: memory.id, source: path } : [])),
      replaced: ofFiles.map((change) => ({ path: change.path, change: kindOfChange(change) })),
      handoff: handoff.items,
      tokens: {
        before: files.reduce((sum, { tokens }) => sum + tokens, 0),
        after: measureRingZero(root, staying, rendered),
      },
      written: !options.dryRun && plan.length > 0,
      diff: diffPlan(root, plan),
    };
  });
}

/** Text that someone added inside an exported block, read as if it were the whole file. */
function readAddition(root: Root, path: string, text: string, policy: CompiledPolicy, report: Report): Entry[] {
  const whole = toLf(projectTextReader(root)(path) ?? "");
  const header = whole.slice(0, findFrontmatter(whole).bodyStart);
  const source = { name: path, file: join(root.project, path), text: `${header}\n${text}\n` };
  // Its lines are not the file's, and a later import must not look for it there.
  return readEntries(root, source, policy, report).entries.map((entry) => ({
    ...entry,
    source: path,
    mark: { ...entry.mark, file: path + FROM_EXPORT },
  }));
}

/** Only what an active team memory now holds leaves its file. */
function replaceSources(
  root: Root,
  sources: readonly SourceFile[],
  { holders }: Reconciled,
  ofMemory: Plan,
  warnings: string[],
): Plan {
  const overrides = new Map(
    ofMemory.flatMap(({ place, path, after }) => (place === "root" ? [[path, after] as const] : [])),
  );
  const team = readTeamMemory({ ...viewAsMerged(root), overrides });
  const active = activeMemories(team.memories);
  const exported = new Set(active.flatMap((memory) => (ringOf(memory) <= 1 ? memory.id : [])));
  const held = [...holders].flatMap(([entry, { id }]) => (exported.has(id) ? entry : []));
  warnings.push(...team.warnings);
  return planReplacement(root, sources, held, active, warnings);
}

function describeLeftOut(rules: readonly Newcomer[]): string[] {
  if (rules.length === 0) return [];
  const names = shorten(rules.map(({ entry }) => entry.source).join(", "), 200);
  return [
    `Ring 0 has no room for ${count(rules.length, "always-on section")}, which will load by task instead: ${names}. "memrepo move <id> core" moves one in.`,
  ];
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
