import { initMemory } from "../../index.js";
import type { InitOptions, InitResult } from "../../setup/scaffold/init.js";
import { count } from "../../text/lines.js";
import type { CommandSpec } from "../command.js";

export const command: CommandSpec<InitOptions, InitResult> = {
  summary: "make a memory root; never overwrites",
  writes: true,
  examples: ["memrepo init", "memrepo init docs/memory --profile minimal", "memrepo init --ci"],
  declare: (command) =>
    command
      .argument("[folder]", "the root (default: .agent-memory at the top of the project)")
      .option("--profile <name>", "minimal, or full with the private sidecar (default: full)")
      .option("--ci", "add a GitHub workflow that checks the root, with a copy of this memrepo")
      .option("--ci-source <owner/repo@commit>", "the same, but take memrepo from that commit"),
  run: ({ args, options }) => initMemory(args[0], options),
  format({ root, profile, created, kept, ci, next }, { dryRun }) {
    const files = `${count(created.length, "file")} in ${root} (profile ${profile})`;
    if (dryRun) return [`Would create ${files}:`, ...indent(created), ...formatCi(ci, "Would create")].join("\n");
    const outcome = created.length > 0 ? `Created ${files}.` : `${root} is ${ci ? "there" : "complete"} already.`;
    const untouched = kept.length > 0 ? ` Left ${count(kept.length, "existing file")} unchanged.` : "";
    return [outcome + untouched, ...formatCi(ci, "Created"), "", "Next:", ...indent(next)].join("\n");
  },
};

function formatCi(ci: InitResult["ci"], verb: string): string[] {
  if (!ci) return [];
  return [
    ...(ci.created.length > 0 ? ["", `${verb} for CI:`, ...indent(ci.created)] : []),
    ...(ci.kept.length > 0 ? ["", "Left unchanged:", ...indent(ci.kept)] : []),
    "",
    "To have these reviewed by their owners, add to .github/CODEOWNERS, with your team for @OWNER:",
    ...indent(ci.codeowners),
  ];
}

function indent(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
