import { execSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { note, project } from "../support/project.js";

const GUARDS = {
  "no-print": { summary: "Handlers use the logger.", paths: '["api/**"]', guard: "{ text: 'print[(]' }" },
  "no-eval": { guard: "{ syntax: { language: javascript, rule: { pattern: 'eval($$$A)' } } }" },
  migrate: { paths: "[schema.sql]", guard: '{ with: ["migrations/**"] }' },
  generated: { guard: '{ edit: ["gen/**"] }' },
};

async function guarded(guards: object = GUARDS) {
  const files = Object.entries(guards).map(([id, fields]) => [
    `learnings/${id}.md`,
    note({ id, ...fields }, "It hid an outage."),
  ]);
  const made = await project(Object.fromEntries(files));
  made.write({ "api/old.py": "a = 1\nprint(0)\nb = 2\nc = 3\n", "schema.sql": "a\n" });
  made.commit();
  const send = (kind, fields = {}) => made.memory.hook({ kind, agent: "claude-code", session: "s", ...fields });
  /** The places that the end of a turn names, in which a shell ran `script`. */
  async function turn(script) {
    await send("prompt", { prompt: "Go on." });
    execSync(script, { cwd: made.dir, stdio: "pipe" });
    return (await send("stop")).refusal?.match(/(?<=^- )\S+:\d+/gm) ?? [];
  }
  return { ...made, send, turn };
}

test("case 98: what a script wrote goes back once, with rule, reason and line, and counts as a refusal", async () => {
  const { send, write, memory, turn } = await guarded();
  await send("start");
  write({ "api/支払 a.py": "x = 1\r\nprint(1)\r\n", "gen/a.txt": "made\n" });
  const { refusal } = await send("stop");
  expect(refusal).toContain(
    "Rule no-print: Handlers use the logger. Why: It hid an outage.\n- api/支払 a.py:2: print(1)",
  );
  expect(refusal).not.toContain("generated");
  await send("prompt", { prompt: refusal });
  write({ "api/b.py": "print(2)\n" });
  expect(await send("stop")).toEqual({ context: "" });
  expect(JSON.stringify(await memory.stats())).toMatch(/"blocked":1\b/);
  expect(await turn("echo 'y = 2' >> api/b.py")).toEqual([]);
  expect(await turn("echo 'print(2)' >> api/b.py")).toEqual(["api/b.py:3"]);
});

test("the user's unfinished lines are left out, even when the turn commits or moves them", async () => {
  const { write, turn, git } = await guarded();
  write({ "api/mine.py": "print(1)\n", "api/draft.py": "print(2)\n", "api/old.py": "print(0)\nprint(3)\n" });
  git("add", "api/old.py");
  const before = git("status", "--porcelain");
  expect(await turn("true")).toEqual([]);
  expect(git("status", "--porcelain")).toBe(before);
  const script = "echo 'print(4)' >> api/mine.py; mv api/draft.py api/b.py; git add -A; git commit -m Work";
  expect(await turn(script)).toEqual(["api/mine.py:2"]);
});

test.each([
  ["git checkout other", []],
  ["git merge other", []],
  ["git commit --allow-empty -m Own; git merge --no-commit other", []],
  ["echo 'print(9)' >> api/old.py; git commit -am Own; git rebase other", ["api/old.py:6"]],
  ["echo 'print(9)' >> api/old.py; git commit -am Own; git merge --no-edit other", ["api/old.py:6"]],
])("what git brings in is not the turn's work: %s", async (script, places) => {
  const { write, git, commit, read, turn } = await guarded();
  git("checkout", "-qb", "other");
  write({ "api/old.py": `print(5)\n${read("api/old.py")}`, "api/theirs.py": "print(6)\n", "schema.sql": "b\n" });
  commit();
  git("checkout", "-q", "-");
  expect(await turn(script)).toEqual(places);
});

test("syntax and with guards run too, and their findings do not return", async () => {
  const { turn } = await guarded();
  expect(await turn("printf '// eval(a)\\neval(\\na\\n)\\n' > a.js; echo b >> schema.sql")).toEqual([
    "a.js:2",
    "schema.sql:1",
  ]);
  expect(await turn("printf '// eval(a)\\neval(\\nb\\n)\\n' > a.js; echo c >> schema.sql")).toEqual([]);
});

test("an unfinished file is the change that a with guard asks for", async () => {
  const { write, turn } = await guarded();
  write({ "migrations/1.sql": "b\n" });
  expect(await turn("echo b >> schema.sql")).toEqual([]);
});

test("deleting a file under an edit guard goes back, unless the turn also wrote such files", async () => {
  const { write, commit, turn } = await guarded({ generated: GUARDS.generated });
  write({ "gen/a": "a\n", "gen/b": "b\n", "gen/c": "c\n" });
  commit();
  expect(await turn("rm -r gen && git checkout -q gen")).toEqual([]);
  expect(await turn("rm gen/a && echo made > gen/b")).toEqual([]);
  expect(await turn("rm gen/c")).toEqual(["gen/c:1"]);
});

test("a guard that could not be run is said to the agent, to the user and in status", async () => {
  const { send, write, memory, dir } = await guarded({ odd: { guard: "{ syntax: { language: cobol, rule: a } }" } });
  await send("start");
  expect(await send("before-tool", { tool: { edits: [{ path: join(dir, "a.cob"), after: "a" }] } })).toEqual({
    context: expect.stringMatching(/odd could not be run.*Check the edit of a.cob yourself: What we know of odd/),
  });
  write({ "a.cob": "a\n" });
  expect((await send("stop")).notice).toContain("odd could not be run");
  expect(JSON.stringify(await memory.status())).toContain("odd could not be run");
});

test.each([
  [{ hook_event_name: "Stop" }, { stop_hook_active: true }, { hookSpecificOutput: { hookEventName: "Stop" } }],
  [{ hook_event_name: "Stop", turn_id: "1" }, { stop_hook_active: true }, { decision: "block" }],
  [{ hook_event_name: "AfterAgent" }, { stop_hook_active: true }, { decision: "deny" }],
  [{ hook_event_name: "stop", cursor_version: "2" }, { loop_count: 1 }, { followup_message: expect.any(String) }],
  [{ hook_event_name: "stop", cursor_version: "2" }, { status: "aborted" }, { followup_message: expect.any(String) }],
])("%j is answered in the host's words, but not with %j", async (payload, flag, answer) => {
  const { send, write, run } = await guarded();
  const stop = (more) => run(["hook"], { input: JSON.stringify({ session_id: "s", ...payload, ...more }) }).stdout;
  await send("start");
  write({ "api/a.py": "print(1)\n" });
  expect(JSON.parse(stop(flag))).toEqual({});
  write({ "api/b.py": "print(1)\n" });
  expect(JSON.parse(stop({}))).toMatchObject(answer);
});
