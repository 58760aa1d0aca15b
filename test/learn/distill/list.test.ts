import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../../support/project.js";

const FACT = { summary: "The ledger service owns every refund record.", why: "Two services disagreed" };
const JSON_LIST = JSON.stringify([FACT], undefined, "\t");
const YAML_LIST = `- summary: ${FACT.summary}\n  why: ${FACT.why}\n  target: null\n  confidence: ~\n`;
const ROUTED = [
  [{ summary: "Always run the linter before you commit.", recommended_destination: "core" }, "core"],
  [{ summary: "Never edit generated files by hand." }, "learnings"],
  [{ summary: "Invoices are numbered per tenant.", recommended_destination: "core" }, "learnings"],
  [{ summary: "The sandbox blocks network access.", applies_to: "codex" }, "platform"],
  [{ summary: "Gemini CLI counts hook timeouts in milliseconds.", scope_hint: "runtime" }, "platform"],
  [
    { summary: "The export job may be slow on Mondays.", recommended_destination: "rollout_summaries" },
    "rollout_summaries",
  ],
  [{ summary: "My daughter has a piano lesson every Friday.", recommended_destination: "core" }, "personal_memory"],
  [{ summary: "The user prefers short answers without emoji." }, "personal_memory"],
  [{ summary: "The user's wife is in hospital." }, "personal_memory"],
  [{ summary: "用户喜欢简短的回答。" }, "personal_memory"],
  [{ summary: "The user table is sharded by tenant." }, "learnings"],
] as const;

test("wishes are granted as far as the words allow, and the inbox's own list changes nothing", async () => {
  const { memory } = await project();
  const list = ROUTED.map(([item]) => ({ ...item, why: "It came up twice" }));
  const first = await memory.distill({ candidates: list });
  expect(first.candidates.map((entry) => [entry.summary, entry.recommended_destination])).toEqual(
    ROUTED.map(([{ summary }, destination]) => [summary, destination]),
  );
  expect(first.warnings).toContainEqual(expect.stringMatching(/^Item 3 goes to learnings/));
  expect(await memory.distill({ candidates: list })).toEqual(first);
  expect(await memory.distill({ candidates: await memory.inbox() })).toEqual({ ...first, warnings: [] });
});

test.each([
  ["JSON", JSON_LIST],
  ["an object", `{"candidates": ${JSON_LIST}}`],
  ["YAML with a BOM and CRLF", `\uFEFF${YAML_LIST.replaceAll("\n", "\r\n")}`],
  ["UTF-16", Buffer.from(`\uFEFFcandidates:\n${YAML_LIST}`, "utf16le")],
  ["Markdown", `Here they are:\n\n\`\`\`json\n${JSON_LIST}\n\`\`\`\nDone.`],
])("a list is read from %s", async (_, content) => {
  const { memory, write, dir } = await project();
  write({ list: content });
  expect(await memory.distill({ candidates: join(dir, "list") })).toMatchObject({ candidates: [FACT], warnings: [] });
});

test("decomposed letters give the same memory as composed ones", async () => {
  const { memory } = await project();
  const item = { ...FACT, summary: "Café orders skip the queue." };
  const distill = (summary) => memory.distill({ candidates: [{ ...item, summary }], dryRun: true });
  expect(await distill(item.summary.normalize("NFD"))).toEqual(await distill(item.summary));
});

test("a faulty list is refused whole, with the place of the fault", async () => {
  const { memory, write, dir } = await project();
  const second = (item) => JSON.stringify([FACT, item]);
  for (const [content, message] of [
    [second({ summary: "Use pnpm." }), 'Item 2: "why" must be given'],
    [second({ ...FACT, confidence: 80 }), 'Item 2: "confidence" must be a number from 0 to 1'],
    [second({ ...FACT, recommended_destination: "wiki" }), 'Item 2: "recommended_destination" must be one of'],
    [second({ ...FACT, paths: ["../other"] }), 'Item 2: in "paths"'],
    [second("Use pnpm."), "Item 2 must be an object"],
    [JSON_LIST.slice(0, -3), "not valid JSON or YAML"],
    ["- why: Seen twice\n  summary: Report outages in #ops", 'list:2: YAML cuts "summary"'],
    ["", "holds no list"],
  ]) {
    write({ list: content });
    await expect(memory.distill({ candidates: join(dir, "list") })).rejects.toThrow(message);
  }
  expect((await memory.inbox()).candidates).toEqual([]);
});

test("an item's fields reach its memory, redacted", async () => {
  const { json, read } = await project();
  const secret = ["q8Zr", "41mXw", "Tb77"].join("");
  const fields = { type: "decision", tags: ["billing"], paths: ["src\\billing\\**"], importance: 0.8 };
  const item = { ...FACT, ...fields, body: `Run export SHOP_API_KEY=${secret} first.`, colour: "red" };
  const input = JSON.stringify([{ ...FACT, decision: "discard" }, item, { summary: "Thanks!", why: "Polite" }]);
  const { candidates, warnings, discarded } = json(["distill", "--candidates", "-"], { input });
  expect(warnings).toEqual([expect.stringContaining("Item 1 is left out"), expect.stringContaining('"colour"')]);
  expect(discarded).toMatchObject([{ evidence: "item 3" }]);
  expect(json(["promote", "--here"]).exit).toBe(0);
  const file = read(`.agent-memory/${candidates[0].draft_write}`);
  expect(file).toMatch(/type: decision.*billing.*src\/billing\/\*\*.*importance: 0.8.*SHOP_API_KEY=\[REDACTED/s);
  expect(file).not.toContain(secret);
  expect(json(["distill", "--candidates", "missing.json"])).toMatchObject({ exit: 2 });
});
