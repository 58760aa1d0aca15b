import { isDeepStrictEqual } from "node:util";
import { runTask } from "../brief/runner.js";
import type { Brief, TaskOptions } from "../brief/task.js";
import { type CompiledPolicy, compilePolicy } from "../check/validate/compile-policy.js";
import { describeRingZeroCost, ringZeroRules, wholeSize } from "../read/load/ring-zero.js";
import { findObjection } from "../review/gates/checks.js";
import { PROPOSED } from "../review/gates/intake.js";
import type { Delivery } from "../review/inbox/deliver.js";
import { readHeader } from "../store/instructions/reach.js";
import { blankLines } from "../store/instructions/team-text.js";
import { DURABLE_LAYERS, isDurable } from "../store/layout.js";
import { readDetails } from "../store/memory/entity.js";
import { parseMemoryFile } from "../store/memory/file.js";
import { lettersOf, readMarks } from "../store/memory/imported.js";
import { activeMemories, type Memory } from "../store/memory/memory.js";
import { readMemories } from "../store/memory/read.js";
import { Inbox } from "../store/private/inbox.js";
import type { Root } from "../store/root.js";
import { readPolicy } from "../store/settings/policy.js";
import { applyPlan } from "../store/write/apply.js";
import { withLockUnless } from "../store/write/lock.js";
import type { Plan } from "../store/write/plan.js";
import { diffPlan } from "../store/write/plan-diff.js";
import type { YamlMap } from "../store/yaml/simple.js";
import { MemrepoError } from "../text/errors.js";
import { asList, groupBy, type List } from "../text/list.js";
import { countTokens } from "../text/tokens.js";
import { type Entry, type ReadFile, readEntries } from "./entry.js";
import { relink } from "./links.js";
import type { ImportOptions, ImportResult, Report, SourceFile } from "./piece.js";
import { type Reconciled, reconcile } from "./reconcile.js";
import { findSources } from "./sources/index.js";
import { importTask } from "./task.js";
import { planImport, screenEntries } from "./write.js";

/** Stands in a candidate for the file that it came from, whose name is private. */
const OUTSIDE_GIT = "import";

/** Imports files or, as the options say, gives a brief on the imported sections or takes its answer. */
export async function runImport(
  root: Root,
  paths: List | undefined,
  options: ImportOptions & TaskOptions,
): Promise<ImportResult | Brief | Delivery> {
  const { brief, candidates, answers } = options;
  if (!brief && (candidates ?? answers) === undefined) return importFiles(root, paths, options);
  if (asList(paths).length > 0)
    throw new MemrepoError("invalid-option", "A brief is about what is imported already. Import the files first.");
  if (!brief && answers === undefined)
    throw new MemrepoError("invalid-option", "--candidates needs the id of its brief. Give it with --answers <id>.");
  return runTask(root, importTask, options);
}

export async function importFiles(root: Root, paths: List | undefined, options: ImportOptions): Promise<ImportResult> {
  const named = asList(paths);
  const { sources, skipped, warnings } = await findSources(root, named, options);
  const report: Report = { skipped: [...skipped], mended: [], drafts: [], gone: [], warnings };
  const policy = compilePolicy(readPolicy(root));
  const chosen = named.length > 0 ? await asImportedBefore(root, sources, policy, options) : sources;
  const files = chosen.map((source) => readEntries(root, source, policy, report));

  return withLockUnless(options.dryRun, root, async () => {
    const reconciled = reconcile(root, files, (entries) => screenEntries(root, entries, policy, report), report);
    const { newcomers, live, replaced } = reconciled;
    const plan = planImport(root, reconciled, policy, report);
    const { proposed, ofInbox } = propose(root, reconciled.forInbox, report);
    if (!options.dryRun) await applyPlan(root, [...plan, ...ofInbox]);

    const created = plan.slice(0, newcomers.length);
    const added = created.flatMap(({ path, after }) => (after && parseMemoryFile(path, after).memory) ?? []);
    const active = activeMemories([...live.filter(({ id }) => !replaced.has(id)), ...added]);
    const ringZero = wholeSize(ringZeroRules(active, undefined));
    const cost = describeRingZeroCost(ringZero, root.settings);
    if (cost && added.some(({ layer }) => layer === "core")) report.warnings.push(cost);
    const alwaysOn = files.filter(({ entries }) => entries.some(({ layer }) => layer === "core"));
    return {
      sources: files.map(({ file, format }) => ({ source: file.name, format })),
      imported: newcomers.map(({ id, layer, supersedes, entry: { source, draft } }, at) => {
        const { title, paths, appliesTo } = draft;
        const path = created[at]?.path ?? "";
        return { id, path, source, title, layer, supersedes, paths, appliesTo, onRequest: draft.ring !== undefined };
      }),
      proposed,
      deletable: findDeletable(files, reconciled, active),
      ...report,
      tokens: { before: alwaysOn.reduce((sum, { file }) => sum + countTokens(file.text), 0), after: ringZero.tokens },
      written: !options.dryRun && plan.length + proposed.length > 0,
      diff: diffPlan(root, plan),
    };
  });
}

/**
 * A file that is named is read with other tools' blocks, and without the files that load it.
 * So one that a bare import took is read that way again, or it would seem to have changed.
 */
async function asImportedBefore(
  root: Root,
  named: SourceFile[],
  policy: CompiledPolicy,
  options: ImportOptions,
): Promise<SourceFile[]> {
  const marks = groupBy(readMemories(root, DURABLE_LAYERS).memories.flatMap(readMarks), ({ file }) => file);
  if (!named.some(({ name }) => marks.has(name))) return named;
  const { sources } = await findSources(root, [root.project], options);
  const countKnown = (source: SourceFile): number => {
    const { entries } = readEntries(root, source, policy, { skipped: [], mended: [] });
    return entries.filter(({ mark }) => marks.get(source.name)?.some(({ hash }) => hash === mark.hash)).length;
  };
  return named.map((source) => {
    const bare = marks.has(source.name) && sources.find(({ name }) => name === source.name);
    if (!bare) return source;
    const isSame = bare.text === source.text && isDeepStrictEqual(bare.loadedBy, source.loadedBy);
    return isSame || countKnown(source) > countKnown(bare) ? source : bare;
  });
}

/** Each section becomes a candidate of its own, once, whatever the user has since done with it. */
function propose(root: Root, entries: Entry[], report: Report): Pick<ImportResult, "proposed"> & { ofInbox: Plan } {
  if (entries.length === 0) return { proposed: [], ofInbox: [] };
  const box = new Inbox(root);
  const proposed = entries.flatMap((entry) => {
    const { source, mark, layer, piece } = entry;
    const known = box.candidates.find(({ sightings }) => sightings.some(({ turn }) => turn === mark.hash));
    if (known) {
      report.skipped.push({ source, reason: `Proposed before, as ${known.id}.`, id: known.id, isUnchanged: true });
      return [];
    }
    const { summary, body } = relink(root, { id: "", entry, layer }, () => undefined, report);
    const origin = { source: [OUTSIDE_GIT], evidence: ["Written in notes outside this repository"] };
    const draft = { ...entry.draft, summary, body, ...origin, details: readDetails((piece.fields ?? {}) as YamlMap) };
    const isOver = (piece.status ?? "active") !== "active";
    const earlier = box.candidates.find(
      (other) => other.state === "pending" && other.draft.title === draft.title && other.draft.summary === summary,
    );
    if (isOver && earlier)
      report.warnings.push(
        `${source} is now ${piece.status}. Run "memrepo inbox reject ${earlier.id}" to drop its candidate.`,
      );
    const reason = isOver
      ? `Its status is ${piece.status}, which no candidate can have.`
      : findObjection(draft, PROPOSED);
    if (reason) {
      report.skipped.push({ source, reason });
      return [];
    }
    const sightings = [{ session: OUTSIDE_GIT, turn: mark.hash }];
    const why = "It was imported from a file that is not in git.";
    box.add({ draft, why, isWeak: false, isPlaced: true, sightings });
    return { id: box.candidates.at(-1)?.id ?? "", source, title: draft.title };
  });
  return { proposed, ofInbox: box.plan() };
}

/** The team's files of which every line with words is in an active shared memory that loads as widely. */
function findDeletable(files: readonly ReadFile[], { holders }: Reconciled, active: readonly Memory[]): string[] {
  const layers = new Map(active.map(({ id, layer }) => [id, layer]));
  const isHeld = (entry: Entry): boolean => {
    const holder = holders.get(entry);
    const layer = layers.get(holder?.id ?? "");
    // A successor's narrower reach has been through review.
    const isAsWide = layer !== "learnings" || entry.layer === layer || holder?.supersedes.length;
    // A decision record is history, which people go on reading where it is.
    return isDurable(layer) && Boolean(isAsWide) && !entry.piece.status;
  };
  return files.flatMap(({ file: { name, text, tracked, omitted }, mended, entries }) => {
    const lines = blankLines(text, [readHeader(text).lines, ...entries.map(({ piece }) => piece.lines)]).split("\n");
    const hasRest = omitted.length > 0 || lines.some((line) => lettersOf(line) !== "" && !/^#{1,6} /.test(line));
    const isWhole = entries.length > 0 && entries.every(isHeld) && lettersOf(mended) === lettersOf(text);
    return tracked && isWhole && !hasRest ? name : [];
  });
}
