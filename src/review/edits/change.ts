import { checkFile } from "../../check/validate/validate.js";
import { isPrivate, layerOf, TRACKED_LAYERS } from "../../store/layout.js";
import { editFields } from "../../store/memory/edit-fields.js";
import type { Memory } from "../../store/memory/memory.js";
import { findMemory, layerTree, readMemories, skippedWarnings, withInherited } from "../../store/memory/read.js";
import { findOrigins } from "../../store/origins.js";
import type { Root } from "../../store/root.js";
import { applyPlan } from "../../store/write/apply.js";
import { withLockUnless } from "../../store/write/lock.js";
import { type FileChange, isSameContent, type Plan } from "../../store/write/plan.js";
import { diffPlan } from "../../store/write/plan-diff.js";
import type { Fields } from "../../store/yaml/write.js";
import { MemrepoError } from "../../text/errors.js";

export interface UpkeepResult {
  id: string;
  /** Where the memory is afterwards. */
  path: string;
  written: boolean;
  /** Why a gate refused. Empty otherwise. */
  reasons: string[];
  /** Of tracked files only. */
  diff: string;
  warnings: string[];
}

export interface Subject {
  memory: Memory;
  bytes: Buffer;
  /** Every memory of the root, itself included. */
  all: readonly Memory[];
}

export interface Proposal<Details> {
  plan: Plan;
  /** What the command adds to its result. */
  details: Details;
  path?: string;
  reasons?: string[];
  warnings?: string[];
}

/** Reads one memory, plans a change to it and applies that, all under the lock. */
export async function changeMemory<Details>(
  root: Root,
  id: string,
  dryRun: boolean | undefined,
  propose: (subject: Subject) => Proposal<Details>,
): Promise<UpkeepResult & Details> {
  return withLockUnless(dryRun, root, async () => {
    const found = readMemories(root, [...TRACKED_LAYERS, "sessions", "personal"]);
    const memory = findMemory(withInherited(found, findOrigins(root).origins), String(id));
    if (memory.origin) {
      throw new MemrepoError(
        "read-only",
        `${memory.id} comes from ${memory.origin}, which is read-only here. Change it there, or replace it with "memrepo add --supersedes".`,
      );
    }
    const bytes = layerTree(root, memory.layer).read(memory.path) ?? Buffer.alloc(0);
    const proposal = propose({ memory, bytes, all: found.memories });
    const changes = proposal.plan.filter(({ before, after }) => !isSameContent(before, after));
    const reasons = [...(proposal.reasons ?? []), ...changes.flatMap((change) => newErrors(root, change))];
    const plan = reasons.length > 0 ? [] : changes;
    if (!dryRun) await applyPlan(root, plan);
    return {
      id: memory.id,
      path: (reasons.length === 0 && proposal.path) || memory.path,
      written: !dryRun && plan.length > 0,
      ...proposal.details,
      reasons,
      diff: diffPlan(root, plan),
      warnings: [...skippedWarnings(found.problems), ...((reasons.length === 0 && proposal.warnings) || [])],
    };
  });
}

export function fileChange(path: string, before: Buffer | undefined, after: Buffer | undefined): FileChange {
  return { place: isPrivate(layerOf(path)) ? "private" : "root", path, before, after };
}

export function fieldChange({ memory, bytes }: Subject, updates: Fields): FileChange {
  return fileChange(memory.path, bytes, editFields(memory.path, bytes, updates));
}

/** A fault that a file has already does not stop its upkeep, but a file that enters a layer must have none. */
function newErrors(root: Root, { path, before, after }: FileChange): string[] {
  const errorsOf = (content: Buffer | undefined): string[] =>
    (content ? checkFile(root, path, content) : [])
      .filter(
        ({ severity, rule }) => severity === "error" && (!isPrivate(layerOf(path)) || (before && rule === "secret")),
      )
      .map(({ message, rule }) => `${message} (${rule})`);
  const earlier = errorsOf(before);
  return errorsOf(after).filter((error) => !earlier.includes(error));
}
