import { fitItems } from "../../read/load/fit.js";
import { memoryItem } from "../../read/load/item.js";
import { ringZeroItems, ringZeroLimit } from "../../read/load/ring-zero.js";
import type { Draft } from "../../store/draft.js";
import { isDurable } from "../../store/layout.js";
import type { Memory } from "../../store/memory.js";
import type { Root } from "../../store/root.js";
import type { Tree } from "../../store/tree.js";

/** Whether Ring 0 can take one more rule without leaving another out. */
export function hasRoomInRingZero(root: Root, tree: Tree, active: readonly Memory[], draft: Draft): boolean {
  // With room for an id, which a rule with a body is given in brief.
  const added = memoryItem({ ...draft, id: draft.title, path: "" }, 0);
  return (
    fitItems([...ringZeroItems(root, tree, active, draft.appliesTo), added], ringZeroLimit(root.settings)).dropped
      .length === 0
  );
}

/** A proposal that replaces a memory must load wherever that one did. */
export function inPlaceOf(target: Memory, draft: Draft): Draft {
  const layer = isDurable(target.layer) ? target.layer : draft.layer;
  const commands = draft.commands?.length ? draft.commands : target.commands;
  return { ...draft, layer, paths: draft.paths.length > 0 ? draft.paths : target.paths, commands };
}
