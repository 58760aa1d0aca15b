import { Command, CommanderError } from "commander";
import { MemrepoError, openMemory } from "../index.js";
import { packageVersion } from "../text/package-files.js";
import type { Call, CommandSpec } from "./command.js";
import { printJson, printNotice, printProgress, printResult } from "./output.js";

type Commands = Record<string, () => Promise<CommandSpec>>;

/** Every command, under its heading in `--help`. Each loads only when it is called. */
export const COMMAND_GROUPS: Record<string, Commands> = {
  "Set up": {
    setup: async () => (await import("./commands/setup.js")).setupCommand,
    init: async () => (await import("./commands/setup.js")).initCommand,
    connect: async () => (await import("./commands/setup.js")).connectCommand,
    import: async () => (await import("./commands/import.js")).importCommand,
    export: async () => (await import("./commands/import.js")).exportCommand,
    config: async () => (await import("./commands/setup.js")).configCommand,
    status: async () => (await import("./commands/health.js")).statusCommand,
    console: async () => (await import("./commands/health.js")).consoleCommand,
    eject: async () => (await import("./commands/setup.js")).ejectCommand,
  },
  Write: {
    add: async () => (await import("./commands/edit.js")).addCommand,
    capture: async () => (await import("./commands/learn.js")).captureCommand,
    distill: async () => (await import("./commands/learn.js")).distillCommand,
    inbox: async () => (await import("./commands/review.js")).inboxCommand,
    promote: async () => (await import("./commands/review.js")).promoteCommand,
    handoff: async () => (await import("./commands/edit.js")).handoffCommand,
  },
  Read: {
    load: async () => (await import("./commands/find.js")).loadCommand,
    search: async () => (await import("./commands/find.js")).searchCommand,
    recall: async () => (await import("./commands/find.js")).recallCommand,
    show: async () => (await import("./commands/lookup.js")).showCommand,
    list: async () => (await import("./commands/lookup.js")).listCommand,
    graph: async () => (await import("./commands/graph.js")).graphCommand,
    log: async () => (await import("./commands/lookup.js")).logCommand,
    persona: async () => (await import("./commands/learn.js")).personaCommand,
  },
  Check: {
    validate: async () => (await import("./commands/check.js")).validateCommand,
    check: async () => (await import("./commands/check.js")).checkCommand,
    diff: async () => (await import("./commands/diff.js")).diffCommand,
  },
  Upkeep: {
    stats: async () => (await import("./commands/health.js")).statsCommand,
    report: async () => (await import("./commands/health.js")).reportCommand,
    revalidate: async () => (await import("./commands/edit.js")).revalidateCommand,
    edit: async () => (await import("./commands/edit.js")).editCommand,
    retire: async () => (await import("./commands/edit.js")).retireCommand,
    move: async () => (await import("./commands/edit.js")).moveCommand,
    embed: async () => (await import("./commands/find.js")).embedCommand,
    consolidate: async () => (await import("./commands/learn.js")).consolidateCommand,
    prune: async () => (await import("./commands/learn.js")).pruneCommand,
  },
  Serve: {
    mcp: async () => (await import("./commands/serve.js")).mcpCommand,
    hook: async () => (await import("./commands/serve.js")).hookCommand,
  },
};

/** What `--help` lists. */
const DAILY = "setup status add inbox promote search recall show list edit retire check".split(" ");

const FIRST_STEPS = `
Examples:
  memrepo setup
  memrepo add "Amounts are integers in cents, never floats."
  memrepo inbox && memrepo promote --pr
  memrepo recall "why did we leave Redis?"

"memrepo help --all" lists every command.
"memrepo <command> --help" shows a command's flags and examples.`;

export async function runProgram(typed: string[]): Promise<void> {
  const args = typed[0] === "help" ? [...typed.slice(1, 2), "--help"] : typed;
  // A mistyped name is compared with the listed commands, so the list is short only when no name is given.
  const isBrief = (args[0] ?? "-").startsWith("-") && !args.includes("--all");
  try {
    await (await buildProgram(args[0], isBrief)).parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0) throw usageError(error);
  }
}

/** Builds the command line. When `wanted` names a command, only that one is loaded. A brief one lists the daily commands alone. */
export async function buildProgram(wanted?: string, isBrief = false): Promise<Command> {
  const program = new Command("memrepo")
    .description("Memory for coding agents, kept as reviewed Markdown in your git repository.")
    .exitOverride()
    .helpCommand(false)
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText("after", FIRST_STEPS)
    .configureOutput({ writeOut: printResult, writeErr: printNotice, outputError: () => undefined });
  const all = Object.entries(COMMAND_GROUPS).flatMap(([group, commands]) =>
    Object.entries(commands).map(([name, load]) => ({ group, name, load })),
  );
  const named = all.filter(({ name }) => name === wanted);
  if (named.length === 0) program.version(packageVersion());
  for (const { group, name, load } of named.length > 0 ? named : all) {
    declareCommand(program.command(name).helpGroup(isBrief ? "Daily commands:" : `${group}:`), await load());
  }
  const visibleCommands = ({ commands }: Command): Command[] =>
    DAILY.flatMap((name) => commands.filter((command) => command.name() === name));
  if (isBrief) program.configureHelp({ ...program.configureHelp(), visibleCommands });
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

async function runCommand(spec: CommandSpec, args: string[], flags: { root?: string; json?: boolean }): Promise<void> {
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
