import { ANCHOR } from "../../store/anchor.js";
import { CRYSTAL, isDigest, SCENARIO } from "../../store/digest.js";
import { ENTITY } from "../../store/entity.js";
import type { Proposal } from "../../store/inbox/candidate.js";
import { isDurable } from "../../store/layout.js";
import { activeMemories, type Memory } from "../../store/memory.js";
import { findClusters, topicKeyOf } from "./clusters.js";
import { proposeCrystals } from "./crystals.js";
import { proposeMerges } from "./merges.js";
import type { RevisionProposal } from "./proposal.js";
import { readRounds } from "./rounds.js";
import { proposeScenario, scenarioSubject } from "./scenarios.js";
import { proposeRecurring } from "./signals.js";

export interface Found {
  merges: RevisionProposal[];
  promotions: Proposal[];
  scenarios: RevisionProposal[];
  crystals: RevisionProposal[];
}

/** All that the tracked memories call for. It reads nothing else, so nothing private can reach a digest. */
export function findProposals(
  tracked: readonly Memory[],
  owner: string,
  isTurnedDown: (key: string) => boolean,
): Found {
  const durable = tracked.filter(({ layer }) => isDurable(layer));
  const summaries = tracked.filter(({ layer }) => !isDurable(layer));
  const rounds = readRounds(summaries);
  const active = activeMemories(durable);
  const merges = proposeMerges(active, isTurnedDown);

  const leaving = new Set(merges.map(({ revision }) => revision.changes[1]?.id));
  const quotable = active.filter((memory) => isQuotable(memory) && !leaving.has(memory.id));
  const takingOver = new Map(merges.map(({ revision }) => [revision.changes[0].id, revision.changes[1]?.id]));
  const onceMerged = (memory: Memory): Memory => ({
    ...memory,
    supersedes: memory.supersedes.concat(takingOver.get(memory.id) ?? []),
  });
  const scenariosIn = (memories: readonly Memory[]): Memory[] =>
    memories.filter((memory) => memory.type === SCENARIO && topicKeyOf(memory) !== "");
  const everHad = new Set(scenariosIn(durable).map(topicKeyOf));
  const clusters = findClusters(
    quotable.filter(({ type }) => type !== ANCHOR && type !== ENTITY).map(onceMerged),
    scenariosIn(active),
    (topic) => everHad.has(topic) || isTurnedDown(scenarioSubject(topic)),
  );
  const crystals = summaries.filter(({ type }) => type === CRYSTAL);
  const isOpen = ({ revision }: RevisionProposal): boolean => !isTurnedDown(revision.key);
  return {
    merges,
    promotions: proposeRecurring(rounds, durable).filter(({ draft }) => !isTurnedDown(draft.summary)),
    scenarios: clusters.flatMap((cluster) => proposeScenario(cluster, owner) ?? []).filter(isOpen),
    crystals: proposeCrystals({ rounds, crystals, durable, quotable }).filter(isOpen),
  };
}

/** A digest must not show a memory to agents or in rings that it is not for, nor carry text that only a waiver allows. */
function isQuotable(memory: Memory): boolean {
  const { id, appliesTo, ring = 0, fields } = memory;
  return !isDigest(memory) && appliesTo.includes("all") && ring <= 1 && !fields.waive && !/[[\]|#\n]/.test(id);
}
