import { ANCHOR } from "../../../store/anchor.js";
import { daysBetween, utcDay } from "../../../text/dates.js";
import { currentMemories } from "../memories.js";
import type { RootProblem, RootRule } from "../rule.js";

export const reviewOverdue: RootRule = {
  id: "review-overdue",
  description:
    "An active memory was reviewed within the last `reviewAfterDays` days (365 unless config.yaml says otherwise; 0 for never), counted in UTC. An `anchor` is never overdue.",
  severity: "warning",
  isAdvice: true,
  passing: { "memories/learnings/origin.md": { header: ["type: anchor", "last_reviewed: 2020-01-15"] } },
  failing: { "memories/learnings/retries.md": { header: ["type: fact", "last_reviewed: 2020-01-15"] } },
  checkRoot(checked): RootProblem[] {
    const { reviewAfterDays } = checked.root.settings;
    if (reviewAfterDays === 0) return [];
    const today = utcDay();
    return currentMemories(checked)
      .filter(({ type, date }) => type !== ANCHOR && date !== undefined && daysBetween(date, today) > reviewAfterDays)
      .map(({ path, date }) => ({
        path,
        at: ["last_reviewed"],
        message: `The last review was on ${date}, over ${reviewAfterDays} days ago. Confirm it with memrepo revalidate, or retire it.`,
      }));
  },
};
