import { findObjection } from "../../review/gates/checks.js";
import { forbiddenPatterns } from "../../safety/redact.js";
import { HANDOFF_FILE } from "../../store/layout.js";
import type { Draft, Intent } from "../../store/memory/draft.js";
import { isSameText } from "../../store/reviewed.js";
import type { Root } from "../../store/root.js";
import { readPolicy } from "../../store/settings/policy.js";
import { folderTree } from "../../store/tree.js";
import { HELD_BACK, openView, readProjectFile } from "../../store/view.js";
import { applyPlan } from "../../store/write/apply.js";
import { withLockUnless } from "../../store/write/lock.js";
import type { Plan } from "../../store/write/plan.js";
import { diffPlan } from "../../store/write/plan-diff.js";
import { localDay } from "../../text/dates.js";
import { decodeText, detectFormat, encodeText, toLf } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";
import { findMergeMarkers, oneLine } from "../../text/lines.js";
import { asList } from "../../text/list.js";
import { relativePath } from "../../text/paths.js";
import { editProgress, type ProgressChange, readSections, SECTIONS, type SectionName } from "./progress.js";

export interface HandoffOptions extends ProgressChange {
  dryRun?: boolean;
}

export interface HandoffResult extends Record<SectionName, string[]> {
  /** Relative to the root. */
  path: string;
  /** The whole note after the change; empty when there is none. */
  text: string;
  written: boolean;
  diff: string;
  /** Why nothing was written. */
  reasons: string[];
  warnings: string[];
}

export async function handoff(root: Root, options: HandoffOptions): Promise<HandoffResult> {
  const reasons = findRefusals(root, options);
  const isUpdate = reasons.length === 0 && SECTIONS.some((name) => options[name] !== undefined);
  return withLockUnless(options.dryRun || !isUpdate, root, async () => {
    const before = folderTree(root.project).read(HANDOFF_FILE);
    const old = before ? decodeText(before, HANDOFF_FILE) : "";
    if (isUpdate && findMergeMarkers(old) !== undefined)
      throw new MemrepoError(
        "broken-file",
        `${HANDOFF_FILE} holds a merge conflict. Resolve it first. Nothing was changed.`,
      );
    const { text, dropped } = isUpdate ? editProgress(old, options, localDay()) : { text: old, dropped: [] };
    const after = encodeText(text, detectFormat(before ?? Buffer.alloc(0)));
    const plan: Plan = text === old ? [] : [{ place: "project", path: HANDOFF_FILE, before, after }];
    if (!options.dryRun) await applyPlan(root, plan);
    const heldBack = await readIfHeldBack(root, before);
    const shown =
      heldBack === undefined ? text : isUpdate ? editProgress(heldBack, options, localDay()).text : heldBack;
    const sections = readSections(shown);
    const list = (name: SectionName): string[] => asList(sections[name]?.items.map((item) => item.text));
    return {
      path: relativePath(root.dir, `${root.project}/${HANDOFF_FILE}`),
      done: list("done"),
      next: list("next"),
      blocked: list("blocked"),
      text: toLf(shown),
      written: !options.dryRun && plan.length > 0,
      diff: heldBack === undefined ? diffPlan(root, plan) : "",
      reasons,
      warnings:
        heldBack === undefined
          ? dropped.map((item) => `Dropped from Done, to keep it short: ${item}`)
          : [`${HELD_BACK}: ${HANDOFF_FILE}`],
    };
  });
}

/** The base's note, where `trust: reviewed` forbids showing the one that is here. */
async function readIfHeldBack(root: Root, here: Buffer | undefined): Promise<string | undefined> {
  const view = await openView(root, { followsBase: false });
  const reviewed = view.isStrict ? readProjectFile(view, HANDOFF_FILE) : here;
  return isSameText(reviewed, here) ? undefined : decodeText(reviewed ?? Buffer.alloc(0), HANDOFF_FILE);
}

/** The note is committed and agents load it, so its items pass the gates of a memory that is meant as task state. */
function findRefusals(root: Root, change: ProgressChange): string[] {
  return SECTIONS.flatMap((name) =>
    asList(change[name]).flatMap((text, index) => {
      const intent: Intent = {
        origin: "command",
        isLayerChosen: true,
        forbidden: forbiddenPatterns(root.settings["redaction.patterns"]),
        rules: readPolicy(root).rules,
      };
      const objection = findObjection(toDraft(text), intent);
      return objection ? `--${name}, item ${index + 1}: ${objection}` : [];
    }),
  );
}

function toDraft(text: string): Draft {
  const blank = { title: "", type: "", tags: [], paths: [], source: [] };
  return { ...blank, summary: oneLine(text), body: text, layer: "learnings", appliesTo: "all", evidence: ["hand-off"] };
}
