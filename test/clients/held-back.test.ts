import { dirname, join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { PROVEN_LOADS } from "../../src/session/host-memory.js";
import { folder, note } from "../support/project.js";
import { claudeCode } from "./claude-code.js";
import { codex } from "./codex.js";
import { copilot } from "./copilot.js";
import { geminiCli } from "./gemini-cli.js";
import { mockModel } from "./mock-model.js";
import { opencode } from "./opencode.js";
import { sandbox } from "./sandbox.js";

const FILE = "db/old/001.sql";
const GLOBS = ["db/**", "**/*.sql", "db/*/*.sql", "db/**/*.{sql,md}", FILE];
const ruleOf = (id) => `Honour the rule ${id} at all times.`;
const times = (request, text) => JSON.stringify(request).split(text).length - 1;

/** `rules` maps an id to its memory's fields. Returns the model's requests. */
async function play(client, rules, files, steps, hosts = [client.host]) {
  const project = folder();
  project.git("init", "-q");
  const user = sandbox(project.dir);
  await user.memrepo("init");
  const memories = Object.entries<Record<string, string>>(rules).map(([id, { body, ...fields }]) => [
    `.agent-memory/memories/${fields.paths ? "learnings" : "core"}/${id}.md`,
    note({ id, summary: ruleOf(id), ...fields }, body),
  ]);
  project.write({ [FILE]: "select 1;\n", ...Object.fromEntries(memories), ...files });
  await user.memrepo("connect", ...hosts);
  project.commit();
  const { url, requests } = await mockModel(client, { steps: steps(client.read(join(project.dir, FILE))) });
  await client.ask(user, { url, prompt: "Go on.", project: project.dir, mayAct: true });
  return requests;
}

/** A file and a rule of its own for each cell of the host's row. */
function cellsOf({ start, followsImports, nested, rules, agentsMdHiddenBy = [] }) {
  const cells = start.flatMap((path) => (path === "AGENTS.md" && agentsMdHiddenBy.includes(start[0]) ? [] : { path }));
  if (rules?.startsWithoutKey) cells.push({ path: `${rules.folder}/team/always${rules.suffix}` });
  for (const parent of nested ? ["db", "db/old"] : []) cells.push({ path: `${parent}/${nested}`, isScoped: true });
  for (const [at, glob] of rules ? GLOBS.entries() : []) {
    const globs = rules.key === "paths" ? `\n  - "none/**"\n  - "${glob}"` : ` "none/**,${glob}"`;
    const header = `---\n${rules.key}:${globs}\n---\n`;
    cells.push({ path: `${rules.folder}/${at % 2 ? "team/" : ""}g${at}${rules.suffix}`, header, isScoped: true });
  }
  const imports = (followsImports ? cells : []).map((cell, at) => {
    cell.more = `\n@${relative(dirname(cell.path), `more/${at}.md`)}\n`;
    return { path: `more/${at}.md`, isScoped: cell.isScoped };
  });
  return [...cells, ...imports].map((cell, at) => ({ ...cell, id: `c${at}x` }));
}

async function expectLoaded(client, cells) {
  const [first, last] = await play(
    client,
    Object.fromEntries(cells.map(({ id, isScoped }) => [id, isScoped ? { paths: '["db/**"]' } : {}])),
    Object.fromEntries(
      cells.map(({ id, path, header = "", more = "" }) => [path, `${header}- ${ruleOf(id)}\n${more}`]),
    ),
    (read) => [read],
  );
  // A hook puts the title before the rule. The start tells a scoped rule's sentence, and the read must add no other.
  const hooked = (request, id) => times(request, `About ${id}:`);
  const seen = ({ id, path, isScoped }) =>
    isScoped
      ? [path, times(last, ruleOf(id)) - hooked(last, id), hooked(last, id) - hooked(first, id)]
      : [path, times(first, ruleOf(id)), hooked(last, id)];
  expect(cells.map(seen)).toEqual(cells.map(({ path }) => [path, 1, 0]));
}

describe.each([claudeCode, codex, geminiCli, copilot, opencode])("$host", (client) => {
  test("the host itself loads every rule that hooks hold back", () =>
    expectLoaded(client, cellsOf(PROVEN_LOADS[client.host])));

  test("a Ring 0 of three replies arrives whole, and once", async () => {
    const lines = Array.from({ length: 400 }, (_, at) => `Line ${at} of the handbook holds for each and every change.`);
    const rules = { long: { body: lines.join("\n") }, short: {} };
    const requests = await play(client, rules, {}, (read) => [read, read], [...new Set([client.host, "claude-code"])]);
    expect([...lines, ruleOf("short")].filter((line) => times(requests.at(-1), line) !== 1)).toEqual([]);
  });
});

test("claude-code loads AGENTS.md where there is no CLAUDE.md", () =>
  expectLoaded(claudeCode, [{ id: "shared", path: "AGENTS.md" }]));

test("codex loads AGENTS.md up to 32 KiB, and hooks give what lies beyond", async () => {
  const files = {
    "AGENTS.md": `${"Filler.\n".repeat(4090)}${ruleOf("near")}\n${"Filler.\n".repeat(9)}${ruleOf("far")}\n`,
  };
  const [first] = await play(codex, { near: {}, far: {} }, files, () => []);
  expect([ruleOf("near"), "About near:", ruleOf("far")].map((text) => times(first, text))).toEqual([1, 0, 1]);
});

test.each([
  { ...claudeCode, name: "Agent", input: { subagent_type: "Explore", run_in_background: false } },
  { ...copilot, name: "task", input: { agent_type: "explore", name: "look", mode: "sync" } },
])("$host: a subagent that loads no instruction file gets all of Ring 0", async ({ name, input, ...client }) => {
  const lines = Array.from({ length: 250 }, (_, at) => `Line ${at} of the handbook holds for each and every change.`);
  const call = [{ name }, { ...input, description: "Look", prompt: "Look around the shop." }];
  const rules = { shared: {}, long: { body: lines.join("\n") } };
  const requests = await play(client, rules, { "AGENTS.md": `- ${ruleOf("shared")}\n` }, (read) => [call, read, read], [
    ...new Set([client.host, "claude-code"]),
  ]);
  const last = requests.findLast((request) => times(request, "Look around the shop.") && !times(request, "Go on."));
  expect([...lines, ruleOf("shared")].filter((line) => times(last, line) !== 1)).toEqual([]);
});
