import type { HandoffOptions, HandoffResult } from "../../session/handoff/handoff.js";
import { HANDOFF_FILE } from "../../store/layout.js";
import { type CommandSpec, repeated } from "../command.js";

export const command: CommandSpec<HandoffOptions, HandoffResult> = {
  summary: `read or update the hand-off note, ${HANDOFF_FILE}`,
  writes: true,
  examples: [
    "memrepo handoff",
    'memrepo handoff --done "Move refunds to the ledger" --next "Backfill March" --next "Drop the old table"',
    'memrepo handoff --blocked ""',
  ],
  declare: (command) =>
    command
      .option("--done <text>", "add a finished item, dated today; repeat for more", repeated)
      .option("--next <text>", 'replace what comes next; repeat for more, or give "" to clear', repeated)
      .option("--blocked <text>", 'replace what is blocked; repeat for more, or give "" to clear', repeated),
  run: async ({ options, open }) => (await open()).handoff(options),
  format({ text, diff, written, reasons }, { dryRun }) {
    if (reasons.length > 0) return ["Nothing written.", ...reasons].join("\n");
    if (dryRun && diff) return `Dry run: ${HANDOFF_FILE}\n${diff}`;
    if (written) return `Updated ${HANDOFF_FILE}\n\n${text}`;
    return text || `There is no hand-off note yet. Start ${HANDOFF_FILE} with --done, --next or --blocked.`;
  },
  hasFailed: ({ reasons }) => reasons.length > 0,
};
