import type { Item as ListedCandidate } from "../../brief/schema.js";
import { findNearest } from "../../read/search/nearest.js";
import { destinationOf, isForTeam } from "../../store/inbox/candidate.js";
import { Inbox } from "../../store/inbox/inbox.js";
import type { Root } from "../../store/root.js";
import { openView } from "../../store/view.js";
import { toHeadline } from "../../text/headline.js";
import { LIMITS } from "../../text/limits.js";
import { shorten } from "../../text/lines.js";
import { TEXT, TEXTS, type Tool } from "./tool.js";

const NEAREST = 3;
const CANDIDATE_ID = /^C\d+\b/;

export const propose: Tool<{ candidates: ListedCandidate[] }> = {
  description:
    "Put a lasting lesson (a correction, a decision, a trap and its fix) in the user's inbox for review. No task state or secrets.",
  properties: {
    candidates: {
      type: "array",
      minItems: 1,
      maxItems: LIMITS.proposedCandidates,
      items: {
        type: "object",
        properties: {
          summary: { ...TEXT, description: "One sentence that stands alone" },
          why: { ...TEXT, description: "The reason, or what went wrong" },
          title: { ...TEXT, description: "Its topic, in a few words" },
          quote: { ...TEXT, description: "The exact words that show it; stays private" },
          body: TEXT,
          paths: { ...TEXTS, description: "Globs that it concerns" },
          commands: { ...TEXTS, description: "Such as git commit" },
          guard: {
            type: "object",
            description: "Only for an exact rule: {command or text: regex, bad: [], good: []} or {edit: [glob]}",
          },
          cites: { ...TEXTS, description: "Code it rests on: file or file#symbol" },
          supersedes: { ...TEXTS, description: "Ids of memories that it replaces" },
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
    // The gates compare with the working tree, whose text `trust: reviewed` keeps from agents.
    const isStrict = (await openView(root)).overrides !== undefined;
    const pending = new Inbox(root).pending().filter(isForTeam);
    const own = candidates.map(({ summary }) =>
      pending.find(({ draft }) => draft.summary === toHeadline(summary.normalize().trim()).summary),
    );
    const lines = own.map((candidate, index) => {
      const refusal = discarded.find(({ evidence }) => evidence === `item ${index + 1}`);
      const judged = refusal || isStrict ? undefined : described.find((entry) => entry.candidate_id === candidate?.id);
      if (judged?.decision === "revalidate") return `Item ${index + 1} is known already, as ${judged.target}.`;
      const place = candidate ? `waits as ${candidate.id}, for ${destinationOf(candidate)}` : "was received";
      const fate = refusal ? `was refused: ${refusal.reason}` : `${place}.`;
      return [`Item ${index + 1}`, fate, ...(judged?.reasons ?? [])].join(" ");
    });
    const isOwn = (warning: string): boolean => {
      const id = CANDIDATE_ID.exec(warning)?.[0];
      return id === undefined || own.some((candidate) => candidate?.id === id);
    };
    return {
      text: [
        ...lines,
        ...(await describeNearest(root, candidates)),
        'Nothing is a memory until the user reviews it: "memrepo inbox".',
      ].join("\n"),
      warnings: isStrict ? [] : warnings.filter(isOwn),
      isError: discarded.length === candidates.length,
    };
  },
};

/** So that the agent mends a memory, rather than adding its twin. */
async function describeNearest(root: Root, items: readonly ListedCandidate[]): Promise<string[]> {
  const lines = new Set<string>();
  for (const { summary, supersedes = [] } of items) {
    for (const hit of await findNearest(root, summary, NEAREST)) {
      if (!supersedes.includes(hit.id)) lines.add(`- ${hit.id}: ${shorten(hit.summary, 200)}`);
    }
  }
  const lead = "Nearest memories. If a lesson corrects or extends one, propose it again with that id in supersedes:";
  return lines.size > 0 ? [lead, ...lines] : [];
}
