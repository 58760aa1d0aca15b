import { hasModel } from "../../language/model/ask.js";
import { Cursors } from "../../store/cursors.js";
import { listSessions } from "../../store/evidence.js";
import { Inbox } from "../../store/inbox/inbox.js";
import { withLock } from "../../store/lock.js";
import type { Root } from "../../store/root.js";
import { isSealed } from "../../store/sealed.js";
import { describeSettingProblem } from "../../store/settings/resolve.js";
import { folderTree } from "../../store/tree.js";
import { type Expired, findExpired } from "./expired.js";
import { findReferrers } from "./references.js";
import { removeFiles } from "./remove.js";

export interface PruneOptions {
  /** Is shown what would go, before it goes. Unless it answers true, nothing is removed. */
  confirm?: (preview: PruneResult) => boolean | Promise<boolean>;
  dryRun?: boolean;
}

export interface PruneResult {
  /** What was removed or, when `written` is false, what would be. */
  removed: Expired[];
  /** What is past its retention, and stays all the same. */
  kept: Array<Expired & { reason: string }>;
  /** The policy, in days; 0 keeps for ever. */
  retention: { evidenceDays: number; sessionDays: number; hookDays: number };
  written: boolean;
  warnings: string[];
}

/** Removes the private state that is past the user's retention, distilled, and named by nothing. */
export async function prune(root: Root, { confirm, dryRun }: PruneOptions): Promise<PruneResult> {
  const preview = dryRun || confirm ? survey(root) : undefined;
  if (preview && (dryRun || preview.removed.length === 0 || !(await confirm?.(preview)))) return preview;

  const shown = preview && new Set(preview.removed.map(({ path }) => path));
  const work = async (): Promise<PruneResult> => {
    // Time has passed since the preview: only what was shown, and may still go, goes.
    const result = survey(root);
    const removed = result.removed.filter(({ path }) => shown?.has(path) ?? true);
    await removeFiles(root, removed);
    return { ...result, removed, written: removed.length > 0 };
  };
  return withLock(root, () => withLock(root, work, "evidence"));
}

function survey(root: Root): PruneResult {
  const { settings, settingProblems } = root;
  const expired = findExpired(root);
  const reasons = findReasonsToKeep(
    root,
    expired.filter(({ kind }) => kind !== "hook"),
  );
  return {
    removed: expired.filter((item) => !reasons.has(item)),
    kept: [...reasons].map(([item, reason]) => ({ ...item, reason })),
    retention: {
      evidenceDays: settings["retention.evidenceDays"],
      sessionDays: settings["retention.sessionDays"],
      hookDays: settings["retention.hookDays"],
    },
    written: false,
    warnings: settingProblems.filter(({ name }) => name?.startsWith("retention")).map(describeSettingProblem),
  };
}

function findReasonsToKeep(root: Root, expired: readonly Expired[]): Map<Expired, string> {
  const reasons = new Map<Expired, string>();
  if (expired.length === 0) return reasons;
  const box = new Inbox(root);
  const cursors = new Cursors(root);
  const readers = hasModel(root.settings) ? (["rules", "model"] as const) : (["rules"] as const);
  const unread = listSessions(root).filter((evidence) =>
    readers.some((reader) => cursors.offset(reader, evidence) < evidence.size),
  );
  const undistilled = new Set(unread.map(({ session }) => session));
  const referrers = findReferrers(root, box, expired);
  const tree = folderTree(root.privateDir);
  for (const item of expired) {
    const { kind, path, session } = item;
    if (kind === "note" && !isSealed(tree.read(path) ?? Buffer.alloc(0))) reasons.set(item, "you wrote or edited it");
    else if (session !== undefined && undistilled.has(session)) reasons.set(item, "not distilled yet");
    else if (referrers.has(item)) reasons.set(item, `referenced by ${referrers.get(item)}`);
  }
  return reasons;
}
