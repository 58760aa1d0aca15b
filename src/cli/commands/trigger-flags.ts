import type { Command } from "commander";
import { repeated } from "../command.js";

export const TRIGGER_FLAGS = [
  "command",
  "guardCommand",
  "guardText",
  "guardEdit",
  "guardUnless",
  "bad",
  "good",
] as const;

/** The flags that `add` and `inbox edit` share. */
export function withTriggerFlags(command: Command): Command {
  return command
    .option("--command <words>", "give it around shell commands that start so; may be repeated", repeated)
    .option("--guard-command <pattern>", "refuse a shell command that matches")
    .option("--guard-text <pattern>", "refuse an added line that matches, within --path")
    .option("--guard-edit <glob>", "refuse an agent's write to these files; may be repeated", repeated)
    .option("--guard-unless <pattern>", "let a command or line that also matches this pass")
    .option("--bad <text>", "an example that the guard must refuse; may be repeated", repeated)
    .option("--good <text>", "an example that the guard must pass; may be repeated", repeated);
}
