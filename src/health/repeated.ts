import { LAYER_FOLDERS } from "../store/layout.js";
import { type Repeat, readUsage } from "../store/private/hook-log.js";
import { Inbox } from "../store/private/inbox.js";
import { openRepeats, REPAIR_SUBJECT } from "../store/private/repeats.js";
import type { Root } from "../store/root.js";
import { toShellWord } from "../text/shell.js";

/** A memory that the user had to say again, and that has not been repaired. */
export interface Repeated {
  id: string;
  cause: Repeat["cause"];
  message: string;
  fix: string;
}

export function describeRepeated(root: Root): Repeated[] {
  const repeats = openRepeats(root);
  const { candidates } = repeats.length > 0 ? new Inbox(root) : { candidates: [] };
  return repeats.flatMap(({ id, at, cause, path }): Repeated[] => {
    const lead = `You had to say ${id} again on ${at.slice(0, 10)}.`;
    const name = toShellWord(id);
    if (cause === "ignored") {
      const message = `${lead} The agent had been given it and ignored it, so your next session is asked for a guard or a clearer wording.`;
      return [{ id, cause, message, fix: `memrepo add "<a clearer wording>" --supersedes ${name}` }];
    }
    if (String(path).startsWith(`${LAYER_FOLDERS.core}/`)) {
      // No trigger is wider than core, so the fault lay with that session. It is mended once a later one gets the rule.
      if (readUsage(root, "uses").some((use) => use.at > at && !use.isLate && use.given?.[id])) return [];
      const message = `${lead} It is in core, yet no hook gave it in that session: that agent is not connected, or core is over its budget.`;
      return [{ id, cause, message, fix: "memrepo connect <that agent>" }];
    }
    const repair = candidates.findLast(({ revision }) => revision?.subject === REPAIR_SUBJECT + id);
    if (repair?.state === "proposed" || repair?.state === "rejected") return [];
    const waiting = repair?.state === "pending" ? repair.id : undefined;
    const message = `${lead} It was not given in that session.${waiting ? ` ${waiting} widens its trigger.` : ""}`;
    return [{ id, cause, message, fix: waiting ? `memrepo promote ${waiting}` : `memrepo move ${name} core` }];
  });
}
