import type { StatusResult } from "../../health/result.js";
import type { CommandSpec } from "../command.js";
import { formatStatus } from "../status-report.js";

export const command: CommandSpec<object, StatusResult> = {
  summary: "show the health of the memory, and the command that mends each problem",
  examples: ["memrepo status"],
  run: async ({ open }) => (await open()).status(),
  format: formatStatus,
};
