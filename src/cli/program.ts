import { Command, CommanderError } from "commander";
import { MemrepoError } from "../index.js";
import { packageVersion } from "../text/package-files.js";
import type { CommandSpec } from "./command.js";
import { COMMAND_GROUPS } from "./commands/index.js";
import { runCommand } from "./run.js";

const FIRST_STEPS = `
Examples:
  memrepo setup
  memrepo add "Amounts are integers in cents, never floats."
  memrepo inbox && memrepo promote --pr
  memrepo recall "why did we leave Redis?"

"memrepo <command> --help" shows a command's flags and examples.`;

export async function runProgram(typed: string[]): Promise<void> {
  const args = typed[0] === "help" ? [...typed.slice(1, 2), "--help"] : typed;
  try {
    await (await buildProgram(args[0])).parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0) throw usageError(error);
  }
}

/** Builds the command line. When `wanted` names a command, only that one is loaded. */
export async function buildProgram(wanted?: string): Promise<Command> {
  const program = new Command("memrepo")
    .description("Memory for coding agents, kept as reviewed Markdown in your git repository.")
    .exitOverride()
    .helpCommand(false)
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText("after", FIRST_STEPS)
    .configureOutput({ outputError: () => undefined });
  const all = Object.entries(COMMAND_GROUPS).flatMap(([group, commands]) =>
    Object.entries(commands).map(([name, load]) => ({ group, name, load })),
  );
  const named = all.filter(({ name }) => name === wanted);
  if (named.length === 0) program.version(packageVersion());
  for (const { group, name, load } of named.length > 0 ? named : all) {
    declareCommand(program.command(name).helpGroup(`${group}:`), (await load()).command);
  }
  return program;
}

function declareCommand(command: Command, spec: CommandSpec): void {
  command.description(spec.summary);
  spec.declare?.(command);
  if (spec.writes) command.option("--dry-run", "show what would change, and write nothing");
  command
    .option("--root <folder>", "the memory root (default: MEMREPO_ROOT, else the nearest one)")
    .option("--json", "print one JSON object")
    .addHelpText("after", `\nExamples:\n${spec.examples.map((example) => `  ${example}`).join("\n")}`)
    .action(() => runCommand(spec, command.args, command.opts()));
}

function usageError({ code, message }: CommanderError): MemrepoError {
  const cause = code === "commander.help" ? "name a command" : message.replace(/^error: |\.$/g, "").replace("\n", " ");
  const isText = /^unknown option '[^']*\s/.test(cause);
  const fix = isText ? "Put -- before text that starts with a hyphen" : "Add --help to see the usage";
  return new MemrepoError("usage", `${cause}. ${fix}.`);
}
