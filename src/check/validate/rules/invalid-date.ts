import { textOf } from "../../../store/memory.js";
import { readDay } from "../../../text/dates.js";
import { DATE_FIELDS, durableFields } from "../header.js";
import { type FileRule, type Problem, quote } from "../rule.js";

export const invalidDate: FileRule = {
  id: "invalid-date",
  description:
    "`last_reviewed`, `created` and `expires` are days of the calendar, written so that day and month cannot be confused.",
  severity: "error",
  passing: { "memories/learnings/retries.md": { header: ["last_reviewed: 2026-04-05"] } },
  failing: { "memories/learnings/retries.md": { header: ["last_reviewed: 04/05/2026", "created: 2026-02-30"] } },
  checkFile(file): Problem[] {
    const fields = durableFields(file);
    const problems: Problem[] = [];
    for (const name of DATE_FIELDS) {
      const typed = textOf(fields?.[name]);
      // The memory's own date has been read already.
      const problem = typed !== "" && typed !== file.memory?.date && readDay(typed).problem;
      if (problem) problems.push({ at: [name], message: `${name} ${quote(typed)} ${problem}.` });
    }
    return problems;
  },
};
