import { memoryItem } from "../../read/load/item.js";
import { describeRingZeroCost, ringZeroRules, wholeSize } from "../../read/load/ring-zero.js";
import { readInstructions } from "../../store/instructions/files.js";
import { DURABLE_LAYERS, isDurable, isPrivate, type Layer } from "../../store/layout.js";
import { type Draft, type Intent, isLearnt, renderDraft } from "../../store/memory/draft.js";
import { editFields } from "../../store/memory/edit-fields.js";
import { ENTITY, entitiesNamed, type Relation, tidyDetails } from "../../store/memory/entity.js";
import { parseMemoryFile } from "../../store/memory/file.js";
import { activeMemories, type Memory } from "../../store/memory/memory.js";
import {
  findMemory,
  layerTree,
  type Memories,
  NAMING_ERRORS,
  readTreeMemories,
  skippedWarnings,
  withInherited,
} from "../../store/memory/read.js";
import { findExtended } from "../../store/origins.js";
import { isForTeam, type Proposal, type Revision } from "../../store/private/candidate.js";
import type { Root } from "../../store/root.js";
import type { Tree } from "../../store/tree.js";
import { type Plan, Stage } from "../../store/write/plan.js";
import { MemrepoError } from "../../text/errors.js";
import { asList } from "../../text/list.js";
import { applyRevision, hasNewDetails, inheritDetails, refreshFile } from "./changes.js";
import { findNewErrors, findObjection } from "./checks.js";
import { Duplicates, type Verdict } from "./duplicates.js";

export interface GateOutcome extends Verdict {
  /** The memory that holds the statement afterwards. Absent for a refusal, and where an instruction file holds it. */
  memory?: Pick<Memory, "id" | "path" | "layer">;
}

/** Takes drafts through the gates, one after another, and collects what they change in one tree as a plan. */
export class Intake {
  /** Every file that was staged, in order. */
  readonly written: Array<[path: string, bytes: Buffer]> = [];
  readonly #stage: Stage;
  readonly #root: Root;
  readonly #known: Memories;
  readonly #instructions: ReturnType<typeof readInstructions> | undefined;
  readonly #unlinked: Array<[path: string, draft: Draft]> = [];
  readonly #uncompared: Memory[] = [];
  #duplicates: Duplicates | undefined;

  /** `commit` is the one that the tree shows, if it is not the working tree. */
  constructor(root: Root, tree: Tree, layers: readonly Layer[] = DURABLE_LAYERS, commit?: string) {
    this.#instructions = isPrivate(layers[0]) ? undefined : readInstructions(root.project, commit);
    this.#root = root;
    // The user's own root is left out, since a rule that only they have is still news to the team.
    this.#known = withInherited(readTreeMemories(tree, layers), isPrivate(layers[0]) ? [] : findExtended(root).origins);
    this.#stage = new Stage(tree, isPrivate(layers[0]) ? "private" : "root");
  }

  /** Files that could not be read, and so were not compared with. */
  warnings(): string[] {
    return [...skippedWarnings(this.#known.problems), ...(this.#instructions?.warnings ?? [])];
  }

  /** All that decisions read of the tree, as plain data. Which memories are active depends on the day. */
  basis(): unknown {
    const active = activeMemories(this.#known.memories).map(({ id }) => id);
    return [this.#known, active, this.#instructions?.files];
  }

  plan(): Plan {
    return this.#stage.plan();
  }

  /** A proposal may name the target of a relation before that has an id. The relation is written once both are staged. */
  admit(draft: Draft, intent: Intent): GateOutcome {
    if (intent.origin !== "distiller" || (draft.type !== ENTITY && !draft.details)) return this.#admit(draft, intent);
    const link = ({ to, ...relation }: Relation): Relation[] => {
      const { memories } = this.#known;
      const target = memories.find(({ id }) => id === to) ?? entitiesNamed(activeMemories(memories), to)[0];
      return target ? [{ ...relation, to: target.id }] : [];
    };
    const named = draft.details?.relations ?? [];
    const open = named.filter((relation) => link(relation).length === 0);
    const details = tidyDetails({ ...draft.details, relations: named.flatMap(link) });
    const outcome = this.#admit({ ...draft, details }, intent);
    for (const [path, earlier] of this.#unlinked) {
      const relations = earlier.details?.relations?.flatMap(link) ?? [];
      const from = this.#known.memories.find((memory) => memory.path === path && !memory.origin);
      const linked = { ...earlier, details: { relations } };
      if (from && hasNewDetails(from, linked))
        this.#stageChecked(outcome, path, refreshFile(from, this.#bytes(path), linked, undefined));
    }
    if (outcome.memory && open.length > 0) this.#unlinked.push([outcome.memory.path, draft]);
    const notes = open.map(({ to }) => `Its relation to "${to}" is written only if that entity is promoted with it.`);
    return { ...outcome, reasons: [...outcome.reasons, ...notes] };
  }

  #admit(draft: Draft, intent: Intent): GateOutcome {
    const replaced = (intent.supersedes ?? []).map((id) => findMemory(this.#known, id));
    const objection = findObjection(draft, intent);
    if (objection) return { decision: "discard", reasons: [objection] };

    this.#duplicates ??= new Duplicates(
      this.#known.memories.filter((memory) => !this.#uncompared.includes(memory)),
      this.#instructions?.files ?? [],
      ({ path }) => isLearnt(this.#bytes(path)),
    );
    for (const memory of this.#uncompared.splice(0)) this.#duplicates.addStaged(memory);
    const verdict = this.#duplicates.decide(activeMemories(this.#known.memories), draft, intent, replaced);
    const { decision, target } = verdict;
    if (decision === "conflict" || (decision === "revalidate" && !target)) return verdict;
    if (target && (decision === "revalidate" || decision === "merge")) {
      // Many sessions repeat a rule. Were each to touch its file, their pull requests would conflict.
      if (decision === "revalidate" && (intent.origin === "distiller" || target.origin))
        return { ...verdict, memory: target };
      return this.#stageChecked(
        verdict,
        target.path,
        refreshFile(target, this.#bytes(target.path), draft, verdict.addition),
      );
    }

    const retired = replaced
      .filter(({ origin }) => origin === undefined)
      .map(({ path }) => [path, editFields(path, this.#bytes(path), { status: "superseded" })] as const);
    const placed =
      intent.origin === "distiller" && !intent.isPlaced && replaced[0] ? inPlaceOf(replaced[0], draft) : draft;
    if (replaced.length === 0) verdict.reasons.push(...this.#costOf(placed));
    const details = inheritDetails(draft, replaced[0]);
    const links = {
      ...details,
      supersedes: [...new Set(replaced.map(({ id }) => id))],
      relations:
        decision === "split" && target
          ? [...(details.relations ?? []), { type: "differs_from", to: target.id }]
          : details.relations,
    };
    const { path, bytes } = renderDraft(placed, this.#root.settings.owner, (id) => this.#isTaken(id), links);
    const outcome = this.#stageChecked(verdict, path, bytes);
    if (outcome.memory) for (const [olderPath, edited] of retired) this.stageFile(olderPath, edited);
    return outcome;
  }

  /** Makes all of a revision's changes, or none. */
  revise(revision: Revision): GateOutcome {
    const { decision, changes } = revision;
    const active = activeMemories(this.#known.memories);
    const files = applyRevision(revision, active, (path) => this.#stage.read(path));
    if (typeof files === "string") return { decision: "discard", reasons: [files] };
    const reasons = files.flatMap(([path, bytes]) => this.#newErrors(path, bytes));
    if (reasons.length > 0) return { decision: "discard", reasons };
    const [memory] = files.map(([path, bytes]) => this.stageFile(path, bytes));
    return { decision, reasons, memory, target: active.find(({ id }) => id === changes.at(-1)?.id) };
  }

  /** Adds a file that is not a memory of its own, such as a round's summary, under the same checks. */
  stageRecord(path: string, bytes: Buffer): void {
    const { decision, reasons } = this.#stageChecked({ decision: "add", reasons: [] }, path, bytes);
    if (decision === "discard")
      throw new MemrepoError("refused", `${path} would not pass validation: ${reasons.join(" ")}`);
  }

  /** Warns when one more rule puts Ring 0 over its budget. */
  #costOf(draft: Draft): string[] {
    if (draft.layer !== "core") return [];
    const rules = ringZeroRules(activeMemories(this.#known.memories), undefined);
    const size = wholeSize([...rules, memoryItem({ ...draft, id: "", path: "" }, 0)]);
    return asList(describeRingZeroCost(size, this.#root.settings));
  }

  /** Nothing is staged that `validate` would reject for a new reason. */
  #stageChecked(verdict: Verdict, path: string, bytes: Buffer): GateOutcome {
    const reasons = this.#newErrors(path, bytes);
    if (reasons.length > 0) return { decision: "discard", reasons };
    return { ...verdict, memory: this.stageFile(path, bytes) };
  }

  #newErrors(path: string, bytes: Buffer): string[] {
    return findNewErrors(this.#root, path, this.#stage.read(path), bytes);
  }

  /** Stages a memory that has passed the gates. */
  stageFile(path: string, bytes: Buffer): Memory {
    const memory = parseMemoryFile(path, bytes).memory as Memory;
    this.#stage.write(path, bytes);
    this.written.push([path, bytes]);
    this.#uncompared.push(memory);
    this.#known.memories = [
      ...this.#known.memories.filter((known) => known.origin !== undefined || known.path !== path),
      memory,
    ];
    return memory;
  }

  #bytes(path: string): Buffer {
    return this.#stage.read(path) ?? Buffer.alloc(0);
  }

  #isTaken(id: string): boolean {
    const hasThatName = ({ path }: { path: string }): boolean => path.endsWith(`/${id}.md`);
    return (
      this.#known.memories.some((known) => known.id === id || hasThatName(known)) ||
      this.#known.problems.some(hasThatName)
    );
  }
}

/** A proposal that replaces a memory must load wherever that one did. */
function inPlaceOf(target: Memory, draft: Draft): Draft {
  const layer = isDurable(target.layer) ? target.layer : draft.layer;
  const commands = draft.commands?.length ? draft.commands : target.commands;
  return { ...draft, layer, paths: draft.paths.length > 0 ? draft.paths : target.paths, commands };
}

export const PROPOSED: Intent = { origin: "distiller", isLayerChosen: true };

/** Takes proposals through the gates: the team's against one version of the root, personal ones against personal memory. */
export class Admission {
  readonly team: Intake;
  readonly personal: Intake;

  constructor(root: Root, teamTree: Tree, commit?: string, teamRoot = root) {
    this.team = new Intake(teamRoot, teamTree, undefined, commit);
    this.personal = new Intake(root, layerTree(root, "personal"), ["personal"]);
  }

  /** A memory that it names may have gone since, or been replaced. That refuses this proposal, and no other. */
  admit(proposal: Proposal): GateOutcome {
    try {
      const outcome = this.admitOrThrow(proposal);
      return outcome.decision === "conflict" ? { decision: "discard", reasons: outcome.reasons } : outcome;
    } catch (error) {
      if (!(error instanceof MemrepoError && NAMING_ERRORS.includes(error.code))) throw error;
      return { decision: "discard", reasons: [`It cannot replace what it names. ${error.message}`] };
    }
  }

  admitOrThrow(proposal: Proposal): GateOutcome {
    const { draft, isWeak, revision, supersedes, repeats, isPlaced } = proposal;
    if (revision) return this.team.revise(revision);
    if (!isWeak || !isForTeam(proposal))
      return this.intakeOf(proposal).admit(draft, { ...PROPOSED, supersedes, repeats, isPlaced });
    const objection = findObjection(draft, PROPOSED);
    if (objection) return { decision: "discard", reasons: [objection] };
    return { decision: "add", reasons: ["A weak signal, noted in the round's summary alone."] };
  }

  intakeOf(proposal: Proposal): Intake {
    return proposal.revision || isForTeam(proposal) ? this.team : this.personal;
  }

  basis(): unknown {
    return [this.team.basis(), this.personal.basis()];
  }
}
