import type { InboxResult } from "../../inbox/inbox.js";
import { formatCandidates } from "../candidates.js";
import type { CommandSpec } from "../command.js";

export const command: CommandSpec<object, InboxResult> = {
  summary: "show the candidates that wait for your review",
  examples: ["memrepo inbox"],
  run: async ({ open }) => (await open()).inbox(),
  format: formatCandidates,
};
