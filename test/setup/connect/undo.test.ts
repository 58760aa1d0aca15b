import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { openMemory } from "../../../src/index.js";
import { JsonSettings } from "../../../src/setup/connect/json-settings.js";
import { decodeText } from "../../../src/text/encoding.js";
import { folder, project } from "../../support/project.js";
import { runs } from "../../support/property.js";
import { ALL, snapshot } from "./support.js";

const OWN_HOOK = { hooks: [{ type: "command", command: "./lint.sh" }] };
const EXISTING = {
  ".claude/settings.json": `${JSON.stringify({ hooks: { SessionStart: [OWN_HOOK], SessionEnd: [] } }, null, "\t")}\n`,
  ".mcp.json": '{"mcpServers":{"db":{"command":"db"}}}',
  ".gemini/settings.json": '{\n    // 主题\n    "theme": "dark", // for now\n    "hooks": {\n    },\n}\n',
  ".codex/hooks.json": "{}",
  ".codex/config.toml": '# Ours\n[mcp_servers.db]\ncommand = "db"',
  ".cursor/hooks.json": '{ "version": 1 }\n',
  ".cursor/mcp.json": "",
  "AGENTS.md": "# Shop\n\nUse pnpm.\n",
  ".agent-memory/config.yaml": "format:   1 # aligned\nprofile: full",
};
const SAVED_AS = {
  plain: (text) => text,
  "BOM and CRLF": (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
  "UTF-16": (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
};

test.each(Object.keys(SAVED_AS))(
  "case 20: connecting twice, then removing, restores every byte: %s",
  async (format) => {
    const { dir, write, memory } = await project();
    write(Object.fromEntries(Object.entries(EXISTING).map(([path, text]) => [path, SAVED_AS[format](text)])));
    mkdirSync(join(dir, ".github"));
    const before = snapshot(dir);

    await memory.connect(ALL);
    const connected = snapshot(dir);
    const textOf = (path) => decodeText(Buffer.from(connected[path], "latin1"), path);
    expect(parse(textOf(".claude/settings.json")).hooks.SessionStart).toEqual([OWN_HOOK, expect.anything()]);
    expect(textOf(".gemini/settings.json")).toContain('"theme": "dark", // for now');
    if (format === "BOM and CRLF") expect(textOf(".gemini/settings.json")).not.toMatch(/(?<!\r)\n/);
    expect(await memory.connect(ALL)).toMatchObject({ written: false, files: [], capture: "on" });

    for (const host of ALL) await memory.connect(host, { remove: true });
    expect(snapshot(dir)).toEqual(before);
  },
);

test("case 20: the user's own hook stays first in each host's list, at every step", async () => {
  const { dir, write, read, memory } = await project();
  const own = [
    ["claude-code", ".claude/settings.json", "SessionStart", OWN_HOOK],
    ["codex", ".codex/hooks.json", "SessionStart", OWN_HOOK],
    ["gemini-cli", ".gemini/settings.json", "SessionStart", OWN_HOOK],
    ["cursor", ".cursor/hooks.json", "sessionStart", { command: "./lint.sh" }],
  ] as const;
  for (const [, path, event, hook] of own) write({ [path]: JSON.stringify({ hooks: { [event]: [hook] } }) });
  const before = snapshot(dir);
  for (const remove of [false, false, true]) {
    for (const [host, path, event, hook] of own) {
      await memory.connect(host, { remove });
      expect(JSON.parse(read(path)).hooks[event]).toEqual(remove ? [hook] : [hook, expect.anything()]);
    }
  }
  expect(snapshot(dir)).toEqual(before);
});

test("a teammate's fresh clone can undo it", async () => {
  const { dir, write, commit, memory } = await project();
  write(EXISTING);
  commit();
  await memory.connect(ALL);
  commit();
  const clone = folder();
  clone.git("clone", "-q", "-c", "core.autocrlf=true", dir, ".");
  await (await openMemory({ cwd: clone.dir })).connect(ALL, { remove: true });
  clone.commit();
  expect(clone.git("diff", "HEAD~2")).toBe("");
});

test("what connect created goes, even without its record, and a dry run writes nothing", async () => {
  const { dir, memory } = await project();
  const before = snapshot(dir);
  expect((await memory.connect(ALL, { dryRun: true })).diff).toContain("+++ b/.codex/hooks.json");
  expect(snapshot(dir)).toEqual(before);
  await memory.connect(ALL);
  rmSync(join(dir, ".agent-memory/connections.json"));
  await memory.connect(ALL, { remove: true });
  expect(snapshot(dir)).toEqual(before);
});

test("shared files stay while another host uses them, also through a link", async () => {
  const { dir, read, memory } = await project();
  mkdirSync(join(dir, ".agents/skills"), { recursive: true });
  mkdirSync(join(dir, ".claude"));
  symlinkSync("../.agents/skills", join(dir, ".claude/skills"));
  const before = snapshot(dir);
  await memory.connect(["claude-code", "copilot"]);
  await memory.connect("copilot", { remove: true });
  expect(read(".mcp.json")).toContain("memrepo mcp");
  expect(read(".claude/skills/memory-recall/SKILL.md")).toContain("name: memory-recall");
  expect((await memory.config("get", "capture.enabled")).value).toBe(true);
  await memory.connect("claude-code", { remove: true });
  expect(snapshot(dir)).toEqual(before);
});

test("the user's later edits outlive both a new connect and a removal", async () => {
  const { read, write, memory } = await project();
  await memory.connect(["claude-code", "codex"]);
  const settings = JSON.parse(read(".claude/settings.json"));
  settings.hooks.SessionStart[0].hooks.push(OWN_HOOK.hooks[0]);
  const edits = {
    ".claude/skills/memory-recall/SKILL.md": "Our own way.\n",
    ".codex/config.toml": `${read(".codex/config.toml")}tool_timeout_sec = 5\n`,
    ".agent-memory/config.yaml": read(".agent-memory/config.yaml").replace("enabled: true", "enabled: false"),
  };
  write({ ...edits, ".claude/settings.json": JSON.stringify(settings) });
  expect(await memory.connect(["claude-code", "codex"])).toMatchObject({ files: [], capture: "off" });
  const { warnings } = await memory.connect(["claude-code", "codex"], { remove: true });
  expect(warnings).toEqual([expect.stringContaining("config.toml"), expect.stringContaining("memory-recall")]);
  for (const [path, text] of Object.entries(edits)) expect(read(path)).toBe(text);
  expect(JSON.parse(read(".claude/settings.json"))).toEqual({ hooks: { SessionStart: [OWN_HOOK] } });
});

test("in any layout of JSON, a removal is the reverse of an insertion", () => {
  const gap = fc.constantFrom("", " ", "\n", "\n\t", "\n\n  ", " /* , */ ", " // ],\n");
  const shape = fc.constantFrom(
    "{ }",
    '{ "a" : 1 }',
    '{ "a" : [ 1 ] , }',
    '{ "hooks" : { } }',
    '{ "hooks" : { "Start" : [ ] } , "z" : null }',
    '{ "hooks" : { "Start" : [ { } , ] } }',
  );
  const property = fc.property(shape, fc.array(gap, { minLength: 16, maxLength: 16 }), (tokens, gaps) => {
    const text = tokens.split(" ").reduce((all, token, index) => all + token + gaps[index], "");
    const settings = new JsonSettings("a.json", text, {});
    const earlier = parse(text).hooks?.Start ?? [];
    settings.push(["hooks", "Start"], { command: "x" });
    expect(settings.get(["hooks", "Start"])).toEqual([...earlier, { command: "x" }]);
    settings.remove(["hooks", "Start", earlier.length]);
    expect(settings.text).toBe(text);
  });
  fc.assert(property, runs(500));
});
