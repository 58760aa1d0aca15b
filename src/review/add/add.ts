import { forbiddenPatterns } from "../../safety/redact.js";
import { makeCitations } from "../../store/cite/make.js";
import { AGENTS, DURABLE_LAYERS } from "../../store/layout.js";
import type { Decision, Draft } from "../../store/memory/draft.js";
import { ENTITY } from "../../store/memory/entity.js";
import { isAnchor } from "../../store/memory/memory.js";
import { layerTree } from "../../store/memory/read.js";
import { misplacedPath, type Root, toProjectPath } from "../../store/root.js";
import { readPolicy } from "../../store/settings/policy.js";
import { applyPlan } from "../../store/write/apply.js";
import { withLockUnless } from "../../store/write/lock.js";
import { diffPlan } from "../../store/write/plan-diff.js";
import { dayOption, localDay } from "../../text/dates.js";
import { MemrepoError, oneOf } from "../../text/errors.js";
import { toHeadline } from "../../text/headline.js";
import { oneLine } from "../../text/lines.js";
import { asList, type List } from "../../text/list.js";
import { type GateOutcome, Intake } from "../gates/intake.js";
import { type DetailOptions, leadingName, type TriggerOptions, toDetails, toTriggers } from "./details.js";

export interface AddOptions extends DetailOptions, TriggerOptions {
  /** For an entity, its name. */
  title?: string;
  /** Default: `learnings`. */
  layer?: "core" | "platform" | "learnings" | "personal";
  /** Default: guessed from the text. */
  type?: string;
  tag?: List;
  /** Globs, relative to the project. The memory loads when a file in hand matches one. */
  path?: List;
  /** Code that it rests on: `file`, `file#symbol` or `file:10-20`, relative to the project. */
  cite?: List;
  /** An agent, or `all`. */
  appliesTo?: string;
  /** Why it holds. */
  evidence?: List;
  /** The last day on which it holds. */
  expires?: string;
  /** The ids of the memories that it replaces. */
  supersedes?: List;
  /** Write it even though a memory says the same, and link the two. */
  keepBoth?: boolean;
  dryRun?: boolean;
}

export interface AddResult {
  decision: Decision;
  written: boolean;
  id: string | null;
  path: string | null;
  /** The id of the existing memory that the decision concerns, or else a line such as `AGENTS.md:12`. */
  target: string | null;
  /** The memories, and the lines of instruction files, that share many words with it. */
  similar: string[];
  reasons: string[];
  diff: string;
  warnings: string[];
}

export async function add(root: Root, text: string, options: AddOptions): Promise<AddResult> {
  const draft = toDraft(root, text, options);
  const supersedes = asList(options.supersedes);
  if (supersedes.length > 0 && options.keepBoth) {
    throw new MemrepoError("invalid-option", "--supersedes and --keep-both exclude each other. Choose one.");
  }
  return withLockUnless(options.dryRun, root, async () => {
    const intake = new Intake(
      root,
      layerTree(root, draft.layer),
      draft.layer === "personal" ? ["personal"] : undefined,
    );
    const outcome = intake.admit(draft, {
      origin: "command",
      typed: text,
      forbidden: forbiddenPatterns(root.settings["redaction.patterns"]),
      supersedes,
      keepBoth: options.keepBoth,
      isLayerChosen: options.layer !== undefined,
      rules: readPolicy(root).rules,
    });
    const { decision, memory, target, place, similar = [], reasons } = outcome;
    const plan = intake.plan();
    if (!options.dryRun) await applyPlan(root, plan);
    return {
      decision,
      written: !options.dryRun && plan.length > 0,
      id: memory?.id ?? null,
      path: memory?.path ?? null,
      target: target?.id ?? place ?? null,
      similar,
      reasons,
      diff: diffPlan(root, plan),
      warnings: [...intake.warnings(), ...findSurprises(root, draft, options, outcome)],
    };
  });
}

function toDraft(root: Root, text: string, options: AddOptions): Draft {
  if (typeof text !== "string" || text.trim() === "") {
    throw new MemrepoError("empty-text", 'There is no text to add. Give it in quotes: memrepo add "Use pnpm here."');
  }
  if (isAnchor(options.type) && options.expires !== undefined) {
    throw new MemrepoError(
      "invalid-option",
      "An anchor does not expire. Leave out --expires, or choose another --type.",
    );
  }
  const headline = toHeadline(text.toWellFormed());
  const evidence = asList(options.evidence);
  const details = toDetails(root, options);
  const isEntity = options.type ? oneLine(options.type).toLowerCase() === ENTITY : details.category !== undefined;
  if (!isEntity && (details.category || details.aliases || details.attributes)) {
    throw new MemrepoError(
      "invalid-option",
      "--category, --alias and --attribute describe an entity. Use --type entity.",
    );
  }
  return {
    ...headline,
    title: oneLine(options.title ?? "") || (isEntity && leadingName(headline.summary)) || headline.title,
    layer: oneOf("layer", options.layer ?? "learnings", [...DURABLE_LAYERS, "personal"]),
    type: isEntity ? ENTITY : oneLine(options.type ?? "") || "fact",
    appliesTo: oneOf("agent", options.appliesTo ?? "all", ["all", ...AGENTS]),
    tags: asList(options.tag),
    paths: asList(options.path).map((path) => toProjectPath(root, path)),
    ...toTriggers(root, options),
    cites: makeCitations(root, options.cite),
    source: ["memrepo add"],
    evidence: evidence.length > 0 ? evidence : ["Stated by its author"],
    expires: options.expires === undefined ? undefined : dayOption("--expires", options.expires),
    details,
  };
}

/** The ways in which an accepted `add` does less than its author will assume. */
function findSurprises(root: Root, draft: Draft, options: AddOptions, outcome: GateOutcome): string[] {
  if (outcome.memory === undefined) return [];
  const isPast = draft.expires !== undefined && draft.expires < localDay();
  const isNameless = draft.type === ENTITY && !options.title && leadingName(draft.summary) === undefined;
  return [
    ...(isNameless ? [`The entity's name is its title, "${draft.title}". Give a shorter one with --title.`] : []),
    ...(isPast ? [`It expired on ${draft.expires}, so it does not load. Give a later day with --expires.`] : []),
    ...draft.paths.flatMap((path) => misplacedPath(root, path)),
    ...unusedOptions(draft, options, outcome),
    ...lostReach(draft, options, outcome),
  ];
}

/** An existing memory keeps its layer, title, type and evidence. */
function unusedOptions(draft: Draft, options: AddOptions, { decision, target }: GateOutcome): string[] {
  if (target === undefined || (decision !== "revalidate" && decision !== "merge")) return [];
  const unused = [
    options.title !== undefined && draft.title !== target.title ? ["--title"] : [],
    options.type !== undefined && draft.type !== target.type ? ["--type"] : [],
    options.evidence !== undefined && options.evidence.length > 0 ? ["--evidence"] : [],
  ].flat();
  const isElsewhere = options.layer !== undefined && draft.layer !== target.layer;
  return [
    ...(isElsewhere ? [`It stays in ${target.layer}. To move it: memrepo move ${target.id} ${draft.layer}`] : []),
    ...(unused.length > 0 ? [`${unused.join(", ")}: not applied to an existing memory. Edit ${target.path}.`] : []),
  ];
}

/** A successor does not inherit the layer or the paths that made the old memory load. */
function lostReach(draft: Draft, options: AddOptions, { decision, target, memory }: GateOutcome): string[] {
  if (decision !== "upgrade" || target === undefined) return [];
  const warnings: string[] = [];
  if (options.layer === undefined && target.layer !== draft.layer) {
    const agent = target.layer === "platform" ? ` --applies-to ${target.appliesTo[0]}` : "";
    const command = `memrepo move ${memory?.id} ${target.layer}${agent}`;
    warnings.push(`${target.id} was in ${target.layer}; this one is in ${draft.layer}. To keep the layer: ${command}`);
  }
  if (draft.paths.length === 0 && target.paths.length > 0) {
    warnings.push(
      `${target.id} loaded for ${target.paths.join(", ")}; this one has no paths. Add them to ${memory?.path}.`,
    );
  }
  return warnings;
}
