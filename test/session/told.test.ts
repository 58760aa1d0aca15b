import { expect, test } from "vitest";
import { note, project } from "../support/project.js";

const lesson = (id, fields = {}, body = "") => ({ [`learnings/${id}.md`]: note({ id, ...fields }, body) });
const many = (count, fields = {}) =>
  Object.assign(
    {},
    ...Array.from({ length: count }, (_, at) =>
      lesson(`n${at}`, { summary: `第${at}条${"规则".repeat(25)}。`, ...fields }),
    ),
  );
const READ = { tool: { read: ["db/a.sql"] } };
let sessions = 0;

function open({ memory }) {
  const session = `s${sessions++}`;
  return async (kind, fields = {}) => {
    const { context, refusal } = await memory.hook({ kind, agent: "claude-code", session, ...fields });
    expect(Buffer.byteLength(context)).toBeLessThan(10_000);
    return refusal ?? context;
  };
}

test("row 94: the start gives each lesson's sentence with its scope, and a scoped one still comes in full", async () => {
  const made = await project({
    ...lesson("log", { title: "Logger", summary: "Never call console.log." }),
    ...lesson("sql", { paths: '["db/**"]', importance: 0.9 }, "Old rows stay."),
    ...lesson("tag", { commands: "[git tag]" }),
    ...lesson("hidden-entity", { type: "entity" }),
    ...lesson("hidden-digest", { type: "scenario" }),
    ...lesson("hidden-ring", { ring: 2 }),
  });
  for (const [kind, fields] of [["start"], ["subagent", { subagent: "a" }]]) {
    const tell = open(made);
    const start = await tell(kind, fields);
    expect(start).toMatch(
      /Logger: Never call console.log.\n- \(for db\/\*\*\) .* of sql.\n- \(at git tag\) .* of tag./,
    );
    expect(start).not.toMatch(/hidden|Old rows|by title|More rules/);
    expect(await tell("before-tool", { ...READ, ...fields })).toContain("Old rows stay.");
  }
});

test("lessons that do not fit come by title, and take no room from the hand-off note", async () => {
  const made = await project({ ...many(120), ...lesson("vital", { importance: 1 }) });
  await made.memory.handoff({ next: ["Finish the refunds."] });
  const tell = open(made);
  expect(await tell("start")).toMatch(
    /Lessons\n- About vital.*Finish the refunds.*A lesson stays.*by title\nAbout n.*memrepo list/s,
  );
  expect(await tell("prompt", { prompt: "ok" })).not.toMatch(/vital|More rules/);
  expect(await tell("before-tool", READ)).toBe("");
});

test("with a large Ring 0, every lesson has come by the first tool call", async () => {
  const long = note({ id: "long", layer: "core" }, "Keep to this rule of ours.\n".repeat(1500));
  const tell = open(await project({ "core/long.md": long, ...many(40, { paths: '["web/**"]' }) }));
  expect(((await tell("start")) + (await tell("before-tool", READ))).match(/第\d+条/g)).toHaveLength(40);
});

test("row 97: the persona is given at the start, only with personal.share", async () => {
  const made = await project();
  await made.memory.persona("set", "editor", "Helix");
  expect(await open(made)("start")).not.toContain("Helix");
  await made.memory.config("set", "personal.share", true, { local: true });
  expect(await open(made)("start")).toMatch(/About the user\n.*Helix/);
});

test("a branch follows what the base added, changed, retired or deleted, unless it changed that file itself", async () => {
  const guard = (command) => ({ guard: `{ command: "${command}" }` });
  const made = await project(
    Object.assign(
      lesson("retired", guard("^yarn")),
      ...["changed", "deleted", "replaced", "ours"].map((id) => lesson(id)),
    ),
  );
  const { git, memory } = made;
  made.commit();
  git("branch", "early");
  made.writeMemories({
    ...lesson("added", { supersedes: "[replaced]", paths: '["db/**"]', ...guard("^npm") }, "In full."),
    ...lesson("changed", { summary: "Zebras are new." }),
    ...lesson("retired", { status: "deprecated", ...guard("^yarn") }),
    ...lesson("ours", { summary: "Theirs." }),
  });
  git("rm", "-q", ".agent-memory/memories/learnings/deleted.md");
  made.commit();
  git("checkout", "-q", "early");
  made.writeMemories(lesson("ours", { summary: "Mine." }));

  const tell = open(made);
  const start = await tell("start");
  expect(start).toMatch(/Zebras.*of added.*Unreviewed.*Mine/s);
  expect(start).not.toMatch(/retired|deleted|replaced|Theirs/);
  expect(await tell("before-tool", READ)).toContain("In full.");
  expect(await tell("before-tool", { tool: { command: "npm i" } })).toContain("refuses");
  expect(await tell("before-tool", { tool: { command: "yarn" } })).toBe("");
  expect((await memory.search("zebras")).hits.map(({ id }) => id)).toEqual(["changed"]);
  expect(await memory.show("added")).toMatchObject({ reviewed: true });
  expect((await memory.list()).memories.map(({ id }) => id)).not.toContain("deleted");
  await expect(memory.retire("added")).rejects.toThrow("is on main, and not in this working tree");
  await memory.export(["agents-md"]);
  expect(made.read("AGENTS.md")).not.toMatch(/Zebras|added/);
});

test.each(["refs/heads/main", "refs/remotes/origin/main"])("the base is %s when that is the newer", async (newer) => {
  const made = await project();
  made.commit();
  made.git("update-ref", "refs/remotes/origin/main", "HEAD");
  if (newer.includes("heads")) made.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main");
  made.git("checkout", "-q", "-b", "theirs");
  made.writeMemories(lesson("added"));
  made.commit();
  made.git("checkout", "-q", "-b", "early", "main");
  expect(await open(made)("start")).not.toContain("of added");
  made.git("update-ref", newer, "theirs");
  expect(await open(made)("start")).toMatch(/Lessons\n.*of added/);
});
