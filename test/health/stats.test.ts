import { appendFileSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder, note, privateOf, project, tempDir } from "../support/project.js";
import { session } from "../support/session.js";

const RULE = "Always store amounts as integer cents, never floats.";

async function shop() {
  const made = await project({
    "core/rule.md": note({ id: "rule", layer: "core" }),
    "learnings/cents.md": note({ id: "cents", summary: RULE, paths: '["billing/**"]' }),
    "learnings/idle.md": note({ id: "idle", commands: "[deploy]" }),
  });
  for (const [at, path] of ["billing/a.ts", "refunds/a.ts", "refunds/a.ts"].entries()) {
    made.write({ [path]: `${at}\n` });
    made.commit();
  }
  /** A session in which the agent edits a file, and the user may have to say the rule again. */
  function work(path, { isCorrected = false } = {}) {
    const agent = session(made);
    agent.start();
    const told = agent.edit(path);
    if (!isCorrected) return told;
    agent.ask(`No! ${RULE}`);
    const edit = { type: "tool_use", name: "Edit", input: { file_path: join(made.dir, path) } };
    const turns = [
      { role: "user", content: "Fix the total." },
      { role: "assistant", content: [edit] },
      { role: "user", content: RULE },
    ];
    made.run(["capture", "-", "--session", agent.id], { input: JSON.stringify(turns) });
    made.run(["distill"]);
    return told;
  }
  return { ...made, work, use: (id) => made.json(["stats"]).memories.find((memory) => memory.id === id) };
}

test("a month: a rule is given, missed, corrected again, repaired and merged, and then arrives", async () => {
  const { work, json, run, git, use } = await shop();
  expect(work("billing/a.ts")).toContain(RULE);
  expect(work("refunds/a.ts", { isCorrected: true })).not.toContain(RULE);
  expect(json(["stats"])).toMatchObject({
    repeats: [{ id: "cents", cause: "not-given" }],
    folders: [
      { path: "refunds", commits: 2, memories: [] },
      { path: "billing", memories: ["cents"] },
    ],
  });
  const { problems } = json(["status"]);
  expect(problems).toMatchObject([{ kind: "repeated", message: expect.stringContaining("was not given") }]);
  run(["distill"]);
  const { branch, diff } = json(problems[0].fix.split(" ").slice(1));
  expect(diff).toMatch(/^\+paths:.*billing.*refunds\/\*\*/m);
  git("merge", "-q", branch);
  expect(work("refunds/a.ts")).toContain(RULE);
  expect(json(["status"]).problems).toEqual([]);
  expect(json(["stats"])).toMatchObject({ sessions: 3, commits: 3, repeats: [], unused: [] });
  expect(use("cents")).toEqual({
    id: "cents",
    given: 3,
    triggers: { path: 2, words: 1 },
    blocked: 0,
    repeated: 1,
    commits: 3,
  });
  expect(use("rule")).toMatchObject({ given: 3, triggers: { always: 3 } });
  expect(json(["stats", "--since", "2999-01-01"]).sessions).toBe(0);
});

test("a rule that was given and ignored gets a guard through the inbox, whose refusals are counted", async () => {
  const made = await shop();
  made.work("billing/a.ts", { isCorrected: true });
  expect(made.run(["stats"]).stdout).toContain("ignored it");
  expect(session(made).start()).toMatch(/had to repeat the memory cents.*guard/);
  const guard = { text: "parseFloat", bad: ["parseFloat(a)"], good: ["toCents(a)"] };
  await made.memory.distill({ candidates: [{ summary: RULE, why: "It was ignored.", paths: ["billing/**"], guard }] });
  made.git("merge", "-q", made.json(["promote"]).branch);
  expect(session(made).edit("billing/a.ts", "0", "parseFloat(x)")).toMatch(/^deny/);
  expect([made.use("cents").blocked, made.json(["status"]).problems]).toEqual([1, []]);
});

test("the counts stay private and bounded, and a fresh clone still replays its commits", async () => {
  const made = await shop();
  made.work("billing/a.ts");
  const hooks = join(privateOf(made.root), "memory-sidecar/indexes/hooks");
  for (let round = 0; round < 3; round++) {
    appendFileSync(join(hooks, "uses.jsonl"), `\n{"torn${" ".repeat(2_200_000)}`);
    made.work("billing/a.ts");
  }
  expect(readdirSync(hooks).reduce((sum, name) => sum + statSync(join(hooks, name)).size, 0)).toBeLessThan(2_300_000);
  expect([made.use("cents").given, made.git("status", "--porcelain")]).toEqual([2, ""]);
  const clone = folder(tempDir());
  clone.git("clone", "-q", made.dir, ".");
  expect(clone.json(["stats", "--commits", "2"])).toMatchObject({ sessions: 0, commits: 2, unused: [] });
});

test("a memory is called unused only after enough sessions or commits have passed it by", async () => {
  const { memory, write, git } = await shop();
  await memory.add("Deploys need a ticket.", { command: "make deploy" });
  for (let at = 0; at < 20; at++) {
    write({ "refunds/a.ts": `// ${at}\n` });
    git("commit", "-qam", "Change");
  }
  expect((await memory.stats({ commits: 20 })).unused).toEqual(["cents"]);
  for (let at = 0; at < 10; at++) await memory.hook({ kind: "start", agent: "codex", session: `s${at}` });
  expect((await memory.stats()).unused).toEqual(["idle"]);
});

test.each([
  ["Edit", { file_path: "前端/组件/价格.ts" }, "前端/组件/**"],
  ["Edit", { file_path: "app/(my shop)/[id]/p.tsx" }, "app/(my shop)/[id]/**"],
  ["Bash", { command: "cd web && CI=1 pnpm build --watch" }, "pnpm build"],
])("a correction after %s of %j widens the trigger to %s", async (name, input, trigger) => {
  const { memory, write } = await shop();
  const turns = [
    { role: "assistant", content: [{ type: "tool_use", name, input }] },
    { role: "user", content: RULE },
  ];
  write({ [input.file_path ?? "web/a.ts"]: "", ".git/chat.json": JSON.stringify(turns) });
  await memory.capture(join(memory.root, "../.git/chat.json"));
  expect((await memory.distill()).candidates.at(-1).summary).toBe(`Also give cents with ${trigger}.`);
});

test("list --path says what an agent is told at a file or a folder", async () => {
  const { json } = await shop();
  const at = (path) => json(["list", "--path", path]).memories.map(({ id }) => id);
  expect(["billing/new.ts", "billing/", ".", "refunds"].map(at)).toEqual([
    ["rule", "cents"],
    ["rule", "cents"],
    ["rule", "cents"],
    ["rule"],
  ]);
});

test("load --command gives what the hook would, however the memory spells its command", async () => {
  const { memory } = await shop();
  await memory.add("Install into the staging prefix.", { command: "cd web && sudo make install" });
  expect((await memory.load({ command: "make install" })).text).toContain("staging prefix");
  expect((await memory.load({ command: "cat billing/a.ts" })).text).toContain(RULE);
});

test("the page holds only committed team memory, unless it is asked to be private", async () => {
  const made = await shop();
  made.work("billing/a.ts");
  made.run(["add", "I drink oolong.", "--layer", "personal"]);
  made.run(["add", "The uncommitted rule holds."]);
  await made.memory.distill({ candidates: [{ summary: "The waiting rule holds.", why: "It does." }] });
  const page = (...flags) => readFileSync(made.json(["report", ...flags]).path, "utf8");
  expect(page()).toContain(RULE);
  expect(page()).not.toMatch(/oolong|uncommitted rule|waiting rule|given 1 time/);
  expect(page("--private")).toMatch(/given 1 time.*waiting rule/);
});
