import { applyPlan } from "../../store/apply.js";
import type { Proposal, Sighting } from "../../store/inbox/candidate.js";
import { Inbox } from "../../store/inbox/inbox.js";
import { withLock } from "../../store/lock.js";
import type { Root } from "../../store/root.js";

/** Evidence is only appended to, so the inbox notes the turns that were undone after capture, and learns nothing from them. */
export function withdrawUndone(root: Root, turns: readonly Sighting[]): Promise<void> {
  return withLock(root, async () => {
    const box = new Inbox(root);
    box.addUndone(turns.map(keyOf));
    for (const candidate of box.pending())
      if (!candidate.wasEdited && wasUndone(box, candidate)) box.update(candidate, { state: "withdrawn" });
    await applyPlan(root, box.plan());
  });
}

export function wasUndone(box: Inbox, { sightings }: Proposal): boolean {
  return sightings.length > 0 && sightings.every((sighting) => box.undone.has(keyOf(sighting)));
}

function keyOf({ session, turn }: Sighting): string {
  return `${session}#${turn}`;
}
