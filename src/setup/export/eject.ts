import { ringOf } from "../../read/load/ring-zero.js";
import { editText } from "../../store/edit-fields.js";
import { hasGuessedPaths } from "../../store/import-marks.js";
import { withLockUnless } from "../../store/lock.js";
import { activeMemories } from "../../store/memory.js";
import { kindOfChange, type Plan } from "../../store/plan.js";
import { diffPlan } from "../../store/plan-diff.js";
import { Stage } from "../../store/stage.js";
import { folderTree } from "../../store/tree.js";
import type { View } from "../../store/view.js";
import { appendBlock } from "../connect/block.js";
import type { ConnectResult } from "../connect/connect.js";
import { connect } from "../connect/connect.js";
import { connectedHosts } from "../connect/connected.js";
import { readReceipt } from "../connect/receipt.js";
import { lengthWarnings } from "./block.js";
import { applyExport, exportMemory, readTeamMemory, stageRemoval } from "./export.js";
import { Layout } from "./layout.js";
import { EXPORT_TARGETS, type ExportTarget, MarkedFiles } from "./marked-files.js";
import { describeScope } from "./rule-text.js";

export interface EjectResult {
  written: boolean;
  /** Paths are relative to the project. */
  files: ConnectResult["files"];
  /** The folder that still holds the user's evidence, inbox and personal memory. */
  privateDir: string;
  diff: string;
  warnings: string[];
}

/** Leaves memrepo: every active team rule goes into plain instruction files, and every hook, server and skill comes out. */
export async function eject(view: View, { dryRun }: { dryRun?: boolean }): Promise<EjectResult> {
  // It stops at a hand edit or a broken file, before anything is written.
  await exportMemory(view, [], { remove: true, dryRun: true });
  const connected = [false, true].map((local) => ({ local, hosts: readReceipt(view, local).hosts }));
  const hooked = connectedHosts(view).flatMap(({ agent, connected: isOn }) => (isOn ? agent : []));
  const used: string[] = ["agents-md", ...new MarkedFiles(view).targets, ...hooked];
  const targets = EXPORT_TARGETS.filter((target) => used.includes(target));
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
    const planned = planPlainRules(view, targets);
    if (!dryRun) await applyExport(view, planned.plan);
    return { ...planned, diff: diffPlan(view, planned.plan) };
  });
  const undone = dryRun ? trial : await disconnect(false);
  return {
    written: !dryRun && (plan.length > 0 || undone.some(({ written }) => written)),
    files: [
      ...plan.map((change) => ({ path: change.path, change: kindOfChange(change) })),
      ...undone.flatMap(({ files }) => files),
    ],
    privateDir: view.privateDir,
    diff: [diff, ...undone.map((result) => result.diff)].join(""),
    warnings,
  };
}

/** Takes out the export, and puts every active rule in its place, with no marker. */
function planPlainRules(view: View, targets: ExportTarget[]): { plan: Plan; warnings: string[] } {
  const stage = new Stage(folderTree(view.project), "project");
  const { memories, warnings } = readTeamMemory(view);
  const marked = new MarkedFiles(view);
  stageRemoval(stage, marked);
  const standing = activeMemories(memories)
    .filter((memory) => ringOf(memory) <= 1)
    .map((memory) => {
      const scope = hasGuessedPaths(memory) ? "" : describeScope([...memory.paths, ...memory.commands]);
      return {
        ...memory,
        layer: "core" as const,
        ring: 0,
        summary: memory.summary + (scope && ` (This is for ${scope}.)`),
      };
    });
  for (const [path, { header, parts }] of new Layout(view, targets, marked, standing).files) {
    const opening = header?.split("\n") ?? [];
    const rules = parts.map(({ text }) => text).join("\n\n");
    const lines = [...opening, ...rules.split("\n")];
    const after = editText(stage.read(path) ?? Buffer.alloc(0), (text, lineEnd) => appendBlock(text, lines, lineEnd));
    stage.write(path, after);
    warnings.push(...lengthWarnings(path, after));
  }
  return { plan: stage.plan(), warnings };
}
