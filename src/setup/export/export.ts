import { join, posix } from "node:path";
import { encodePath } from "../../import/links.js";
import { folderOfGlob } from "../../read/load/triggers.js";
import { findSecrets } from "../../safety/redact.js";
import { ignoredWarnings } from "../../store/git/changes.js";
import { DURABLE_LAYERS, USER_ORIGIN } from "../../store/layout.js";
import { describeProblem } from "../../store/memory/file.js";
import { activeMemories, type Memory } from "../../store/memory/memory.js";
import { readView } from "../../store/memory/read.js";
import { findExtended } from "../../store/origins.js";
import type { Root } from "../../store/root.js";
import { folderTree } from "../../store/tree.js";
import type { View } from "../../store/view.js";
import { applyPlan, removeEmptiedFolders } from "../../store/write/apply.js";
import { withLockUnless } from "../../store/write/lock.js";
import { kindOfChange, Stage } from "../../store/write/plan.js";
import { diffPlan } from "../../store/write/plan-diff.js";
import { detectFormat, detectLineEnd, encodeText } from "../../text/encoding.js";
import { MemrepoError, oneOf } from "../../text/errors.js";
import { asList, type List } from "../../text/list.js";
import { relativePath } from "../../text/paths.js";
import {
  type Block,
  type ExportedFile,
  keyOf,
  lengthWarnings,
  readBlock,
  renderBlock,
  withBlock,
  withoutBlock,
} from "./block.js";
import { indexFileOf, Layout } from "./layout.js";
import {
  EXPORT_TARGETS,
  type ExportTarget,
  findHandEdits,
  type HandEdit,
  headerSealOf,
  leftOfOwnFile,
  type MarkedFile,
  MarkedFiles,
} from "./marked-files.js";

export interface ExportOptions {
  /** Write nothing, and say which files are behind. */
  check?: boolean;
  /** Take the export out: of the named targets, or all of it. */
  remove?: boolean;
  /** Overwrite what was edited by hand. */
  force?: boolean;
  dryRun?: boolean;
}

export interface ExportResult {
  targets: ExportTarget[];
  written: boolean;
  /** The files of the export, and those that it leaves. Paths are relative to the project. */
  files: Array<{ path: string; change: "created" | "changed" | "removed" | "unchanged" }>;
  /** The files that differ from what memory gives, as they were found. */
  stale: string[];
  /** What was edited by hand inside the export. While there is any, only `force` writes. */
  edits: HandEdit[];
  diff: string;
  warnings: string[];
}

/** Writes the team's memory as files that hosts read without memrepo. With no target, it renews what was exported before. */
export async function exportMemory(view: View, named: List | undefined, options: ExportOptions): Promise<ExportResult> {
  const { check, remove, force, dryRun } = options;
  if (check && remove) throw new MemrepoError("invalid-option", "--check and --remove exclude each other. Choose one.");
  const asked = asList(named).map((target) => oneOf("target", target, EXPORT_TARGETS));
  return withLockUnless(check || dryRun, view, async () => {
    const marked = new MarkedFiles(view);
    const known = EXPORT_TARGETS.filter((target) => marked.targets.includes(target) || asked.includes(target));
    const kept = known.filter((target) => asked.length > 0 && !asked.includes(target));
    const targets: ExportTarget[] = remove ? kept : known.length > 0 || check ? known : ["agents-md"];
    const isIdle = targets.length + marked.files.size === 0;
    const { memories, warnings } = isIdle ? { memories: [], warnings: [] } : readTeamMemory(view);
    const place = (some: readonly ExportTarget[]): Layout => new Layout(view, some, marked, activeMemories(memories));
    // Git lists no file that it ignores.
    const folders = asList(memories.flatMap(({ paths }) => paths.map(folderOfGlob)));
    marked.find(folders.flatMap((folder) => [`${folder}/AGENTS.md`, `${folder}/GEMINI.md`]));
    marked.find([...marked.files.keys()].map((path) => indexFileOf(view, path)));
    const layout = place(targets);
    for (const path of layout.files.keys()) marked.files.set(path, marked.open(path));

    const before = targets.join() === marked.targets.join() ? layout : place(marked.targets);
    const byKey = new Map(memories.map((memory) => [keyOf(memory.id), memory]));
    const edits = [...marked.files].flatMap((file) => findHandEdits(view, file, before.files.get(file[0]), byKey));
    if (edits.length > 0 && !check && !force) {
      const lead =
        'No file was changed, since that would overwrite an edit. Move it, then run "memrepo export --force":';
      throw new MemrepoError("hand-edited", [lead, ...edits.map(({ message }) => message)].join("\n  "));
    }
    if (targets.length === 0 && activeMemories(memories).some(({ fields }) => fields.imported))
      warnings.push('If the files that were imported are gone, "memrepo eject" gives their rules back as plain text.');

    const stage = new Stage(folderTree(view.project), "project");
    stageRemoval(stage, marked);
    for (const [path, wanted] of layout.files) {
      const file = marked.open(path);
      const text = renew(view, path, file, wanted, targets);
      stage.write(path, encodeText(text, detectFormat(file.bytes ?? Buffer.alloc(0))));
      warnings.push(...lengthWarnings(path, text));
    }
    const plan = stage.plan();
    if (!check && !dryRun) {
      await applyPlan(view, plan);
      removeEmptiedFolders(view, plan);
    }
    const paths = [...layout.files.keys()].sort();
    const changes = new Map(plan.map((change) => [change.path, kindOfChange(change)]));
    return {
      targets,
      written: !check && !dryRun && plan.length > 0,
      files: asList([...paths, ...changes.keys()]).map((path) => ({ path, change: changes.get(path) ?? "unchanged" })),
      stale: [...changes.keys()].sort(),
      edits,
      diff: diffPlan(view, plan),
      warnings: [...warnings, ...layout.warnings(), ...view.warnings, ...ignoredWarnings(view, paths)],
    };
  });
}

/** The project's own and the roots that it extends, never the user's. A file or root that cannot be read would drop its rules unseen. */
export function readTeamMemory(view: View): { memories: Memory[]; warnings: string[] } {
  const [missing] = findExtended(view).warnings;
  if (missing) throw new MemrepoError("missing-root", `No file was changed, since rules would be lost. ${missing}`);
  const origins = view.origins.filter(({ name }) => name !== USER_ORIGIN);
  const { memories, problems } = readView({ ...view, origins }, DURABLE_LAYERS);
  if (problems[0]) throw new MemrepoError("broken-file", `${describeProblem(problems[0])} No file was changed.`);
  const unsafe = activeMemories(memories).filter(
    ({ title, summary, body }) => findSecrets(`${title}\n${summary}\n${body}`).length > 0,
  );
  const warnings = unsafe.map(({ id }) => `${id} is left out, since it holds a secret. See "memrepo validate".`);
  return { memories: memories.filter((memory) => !unsafe.includes(memory)), warnings };
}

/** Takes out every block, and the files that export made. */
export function stageRemoval(stage: Stage, marked: MarkedFiles): void {
  stage.write(marked.recordPath, undefined);
  for (const [path, { bytes, text, block }] of marked.files) {
    if (!bytes || !block) continue;
    const rest = block.isOwn ? leftOfOwnFile(text) : withoutBlock(text);
    stage.write(path, rest === undefined ? undefined : encodeText(rest, detectFormat(bytes)));
  }
}

/** Gives the file's new text. A block that says the same as before stays as a formatter left it. */
function renew(root: Root, path: string, file: MarkedFile, wanted: ExportedFile, targets: string[]): string {
  const { bytes, text, block } = file;
  const lineEnd = detectLineEnd(text);
  const header = wanted.header && headerSealOf(wanted.header);
  const link = encodePath(relativePath(join(root.project, posix.dirname(path)), root.dir) || ".");
  const lines = renderBlock(wanted.parts, { root: link, targets, isOwn: block?.isOwn ?? !bytes, header });
  const headed =
    wanted.header && header !== headerSealOf(text)
      ? wanted.header.replaceAll("\n", lineEnd) + text.replace(/^---\r?\n[\s\S]*?\n---\r?\n/, "")
      : text;
  const meaning = (read?: Block): string => JSON.stringify(read, (key, value) => (key === "text" ? "" : value));
  return meaning(block) === meaning(readBlock(path, lines.join("\n"))) ? headed : withBlock(headed, lines);
}
