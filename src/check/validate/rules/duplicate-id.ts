import { textOf } from "../../../store/memory.js";
import { locateField } from "../../../store/memory-file.js";
import { type CheckedFile, quote, type RootProblem, type RootRule } from "../rule.js";

export const duplicateId: RootRule = {
  id: "duplicate-id",
  description: "No two files anywhere in the root have the same `id`.",
  severity: "error",
  passing: {
    "memories/learnings/retries.md": { header: ["id: retries"] },
    "memories/learnings/timeouts.md": { header: ["id: timeouts"] },
  },
  failing: {
    "memories/learnings/retries.md": { header: ["id: retries"] },
    "memories/learnings/timeouts.md": { header: ["id: retries"] },
  },
  checkRoot({ files }): RootProblem[] {
    const owners = new Map<string, CheckedFile>();
    const problems: RootProblem[] = [];
    for (const file of files.values()) {
      const id = textOf(file.fields?.id).normalize("NFC");
      const owner = owners.get(id);
      if (owner) {
        const place = `${owner.path}:${locateField(owner, "id").line}`;
        problems.push({
          path: file.path,
          at: ["id"],
          message: `The id ${quote(id)} is in both ${file.path} and ${place}. Change one, or delete the copy.`,
        });
      } else if (id !== "") owners.set(id, file);
    }
    return problems;
  },
};
