import type { Intent } from "../../store/draft.js";
import { isForTeam, type Proposal } from "../../store/inbox/candidate.js";
import type { Plan } from "../../store/plan.js";
import { layerTree, NAMING_ERRORS } from "../../store/read-memories.js";
import type { Root } from "../../store/root.js";
import type { Tree } from "../../store/tree.js";
import { MemrepoError } from "../../text/errors.js";
import { findObjection } from "../gates/checks.js";
import { Intake, type Outcome } from "../gates/intake.js";

export const PROPOSED: Intent = { origin: "distiller", isLayerChosen: true };

/** Takes proposals through the gates: the team's against one version of the root, personal ones against personal memory. */
export class Admission {
  readonly team: Intake;
  readonly #personal: Intake;

  constructor(root: Root, teamTree: Tree, commit?: string) {
    this.team = new Intake(root, teamTree, undefined, commit);
    this.#personal = new Intake(root, layerTree(root, "personal"), ["personal"]);
  }

  /** A memory that it names may have gone since, or been replaced. That refuses this proposal, and no other. */
  admit(proposal: Proposal): Outcome {
    try {
      const outcome = this.admitOrThrow(proposal);
      return outcome.decision === "conflict" ? { decision: "discard", reasons: outcome.reasons } : outcome;
    } catch (error) {
      if (!(error instanceof MemrepoError && NAMING_ERRORS.includes(error.code))) throw error;
      return { decision: "discard", reasons: [`It cannot replace what it names. ${error.message}`] };
    }
  }

  admitOrThrow(proposal: Proposal): Outcome {
    const { draft, isWeak, revision, supersedes, repeats, isPlaced } = proposal;
    if (revision) return this.team.revise(revision);
    if (!isWeak || !isForTeam(proposal))
      return this.intakeOf(proposal).admit(draft, { ...PROPOSED, supersedes, repeats, isPlaced });
    const objection = findObjection(draft, PROPOSED);
    if (objection) return { decision: "discard", reasons: [objection] };
    return { decision: "add", reasons: ["A weak signal, noted in the round's summary alone."] };
  }

  intakeOf(proposal: Proposal): Intake {
    return proposal.revision || isForTeam(proposal) ? this.team : this.#personal;
  }

  basis(): unknown {
    return [this.team.basis(), this.#personal.basis()];
  }

  personalPlan(): Plan {
    return this.#personal.plan();
  }
}
