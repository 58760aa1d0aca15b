import { findAlike } from "../../language/compare/index.js";
import { isAnchor } from "../../store/anchor.js";
import type { Draft, Intent } from "../../store/draft.js";
import { ENTITY } from "../../store/entity.js";
import type { Memory } from "../../store/memory.js";
import { oneLine } from "../../text/lines.js";
import { decideEntity, hasNewDetails } from "./entities.js";
import { addingDetail, clashing, keptBeside, type Verdict } from "./verdict.js";

/** The last gate: how a draft relates to the active memories. */
export function decideAgainst(
  active: readonly Memory[],
  draft: Draft,
  intent: Intent,
  isSetOnPurpose: (memory: Memory) => boolean,
): Verdict {
  if (draft.type === ENTITY) return decideEntity(active, draft, intent);
  const alike = findAlike(
    active.map(({ summary }) => summary),
    draft.summary,
  ).map((match) => ({ ...match, target: active[match.index] as Memory }));
  const inScope = alike.filter(({ target, verdict }) => {
    // A statement that names no files contradicts one that does. And a transcript seldom says which files it means.
    const coversAllFiles = draft.paths.length === 0 && (verdict === "conflict" || intent.origin === "distiller");
    return target.appliesTo.includes(draft.appliesTo) && (coversAllFiles || hasSamePaths(target, draft));
  });
  const match = inScope.find(({ verdict }) => verdict === "same") ?? inScope[0] ?? alike[0];
  if (match === undefined) return { decision: "add", reasons: [] };

  const { target, verdict, reason, addsDetail } = match;
  if (intent.keepBoth) return keptBeside(target);
  if (inScope.length === 0) {
    return { decision: "split", target, reasons: [`It is like ${target.id}, but for other files or another agent.`] };
  }
  const hasNews = addsDetail || hasNewBody(target, draft) || hasNewDetails(target, draft);
  if (intent.origin === "distiller" && isSetOnPurpose(target) && (verdict === "conflict" || hasNews)) {
    const relation = verdict === "conflict" ? "contradicts" : "adds detail to";
    return {
      decision: "split",
      target,
      reasons: [`It ${relation} the ${target.type} ${target.id}, which no proposal changes.`],
    };
  }
  if (verdict === "conflict")
    return clashing(target, `It contradicts ${target.id} ("${target.summary}"): ${reason}.`, intent);
  const known: Verdict = hasNews
    ? addingDetail(target, { isBetterWorded: addsDetail })
    : {
        decision: "revalidate",
        target,
        reasons: [`${target.id} in ${target.origin ?? target.layer} says this already.`],
      };
  if (known.decision === "split" || !isAnchor(draft.type) || isAnchor(target.type)) return known;
  // Confirming an ordinary memory would leave the author without the anchor that they asked for.
  const noAnchor = `${target.id} says this already, and is no anchor. Replace it with --supersedes ${target.id}, or keep both with --keep-both.`;
  return { decision: "conflict", target, reasons: [noAnchor] };
}

export function hasNewBody(target: Memory, draft: Draft): boolean {
  return !oneLine(target.body).includes(oneLine(draft.body));
}

function hasSamePaths(memory: Memory, draft: Draft): boolean {
  return memory.paths.toSorted().join("\n") === draft.paths.toSorted().join("\n");
}
