import { hasModel } from "../../language/model/ask.js";
import { type Delivery, deliver } from "../../review/inbox/deliver.js";
import { judgingTrees, readRejections } from "../../review/inbox/rejections.js";
import { isKnownRevision } from "../../review/inbox/revisions.js";
import { fingerprintOf, identityOf } from "../../store/inbox/candidate.js";
import { Inbox } from "../../store/inbox/inbox.js";
import { TRACKED_LAYERS } from "../../store/layout.js";
import { readMemories, skippedWarnings } from "../../store/read-memories.js";
import { findReviewedBase } from "../../store/reviewed.js";
import type { Root } from "../../store/root.js";
import { count } from "../../text/lines.js";
import { consolidatePersonal } from "../personal/consolidate.js";
import type { PersonaEntry } from "../personal/entries.js";
import { findProposals } from "./proposals.js";
import { writeSummaries } from "./prose.js";

export interface ConsolidateOptions {
  /** Use the rules even though a model is set. */
  rules?: boolean;
  dryRun?: boolean;
}

export interface ConsolidateResult extends Delivery {
  /** How many of each kind are left for a later run, so that one review stays short. */
  deferred: { merges: number; promotions: number; scenarios: number };
  /** The persona entries that this run adds or changes. */
  persona: PersonaEntry[];
  /** The files of personal memory that change. They are never committed. */
  privateFiles: string[];
}

/** What one review can be asked to read. */
const MOST = { merges: 20, promotions: 10, scenarios: 10 };

/** It changes no tracked file: the team's part goes to the inbox, and the user's into personal memory. */
export async function consolidate(root: Root, options: ConsolidateOptions): Promise<ConsolidateResult> {
  const { persona, files, warnings } = await consolidatePersonal(root, options);
  const team = await proposeToTeam(root, options);
  return { ...team, persona, privateFiles: files, warnings: [...new Set([...team.warnings, ...warnings])] };
}

async function proposeToTeam(
  root: Root,
  options: ConsolidateOptions,
): Promise<Omit<ConsolidateResult, "persona" | "privateFiles">> {
  const { memories, problems } = readMemories(root, TRACKED_LAYERS);
  const box = new Inbox(root);
  const trees = judgingTrees(root, findReviewedBase(root));
  const isRejected = readRejections(trees);
  const rejectedHere = new Set(box.candidates.filter(({ state }) => state === "rejected").map(identityOf));
  const isTurnedDown = (key: string): boolean => rejectedHere.has(fingerprintOf(key)) || isRejected(fingerprintOf(key));

  const found = findProposals(memories, root.settings.owner, isTurnedDown);
  const revisions = [
    ...found.merges.slice(0, MOST.merges),
    ...found.scenarios.slice(0, MOST.scenarios),
    ...found.crystals,
  ];
  const warnings = skippedWarnings(problems);
  if (!options.rules && !options.dryRun && hasModel(root.settings)) {
    const fresh = revisions.filter(({ revision }) => !isKnownRevision(box, revision, trees));
    warnings.push(...(await writeSummaries(root, fresh)));
  }

  const proposals = [...found.promotions.slice(0, MOST.promotions), ...revisions];
  const delivery = await deliver(root, proposals, { dryRun: options.dryRun, withdrawsOthers: true });
  const beyond = (kind: keyof typeof MOST): number => Math.max(0, found[kind].length - MOST[kind]);
  const deferred = { merges: beyond("merges"), promotions: beyond("promotions"), scenarios: beyond("scenarios") };
  const later = deferred.merges + deferred.promotions + deferred.scenarios;
  if (later > 0)
    warnings.push(
      `${count(later, "more proposal waits", "more proposals wait")}. Run "memrepo consolidate" again when these have landed.`,
    );
  return { ...delivery, deferred, warnings: [...warnings, ...delivery.warnings] };
}
