import { expect, test } from "vitest";
import { initMemory, openMemory } from "../../../src/index.js";
import { note, project, tempDir } from "../../support/project.js";
import { said } from "../../support/transcript.js";

const ids = ({ items }) => items.map(({ id }) => id);
const many = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, n) => make(n)));

const shop = await project({
  "core/rule.md": note({ id: "rule", layer: "core" }),
  "core/far.md": note({ id: "far", layer: "core", ring: 1, summary: "Invoices are archived yearly." }),
  "core/draft.md": note({ id: "draft", layer: "core", status: "draft", summary: "Refund rounding draft." }),
  "platform/codex.md": note({ id: "codex", layer: "platform", applies_to: "codex" }),
  "learnings/cents.md": note({
    id: "cents",
    summary: "Refund rounding uses integer cents.",
    paths: '["src/billing/**"]',
  }),
  "learnings/sql.md": note({ id: "sql", summary: "Migrations are forward only.", paths: '["*.sql"]' }),
  "learnings/old.md": note({ id: "old", summary: "Refund rounding used floats.", status: "deprecated" }),
  "learnings/gone.md": note({ id: "gone", summary: "Refund rounding is frozen.", expires: "2020-01-01" }),
  "rollout_summaries/2026-01-05-round.md": "# A round\n\nTwo rules were added.\n",
});
shop.write({ "docs/progress.md": "## Next\n- ship the ledger\n" });
shop.run(["capture", "-", "--session", "s"], { input: said("the refund rounding bug is back") });

test.each([
  [{}, []],
  [{ task: "fix refund rounding" }, ["cents"]],
  [{ task: "archive the invoices" }, ["far"]],
  [{ task: "translate the landing page" }, []],
  [{ path: ["src/billing/deep/money.ts", "db/001.sql"] }, ["cents", "sql"]],
  [{ path: ["src/billing-old/money.ts"] }, []],
  [{ ring: 0, task: "fix refund rounding" }, []],
  [{ ring: 2 }, ["current", "2026-01-05-round", "handoff"]],
])("%j adds %j to Ring 0", async (options, added) => {
  expect(ids(await shop.memory.load(options))).toEqual(["rule", "memory_index", ...added]);
});

test("platform rules load for their agent alone", async () => {
  expect(ids(await shop.memory.load({ agent: "codex" }))).toContain("codex");
  expect(ids(await shop.memory.load({ agent: "cursor" }))).not.toContain("codex");
});

test("Ring 3 adds retired memories and evidence, labelled, and never a draft", async () => {
  const { items, text } = await shop.memory.load({ ring: 3, task: "refund rounding" });
  expect(ids({ items: items.filter(({ ring }) => ring === 3) }).sort()).toEqual(["gone", "old", "s#1"]);
  expect(text).toMatch(/\(deprecated\).*used floats/);
  expect(text).not.toContain("draft.");
});

test("case 14: a superseded memory never loads, even if its file still says active", async () => {
  const { memory } = await project({
    "core/old.md": note({ id: "old", layer: "core", summary: "use port 3000" }),
    ...many(200, (n) => [`core/filler-${n}.md`, note({ id: `filler-${n}`, layer: "core" })]),
    "learnings/new.md": note({ id: "new", summary: "use port 4100", supersedes: "[old]" }),
  });
  const result = await memory.load({ task: "which port do we use" });
  expect(result.text).toContain("4100");
  expect(result.text).not.toContain("3000");
  const named = [...ids(result), ...result.omitted.map(({ id }) => id)];
  expect(named.filter((id) => id.startsWith("filler"))).toHaveLength(200);
  expect((await memory.load({ budget: 100_000 })).text).not.toContain("3000");
});

test("case 15: sixty long rules give whole items by priority within the cap, and a pointer to the rest", async () => {
  const rule = (n) => `第${n}条${"规则".repeat(98)}。`;
  const { memory } = await project(
    many(60, (n) => [`core/r${n}.md`, note({ id: `r${n}`, layer: "core", summary: rule(n), importance: n / 100 })]),
  );
  const { text, items, omitted } = await memory.load({ budget: 100_000, maxBytes: 10_000 });
  const rules = ids({ items }).filter((id) => id !== "memory_index");
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(10_000);
  expect(rules.length).toBeGreaterThan(12);
  expect(rules).toEqual(rules.map((_, n) => `r${59 - n}`));
  for (const id of rules) expect(text).toContain(rule(id.slice(1)));
  expect(text).toContain(`${omitted.length} more left out`);
  expect(items.length + omitted.length).toBe(61);
});

test("any budget holds, and detail goes before an item does", async () => {
  const { memory } = await project(
    many(6, (n) => [`core/r${n}.md`, note({ id: `r${n}`, layer: "core" }, "Detail. ".repeat(60))]),
  );
  for (const budget of [1, 40, 70, 100, 150, 300, 600, 5000]) {
    const { tokens, items, omitted } = await memory.load({ budget });
    expect(tokens).toBeLessThanOrEqual(budget);
    expect(items.length + omitted.length).toBe(7);
    if (budget >= 300) expect(omitted).toEqual([]);
    expect(items.some(({ brief }) => brief)).toBe(items.length > 0 && budget < 5000);
  }
});

test("what differs from the base is marked and goes last", async () => {
  const { memory, writeMemories } = await project({ "core/a.md": note({ id: "a" }), "core/b.md": note({ id: "b" }) });
  writeMemories({
    "core/a.md": note({ id: "a", summary: "Edited." }),
    "core/b.md": note({ id: "b" }).replaceAll("\n", "\r\n"),
  });
  const { items, text } = await memory.load();
  expect(items.map(({ id, reviewed }) => [id, reviewed])).toEqual([
    ["b", true],
    ["memory_index", true],
    ["a", false],
  ]);
  expect(text).toMatch(/## Unreviewed.*\n- About a: Edited\./);
});

test("outside git everything loads", async () => {
  const memory = await openMemory(await initMemory(tempDir()));
  await memory.add("Write commit subjects in the imperative.", { layer: "core" });
  expect(await memory.load()).toMatchObject({ text: expect.stringContaining("imperative"), warnings: [] });
});
