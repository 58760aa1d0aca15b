import { readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LIMITS } from "../../src/text/limits.js";
import { answer, cloneWith, ROOT } from "../safety/untrusted/support.js";
import { note } from "../support/project.js";

const MEMORY = `${ROOT}/memories/learnings/big.md`;
const over = (limit) => "a".repeat(limit + 1);
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
const list = (memory) => memory.list();

test("docs/safety.md has every limit, in order", () => {
  const table = readFileSync("docs/safety.md", "utf8").split("## Limits")[1];
  const stated = [...table.matchAll(/^\|[^|]+\| ([\d,]+)( MiB)?[^|]*\|/gm)].map(
    ([, digits, mib]) => Number(digits.replaceAll(",", "")) * (mib ? 2 ** 20 : 1),
  );
  expect(stated).toEqual(Object.values(LIMITS));
});

const shared = cloneWith({});

test.each([
  ["a memory", MEMORY, over(LIMITS.fileBytes), list, "big.md:1:1: The file is over the limit of 1 MiB"],
  ["a header", MEMORY, note({ id: "big", more: over(LIMITS.headerLength) }), list, "over 20000 characters"],
  ["nesting in a header", MEMORY, note({ id: "big", more: nested(LIMITS.nesting + 2) }), list, "nest too deeply"],
  ["folders", `${ROOT}/memories/core/${"a/".repeat(LIMITS.nesting + 1)}a.md`, "", list, "more than 32 folders deep"],
  ["config.yaml", `${ROOT}/config.yaml`, over(LIMITS.yamlLength), list, "config.yaml is over the limit of 100000"],
  ["a policy", `${ROOT}/policy.json`, over(LIMITS.fileBytes), (memory) => memory.validate(), "limit of 1 MiB"],
  ["nesting in a policy", `${ROOT}/policy.json`, nested(20_000), (memory) => memory.validate(), "more than 200 levels"],
  ["a host's settings", ".mcp.json", nested(20_000), (memory) => memory.connect("claude-code"), "more than 200 levels"],
  ["the hand-off", "docs/progress.md", over(LIMITS.fileBytes), (memory) => memory.handoff(), "limit of 1 MiB"],
  ["the loaded hand-off", "docs/progress.md", over(LIMITS.fileBytes), (memory) => memory.load({ ring: 2 }), "1 MiB"],
  ["an import", "CLAUDE.md", over(LIMITS.importBytes), (memory) => memory.import(), "larger than 4 MiB"],
  ["an instruction file", "AGENTS.md", over(LIMITS.fileBytes), (memory) => memory.search("refunds"), "1 MiB"],
  [
    "recall checks",
    `${ROOT}/recall-checks.yaml`,
    `checks:\n${"  - loads: a\n".repeat(LIMITS.recallChecks + 1)}`,
    (memory) => memory.diff(),
    "more than 500 checks",
  ],
])("over the limit: %s", async (_, path, content, call, message) => {
  const { write, memory, git } = await shared;
  write({ [path]: content });
  git("add", "-A");
  const said = await answer(call(memory));
  git("stash", "-qu");
  expect(said).toContain(message);
});

test.each([
  ["a query", (memory) => memory.search(over(LIMITS.queryLength)), "first and last 2000"],
  ["a path", (memory) => memory.load({ path: over(LIMITS.pathLength) }), "over the limit of 4096"],
  ["added text", (memory) => memory.add(over(LIMITS.fileBytes)), "over the limit of 1 MiB"],
  ["an edit", (memory) => memory.edit("refunds", { body: over(LIMITS.fileBytes) }), "over the limit of 1 MiB"],
  ["a syntax rule", (memory) => memory.add("No a.", { guardSyntax: over(50_000), guardLanguage: "go" }), "characters"],
  ["a persona key", (memory) => memory.persona("set", over(LIMITS.personaKeyLength), "a"), "over the limit of 100"],
  [
    "a candidate list",
    (memory) => memory.distill({ candidates: Array(LIMITS.listedCandidates + 1).fill({}) }),
    "over the limit of 200",
  ],
])("over the limit: %s", async (_, call, message) => {
  expect(await answer(call((await shared).memory))).toContain(message);
});

test("a file too large to hold is named unread, and the others still serve", async () => {
  const { write, dir, memory } = await cloneWith({});
  write({ [MEMORY]: "" });
  truncateSync(join(dir, MEMORY), 3 * 2 ** 30);
  const { hits, warnings } = await memory.search("refunds");
  expect([hits.length, warnings]).toEqual([1, [expect.stringContaining("big.md:1:1: The file is over the limit")]]);
  expect((await memory.validate()).findings).toMatchObject([{ rule: "unreadable-file" }]);
});
