import { redact } from "../../safety/redact.js";
import { readInside } from "../../store/cite/citation.js";
import { listProjectFiles } from "../../store/cite/locate-paths.js";
import { type Base, requireBase } from "../../store/git/base.js";
import { forkPoint, indexOfCommit, listChanges } from "../../store/git/changes.js";
import type { PathChange } from "../../store/git/history.js";
import { readBlobs } from "../../store/git/objects.js";
import { DURABLE_LAYERS } from "../../store/layout.js";
import { activeMemories, describeGuard, type Memory } from "../../store/memory/memory.js";
import { readMemories, skippedWarnings, withInherited } from "../../store/memory/read.js";
import { findExtended } from "../../store/origins.js";
import type { Root } from "../../store/root.js";
import { openView } from "../../store/view.js";
import { MemrepoError, oneOf } from "../../text/errors.js";
import { count, shorten } from "../../text/lines.js";
import { groupBy } from "../../text/list.js";
import { type Finding, FORMATS, type ValidateOptions, type ValidateResult } from "../validate/result.js";
import { toAnnotations, toSarif } from "../validate/run.js";
import { type ActiveGuard, findGuardingBase, guardsOnBase, localGuards, toActiveGuards } from "./guards.js";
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
export async function check(root: Root, options: CheckOptions): Promise<CheckResult> {
  const format = oneOf("format", options.format ?? "text", FORMATS);
  if ([options.base, options.staged, options.all].filter(Boolean).length > 1)
    throw new MemrepoError("invalid-option", "--base, --staged and --all exclude each other. Choose one.");
  if (!root.git)
    throw new MemrepoError(
      "no-git",
      `${root.project} is not in a git repository, so there are no added lines to check.`,
    );
  const needsBase = options.base !== undefined || !(options.staged || options.all);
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
    return (guard.text || guard.syntax || guard.with) && !broken;
  });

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
  return { rule: by.id, severity, path, line, column, message, excerpt: toExcerpt(breach) };
}

/** Every line of the working tree, one file at a time. */
function* readProject(root: Root, guards: readonly ActiveGuard[], files: readonly string[]): Iterable<Change> {
  for (const path of files)
    if (guards.some((by) => guardsContent(by, root, path))) yield { path, after: readInside(root.project, path) };
}

/** A line for a report that others will read. */
function toExcerpt({ text }: LineBreach): string {
  return shorten(redact(text.slice(0, 2000)).text, 200);
}

const MOST_LINES = 10;

/** What a reviewer needs to know of a guard. */
export interface GuardPreview {
  id: string;
  /** What it refuses, in words. */
  does: string;
  /** How many existing lines its `text` matches. They stay as they are until someone touches them. */
  matches: number;
  /** The first of those. */
  lines: Array<{ path: string; line: number; excerpt: string }>;
}

export function previewGuards(root: Root, memories: readonly Memory[]): GuardPreview[] {
  const guards = toActiveGuards(memories, false);
  const files = guards.some(({ guard }) => guard.text || guard.syntax) ? listProjectFiles(root) : [];
  const { breaches } = judgeChanges(root, guards, readProject(root, guards, files));
  return guards.map((guard) => {
    const own = breaches.filter(({ by }) => by === guard);
    const scope =
      (guard.guard.text || guard.guard.syntax) && guard.paths.length > 0
        ? ` Lines count in ${guard.paths.join(" ")}.`
        : "";
    const lines = own
      .slice(0, MOST_LINES)
      .map((breach) => ({ path: breach.path, line: breach.line, excerpt: toExcerpt(breach) }));
    return { id: guard.id, does: describeGuard(guard.guard) + scope, matches: own.length, lines };
  });
}

/** One item of a list. Whatever comes from the repository goes through `code`. */
export function formatPreview({ id, does, matches, lines }: GuardPreview, code: (text: string) => string): string {
  const tally = matches > 0 ? ` It matches ${count(matches, "existing line")}:` : "";
  return [
    `- ${code(id)}: ${code(does)}${tally}`,
    ...lines.map(({ path, line, excerpt }) => `  - ${code(`${path}:${line}: ${excerpt}`)}`),
  ].join("\n");
}
