import { type Base, newestBase, resolveCommit } from "../../store/git/base.js";
import { commitTree } from "../../store/git/commit-tree.js";
import { DURABLE_LAYERS } from "../../store/layout.js";
import { activeMemories, type Guard, listOf, type Memory } from "../../store/memory/memory.js";
import { readTreeMemories } from "../../store/memory/read.js";
import { findReviewedBase, settingsAt } from "../../store/reviewed.js";
import type { Root } from "../../store/root.js";
import type { View } from "../../store/view.js";
import { shorten } from "../../text/lines.js";
import { requiredNames, requiredText } from "./lines.js";

/** A memory's guard, with what a refusal says. Plain data, so that hooks can cache it. */
export interface ActiveGuard extends Pick<Memory, "id" | "summary" | "paths" | "appliesTo" | "expires"> {
  why: string;
  guard: Guard;
  /** What a command, a line and a file must hold for the guard's pattern to match. */
  needs: Record<"command" | "text" | "syntax", string[]>;
  /** Only a reviewed guard refuses. Another warns. */
  isReviewed: boolean;
}

const LONGEST_REASON = 600;

type Guarded = Pick<Memory, "id" | "summary" | "body" | "paths" | "appliesTo" | "expires" | "fields" | "guard">;

export function toActiveGuards(active: readonly Guarded[], isReviewed: boolean): ActiveGuard[] {
  return active.flatMap(({ id, summary, body, paths, appliesTo, expires, fields, guard }) => {
    if (!guard) return [];
    const why = shorten(body || listOf(fields.evidence).join(" "), LONGEST_REASON);
    const needs = {
      command: requiredText(guard.command ?? ""),
      text: requiredText(guard.text ?? ""),
      syntax: requiredNames(guard.syntax?.rule),
    };
    return { id, summary, paths, appliesTo, expires, why, guard, needs, isReviewed };
  });
}

/** A branch could name itself as the base, so the default branch's setting counts. */
export async function findGuardingBase(root: Root): Promise<Base | undefined> {
  if (root.settingSources.base !== "project") return withMerged(root, findReviewedBase(root));
  const usual = findReviewedBase(root, "");
  const named = usual ? (await settingsAt(root, usual))?.base : root.settings.base;
  return withMerged(root, findReviewedBase(root, named) ?? usual);
}

/** A local branch that lacks commits of the remote's would miss the guards that they merged. */
function withMerged({ project }: Root, base: Base | undefined): Base | undefined {
  const name = `origin/${base?.name}`;
  const commit = base && !base.name.startsWith("origin/") && resolveCommit(project, `refs/remotes/${name}`);
  return commit && commit !== base.commit ? newestBase(project, { name, commit }) : base;
}

export function guardsOnBase(root: Root, base: Base | undefined): ActiveGuard[] {
  if (!base) return [];
  return toActiveGuards(activeMemories(readTreeMemories(commitTree(root, base.commit), DURABLE_LAYERS).memories), true);
}

/** The guards of `active` that the base lacks or has in another form. A reviewed root beneath this one counts as the base. */
export function localGuards(
  { origins }: View,
  onBase: readonly ActiveGuard[],
  active: readonly Memory[],
): ActiveGuard[] {
  const known = new Set(onBase.map(guardKey));
  const local = active.flatMap((memory) =>
    toActiveGuards(
      [memory],
      origins.some(({ name, reviewed }) => reviewed && name === memory.origin),
    ),
  );
  return local.filter((guard) => !known.has(guardKey(guard)));
}

/** Equal for two versions of a guard that refuse the same. */
export function guardKey({ id, paths, guard }: Pick<Memory, "id" | "paths" | "guard">): string {
  return JSON.stringify([id, paths, guard]);
}
