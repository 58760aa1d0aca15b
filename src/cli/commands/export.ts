import type { ExportOptions, ExportResult } from "../../setup/export/export.js";
import { EXPORT_TARGETS } from "../../setup/export/marked-files.js";
import type { CommandSpec } from "../command.js";

export const command: CommandSpec<ExportOptions, ExportResult> = {
  summary: "write the team's memory as rule files that hosts read without memrepo",
  writes: true,
  examples: ["memrepo export agents-md claude-code", "memrepo export --check", "memrepo export --remove"],
  declare: (command) =>
    command
      .argument("[target...]", `${EXPORT_TARGETS.join(", ")} (default: what was exported before, else agents-md)`)
      .option("--check", "write nothing, and exit with 1 if a file is behind or was edited")
      .option("--force", "overwrite what was edited by hand")
      .option("--remove", "take the export out"),
  run: async ({ args, options, open }) => (await open()).export(args, options),
  format({ targets, files, stale, edits, diff }, { check, dryRun, remove }) {
    if (stale.length === 0)
      return targets.length > 0 && !remove
        ? `The export for ${targets.join(", ")} is up to date.`
        : "Nothing is exported there.";
    if (check)
      return [
        ...edits.map(({ message }) => message),
        ...stale.map((path) => `behind: ${path}`),
        `Run: ${edits[0]?.fix ?? "memrepo export"}`,
      ].join("\n");
    const lines = files.flatMap(({ path, change }) => (change === "unchanged" ? [] : `${change} ${path}`));
    return (dryRun ? [diff, ...lines, "Dry run: nothing was written."] : lines).join("\n");
  },
  hasFailed: ({ stale }, { check }) => check === true && stale.length > 0,
};
