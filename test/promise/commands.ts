import type { Command } from "commander";
import { COMMAND_GROUPS } from "../../src/cli/program.js";
import { SETTINGS, type Setting } from "../../src/store/settings/definitions.js";
import { codeSpan, escapeMarkdown, markdownTable } from "../../src/text/markdown/write.js";

const COMMON_FLAGS = ["--root", "--json"];

const INTRODUCTION = `# Commands

<!-- Generated from src/cli/commands and src/store/settings by: npx vitest run test/promise --update -->

Every command takes \`--root <folder>\` and \`--json\`. Results go to stdout, and everything else to stderr. Nothing
prompts without a terminal.

| exit code | means |
| --- | --- |
| 0 | Done. \`hook\` always exits with 0. |
| 1 | Findings, or a gate refused. |
| 2 | A wrong call or unusable input. Under \`--json\` it is \`{error: {code, message}}\`. |

In the library, each command is a method of the same name: arguments first, then flags in camelCase, lists as arrays. It
returns what \`--json\` prints, and throws \`MemrepoError\` for exit code 2. \`setup\` is \`setupMemory\`, \`init\` is \`initMemory\` and
\`connect --user\` is \`connectUser\`; \`console\` and \`mcp\`
have no method. The package's types describe every result.`;

const SETTINGS_INTRODUCTION = `## Settings

A flag wins, then the environment (\`budget.ring0\` is \`MEMREPO_BUDGET_RING0\`), then your own config (\`config set --local\`
for this project, \`--user\` for all), then the team's \`config.yaml\`. A setting marked "user" is never read from a
repository.`;

export function argumentsOf(command: Command): string[] {
  return command.registeredArguments.map((argument) => {
    const name = argument.name() + (argument.variadic ? "..." : "");
    return argument.required ? `<${name}>` : `[${name}]`;
  });
}

/** The text of docs/commands.md. */
export async function renderCommands(program: Command): Promise<string> {
  const parts = [INTRODUCTION];
  for (const [group, commands] of Object.entries(COMMAND_GROUPS)) {
    parts.push(`## ${group}`);
    for (const [name, load] of Object.entries(commands)) {
      const { summary, examples } = await load();
      const command = program.commands.find((known) => known.name() === name) as Command;
      const rows = [
        ...command.registeredArguments.map(({ description }, at) => [argumentsOf(command)[at], description]),
        ...command.options
          .filter(({ long, hidden }) => !hidden && !COMMON_FLAGS.includes(long))
          .map(({ flags, description }) => [flags, description]),
      ].map(([term, description]) => [codeSpan(term), escapeMarkdown(description)]);
      parts.push(`### ${name}`, `${summary[0].toUpperCase()}${summary.slice(1)}.`);
      if (rows.length > 0) parts.push(markdownTable(["takes", "meaning"], rows));
      parts.push(["```sh", ...examples, "```"].join("\n"));
    }
  }
  const settings = Object.entries<Setting>(SETTINGS).map(([name, { default: value, only, description }]) => [
    codeSpan(name) + (only ? ` (${only})` : ""),
    String(value) === "" ? "" : codeSpan(String(value)),
    escapeMarkdown(description),
  ]);
  return `${[...parts, SETTINGS_INTRODUCTION, markdownTable(["setting", "default", "meaning"], settings)].join("\n\n")}\n`;
}
