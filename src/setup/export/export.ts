import { existsSync, rmdirSync } from "node:fs";
import { join, posix } from "node:path";
import type { ReadText } from "../../agents/hosts/loaded-rules.js";
import { withoutExports } from "../../agents/hosts/loaded-rules.js";
import { findSecrets } from "../../safety/secrets.js";
import { applyPlan } from "../../store/apply.js";
import { ignoredWarnings } from "../../store/git/ignored.js";
import { readView } from "../../store/inherited.js";
import { DURABLE_LAYERS } from "../../store/layout.js";
import { withLockUnless } from "../../store/lock.js";
import type { Memory } from "../../store/memory.js";
import { activeMemories } from "../../store/memory.js";
import { describeProblem } from "../../store/memory-file.js";
import { USER_ORIGIN } from "../../store/origins.js";
import type { Plan } from "../../store/plan.js";
import { kindOfChange } from "../../store/plan.js";
import { diffPlan } from "../../store/plan-diff.js";
import { realName } from "../../store/project-paths.js";
import type { Root } from "../../store/root.js";
import { Stage } from "../../store/stage.js";
import { folderTree } from "../../store/tree.js";
import type { View } from "../../store/view.js";
import { decodeText, detectFormat, detectLineEnd, encodeText } from "../../text/encoding.js";
import { ifPossible, MemrepoError, oneOf, withFileInErrors } from "../../text/errors.js";
import type { List } from "../../text/list.js";
import { asList } from "../../text/list.js";
import { lengthWarnings, putBlock, readBlock, renderBlock, sealOf, withoutBlock } from "./block.js";
import { assertNoneOverwritten, describeHandEdit, findHandEdits } from "./hand-edits.js";
import type { ExportedFile } from "./layout.js";
import { Layout } from "./layout.js";
import type { ExportRecord, ExportTarget } from "./record.js";
import { EXPORT_TARGETS, formatRecord, readRecord, recordPath } from "./record.js";
export interface ExportOptions {
  /** Write nothing, and say which files are behind. */
  check?: boolean;
  /** Take the export out: of the named targets, or all of it. */
  remove?: boolean;
  dryRun?: boolean;
}

export interface ExportResult {
  targets: ExportTarget[];
  written: boolean;
  /** The files of the export, and those that it leaves. Paths are relative to the project. */
  files: Array<{ path: string; change: "created" | "changed" | "removed" | "unchanged" }>;
  /** The files that differ from what memory gives, as they were found. */
  stale: string[];
  /** The edits inside the export that memory does not hold. While there are any, nothing is written. */
  edits: Array<{ path: string; message: string; fix: string }>;
  diff: string;
  warnings: string[];
}

/** Writes the team's memory as files that hosts read without memrepo. With no target, it renews what was exported before. */
export async function exportMemory(view: View, named: List | undefined, options: ExportOptions): Promise<ExportResult> {
  if (options.check && options.remove)
    throw new MemrepoError("invalid-option", "--check and --remove exclude each other. Choose one.");
  const asked = asList(named).map((target) => oneOf("target", target, EXPORT_TARGETS));
  const isReadOnly = options.check || options.dryRun;
  return withLockUnless(isReadOnly, view, async () => {
    const record = readRecord(view);
    const first: ExportTarget[] = record.targets.length + asked.length === 0 && !options.check ? ["agents-md"] : [];
    const kept = record.targets.filter((target) => asked.length > 0 && !asked.includes(target));
    const targets = options.remove
      ? kept
      : EXPORT_TARGETS.filter((target) => [...record.targets, ...asked, ...first].includes(target));
    const stage = new Stage(folderTree(view.project), "project");
    const { memories, warnings } = readTeamMemory(view);
    const edits = findHandEdits(view, record, stagedText(stage));
    if (!options.check) assertNoneOverwritten(edits);
    const exported = new Set(Object.values(record.files).flatMap(({ ids = [] }) => ids));
    if (targets.length === 0 && memories.some(({ id, fields }) => fields.imported && exported.has(id)))
      warnings.push(
        'Agents without memrepo lose the rules that were imported. "memrepo eject" keeps them as plain text.',
      );
    const paths = stageExport(view, stage, targets, activeMemories(memories), warnings);
    const plan = stage.plan();
    if (!isReadOnly) await applyExport(view, plan);
    const changes = new Map(plan.map((change) => [change.path, kindOfChange(change)]));
    return {
      targets,
      written: !isReadOnly && plan.length > 0,
      files: asList([...paths, ...changes.keys()]).map((path) => ({ path, change: changes.get(path) ?? "unchanged" })),
      stale: asList([...changes.keys(), ...edits.map(({ path }) => path)]),
      edits: edits.map((edit) => ({
        path: edit.path,
        message: describeHandEdit(edit),
        fix: edit.isClash ? "memrepo import --on-conflict replace" : "memrepo import",
      })),
      diff: diffPlan(view, plan),
      warnings: [...warnings, ...view.warnings, ...ignoredWarnings(view, paths)],
    };
  });
}

/** The project's own and the roots that it extends, never the user's. A file that cannot be read would drop its rule unseen. */
export function readTeamMemory(view: View): { memories: Memory[]; warnings: string[] } {
  const origins = view.origins.filter(({ name }) => name !== USER_ORIGIN);
  const { memories, problems } = readView({ ...view, origins }, DURABLE_LAYERS);
  if (problems[0]) throw new MemrepoError("broken-file", `${describeProblem(problems[0])} No file was changed.`);
  const holdsSecret = ({ title, summary, body }: Memory): boolean =>
    findSecrets(`${title}\n${summary}\n${body}`).length > 0;
  const unsafe = activeMemories(memories).filter(holdsSecret);
  const warnings = unsafe.map(
    ({ id }) => `${id} is left out, since it holds a secret. "memrepo validate" shows where.`,
  );
  return { memories: memories.filter((memory) => !unsafe.includes(memory)), warnings };
}

function stagedText(stage: Stage): ReadText {
  return (path) => {
    const bytes = withFileInErrors(path, () => stage.read(path));
    return bytes && decodeText(bytes, path);
  };
}

/** A reader of the files as they stand without any export. Links and imports may lead anywhere, so a failure reads as no file. */
export function textOutsideExport(root: Root, stage: Stage, record: ExportRecord): ReadText {
  return (path) => {
    if (!existsSync(join(root.project, path))) return undefined;
    const text = ifPossible(() => stagedText(stage)(realName(root, path)));
    const rest = text && withoutExports(text);
    return record.files[path]?.isOwn && isBlank(rest ?? "") ? undefined : rest;
  };
}

/** Brings every block, and the record, to what these memories give. Returns the paths of the export. */
export function stageExport(
  root: Root,
  stage: Stage,
  targets: ExportTarget[],
  active: readonly Memory[],
  warnings: string[],
): string[] {
  const record = readRecord(root);
  const layout = new Layout(root, targets, textOutsideExport(root, stage, record));
  layout.place(active);
  const files: ExportRecord["files"] = {};
  for (const path of new Set([...layout.files.keys(), ...Object.keys(record.files)].sort())) {
    const wanted = layout.files.get(path);
    const [before, text] = [withFileInErrors(path, () => stage.read(path)), stagedText(stage)(path) ?? ""];
    const present = readBlock(path, text);
    const isOwn = record.files[path]?.isOwn ?? before === undefined;
    if (wanted) files[path] = { ...(isOwn && { isOwn }), ids: wanted.ids };
    if (!wanted && !present) continue;
    const after = wanted ? renew(text, wanted, present) : withoutBlock(text);
    stage.write(
      path,
      !wanted && isOwn && isBlank(after) ? undefined : encodeText(after, detectFormat(before ?? Buffer.alloc(0))),
    );
    if (wanted) warnings.push(...lengthWarnings(path, after));
  }
  if (targets.includes("copilot")) warnings.push(...copilotWarnings(Object.keys(files), stagedText(stage)));
  const [known, wanted] = [stage.read(recordPath(root)), formatRecord({ targets, files })];
  if (JSON.stringify(record) !== JSON.stringify({ targets, files }) || !known !== !wanted)
    stage.write(recordPath(root), wanted);
  return wanted ? [...Object.keys(files), recordPath(root)] : [];
}

function copilotWarnings(paths: readonly string[], read: ReadText): string[] {
  return [
    paths.some((path) => /^\.claude\/rules\/memrepo\/(?!always)|\/GEMINI\.md$/.test(path)) &&
      "Copilot CLI also reads .claude/rules and GEMINI.md, so it gets some rules twice. Its review agent needs its own files.",
    /^@(?:\.\/)?AGENTS\.md/m.test(ifPossible(() => read("CLAUDE.md")) ?? "") &&
      'Copilot CLI reads AGENTS.md twice, since CLAUDE.md imports it. Delete that line, and run "memrepo export claude-code".',
  ].filter((warning) => warning !== false);
}

/** A block that says the same stays as a formatter left it. */
function renew(text: string, { header, parts }: ExportedFile, present: ReturnType<typeof readBlock>): string {
  const seals = parts.map((part) => part.key + sealOf(part)).join();
  const isSealed = present?.every((part) => sealOf(part) === part.seal);
  if (
    isSealed &&
    present
      ?.slice(1)
      .map(({ key, seal }) => key + seal)
      .join() === seals
  )
    return text;
  const lineEnd = detectLineEnd(text);
  const opening = text === "" && header?.length ? ["---", ...header, "---", ""].join(lineEnd) : text;
  return putBlock(opening, renderBlock(parts), lineEnd);
}

/** Nothing but frontmatter. */
export function isBlank(text: string): boolean {
  return text.replace(/^---\r?\n[\s\S]*?\n---/, "").trim() === "";
}

/** Also removes the folders that this leaves empty. */
export async function applyExport(root: Root, plan: Plan): Promise<void> {
  await applyPlan(root, plan);
  for (const { path } of plan.filter(({ place, after }) => place === "project" && !after)) {
    for (let folder = posix.dirname(path); folder !== "."; folder = posix.dirname(folder))
      ifPossible(() => rmdirSync(join(root.project, folder)));
  }
}
