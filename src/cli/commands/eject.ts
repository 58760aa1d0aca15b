import type { EjectResult } from "../../setup/eject/eject.js";
import { PERSONAL, SIDECAR } from "../../store/layout.js";
import type { CommandSpec } from "../command.js";

export const command: CommandSpec<{ dryRun?: boolean }, EjectResult> = {
  summary: "leave memrepo: give each team rule back to its instruction file, and take every hook out",
  writes: true,
  examples: ["memrepo eject --dry-run"],
  run: async ({ options, open }) => (await open()).eject(options),
  format: ({ files, privateDir }, { dryRun }) =>
    [
      ...files.map(({ path, change }) => `${change} ${path}`),
      dryRun
        ? "Dry run: nothing was written."
        : "Your agents now read plain files. The memory folder, and any workflow that checks it, are yours to delete.",
      `Your private evidence, inbox and personal memory stay in ${privateDir}, under ${SIDECAR}/ and ${PERSONAL}/.`,
    ].join("\n"),
};
