import type { Candidate, Judgement } from "../../store/inbox/candidate.js";
import type { Inbox } from "../../store/inbox/inbox.js";
import { readPolicy } from "../../store/policy.js";
import type { Root } from "../../store/root.js";
import { shortHash } from "../../text/hash.js";
import { packageVersion } from "../../text/package-files.js";
import { withProgress } from "../../text/progress.js";
import type { Admission } from "./admission.js";

/**
 * Judges the pending candidates in their order. The gates take milliseconds for each, so the inbox keeps the
 * judgements, and only those from the first that is out of date are made again.
 */
export function judgePending(root: Root, box: Inbox, admission: Admission): Map<Candidate, Judgement> {
  const kept = box.readJudgements();
  const judged = new Map<Candidate, Judgement>();
  const toRestore: Array<[Candidate, Judgement]> = [];
  let key = JSON.stringify([packageVersion(), root.dir, root.settings, readPolicy(root), admission.basis()]);
  for (const candidate of withProgress(root, "Judging candidates", box.pending())) {
    const { draft, isWeak, revision, supersedes, repeats, isPlaced } = candidate;
    key = shortHash(JSON.stringify([key, draft, isWeak, revision, supersedes, repeats, isPlaced]), 16);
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
    reasons,
    target: target?.id ?? place ?? null,
    similar,
    memory: memory && { id: memory.id, path: memory.path, layer: memory.layer },
    files: written.slice(start).map(([path, bytes]) => [path, bytes.toString("base64")]),
  };
}
