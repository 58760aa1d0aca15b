import { expect, test } from "vitest";
import { note, project } from "../../support/project.js";

const FOUNDING = "The ledger was built for one bakery.";

test("an anchor neither decays nor falls due, whatever the config says", async () => {
  const old = (id, type, day) => note({ id, title: "Ledger", summary: FOUNDING, type, last_reviewed: day });
  const { memory, write, read } = await project({
    "learnings/old.md": old("old", "Anchor", "2001-01-01"),
    "learnings/new.md": old("new", "anchor", "2025-01-01"),
    "learnings/not.md": old("not", "fact", "2001-01-01"),
  });
  write({ ".agent-memory/config.yaml": `${read(".agent-memory/config.yaml")}\nhalfLife.anchor: 1\n` });
  const scores = Object.fromEntries((await memory.search("bakery")).hits.map(({ id, score }) => [id, score]));
  expect(scores.old).toBe(scores.new);
  expect(scores.old).toBeGreaterThan(scores.not);
  const overdue = (await memory.validate()).findings.filter(({ rule }) => rule === "review-overdue");
  expect(overdue.map(({ path }) => path)).toEqual(["memories/learnings/not.md"]);
});

test("add makes an anchor, and never passes an ordinary memory off as one", async () => {
  const { memory } = await project({ "learnings/known.md": note({ id: "known", summary: FOUNDING }) });
  expect(await memory.add(FOUNDING, { type: "anchor" })).toMatchObject({ decision: "conflict", written: false });
  const { id } = await memory.add(FOUNDING, { type: "anchor", supersedes: "known" });
  expect(await memory.add(FOUNDING, { type: "anchor" })).toMatchObject({ decision: "revalidate", id });
  await expect(memory.add(FOUNDING, { type: "anchor", expires: "2099-01-01" })).rejects.toThrow("does not expire");
});

test("no list of candidates can propose one", async () => {
  const { memory } = await project();
  const item = { summary: FOUNDING, why: "It explains the schema" };
  const { candidates, outcomes } = await memory.distill({ candidates: [{ ...item, type: " ANCHOR " }] });
  expect(candidates).toMatchObject([{ type: "decision" }]);
  expect(outcomes[0].reason).toContain("only a person makes an anchor");
});

test("a proposal that contradicts an anchor goes beside it, and says so", async () => {
  const anchor = note({ id: "holds", type: "anchor", summary: "Seat holds expire after 10 minutes." });
  const { memory, read } = await project({ "learnings/holds.md": anchor });
  const item = { summary: "Seat holds expire after 15 minutes.", why: "The user said so" };
  const { candidates } = await memory.distill({ candidates: [item] });
  expect(candidates).toMatchObject([{ decision: "add", similar: ["holds"] }]);
  await memory.promote({ here: true });
  expect(read(".agent-memory/memories/learnings/holds.md")).toBe(anchor);
});
