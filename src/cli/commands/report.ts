import type { ReportOptions, ReportResult } from "../../health/report/report.js";
import type { CommandSpec } from "../command.js";

export const command: CommandSpec<ReportOptions, ReportResult> = {
  summary: "write one HTML page of the committed team memory, which opens with no network",
  examples: ["memrepo report --private --open", "memrepo report --out public/memory.html"],
  declare: (command) =>
    command
      .option("--out <file>", "where to write it (default: in your private folder)")
      .option("--private", "add your own counts and inbox; not for publishing")
      .option("--open", "open it in your browser"),
  run: async ({ options, open }) => (await open()).report(options),
  format: ({ path }) => path,
};
