import { CommanderError } from "commander";
import { MemrepoError } from "../index.js";
import { printJson, printNotice } from "./output.js";
import { buildProgram } from "./program.js";

async function main(typed: string[]): Promise<void> {
  const args = commandFirst(typed);
  try {
    await (await buildProgram(args[0])).parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    const { code, message } = error instanceof CommanderError ? usageError(error) : asKnownError(error);
    if (wantsJson(args)) printJson({ error: { code, message } });
    else printNotice(`memrepo: ${message}`);
    process.exitCode = 2;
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

function usageError({ code, message }: CommanderError): MemrepoError {
  const cause = code === "commander.help" ? "name a command" : message.replace(/^error: |\.$/g, "").replace("\n", " ");
  const isText = code === "commander.unknownOption" && /^unknown option '[^']*\s/.test(cause);
  if (isText) return new MemrepoError("usage", `${cause}. Put -- before text that starts with a hyphen.`);
  return new MemrepoError("usage", `${cause}. Add --help to see the usage.`);
}

// A bug keeps its stack.
function asKnownError(error: unknown): MemrepoError {
  if (error instanceof MemrepoError) return error;
  throw error;
}

void main(process.argv.slice(2));
