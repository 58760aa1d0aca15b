import { isTaskState } from "../../../language/statements/index.js";
import { shorten } from "../../../text/lines.js";
import type { FileRule, Problem } from "../rule.js";

const PATH = "memories/core/tests.md";

export const coreTaskState: FileRule = {
  id: "core-task-state",
  description:
    "The summary of an active memory in `core`, which every session loads, is not the state of one task, unless the memory has `expires` or was imported.",
  severity: "warning",
  passing: { [PATH]: { header: ["layer: core", "summary: Run the tests before each commit."] } },
  failing: { [PATH]: { header: ["layer: core", "summary: Skip the slow tests for now."] } },
  checkFile({ memory }): Problem[] {
    if (memory?.layer !== "core" || memory.status !== "active" || memory.expires !== undefined) return [];
    if (memory.fields.imported !== undefined || !isTaskState(shorten(memory.summary, 1000))) return [];
    const message = "This reads as the state of one task. Put it in docs/progress.md, or give it an end with expires.";
    return [{ at: ["summary"], message }];
  },
};
