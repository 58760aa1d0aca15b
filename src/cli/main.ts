import { MemrepoError } from "../index.js";
import { printError } from "./output.js";

export async function main(typed: string[]): Promise<void> {
  const args = commandFirst(typed);
  try {
    // Hosts run this on every prompt and tool call, and it has no arguments to parse.
    if (args.length === 1 && args[0] === "hook") await (await import("./commands/serve.js")).serveHook();
    else await (await import("./program.js")).runProgram(args);
  } catch (error) {
    // A bug keeps its stack.
    if (!(error instanceof MemrepoError)) throw error;
    printError(error, wantsJson(args));
    // To a host, exit 2 means "block the prompt".
    process.exitCode = args[0] === "hook" ? 0 : error.code === "hand-edited" ? 1 : 2;
  }
}

/** `--root` and `--json` belong to every command, so they may also stand before its name. */
function commandFirst(args: string[]): string[] {
  let index = 0;
  while (/^--(?:json$|root$|root=)/.test(args[index] ?? "")) index += args[index] === "--root" ? 2 : 1;
  return [...args.slice(index, index + 1), ...args.slice(0, index), ...args.slice(index + 1)];
}

function wantsJson(args: string[]): boolean {
  return args.some(
    (arg, at) => arg === "--json" || arg === "--format=json" || (arg === "--format" && args[at + 1] === "json"),
  );
}
