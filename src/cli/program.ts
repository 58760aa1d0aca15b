import { Command } from "commander";
import { openMemory } from "../index.js";
import { packageVersion } from "../package-files.js";
import type { Call, CommandSpec } from "./command.js";
import { COMMAND_GROUPS } from "./commands/index.js";
import { printJson, printNotice, printProgress, printResult } from "./output.js";

/** Builds the command line. When `wanted` names a command, only that one is loaded. */
export async function buildProgram(wanted?: string): Promise<Command> {
  const program = new Command("memrepo")
    .description("Memory for coding agents, kept as reviewed Markdown in your git repository.")
    .exitOverride()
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
    .action(() => runCommand(command, spec));
}

async function runCommand(command: Command, spec: CommandSpec): Promise<void> {
  const { root, json } = command.opts<{ root?: string; json?: boolean }>();
  const options = command.opts() as Call<never>["options"];
  const result = await spec.run({
    args: command.args,
    options,
    open: () => openMemory({ root, onProgress: printProgress }),
  });
  if (json) printJson(result);
  else {
    printResult(spec.format(result, options));
    for (const notice of spec.notices?.(result, options) ?? []) printNotice(notice);
    for (const warning of (result as { warnings?: string[] }).warnings ?? []) printNotice(`warning: ${warning}`);
  }
  if (spec.hasFailed?.(result, options)) process.exitCode = 1;
}
