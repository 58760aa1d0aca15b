import { destinationOf, isForTeam } from "../inbox/candidate.js";
import { Inbox } from "../inbox/files.js";
import { LIMITS } from "../limits.js";
import { toHeadline } from "../text/headline.js";
import { TEXT, TEXTS, type Tool } from "./tool.js";

const CANDIDATE_ID = /^C\d+\b/;

export const propose: Tool<{ candidates: Array<{ summary: string; why: string }> }> = {
  description: "Put lasting lessons in the user's private inbox for review. No task state or secrets.",
  properties: {
    candidates: {
      type: "array",
      minItems: 1,
      maxItems: LIMITS.proposedCandidates,
      items: {
        type: "object",
        properties: {
          summary: { ...TEXT, description: "One sentence that stands alone" },
          why: TEXT,
          body: TEXT,
          paths: { ...TEXTS, description: "Globs that it concerns" },
        },
        required: ["summary", "why"],
      },
    },
  },
  required: ["candidates"],
  writes: true,
  // The inbox also holds personal candidates and those of other sessions, so the answer tells only of this call's.
  async run({ candidates }, { memory, root }) {
    const {
      candidates: described,
      discarded,
      warnings,
    } = await memory.distill({ candidates: [...candidates], background: true });
    const pending = new Inbox(root).pending().filter(isForTeam);
    const own = candidates.map(({ summary }) =>
      pending.find(({ draft }) => draft.summary === toHeadline(summary.normalize().trim()).summary),
    );
    const lines = own.map((candidate, index) => {
      const refusal = discarded.find(({ evidence }) => evidence === `item ${index + 1}`);
      const known = described.find(
        ({ candidate_id, decision }) => candidate_id === candidate?.id && decision === "revalidate",
      );
      if (known && !refusal) return `Item ${index + 1} is known already, as ${known.target}.`;
      const place = candidate ? `waits as ${candidate.id}, for ${destinationOf(candidate)}` : "was received";
      return `Item ${index + 1} ${refusal ? `was refused: ${refusal.reason}` : `${place}.`}`;
    });
    const isOwn = (warning: string): boolean => {
      const id = CANDIDATE_ID.exec(warning)?.[0];
      return id === undefined || own.some((candidate) => candidate?.id === id);
    };
    return {
      text: [...lines, 'Nothing is a memory until the user reviews it: "memrepo inbox".'].join("\n"),
      warnings: warnings.filter(isOwn),
      isError: discarded.length === candidates.length,
    };
  },
};
