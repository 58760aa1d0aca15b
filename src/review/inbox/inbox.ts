import { describeReach } from "../../read/load/told.js";
import { describeCitation } from "../../store/cite/citation.js";
import { commitTree } from "../../store/git/commit-tree.js";
import { isDurable, LAYER_FOLDERS } from "../../store/layout.js";
import type { Decision } from "../../store/memory/draft.js";
import type { Guard } from "../../store/memory/memory.js";
import {
  type Candidate,
  type Destination,
  destinationOf,
  type Judgement,
  proofKey,
} from "../../store/private/candidate.js";
import { Inbox } from "../../store/private/inbox.js";
import type { Root } from "../../store/root.js";
import { readPolicy } from "../../store/settings/policy.js";
import { folderTree } from "../../store/tree.js";
import { applyPlan } from "../../store/write/apply.js";
import { withLock, withLockUnless } from "../../store/write/lock.js";
import type { Plan } from "../../store/write/plan.js";
import { MemrepoError, systemCode } from "../../text/errors.js";
import { shortHash } from "../../text/hash.js";
import { titleSaysMore } from "../../text/headline.js";
import { asList } from "../../text/list.js";
import { packageVersion } from "../../text/package-files.js";
import { withProgress } from "../../text/progress.js";
import { findDoubt } from "../gates/checks.js";
import { Admission } from "../gates/intake.js";

export interface InboxEntry {
  candidate_id: string;
  title: string;
  summary: string;
  why: string;
  scope_hint: "global" | "runtime" | "repo";
  recommended_destination: Destination;
  /** The path that promoting it would write. */
  draft_write: string;
  decision: Decision;
  /** The id of the existing memory that the decision concerns, or else a line such as `AGENTS.md:12`. */
  target: string | null;
  /** The memories, waiting candidates and lines of instruction files that share many words with it. */
  similar: string[];
  reasons: string[];
  type: string;
  tags: string[];
  paths: string[];
  commands: string[];
  /** When it would reach an agent, in words. */
  arrives: string;
  guard: Guard | null;
  /** What the guard would have refused in the last commits, unless it has been edited since. */
  proof?: string;
  /** By field, whatever else a promotion would commit and does not make from the summary. */
  also_committed: Record<string, string>;
  /** The words that back it. They are never committed. */
  quote: string | null;
  confidence: number | null;
  importance: number | null;
  /** The turns that it came from, as `<session>#<turn id>`. */
  evidence: string[];
}

export interface InboxResult {
  candidates: InboxEntry[];
  warnings: string[];
}

interface InboxChange {
  edited: string[];
  rejected: string[];
  /** An edit that the gates turned away. The candidate stays as it was. */
  refused: Array<{ candidate_id: string; reasons: string[] }>;
}

export interface InboxChangeResult extends InboxResult, InboxChange {}

export async function inbox(root: Root): Promise<InboxResult> {
  const read = (): [Plan, InboxResult] => {
    const box = new Inbox(root);
    const result = describeInbox(root, box);
    markShown(box, result);
    return [box.plan(), result];
  };
  const [plan, result] = read();
  try {
    await applyPlan(root, plan);
    return result;
  } catch (error) {
    // Looking must work on a read-only root, where nothing can be promoted anyway.
    if (systemCode(error) !== undefined) return result;
    if (!(error instanceof MemrepoError && error.code === "changed-meanwhile")) throw error;
    return withLock(root, async () => {
      const [current, shown] = read();
      await applyPlan(root, current);
      return shown;
    });
  }
}

/** Makes a change, and gives the inbox as it is afterwards. */
export function changeInbox(
  root: Root,
  dryRun: boolean | undefined,
  change: (box: Inbox) => Partial<InboxChange>,
): Promise<InboxChangeResult> {
  return withLockUnless(dryRun, root, async () => {
    const box = new Inbox(root);
    const result = { edited: [], rejected: [], refused: [], ...change(box), ...describeInbox(root, box) };
    markShown(box, result);
    if (!dryRun) await applyPlan(root, box.plan());
    return result;
  });
}

export function markShown(box: Inbox, { candidates }: InboxResult): void {
  const shown = new Set(candidates.map(({ candidate_id }) => candidate_id));
  for (const candidate of box.pending())
    if (!candidate.wasShown && shown.has(candidate.id)) box.update(candidate, { wasShown: true });
}

/** The pending candidates, each with the decision that the gates make on today's files, or on those of a commit. */
export function describeInbox(root: Root, box: Inbox, commit?: string): InboxResult {
  if (box.pending().length === 0) return { candidates: [], warnings: box.warnings };
  const admission = new Admission(root, commit ? commitTree(root, commit) : folderTree(root.dir), commit);
  const entries = [...judgePending(root, box, admission)].map(([candidate, judgement]) => {
    const addsNothing = judgement.decision === "discard" || judgement.decision === "revalidate";
    if (addsNothing !== Boolean(candidate.addsNothing)) box.update(candidate, { addsNothing });
    return toEntry(candidate, judgement);
  });
  const discarded = entries.filter(({ decision }) => decision === "discard");
  return {
    candidates: entries.filter((entry) => !discarded.includes(entry)),
    warnings: [
      ...box.warnings,
      ...admission.team.warnings(),
      ...discarded.map(({ candidate_id, reasons }) => `${candidate_id} does not pass the gates: ${reasons.join(" ")}`),
    ],
  };
}

function toEntry(candidate: Candidate, { decision, memory, target, similar, reasons }: Judgement): InboxEntry {
  const { id, draft, why, sightings, proof } = candidate;
  const isOnlyNoted = memory === undefined || (decision === "revalidate" && draft.layer !== "personal");
  return {
    candidate_id: id,
    title: draft.title,
    summary: draft.summary,
    why,
    scope_hint: draft.layer === "personal" ? "global" : draft.layer === "platform" ? "runtime" : "repo",
    recommended_destination: isDurable(memory?.layer) ? memory.layer : destinationOf(candidate),
    draft_write: isOnlyNoted ? `${LAYER_FOLDERS.rollout_summaries}/` : memory.path,
    decision,
    target,
    similar,
    reasons,
    type: draft.type,
    tags: draft.tags,
    paths: draft.paths,
    commands: draft.commands ?? [],
    arrives: describeReach({ ...draft, layer: memory?.layer ?? draft.layer }),
    guard: draft.guard ?? null,
    ...(proof?.key === proofKey(draft) && { proof: String(proof.text) }),
    also_committed: describeRest(candidate),
    quote: candidate.quote ?? null,
    confidence: draft.confidence ?? null,
    importance: draft.importance ?? null,
    evidence: sightings.map(({ session, turn }) => `${session}#${turn}`),
  };
}

function describeRest({ draft, why }: Candidate): Record<string, string> {
  const { category, aliases = [], attributes = {}, relations = [] } = draft.details ?? {};
  const fields = {
    title: titleSaysMore(draft.title, draft.summary) ? draft.title : "",
    body: draft.body,
    type: draft.type === "fact" ? "" : draft.type,
    applies_to: draft.appliesTo === "all" ? "" : draft.appliesTo,
    tags: draft.tags,
    evidence: draft.evidence.filter((item) => item !== why),
    cites: draft.cites?.map(describeCitation),
    bad: draft.guard?.bad,
    good: draft.guard?.good,
    expires: draft.expires,
    category,
    aliases,
    attributes: Object.entries(attributes).map((pair) => pair.join("=")),
    relations: relations.map((relation) => Object.values(relation).filter(Boolean).join(" ")),
    source: draft.source,
  };
  const texts = Object.entries(fields).map(([name, value]) => [name, [value].flat().join(", ")]);
  return Object.fromEntries(texts.filter(([, text]) => text !== ""));
}

/**
 * Judges the pending candidates in their order. The gates take milliseconds for each, so the inbox keeps the
 * judgements, and only those from the first that is out of date are made again.
 */
function judgePending(root: Root, box: Inbox, admission: Admission): Map<Candidate, Judgement> {
  const kept = box.readJudgements();
  const judged = new Map<Candidate, Judgement>();
  const toRestore: Array<[Candidate, Judgement]> = [];
  let key = JSON.stringify([packageVersion(), root.dir, root.settings, readPolicy(root), admission.basis()]);
  for (const candidate of withProgress(root, "Judging candidates", box.pending())) {
    const { id, draft, why, isWeak, revision, supersedes, repeats, isPlaced } = candidate;
    key = shortHash(JSON.stringify([key, id, draft, why, isWeak, revision, supersedes, repeats, isPlaced]), 16);
    const known = kept[judged.size];
    if (known?.key === key) {
      judged.set(candidate, known);
      toRestore.push([candidate, known]);
      continue;
    }
    for (const [earlier, { files }] of toRestore.splice(0)) {
      for (const [path, content] of files) admission.intakeOf(earlier).stageFile(path, Buffer.from(content, "base64"));
    }
    judged.set(candidate, judge(admission, candidate, key));
  }
  if (toRestore.length < judged.size || kept.length > judged.size) box.writeJudgements([...judged.values()]);
  return withCandidateIds(judged);
}

/** A memory that a waiting candidate would write has no file yet, so the user knows it by the candidate's id. */
function withCandidateIds(judged: Map<Candidate, Judgement>): Map<Candidate, Judgement> {
  const names = new Map<string, string>();
  for (const [candidate, judgement] of judged) {
    const { decision, memory, similar, reasons } = judgement;
    const nameOf = (id: string): string => names.get(id) ?? id;
    const reworded = reasons.map((reason) => similar.reduce((text, id) => text.replace(id, () => nameOf(id)), reason));
    judged.set(candidate, { ...judgement, similar: similar.map(nameOf), reasons: reworded });
    if (memory && !candidate.revision && decision !== "revalidate" && decision !== "merge")
      names.set(memory.id, candidate.id);
  }
  return judged;
}

function judge(admission: Admission, candidate: Candidate, key: string): Judgement {
  const { written } = admission.intakeOf(candidate);
  const start = written.length;
  const { decision, reasons, target, place, similar = [], memory } = admission.admit(candidate);
  return {
    key,
    decision,
    reasons: [...reasons, ...asList(findDoubt(candidate))],
    target: target?.id ?? place ?? null,
    similar,
    memory: memory && { id: memory.id, path: memory.path, layer: memory.layer },
    files: written.slice(start).map(([path, bytes]) => [path, bytes.toString("base64")]),
  };
}
