import type { Draft } from "../../store/draft.js";
import { ENTITY } from "../../store/entity.js";
import { misplacedPath } from "../../store/project-paths.js";
import type { Root } from "../../store/root.js";
import { localDay } from "../../text/dates.js";
import type { Outcome } from "../gates/intake.js";
import type { AddOptions } from "./add.js";
import { leadingName } from "./details.js";

/** The ways in which an accepted `add` does less than its author will assume. */
export function findSurprises(root: Root, draft: Draft, options: AddOptions, outcome: Outcome): string[] {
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
function unusedOptions(draft: Draft, options: AddOptions, { decision, target }: Outcome): string[] {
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
function lostReach(draft: Draft, options: AddOptions, { decision, target, memory }: Outcome): string[] {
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
