import { initMemory } from "../../index.js";
import type { InitOptions, InitResult } from "../../scaffold/init.js";
import { count } from "../../text/lines.js";
import type { CommandSpec } from "../command.js";

export const command: CommandSpec<InitOptions, InitResult> = {
  summary: "make a memory root; never overwrites",
  writes: true,
  examples: ["memrepo init", "memrepo init docs/memory --profile minimal"],
  declare: (command) =>
    command
      .argument("[folder]", "the root (default: .agent-memory at the top of the project)")
      .option("--profile <name>", "minimal, or full with the private sidecar (default: full)"),
  run: ({ args, options }) => initMemory(args[0], options),
  format({ root, profile, created, kept, next }, { dryRun }) {
    const files = `${count(created.length, "file")} in ${root} (profile ${profile})`;
    if (dryRun) return [`Would create ${files}:`, ...created.map((path) => `  ${path}`)].join("\n");
    const outcome = created.length > 0 ? `Created ${files}.` : `${root} is complete already.`;
    const untouched = kept.length > 0 ? ` Left ${count(kept.length, "existing file")} unchanged.` : "";
    return [outcome + untouched, "", "Next:", ...next.map((step) => `  ${step}`)].join("\n");
  },
};
