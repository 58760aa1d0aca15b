import { type Citation, citesOf, describeCitation } from "../../store/cite/citation.js";
import { makeCitations, mapCites } from "../../store/cite/make.js";
import { findStaleMentions } from "../../store/cite/stale.js";
import { CitationChecker } from "../../store/cite/survey.js";
import { isPrivate, layerOf, TRACKED_LAYERS } from "../../store/layout.js";
import { editFields, removeFields } from "../../store/memory/edit-fields.js";
import { hasGuessedPaths } from "../../store/memory/imported.js";
import { activeMemories, currentStatus, listOf, type Memory, supersededIds } from "../../store/memory/memory.js";
import { findMemory, layerTree, readMemories, skippedWarnings, withInherited } from "../../store/memory/read.js";
import { findOrigins } from "../../store/origins.js";
import type { Root } from "../../store/root.js";
import { openView } from "../../store/view.js";
import { applyPlan } from "../../store/write/apply.js";
import { withLockUnless } from "../../store/write/lock.js";
import { type FileChange, isSameContent, type Plan } from "../../store/write/plan.js";
import { diffPlan } from "../../store/write/plan-diff.js";
import { localDay } from "../../text/dates.js";
import { MemrepoError } from "../../text/errors.js";
import { oneLine } from "../../text/lines.js";
import type { List } from "../../text/list.js";
import { findNewErrors } from "../gates/checks.js";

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

export interface PlannedEdit<Details> {
  plan: Plan;
  /** What the command adds to its result. */
  details: Details;
  path?: string;
  reasons?: string[];
  warnings?: string[];
}

/** `list` shows such a memory, so "no memory has that id" would mislead. */
async function refuseIfOnlyOnBase(root: Root, id: string): Promise<void> {
  const { overrides, base } = await openView(root);
  if (overrides?.size && readMemories(root, TRACKED_LAYERS, overrides).memories.some((memory) => memory.id === id))
    throw new MemrepoError(
      "unknown-id",
      `${id} is on ${base()?.name}, and not in this working tree. Merge that first.`,
    );
}

/** Reads one memory, plans a change to it and applies that, all under the lock. */
export async function changeMemory<Details>(
  root: Root,
  id: string,
  dryRun: boolean | undefined,
  propose: (subject: Subject) => PlannedEdit<Details>,
): Promise<UpkeepResult & Details> {
  return withLockUnless(dryRun, root, async () => {
    const found = readMemories(root, [...TRACKED_LAYERS, "sessions", "personal"]);
    if (!found.memories.some((here) => here.id === id || here.path === id)) await refuseIfOnlyOnBase(root, id);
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

/** A fault that a file has already does not stop its upkeep, but a file that enters a layer must have none. */
function newErrors(root: Root, { path, before, after }: FileChange): string[] {
  if (!isPrivate(layerOf(path))) return findNewErrors(root, path, before, after);
  return before ? findNewErrors(root, path, before, after, "secret") : [];
}

export interface RetireOptions {
  /** Kept in the header as `retired_reason`, where `log` finds it. */
  reason?: string;
  dryRun?: boolean;
}

export async function retire(root: Root, id: string, { reason = "", dryRun }: RetireOptions): Promise<UpkeepResult> {
  return changeMemory(root, id, dryRun, (subject) => {
    const { path, status } = subject.memory;
    const after = editFields(path, subject.bytes, {
      status: "deprecated",
      retired: status === "deprecated" ? undefined : localDay(),
      retired_reason: oneLine(reason).toWellFormed() || undefined,
    });
    return { plan: [fileChange(path, subject.bytes, after)], details: {}, warnings: revivalWarnings(subject) };
  });
}

/** A memory that only this successor kept from loading comes back without it. */
export function revivalWarnings({ memory, all }: Subject): string[] {
  const before = new Set(activeMemories(all));
  return activeMemories(all.filter((other) => other !== memory))
    .filter((other) => !before.has(other))
    .map(
      ({ id }) =>
        `${id}, which it replaced, still says "active" and will load again. Retire that too if it should not.`,
    );
}

export interface RevalidateOptions {
  /** Replaces all its citations: `file`, `file#symbol` or `file:10-20`, relative to the project. */
  cite?: List;
  dryRun?: boolean;
}

export interface RevalidateResult extends UpkeepResult {
  /** Its citations afterwards, in the form of `--cite`. `from` is what a citation was before, if that differs. */
  citations: Array<{ cite: string; state: "fresh" | "changed" | "moved" | "new"; from?: string }>;
}

interface Renewal {
  /** Undefined leaves the field as it was typed. */
  cites: ReturnType<typeof mapCites> | undefined;
  citations: RevalidateResult["citations"];
  warnings: string[];
}

export async function revalidate(root: Root, id: string, options: RevalidateOptions): Promise<RevalidateResult> {
  return changeMemory(root, id, options.dryRun, (subject) => {
    const { memory, all } = subject;
    const given = makeCitations(root, options.cite);
    const { cites, citations, warnings } = given.length > 0 ? replaceCitations(given) : renewCitations(root, memory);
    const status = currentStatus(memory, supersededIds(all));
    if (status !== "active") warnings.push(`${memory.id} stays ${status}, so it does not load.`);
    const gone = findStaleMentions(root, { dryRun: true }).flatMap(({ id, name }) => (id === memory.id ? name : []));
    warnings.push(...gone.map((path) => `It mentions ${path}, which is gone. That is now noted as known.`));
    const known_gone = gone.length > 0 ? [...listOf(memory.fields.known_gone), ...gone] : undefined;
    const confirmed = removeFields(subject.bytes, hasGuessedPaths(memory) ? ["placed_by"] : []);
    if (hasGuessedPaths(memory))
      warnings.push(`Its guessed triggers now limit it: ${[...memory.paths, ...memory.commands].join(", ")}.`);
    const after = editFields(memory.path, confirmed, { last_reviewed: localDay(), cites, known_gone });
    return {
      plan: [fileChange(memory.path, subject.bytes, after)],
      details: { citations },
      warnings,
    };
  });
}

function replaceCitations(cites: Citation[]): Renewal {
  return { cites, citations: cites.map((cited) => ({ cite: describeCitation(cited), state: "new" })), warnings: [] };
}

function renewCitations(root: Root, memory: Memory): Renewal {
  const survey = new CitationChecker(root);
  const gone = citesOf(memory).filter((citation) => survey.standingOf(citation).state === "gone");
  if (gone.length > 0) {
    throw new MemrepoError(
      "citation-gone",
      `${memory.id} cites code that is gone: ${gone.map(describeCitation).join(", ")}. Nothing was changed. Replace its citations with --cite, or retire it.`,
    );
  }
  const renewal: Renewal = { cites: undefined, citations: [], warnings: [] };
  let differs = false;
  const cites = mapCites(memory, (citation) => {
    const standing = survey.standingOf(citation);
    if (standing.state === "gone") return citation;
    const { state, current } = standing;
    const [from, cite] = [describeCitation(citation), describeCitation(current)];
    differs ||= from !== cite || current.hash !== citation.hash;
    renewal.citations.push({ cite, state, ...(from === cite ? {} : { from }) });
    if (current.lines !== undefined && citation.hash !== undefined && current.hash !== citation.hash) {
      renewal.warnings.push(`The lines of ${from} changed, so ${cite} is a guess. If it is wrong, give --cite.`);
    }
    return current;
  });
  return { ...renewal, cites: differs ? cites : undefined };
}
