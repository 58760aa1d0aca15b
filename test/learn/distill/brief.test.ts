import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../../support/project.js";

const RULE = "From now on, always run the linter before you commit.";
const CAUSE = "The export hung because the pool in db.ts allows one connection; raising it to four fixed it.";

async function withSessions(sessions) {
  const repo = await project();
  repo.write({ "src/store/db.ts": "export const pool = 1;\n" });
  for (const [session, turns] of Object.entries(sessions)) await capture(repo, session, turns);
  return repo;
}

async function capture(repo, session, turns) {
  const rows = turns.map((turn) => (typeof turn === "string" ? { role: "user", content: turn } : turn));
  repo.write({ "chat.json": JSON.stringify(rows) });
  await repo.memory.capture(join(repo.dir, "chat.json"), { session });
}

const lesson = {
  summary: "Exports need a pool of at least four connections.",
  title: "Pool size for exports",
  why: "With one connection the export hangs.",
  quote: "the pool in `db.ts` allows one connection… raising it to four fixed it",
  paths: ["db.ts", "nowhere/at/all.ts"],
};

test("an answer keeps what the evidence backs, with the project's real paths, and uses the evidence up", async () => {
  const repo = await withSessions({ one: ["why does the export hang?", { role: "assistant", content: CAUSE }] });
  const known = await repo.memory.add("The export runs at midnight.");
  const brief = JSON.parse(repo.run(["distill", "--brief", "--json"]).stdout);
  expect(brief).toMatchObject({ sessions: ["one"], remaining: 0 });
  for (const part of [`[assistant 2]\n${CAUSE}`, `- ${known.id}:`, `--answers ${brief.id}`])
    expect(brief.text).toContain(part);

  const invented = { summary: "Exports are never retried.", why: "Said so.", quote: "never retry an export" };
  repo.write({ "answer.json": JSON.stringify({ candidates: [lesson, invented, { ...invented, quote: undefined }] }) });
  const result = JSON.parse(
    repo.run(["distill", "--candidates", "answer.json", "--answers", brief.id, "--json"]).stdout,
  );
  expect(result.candidates).toMatchObject([{ summary: lesson.summary, why: lesson.why, evidence: ["one#2"] }]);
  expect(result.discarded.map(({ evidence }) => evidence)).toEqual(["item 2", "item 3"]);
  expect(result.warnings).toEqual([expect.stringContaining("Dropped 2")]);
  expect(await repo.memory.distill({ brief: true })).toMatchObject({ id: null, sessions: [], remaining: 0 });

  const { branch } = await repo.memory.promote();
  const change = repo.git("show", branch);
  expect(change).toContain("src/store/db.ts");
  expect(change).not.toMatch(/nowhere|raising it/);
});

test("a long history comes in bounded briefs that leave nothing out, and only an answer moves them on", async () => {
  const turns = (name) =>
    Array.from({ length: 120 }, (_, index) => `${name}-${index}: ${"这个函数为什么很慢？".repeat(8)}`);
  const { memory } = await withSessions({ a: turns("a"), b: turns("b") });
  const first = await memory.distill({ brief: true });
  await memory.distill({ rules: true });
  expect(await memory.distill({ brief: true })).toEqual(first);
  const texts = [];
  for (let brief = first; brief.id; brief = await memory.distill({ brief: true })) {
    texts.push(brief.text);
    await memory.distill({ candidates: [], answers: brief.id });
  }
  expect(texts.length).toBeGreaterThan(2);
  expect(Math.max(...texts.map((text) => Buffer.byteLength(text)))).toBeLessThan(30_000);
  for (const turn of [...turns("a"), ...turns("b")])
    expect(texts.filter((text) => text.includes(`\n${turn}`))).toHaveLength(1);
});

test("what is said after a brief was given waits for the next", async () => {
  const repo = await withSessions({ one: ["why is it slow?"] });
  const { id } = await repo.memory.distill({ brief: true });
  await capture(repo, "one", ["why is it slow?", { role: "assistant", content: CAUSE }]);
  expect((await repo.memory.distill({ candidates: [lesson], answers: id })).candidates).toEqual([]);
  const { text } = await repo.memory.distill({ brief: true });
  expect(text).toContain(CAUSE);
  expect(text).not.toContain("why is it slow?");
});

test("an agent's wording replaces what the rules took from the same words, in either order", async () => {
  const better = { summary: "Lint before each commit.", title: "Linting", why: "CI fails otherwise.", quote: RULE };
  const [early, late] = [await withSessions({ one: [RULE] }), await withSessions({ one: [RULE] })];
  await early.memory.distill({ candidates: [better] });
  await late.memory.distill();
  for (const result of [await early.memory.distill(), await late.memory.distill({ candidates: [better] })]) {
    expect(result.candidates).toMatchObject([{ candidate_id: "C1", summary: better.summary, evidence: ["one#1"] }]);
  }
});

test("a wrong id, a faulty answer or a dry run uses nothing up", async () => {
  const { memory } = await withSessions({ one: [RULE] });
  const brief = await memory.distill({ brief: true });
  await expect(memory.distill({ candidates: [], answers: "b0" })).rejects.toThrow(/No brief has the id "b0"/);
  await expect(memory.distill({ candidates: [{}], answers: brief.id })).rejects.toThrow(/Item 1/);
  await expect(memory.distill({ answers: brief.id })).rejects.toThrow(/--candidates/);
  await memory.distill({ candidates: [], answers: brief.id, dryRun: true });
  expect(await memory.distill({ brief: true })).toEqual(brief);
});
