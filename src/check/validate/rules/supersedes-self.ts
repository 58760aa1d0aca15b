import { type FileRule, type Problem, quote } from "../rule.js";
import { listSuperseded } from "../supersedes.js";

export const supersedesSelf: FileRule = {
  id: "supersedes-self",
  description: "A memory does not supersede itself.",
  severity: "error",
  passing: { "memories/learnings/retries.md": { header: ["id: retries", "supersedes: []"] } },
  failing: { "memories/learnings/retries.md": { header: ["id: retries", "supersedes: [retries]"] } },
  checkFile: (file): Problem[] =>
    listSuperseded(file)
      .filter(({ id }) => id === file.memory?.id)
      .map(({ id, at }) => ({
        at,
        message: `${quote(id)} supersedes itself. Name the older memory, or remove the entry.`,
      })),
};
