import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../../support/project.js";

const FACT = { summary: "The ledger service owns every refund record.", why: "Two services disagreed" };
const JSON_LIST = JSON.stringify([FACT], undefined, "\t");
const YAML_LIST = `- summary: ${FACT.summary}\n  why: ${FACT.why}\n  title: null\n  confidence: ~\n`;
const ROUTED = [
  [{ summary: "Invoices are numbered per tenant.", layer: "core" }, "core"],
  [{ summary: "Always run the linter before you commit.", recommended_destination: "core" }, "core"],
  [{ summary: "Never edit generated files by hand." }, "learnings"],
  [{ summary: "The sandbox blocks network access.", applies_to: "codex" }, "platform"],
  [
    { summary: "The export job may be slow on Mondays.", recommended_destination: "rollout_summaries" },
    "rollout_summaries",
  ],
  [{ summary: "The user prefers short answers without emoji.", audience: "personal" }, "personal_memory"],
  [{ summary: "The user's wife is in hospital." }, "personal_memory"],
  [{ summary: "The user table is sharded by tenant." }, "learnings"],
] as const;

test("each item goes where the list says, and the same list again changes nothing", async () => {
  const { memory } = await project();
  const list = ROUTED.map(([item]) => ({ ...item, why: "It came up twice" }));
  const first = await memory.distill({ candidates: list });
  expect(first.candidates.map((entry) => [entry.summary, entry.recommended_destination])).toEqual(
    ROUTED.map(([{ summary }, destination]) => [summary, destination]),
  );
  const again = await memory.distill({ candidates: list });
  expect(again.candidates).toEqual(first.candidates);
  expect(again.outcomes.map(({ outcome }) => outcome)).toEqual(list.map(() => "repeat"));
});

test("case 87: wording moves no lesson but a private matter, which the receipt names and an edit overrules", async () => {
  const { memory } = await project();
  const { outcomes } = await memory.distill({
    candidates: [
      { summary: "Functions return early.", why: "It reads better.", quote: "I prefer early returns here" },
      { summary: "For now, the API supports only EUR.", why: "The provider has no other currency." },
      { summary: "My daughter has a piano lesson every Friday.", why: "No deploys then.", layer: "learnings" },
    ],
  });
  expect(outcomes.map(({ reason }) => reason)).toEqual([
    expect.stringMatching(/^It waits as C1, for learnings\. It needs [^.]+\.$/),
    expect.stringMatching(/^It waits as C2, for learnings\. It needs [^.]+\.$/),
    expect.stringMatching(/C3, for personal_memory.*private matter.*inbox edit --layer/),
  ]);
  const { candidates } = await memory.inbox("edit", "C3", { layer: "learnings" });
  expect(candidates.at(-1)).toMatchObject({ recommended_destination: "learnings" });
});

test("a faulty item costs only itself, says why, and can be sent again", async () => {
  const { memory } = await project();
  const other = { summary: "Seats are locked in order.", why: "A deadlock." };
  const faulty = [
    [{ summary: "Use pnpm." }, '"why" must be given'],
    [{ ...other, confidence: 80 }, '"confidence" must be <= 1'],
    [{ ...other, layer: "wiki" }, '"layer" must be one of'],
    [{ ...other, paths: ["../other"] }, "outside the project"],
    ["Use pnpm.", "must be an object"],
    [{ ...other, supersedes: ["no-such-memory"] }, "no-such-memory"],
    [{ ...other, guard: { regex: "a" } }, "guard"],
  ];
  for (const [item, reason] of faulty) {
    const { outcomes, candidates } = await memory.distill({ candidates: [FACT, item] });
    expect(outcomes[1]).toMatchObject({ index: 1, outcome: "dropped", reason: expect.stringContaining(reason) });
    expect(candidates).toMatchObject([FACT]);
  }
  expect(await memory.distill({ candidates: [other] })).toMatchObject({
    outcomes: [{ outcome: "added" }],
    warnings: [],
  });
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

test("a list that cannot be read is refused whole, with the place of the fault", async () => {
  const { memory, write, dir } = await project();
  for (const [content, message] of [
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
  const input = JSON.stringify([item, { summary: "Thanks!", why: "Polite" }]);
  const { candidates, warnings, discarded } = json(["distill", "--candidates", "-"], { input });
  expect(warnings).toEqual([expect.stringContaining('"colour"')]);
  expect(discarded).toMatchObject([{ evidence: "item 2" }]);
  expect(json(["promote", "--here"]).exit).toBe(0);
  const file = read(`.agent-memory/${candidates[0].draft_write}`);
  expect(file).toMatch(/type: decision.*billing.*src\/billing\/\*\*.*importance: 0.8.*SHOP_API_KEY=\[REDACTED/s);
  expect(file).not.toContain(secret);
  expect(json(["distill", "--candidates", "missing.json"])).toMatchObject({ exit: 2 });
});
