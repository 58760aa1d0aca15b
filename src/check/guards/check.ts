import { listProjectFiles } from "../../store/cite/locate-paths.js";
import { type Base, requireBase } from "../../store/git/base.js";
import { forkPoint, indexOfCommit, listChanges } from "../../store/git/changes.js";
import type { PathChange } from "../../store/git/history.js";
import { readBlobs } from "../../store/git/objects.js";
import { DURABLE_LAYERS } from "../../store/layout.js";
import { activeMemories } from "../../store/memory/memory.js";
import { readMemories, skippedWarnings, withInherited } from "../../store/memory/read.js";
import { findExtended } from "../../store/origins.js";
import type { Root } from "../../store/root.js";
import { openView } from "../../store/view.js";
import { MemrepoError, oneOf } from "../../text/errors.js";
import { groupBy } from "../../text/list.js";
import { readInside } from "../../text/paths.js";
import { type Finding, FORMATS, type ValidateOptions, type ValidateResult } from "../validate/result.js";
import { toAnnotations, toSarif } from "../validate/run.js";
import { type ActiveGuard, findGuardingBase, guardsOnBase, localGuards } from "./guards.js";
import { type HistoryResult, replayGuards, toExcerpt } from "./history.js";
import { type Change, judgeChanges, type LineBreach, type Verdict } from "./judge.js";
import { guardsContent } from "./lines.js";
import { describeBrokenGuard } from "./patterns.js";

export interface CheckOptions {
  /** Check the lines added since this branch left that one, whose guards then refuse. Default: the reviewed branch. */
  base?: string;
  /** Check the lines that are staged. */
  staged?: boolean;
  /** Check every line. */
  all?: boolean;
  /** Say what each guard would have refused in so many of the base's last commits. */
  history?: number;
  /** Fail on warnings too, which come from guards that are not merged. */
  strict?: boolean;
  /** `github` and `sarif` add a `report` to the result. */
  format?: ValidateOptions["format"];
}

export interface CheckResult extends Pick<ValidateResult, "ok" | "report" | "warnings"> {
  /** How many files were looked at. */
  files: number;
  /** `rule` is the id of the guard's memory, and `path` is relative to the project. */
  findings: Finding[];
}

/** Runs the `text`, `syntax` and `with` guards on the project's files. */
export async function check(root: Root, options: CheckOptions): Promise<CheckResult | HistoryResult> {
  const format = oneOf("format", options.format ?? "text", FORMATS);
  if ([options.base, options.staged, options.all].filter(Boolean).length > 1)
    throw new MemrepoError("invalid-option", "--base, --staged and --all exclude each other. Choose one.");
  const { history } = options;
  if (history !== undefined && (!Number.isSafeInteger(history) || history < 1))
    throw new MemrepoError("invalid-option", "--history takes a number of commits, such as 200.");
  if (history && (options.staged || options.all || format === "github" || format === "sarif"))
    throw new MemrepoError("invalid-option", "--history goes with neither --staged, --all nor a report's --format.");
  if (!root.git)
    throw new MemrepoError(
      "no-git",
      `${root.project} is not in a git repository, so there are no added lines to check.`,
    );
  const needsBase = options.base !== undefined || !(options.staged || options.all || history);
  const base =
    (options.base === undefined ? await findGuardingBase(root) : undefined) ??
    (needsBase ? requireBase(root.project, options.base ?? root.settings.base) : undefined);

  const view = await openView(root);
  const here = readMemories(root, DURABLE_LAYERS, view.isStrict ? undefined : view.overrides);
  const { memories, problems } = withInherited(here, findExtended(root).origins);
  const warnings = skippedWarnings(problems);
  const onBase = guardsOnBase(root, base);
  const guards = [...onBase, ...localGuards(view, onBase, activeMemories(memories))].filter(({ id, guard }) => {
    const broken = guard.text && describeBrokenGuard(id, guard);
    if (broken) warnings.push(broken);
    return (history || guard.text || guard.syntax || guard.with) && !broken;
  });
  if (history) {
    // Of a guard that this branch changes, the new version is the one to try.
    const past = replayGuards(root, [...new Map(guards.map((by) => [by.id, by])).values()], history, base?.commit);
    return { ...past, warnings: [...warnings, ...past.warnings] };
  }

  const { files, breaches, failures } = findBreaches(root, guards, options, base, warnings);
  // A guard that this branch changes is here twice, and the base's version comes first.
  const places = groupBy(breaches, ({ by, path, line }) => JSON.stringify([by.id, path, line]));
  const findings = [...places.values()].map(([breach]) => toFinding(breach as LineBreach));
  for (const { by, path, message } of failures)
    findings.push({ rule: by.id, severity: by.isReviewed ? "error" : "warning", path, line: 1, column: 1, message });
  const ok = findings.every(({ severity }) => severity === "warning" && !options.strict);
  const result = { ok, files, findings, warnings };
  if (format === "github") return { ...result, report: toAnnotations(findings) };
  const rules = new Map(
    guards.map(({ id, summary }) => [id, { id, description: summary, severity: "error" as const }]),
  );
  return format === "sarif" ? { ...result, report: toSarif([...rules.values()], findings) } : result;
}

function findBreaches(
  root: Root,
  guards: readonly ActiveGuard[],
  { all, staged }: CheckOptions,
  base: Base | undefined,
  warnings: string[],
): Verdict & { files: number } {
  const { project } = root;
  if (all) {
    const files = listProjectFiles(root);
    return { files: files.length, ...judgeChanges(root, guards, readProject(root, guards, files)) };
  }
  const since = staged || !base ? "HEAD" : startOfBranch(project, base, warnings);
  const index = staged && root.git ? indexOfCommit(root.git) : {};
  const changed = listChanges(project, staged ? "--cached" : since, index);
  const changes = changed.filter(({ path }) => guards.some((by) => guardsContent(by, root, path)));
  const read = (name: (change: PathChange) => string): Array<Buffer | undefined> =>
    readBlobs(project, changes.map(name), index);
  const before = read(({ path, renamedFrom }) => `${since}:${renamedFrom ?? path}`);
  // What a merge brings in is not this commit's doing.
  const merged = read(({ path }) => `MERGE_HEAD:${path}`);
  const inIndex = staged ? read(({ path }) => `:0:${path}`) : undefined;
  const versions = changes.map(({ path }, at) => ({
    path,
    before: [before[at], merged[at]],
    after: inIndex ? inIndex[at] : readInside(project, path),
  }));
  const others = changed.filter((change) => !changes.includes(change)).map(({ path }) => ({ path, after: undefined }));
  return { files: changes.length, ...judgeChanges(root, guards, [...versions, ...others], { isWhole: true }) };
}

function startOfBranch(project: string, base: Base, warnings: string[]): string {
  try {
    return forkPoint(project, base);
  } catch (error) {
    if (!(error instanceof MemrepoError) || error.code !== "missing-history") throw error;
    warnings.push(`${error.message} Every line that ${base.name} lacks now counts as added.`);
    return base.commit;
  }
}

function toFinding(breach: LineBreach): Finding {
  const { by, path, line, column } = breach;
  const message = by.isReviewed ? by.summary : `${by.summary} (This guard is not merged yet.)`;
  const severity = by.isReviewed ? "error" : "warning";
  return { rule: by.id, severity, path, line, column, message, excerpt: toExcerpt(breach.text) };
}

/** Every line of the working tree, one file at a time. */
function* readProject(root: Root, guards: readonly ActiveGuard[], files: readonly string[]): Iterable<Change> {
  for (const path of files)
    if (guards.some((by) => guardsContent(by, root, path))) yield { path, after: readInside(root.project, path) };
}
