import { isDeepStrictEqual } from "node:util";
import { typedFinder } from "../../language/own-words.js";
import type { Base } from "../../store/git/base.js";
import { commitTree } from "../../store/git/commit-tree.js";
import { TRACKED_LAYERS } from "../../store/layout.js";
import { type Draft, draftFields } from "../../store/memory/draft.js";
import { type Memory, textOf } from "../../store/memory/memory.js";
import { readTreeMemories } from "../../store/memory/read.js";
import { type Candidate, hasOwnFile, isForTeam, type Proposal, type Sighting } from "../../store/private/candidate.js";
import { evidenceFile } from "../../store/private/evidence.js";
import { Inbox, readCandidateIds } from "../../store/private/inbox.js";
import type { Root } from "../../store/root.js";
import { folderTree, type Tree } from "../../store/tree.js";
import { applyPlan } from "../../store/write/apply.js";
import { withLock } from "../../store/write/lock.js";
import { isYamlMap, type YamlMap, type YamlValue } from "../../store/yaml/simple.js";
import { MemrepoError } from "../../text/errors.js";
import type { List } from "../../text/list.js";

const DELETED = ["A reviewer deleted it"];

/** Closes the rounds that have reached the base. It goes by ids, not commits, so it holds however they were merged. */
export function settleLanded(root: Root, box: Inbox, base: Base | undefined): void {
  const travelling = box.candidates.filter(({ promotion }) => promotion?.branch !== undefined);
  if (base === undefined || travelling.length === 0) return;
  const ids = idsIn(commitTree(root, base.commit));
  const isThere = (candidate: Candidate): boolean =>
    hasOwnFile(candidate) && ids.has(candidate.promotion?.memoryId ?? "");
  // A reviewer may also have deleted the summary, so one of its memories is proof enough.
  const arrived = travelling.filter(
    (candidate) => ids.has(`round-${candidate.promotion?.round}`) || isThere(candidate),
  );
  const rounds = new Set(arrived.map(({ promotion }) => promotion?.round));

  for (const candidate of travelling.filter(({ promotion }) => rounds.has(promotion?.round))) {
    const isRejected = candidate.state === "rejected" || (hasOwnFile(candidate) && !isThere(candidate));
    const { branch: _merged, ...promotion } = candidate.promotion ?? { reasons: [] };
    box.update(candidate, { state: isRejected ? "rejected" : "landed", promotion });
  }
}

/** Marks the candidates whose memory a reviewer has deleted from an open branch. */
export function rejectDeleted(box: Inbox, tree: Tree, branch: string): void {
  const ids = idsIn(tree);
  for (const candidate of box.candidates) {
    const { state, promotion } = candidate;
    if (state !== "proposed" || promotion?.branch !== branch || !hasOwnFile(candidate)) continue;
    if (!ids.has(promotion.memoryId ?? ""))
      box.update(candidate, { state: "rejected", promotion: { ...promotion, reasons: DELETED } });
  }
}

/** Makes the named candidates pending again that went into the working tree, and whose memory `target` lacks. */
export function reopenKept(root: Root, box: Inbox, named: List | undefined, target: () => Tree): void {
  const ids = readCandidateIds(named);
  for (const candidate of box.candidates.filter(({ id, state }) => state === "landed" && ids.includes(id))) {
    const { id, draft, promotion } = candidate;
    if (!isForTeam(candidate) || !hasOwnFile(candidate) || idsIn(target()).has(promotion?.memoryId ?? "")) continue;
    const { memories } = readTreeMemories(folderTree(root.dir), TRACKED_LAYERS);
    const kept = memories.find((memory) => memory.id === promotion?.memoryId);
    if (kept && wasEditedIn(kept, draft))
      throw new MemrepoError("unknown-candidate", `${id} is ${kept.path}, which was edited since. Commit that file.`);
    if (kept)
      box.warnings.push(`${id} is also in your working tree. Delete that copy unless you commit it: ${kept.path}`);
    box.update(candidate, { state: "pending", wasShown: true, promotion: undefined });
  }
}

/** A draft still holds whatever was taken out of its file. A file may have more paths, from a memory that it replaces. */
function wasEditedIn({ fields, body }: Memory, draft: Draft): boolean {
  const { title, summary, tags, paths, commands, evidence, guard } = draftFields(draft, "", "");
  const differs = ([name, value]: [string, unknown]): boolean =>
    !!value && !isDeepStrictEqual(JSON.parse(JSON.stringify(value)), fields[name]);
  return (
    body.trim() !== draft.body.trim() ||
    Object.entries({ title, summary, tags, paths, commands, evidence, guard }).some(differs)
  );
}

function idsIn(tree: Tree): Set<string> {
  const { memories, problems } = readTreeMemories(tree, TRACKED_LAYERS);
  // A file that cannot be read is still there, and is named after its id.
  return new Set([...memories.map(({ id }) => id), ...problems.map(({ path }) => path.replace(/^.*\/|\.md$/g, ""))]);
}

/** Where the team's verdicts are recorded: in the working tree, and on the base. */
export function judgingTrees(root: Root, base: Base | undefined): Tree[] {
  return [folderTree(root.dir), ...(base ? [commitTree(root, base.commit)] : [])];
}

/**
 * Says whether the team has turned down a fingerprint, going by the rounds' summaries: it was rejected, or it was
 * added and its memory is not there, because a reviewer deleted it.
 */
export function readRejections(trees: readonly Tree[]): (fingerprint: string) => boolean {
  const judges = trees.map((tree) => {
    const rounds = readTreeMemories(tree, ["rollout_summaries"]).memories;
    const rejected = new Set(
      rounds.flatMap(({ fields }) => entriesOf(fields.rejected)).map(({ fingerprint }) => fingerprint),
    );
    const added = rounds.flatMap(({ fields }) => entriesOf(fields.added));
    let ids: Set<string> | undefined;
    return (fingerprint: string): boolean => {
      const earlier = added.filter((entry) => entry.fingerprint === fingerprint);
      if (earlier.length > 0) ids ??= idsIn(tree);
      return rejected.has(fingerprint) || (earlier.length > 0 && !earlier.some(({ id }) => ids?.has(textOf(id))));
    };
  });
  return (fingerprint: string): boolean => judges.some((isRejected) => isRejected(fingerprint));
}

function entriesOf(list: YamlValue | undefined): YamlMap[] {
  return Array.isArray(list) ? list.filter(isYamlMap) : [];
}

/** Evidence is only appended to, so the inbox notes the turns that were undone after capture, and learns nothing from them. */
export function withdrawUndone(root: Root, turns: readonly Sighting[]): Promise<void> {
  return withLock(root, async () => {
    const box = new Inbox(root);
    box.addUndone(turns.map(keyOf));
    for (const candidate of box.pending())
      if (!candidate.wasEdited && wasUndone(box, candidate)) box.update(candidate, { state: "withdrawn" });
    await applyPlan(root, box.plan());
  });
}

/** An agent may propose before its session is captured, so the quotes that were not found then are looked for again. */
export function confirmQuotes(root: Root, sessions: readonly string[]): Promise<void> {
  return withLock(root, async () => {
    const box = new Inbox(root);
    const unchecked = box.pending().filter(({ quote, quotedFrom }) => quote && !quotedFrom);
    if (unchecked.length === 0) return;
    const wasTyped = typedFinder(
      root,
      sessions.map((session) => evidenceFile(root, session)),
    );
    for (const candidate of unchecked)
      if (wasTyped(candidate.quote ?? "")) box.update(candidate, { quotedFrom: "user" });
    await applyPlan(root, box.plan());
  });
}

export function wasUndone(box: Inbox, { sightings }: Proposal): boolean {
  return sightings.length > 0 && sightings.every((sighting) => box.undone.has(keyOf(sighting)));
}

function keyOf({ session, turn }: Sighting): string {
  return `${session}#${turn}`;
}
