import { posix } from "node:path";
import { ringOf } from "../../read/load/told.js";
import { placeOf } from "../../store/instructions/places.js";
import { isDigest } from "../../store/memory/digest.js";
import { editFields, editText } from "../../store/memory/edit-fields.js";
import { readMarks, wholeSectionOf } from "../../store/memory/imported.js";
import { activeMemories, describeGuard, type Memory } from "../../store/memory/memory.js";
import { realName } from "../../store/root.js";
import { folderTree } from "../../store/tree.js";
import type { View } from "../../store/view.js";
import { applyPlan, removeEmptiedFolders } from "../../store/write/apply.js";
import { withLockUnless } from "../../store/write/lock.js";
import { kindOfChange, type Plan, Stage } from "../../store/write/plan.js";
import { diffPlan } from "../../store/write/plan-diff.js";
import { decodeText } from "../../text/encoding.js";
import { ifPossible } from "../../text/errors.js";
import { groupBy } from "../../text/list.js";
import { appendBlock } from "../../text/marked-block.js";
import { readInside } from "../../text/paths.js";
import { connectedHosts } from "../connect/commands.js";
import { type ConnectResult, connect } from "../connect/connect.js";
import { readReceipt } from "../connect/plan.js";
import { lengthWarnings } from "../export/block.js";
import { exportMemory, readTeamMemory, stageRemoval } from "../export/export.js";
import { MarkedFiles } from "../export/marked-files.js";
import { listItemsFirst, renderRule } from "../export/rule-text.js";
import { giveBack, limitsOf, readText, sourcesOf } from "./give-back.js";
import { bare, saysAll } from "./merge.js";

const SHARED = "AGENTS.md";
const ON_REQUEST = ".agents/notes.md";
/** Where a rule for one agent goes. Any other agent has no file of its own, so its rules name it in AGENTS.md. */
const OWN_FILES = new Map([
  ["claude-code", ".claude/rules/claude-code-only.md"],
  ["cursor", ".cursor/rules/cursor-only.mdc"],
  ["copilot", ".github/copilot-instructions.md"],
  ["gemini-cli", "GEMINI.md"],
]);

export interface EjectResult {
  written: boolean;
  /** Paths are relative to the project. */
  files: ConnectResult["files"];
  /** The folder that still holds the user's evidence, inbox and personal memory. */
  privateDir: string;
  diff: string;
  warnings: string[];
}

/** Leaves memrepo: each active team rule goes back to its file, or into a plain one, and every hook, server and skill comes out. */
export async function eject(view: View, { dryRun }: { dryRun?: boolean }): Promise<EjectResult> {
  // It stops at a hand edit or a broken file, before anything is written.
  await exportMemory(view, [], { remove: true, dryRun: true });
  const connected = [false, true].map((local) => ({ local, hosts: readReceipt(view, local).hosts }));
  const hooked = connectedHosts(view).flatMap(({ agent, connected: isOn }) => (isOn ? agent : []));
  const disconnect = async (isTrial: boolean | undefined): Promise<ConnectResult[]> => {
    const results: ConnectResult[] = [];
    for (const { local, hosts } of connected.toReversed()) {
      const named = local ? hosts : [...hosts, ...hooked];
      if (named.length > 0) results.push(await connect(view, named, { local, remove: true, dryRun: isTrial }));
    }
    return results;
  };
  const trial = await disconnect(true);
  // The rules come first: only the hooks show which hosts are in use, should this have to run again.
  const { plan, diff, warnings } = await withLockUnless(dryRun, view, async () => {
    const planned = planPlainRules(view, hooked);
    if (!dryRun) {
      await applyPlan(view, planned.plan);
      removeEmptiedFolders(view, planned.plan);
    }
    return { ...planned, diff: diffPlan(view, planned.plan) };
  });
  const undone = dryRun ? trial : await disconnect(false);
  return {
    written: !dryRun && (plan.length > 0 || undone.some(({ written }) => written)),
    files: [
      ...plan
        .filter(({ place }) => place === "project")
        .map((change) => ({ path: change.path, change: kindOfChange(change) })),
      ...undone.flatMap(({ files }) => files),
    ],
    privateDir: view.privateDir,
    diff: [diff, ...undone.map((result) => result.diff)].join(""),
    warnings,
  };
}

/** Takes out the export, and puts every active rule into a plain file. */
function planPlainRules(view: View, hooked: string[]): { plan: Plan; warnings: string[] } {
  const stage = new Stage(folderTree(view.project), "project");
  const { memories, warnings } = readTeamMemory(view);
  const marked = new MarkedFiles(view);
  const hosts: string[] = [...hooked, ...marked.targets];
  stageRemoval(stage, marked);
  const { all, active } = withSectionsWhole(memories);
  const homeless = giveBack(view, stage, all, active, warnings).filter((rule) => !isKeptInSource(view, stage, rule));
  addRules(view, stage, homeless, hosts);
  for (const { id, guard } of active)
    if (guard) warnings.push(`Plain files cannot enforce the guard of ${id}. ${describeGuard(guard)}`);
  for (const { path, after } of stage.plan()) if (after) warnings.push(...lengthWarnings(path, after));

  // The files are the team's own again, so `status` must no longer hold them to what was imported.
  const own = new Stage(folderTree(view.dir), "root");
  for (const { path } of memories.filter((memory) => !memory.origin && readMarks(memory).length > 0))
    own.write(path, editFields(path, own.read(path) as Buffer, { imported: [] }));
  return { plan: [...stage.plan(), ...own.plan()], warnings };
}

/** A divided section goes back as it was, unless one of its rules has changed since. Then the rules go in its place. */
function withSectionsWhole(memories: Memory[]): { all: Memory[]; active: Memory[] } {
  const active = new Set(activeMemories(memories).filter((memory) => !isDigest(memory)));
  const all = new Set(memories);
  for (const [section, rules] of groupBy(memories, (memory) => wholeSectionOf(memory, memories))) {
    if (!section) continue;
    const textOf = (some: Memory[]): string => bare(some.map(({ summary, body }) => `${summary}\n${body}`).join("\n"));
    const isUnchanged = (rule: Memory): boolean =>
      active.has(rule) &&
      !rule.guard &&
      rule.expires === section.expires &&
      ringOf(rule) >= ringOf(section) &&
      saysAll(textOf([section]), rule);
    const isWhole = rules.every(isUnchanged) && saysAll(textOf(rules), section);
    for (const memory of isWhole ? rules : [section]) all.delete(memory);
    if (isWhole) active.add(section);
  }
  return { all: [...all], active: [...active].filter((memory) => all.has(memory)) };
}

/** A note or a page that was imported and still says it. A standing rule counts only if an instruction file names the page. */
function isKeptInSource({ project }: View, stage: Stage, memory: Memory): boolean {
  const isNamed = (file: string): boolean =>
    [SHARED, "CLAUDE.md", "GEMINI.md"].some((path) =>
      ifPossible(() => readText(stage, path))?.includes(posix.basename(file)),
    );
  return sourcesOf(memory, []).some(({ file }) => {
    const bytes = memory.fields.imported && !placeOf(file) && readInside(project, file);
    const text = bytes && ifPossible(() => decodeText(bytes, file));
    return text && saysAll(bare(text), memory) && (ringOf(memory) > 0 || isNamed(file));
  });
}

function addRules(view: View, stage: Stage, rules: readonly Memory[], hosts: readonly string[]): void {
  const append = (name: string, text: string): void => {
    const path = realName(view, name);
    const bytes = stage.read(path) ?? Buffer.from(path.endsWith(".mdc") ? "---\nalwaysApply: true\n---\n" : "");
    const longer = editText(bytes, (old) => appendBlock(old, text.split("\n")));
    stage.write(path, longer);
  };
  const read = (name: string): string | undefined => readText(stage, realName(view, name));
  const fileOf = (memory: Memory): string =>
    ringOf(memory) > 1 ? ON_REQUEST : (OWN_FILES.get(memory.appliesTo.join()) ?? SHARED);
  const written = [...groupBy(rules, fileOf)].flatMap(([file, group]) => {
    const present = bare(read(file) ?? "");
    const texts = listItemsFirst(group)
      .filter((memory) => !saysAll(present, memory))
      .map((memory) =>
        [renderRule(view, memory, realName(view, file)), limitsOf(memory)].join(memory.body ? "\n\n" : " ").trim(),
      );
    if (texts.length === 0) return [];
    append(file, [file === ON_REQUEST ? "## Notes to look up" : "## Project rules", ...texts].join("\n\n"));
    return file;
  });
  if (written.includes(ON_REQUEST))
    append(SHARED, `## Notes\n\nSearch [the notes](${ON_REQUEST}) when a task needs background.`);
  if (!written.includes(SHARED) && !written.includes(ON_REQUEST)) return;
  // Claude Code reads AGENTS.md only where there is no CLAUDE.md, and Gemini CLI never does.
  const claude = ["CLAUDE.md", ".claude/CLAUDE.md"].filter((file) => read(file) !== undefined);
  const gemini = hosts.includes("gemini-cli") || read("GEMINI.md") !== undefined ? ["GEMINI.md"] : [];
  const reachesShared = (file: string): boolean =>
    realName(view, file) === realName(view, SHARED) || /@(?:\.\.?\/)?AGENTS\.md/.test(read(file) ?? "");
  for (const files of [claude, gemini])
    if (files[0] && !files.some(reachesShared)) append(files[0], `@${posix.relative(posix.dirname(files[0]), SHARED)}`);
}
