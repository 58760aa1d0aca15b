import { openMemory } from "../index.js";
import type { Call, CommandSpec } from "./command.js";
import { printJson, printNotice, printProgress, printResult } from "./output.js";

export async function runCommand(
  spec: CommandSpec,
  args: string[],
  flags: { root?: string; json?: boolean },
): Promise<void> {
  const options = flags as Call<never>["options"];
  const result = await spec.run({
    args,
    options,
    open: () => openMemory({ root: flags.root, onProgress: printProgress }),
  });
  if (flags.json) printJson(result);
  else {
    printResult(spec.format(result, options));
    for (const notice of spec.notices?.(result, options) ?? []) printNotice(notice);
    for (const warning of (result as { warnings?: string[] }).warnings ?? []) printNotice(`warning: ${warning}`);
  }
  if (spec.hasFailed?.(result, options)) process.exitCode = 1;
}
