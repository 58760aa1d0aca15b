import type { Item } from "../../read/load/item.js";
import { noticeItem } from "../../read/load/item.js";
import { openRepeats } from "../../store/repeats.js";
import type { Root } from "../../store/root.js";
import { ifPossible } from "../../text/errors.js";
import { shortHash } from "../../text/hash.js";
import { oneLine } from "../../text/lines.js";

/** Starts a reminder's id among those that a session was given. No memory can have such an id. */
export const REMINDER_PREFIX = ":reminder-";

const WHAT_A_LESSON_IS = [
  "- A lesson stays true after this task, and an agent with only the code would get it wrong: a correction that implies a standing rule, a decision with its reason, or a trap with the fix that worked. Most sessions have none.",
  '- When you meet one, call the memrepo tool "propose" with a title, a one-sentence summary in the user\'s language, why it holds, and a quote of the words that show it. The user reviews it later.',
  '- Without that tool, pipe [{"title":…,"summary":…,"why":…,"quote":…}] to "memrepo distill --candidates -".',
].join("\n");

/** Asks the agent to propose lessons. The brief form is for a context that the project's rules fill. */
export const INVITATION = lessonItem(
  ":lessons",
  WHAT_A_LESSON_IS,
  '- When you learn what stays true after this task and the code does not show, call the memrepo tool "propose".',
);

/** Its id comes from the prompt, so that a hook that fires twice reminds once. */
export function reminderFor(prompt: string): Item {
  return lessonItem(
    REMINDER_PREFIX + shortHash(prompt, 8),
    '- If the user has just corrected you in a way that holds beyond this task, also call the memrepo tool "propose", quoting their words.',
  );
}

function lessonItem(id: string, full: string, brief = full): Item {
  return noticeItem(id, "Keeping lessons", full, brief);
}

/** Asks for a guard or a clearer wording of a memory that an agent was given and did not follow. */
export function repairRequests(root: Root): Item[] {
  const ignored = (ifPossible(() => openRepeats(root)) ?? []).filter(({ cause }) => cause === "ignored").slice(-1);
  return ignored.map(({ id }) =>
    lessonItem(
      ":repair",
      `- The user had to repeat the memory ${oneLine(id)} to an agent that had been given it. When you have a moment, call "propose" with its summary and a guard, if the rule is exact; else with a clearer wording and its id in supersedes.`,
    ),
  );
}
