import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { readFailures, readLastRuns } from "../../src/store/private/hook-log.js";
import { readRoot } from "../../src/store/root.js";
import { folder, NODE_CLI, note, privateOf, project, tempDir } from "../support/project.js";
import { said } from "../support/transcript.js";

const AGENTS = ["claude-code", "codex", "gemini-cli", "cursor", "copilot"];
const RULE = "Always use yarn in this repo, never npm.";

async function shop(memories = {}, config = "capture:\n  enabled: true\n") {
  const made = await project({
    "core/rule.md": note({ id: "rule", summary: "Write commit subjects in the imperative." }),
    "learnings/cents.md": note({ id: "cents", summary: "Refund rounding uses integer cents." }, "Floats drift."),
    "learnings/sql.md": note({ id: "sql", summary: "Only ever go forwards.", paths: '["db/**"]' }),
    ...Object.fromEntries(AGENTS.map((agent) => [`platform/${agent}.md`, note({ id: agent, applies_to: agent })])),
    ...memories,
  });
  made.write({ ".agent-memory/config.yaml": config, "docs/progress.md": "## Next\n- ship the ledger\n" });
  made.commit();
  // From another folder, as a host may run it: the payload says where the project is.
  const hook = (payload, env = {}) => {
    const input = typeof payload === "string" ? payload : JSON.stringify({ cwd: made.dir, ...payload });
    const { status, stdout, stderr } = made.run(["hook"], {
      input,
      env,
      cwd: typeof payload === "string" ? made.dir : tempDir(),
    });
    expect([status, stderr]).toEqual([0, ""]);
    return JSON.parse(stdout);
  };
  return { ...made, hook, failures: async () => readFailures(await readRoot(made.root)) };
}

const claude = (hook_event_name, fields = {}) => ({
  hook_event_name,
  session_id: "s1",
  transcript_path: "/none/s1.jsonl",
  ...fields,
});
const contextOf = (answer) => answer.hookSpecificOutput?.additionalContext;
const wrapped = (hookEventName, text) => ({
  hookSpecificOutput: { hookEventName, additionalContext: expect.stringMatching(text) },
});

test("each host is known by its payload, and answered in its own shape with its own rules", async () => {
  const { hook, dir, root } = await shop();
  const told = (agent) =>
    new RegExp(`imperative\\.\\n- About ${agent}:[^\\n]*\\n\\n## Lessons.*## Ring 2.*ship the ledger`, "s");
  const timestamp = "2026-01-01T00:00:00Z";
  expect(hook(claude("SessionStart"))).toEqual(wrapped("SessionStart", told("claude-code")));
  expect(hook(claude("SessionStart", { session_id: "c", transcript_path: "/x/rollout-1.jsonl" }))).toEqual(
    wrapped("SessionStart", told("codex")),
  );
  expect(hook(claude("BeforeAgent", { session_id: "g", timestamp, prompt: "hello" }))).toEqual(
    wrapped("BeforeAgent", told("gemini-cli")),
  );
  expect(
    hook({ hook_event_name: "sessionStart", conversation_id: "u", cwd: undefined, workspace_roots: [dir] }),
  ).toEqual({
    additional_context: expect.stringMatching(told("cursor")),
  });
  for (const payload of [
    { sessionId: "p", timestamp: 1, source: "new" },
    { hook_event_name: "SessionStart", session_id: "q", timestamp },
  ]) {
    expect(hook(payload)).toEqual({ additionalContext: expect.stringMatching(told("copilot")) });
  }
  expect(Object.keys(readLastRuns(await readRoot(root)))).toEqual(AGENTS);
});

test("a prompt gets what fits it, once, until the context is compacted", async () => {
  const { hook } = await shop();
  const ask = (prompt) => hook(claude("UserPromptSubmit", { prompt }));
  expect(ask("translate the landing page")).toEqual({});
  expect(ask("<task-notification>refund rounding</task-notification>")).toEqual({});
  const first = ask("fix the refund rounding");
  expect(first).toEqual(wrapped("UserPromptSubmit", /integer cents/));
  expect(contextOf(first)).not.toContain("imperative");
  expect(ask("the refund rounding is still off")).toEqual({});
  expect(contextOf(ask("look at @db/001.sql"))).toContain("forwards");
  expect(contextOf(hook(claude("SessionStart", { source: "compact" })))).toContain("imperative");
  expect(ask("fix the refund rounding")).toEqual(first);
});

test("Gemini CLI's prefix of our own context is not taken for the prompt", async () => {
  const { hook } = await shop();
  const ask = (prompt) => hook(claude("BeforeAgent", { timestamp: "t", prompt }));
  ask("hello");
  expect(ask("<hook_context>Refund rounding uses integer cents.</hook_context>\n\nhello")).toEqual({});
  expect(ask("<hook_context>x</hook_context>\n\nfix the refund rounding")).toEqual(wrapped("BeforeAgent", /cents/));
});

test("Gemini CLI gets the start's context with the first prompt after each start, even with recall off", async () => {
  const { hook, write } = await shop();
  const start = (source) => hook(claude("SessionStart", { timestamp: "t", source }));
  const ask = (prompt) => hook(claude("BeforeAgent", { timestamp: "t", prompt }));
  expect(start("startup")).toEqual({});
  expect(ask("fix the refund rounding")).toEqual(wrapped("BeforeAgent", /imperative.*Floats drift/s));
  expect(ask("the refund rounding is still off")).toEqual({});
  write({ ".agent-memory/config.yaml": "recall:\n  enabled: false\n" });
  expect(start("resume")).toEqual({});
  expect(ask("fix the refund rounding")).toEqual(wrapped("BeforeAgent", /^(?!.*Floats drift).*imperative/s));
  expect(ask("hello")).toEqual({});
});

test("of two hooks that fire at once, one speaks", async () => {
  const { dir } = await shop();
  const fire = (payload) =>
    new Promise((resolve) => {
      execFile(process.execPath, [...NODE_CLI, "hook"], { cwd: dir }, (_, stdout) =>
        resolve(JSON.parse(stdout)),
      ).stdin?.end(JSON.stringify(payload));
    });
  for (const payload of [claude("SessionStart"), claude("UserPromptSubmit", { prompt: "fix the refund rounding" })]) {
    expect((await Promise.all([fire(payload), fire(payload)])).filter(contextOf)).toHaveLength(1);
  }
});

test("case 15: sixty long rules stay within the host's cap, whole, and say that more follows", async () => {
  const rules = Array.from({ length: 60 }, (_, n) => [
    `core/r${n}.md`,
    note({ id: `r${n}`, summary: `第${n}条${"规则".repeat(98)}。` }),
  ]);
  const { hook } = await shop(Object.fromEntries(rules), "budget:\n  ring0: 90000\n  load: 90000\n  bytes: 90000\n");
  const context = contextOf(hook(claude("SessionStart")));
  expect(Buffer.byteLength(context)).toBeLessThan(10_000);
  expect(context.match(/第\d+条/g)).toHaveLength(context.match(/(?:规则){98}。/g).length);
  expect(context).toMatch(/第0条.*More rules follow/s);
});

test.each([
  ["SessionEnd", {}],
  ["PreCompact", { trigger: "auto" }],
  ["Stop", {}],
])(
  "%s fills the inbox in the background, touches no tracked file, and the next start says so",
  async (name, fields) => {
    const { hook, git, write, dir, root } = await shop();
    write({ ".git/s1.jsonl": said(RULE) });
    const payload = claude(name, { ...fields, transcript_path: join(dir, ".git/s1.jsonl") });
    expect([hook(payload), hook(payload)]).toEqual([{}, {}]);
    await vi.waitUntil(() => existsSync(join(privateOf(root), "memory-sidecar/sessions/inbox/C1.json")), {
      timeout: 60_000,
    });
    expect(hook(claude("SessionStart", { session_id: "s2" })).systemMessage).toContain("1 lesson is waiting");
    expect(git("status", "--porcelain")).toBe("");
  },
);

test.each(["Stop", "SessionEnd"])("case 22: %s without its transcript succeeds, and status tells", async (name) => {
  const { hook, run } = await shop();
  expect(hook(claude(name))).toEqual({});
  expect(run(["status"]).stdout).toContain("/none/s1.jsonl is missing");
});

test("a missing transcript, a faulty payload and a faulty config are logged, and block nothing", async () => {
  const { hook, failures, write } = await shop();
  expect([hook(claude("SessionEnd")), hook("{not json")]).toEqual([{}, {}]);
  write({ ".agent-memory/config.yaml": "trust: sometimes\n" });
  expect(hook(claude("UserPromptSubmit", { prompt: "refund rounding" }))).toEqual({});
  expect(await failures()).toMatchObject([
    { agent: "claude-code", event: "end", message: expect.stringContaining("/none/s1.jsonl is missing") },
    { agent: null, message: expect.stringContaining("not a JSON object") },
    { message: expect.stringContaining("trust") },
  ]);
});

test("a session in which nothing was said is no failure", async () => {
  const { hook, failures } = await shop();
  hook(claude("SessionStart"));
  hook(claude("SessionEnd"));
  expect(await failures()).toEqual([]);
});

test("it is quiet with no root, in our own child processes, and on a wrong call", async () => {
  const { hook, run } = await shop();
  expect(hook(claude("SessionStart"), { MEMREPO_CHILD: "1" })).toEqual({});
  expect(folder().run(["hook"], { input: JSON.stringify(claude("SessionStart")) })).toMatchObject({
    status: 0,
    stdout: "{}\n",
  });
  expect(run(["hook", "--nope"]).status).toBe(0);
});

test("switches hold per agent, and the user's beat the project's", async () => {
  const config =
    "agents:\n  codex:\n    memory: false\n    capture: true\n  cursor:\n    recall: false\n    capture: true\n";
  const { memory, dir } = await shop({}, config);
  const transcript = join(dir, "docs/progress.md");
  const prompt = "fix the refund rounding";
  expect((await memory.hook({ kind: "start", agent: "codex" })).context).toBe("");
  expect((await memory.hook({ kind: "prompt", agent: "cursor", prompt })).context).toBe("");
  expect((await memory.hook({ kind: "prompt", agent: "claude-code", prompt })).context).toContain("cents");
  expect((await memory.hook({ kind: "end", agent: "claude-code", transcript })).collect).toBeUndefined();
  expect((await memory.hook({ kind: "end", agent: "cursor", transcript })).collect).toBeDefined();
  await memory.config("set", "capture.enabled", false, { local: true });
  expect((await memory.hook({ kind: "end", agent: "cursor", transcript })).collect).toBeUndefined();
});
