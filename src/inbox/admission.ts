import { findObjection } from "../gates/checks.js";
import type { Intent } from "../gates/draft.js";
import { Intake, type Outcome } from "../gates/intake.js";
import type { Plan } from "../store/plan.js";
import { layerTree } from "../store/read-memories.js";
import type { Root } from "../store/root.js";
import type { Tree } from "../store/tree.js";
import type { Proposal } from "./candidate.js";

export const PROPOSED: Intent = { origin: "distiller", isLayerChosen: true };

/** Takes proposals through the gates: the team's against one version of the root, personal ones against personal memory. */
export class Admission {
  readonly team: Intake;
  readonly #personal: Intake;

  constructor(root: Root, teamTree: Tree) {
    this.team = new Intake(root, teamTree);
    this.#personal = new Intake(root, layerTree(root, "personal"), ["personal"]);
  }

  admit({ draft, isWeak, revision }: Proposal): Outcome {
    if (revision) return this.team.revise(revision);
    if (draft.layer === "personal") return this.#personal.admit(draft, PROPOSED);
    if (!isWeak) return this.team.admit(draft, PROPOSED);
    const objection = findObjection(draft, PROPOSED);
    if (objection) return { decision: "discard", reasons: [objection] };
    return { decision: "add", reasons: ["A weak signal, noted in the round's summary alone."] };
  }

  personalPlan(): Plan {
    return this.#personal.plan();
  }
}
