import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { RULES } from "../../src/check/validate/rules/index.js";
import { buildProgram } from "../../src/cli/program.js";
import * as library from "../../src/index.js";
import { SETTINGS } from "../../src/store/settings/definitions.js";
import { CLI, tempDir } from "../support/project.js";
import { argumentsOf, renderCommands } from "./commands.js";

// A program that follows the released docs relies on these names. A change that drops or alters one must gain users
// something, and needs its upgrade step in CHANGELOG.md.

test("commands, flags, settings, rule ids and MCP tools", async () => {
  const client = new Client({ name: "test", version: "1.0.0" });
  const env = process.env as Record<string, string>;
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], cwd: tempDir(), env }),
  );
  onTestFinished(() => client.close());

  const lines = [
    ...(await buildProgram()).commands.flatMap((command) =>
      [argumentsOf(command).join(" "), ...command.options.map(({ flags }) => flags)].map((part) =>
        `memrepo ${command.name()} ${part}`.trim(),
      ),
    ),
    ...Object.keys(library).map((name) => `export ${name}`),
    ...Object.keys(SETTINGS).map((name) => `setting ${name}`),
    ...RULES.map(({ id }) => `rule ${id}`),
    ...(await client.listTools()).tools.flatMap(({ name, inputSchema: { properties = {}, required = [] } }) =>
      Object.entries<{ type?: string }>(properties).map(
        ([input, { type }]) => `tool ${name} ${input}${required.includes(input) ? "" : "?"}: ${type ?? "enum"}`,
      ),
    ),
  ];
  await expect(`${lines.sort().join("\n")}\n`).toMatchFileSnapshot("surface.txt");
});

test("docs/commands.md is what the commands say of themselves", async () => {
  await expect(await renderCommands(await buildProgram())).toMatchFileSnapshot("../../docs/commands.md");
});
