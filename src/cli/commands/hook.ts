import { Memrepo } from "../../memory.js";
import { findRoot } from "../../store/root.js";
import { answerHook, readPayload } from "../answer-hook.js";
import type { CommandSpec } from "../command.js";

export const command: CommandSpec<{ worker?: string }> = {
  summary: "answer an agent host's hook payload on standard input; always exits with 0",
  examples: [`echo '{"hook_event_name":"SessionStart","session_id":"try"}' | memrepo hook`],
  declare: (command) =>
    command.option("--worker <event>", "for memrepo's own use: capture and distil in the background"),
  // The worker takes its root as it is given, since the branch that has its files may no longer be checked out.
  run: async ({ options }) =>
    options.worker
      ? new Memrepo(options.root ?? findRoot(undefined, process.cwd())).hook(JSON.parse(options.worker))
      : answerHook(readPayload(), options.root),
  format: (answer) => JSON.stringify(answer),
};
