import { execFile, spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { CLI, folder, NODE_CLI, note, privateOf, project, tempDir } from "../support/project.js";
import { session } from "../support/session.js";

const ALWAYS = "Write commit subjects in the imperative.";
const SQL = "Migrations only ever go forwards.";
const TAG = "Sign every release tag.";
const LINT = "Run the linter with the fix flag.";

async function shop(memories = {}, files = {}) {
  const made = await project({
    "core/rule.md": note({ id: "rule", layer: "core", summary: ALWAYS }),
    "learnings/sql.md": note({ id: "sql", summary: SQL, paths: '["db/**"]' }),
    "learnings/tag.md": note({ id: "tag", summary: TAG, commands: "[git tag]" }),
    "learnings/lint.md": note({ id: "lint", summary: LINT, commands: "[pnpm lint]" }),
    ...memories,
  });
  made.write({ "db/001.sql": "select 1;\n", ...files });
  made.commit();
  return made;
}

test("a file brings its memories once a session, again after compaction, and anew to a subagent", async () => {
  const agent = session(await shop());
  expect(agent.start()).toMatch(/imperative.*Lessons\n.*About sql/s);
  expect(agent.read("README.md")).toBe("");
  expect(agent.read("db/001.sql")).toContain(`(for db/**) About sql: ${SQL}`);
  expect(agent.read("db/002.sql")).toBe("");
  expect(agent.send("SubagentStart", { agent_id: "a1", agent_type: "Explore" })).toContain(ALWAYS);
  expect(agent.read("db/001.sql", { agent_id: "a1" })).toContain(SQL);
  agent.send("PreCompact", { trigger: "auto" });
  expect(agent.start("compact")).toContain(ALWAYS);
  const again = agent.shell("sed -n 1,5p db/001.sql");
  expect([again.includes(SQL), again.includes(ALWAYS)]).toEqual([true, false]);
});

test("a command brings its memories, and those on finishing work come at the first edit", async () => {
  const agent = session(await shop());
  expect(agent.shell('echo "git tag"') + agent.shell("git tagged") + agent.read("a.ts")).toBe("");
  const atEdit = agent.edit("a.ts");
  expect([atEdit.includes(LINT), atEdit.includes(TAG)]).toEqual([true, false]);
  expect(agent.shell("cd x && A=1 git -C y tag v2")).toContain(TAG);
  expect(agent.shell("pnpm lint")).toBe("");
});

test("a memory that is added or edited during a session arrives with the next call", async () => {
  const made = await shop();
  const agent = session(made);
  expect(agent.read("api/a.ts") + agent.read("api/a.ts")).toBe("");
  made.run(["add", "Handlers return typed errors.", "--path", "api/**"]);
  expect(agent.read("api/a.ts")).toContain("typed errors");
  made.writeMemories({ "learnings/sql.md": note({ id: "sql", summary: SQL, paths: '["api/**"]' }) });
  expect(agent.read("api/a.ts")).toContain(SQL);
});

test("of parallel calls, one gives the memory", async () => {
  const { dir } = await shop();
  const payload = {
    hook_event_name: "PreToolUse",
    session_id: "s",
    tool_name: "Read",
    tool_input: { file_path: "db/001.sql" },
  };
  const fire = () =>
    new Promise<string>((resolve) =>
      execFile(process.execPath, [...NODE_CLI, "hook"], { cwd: dir }, (_, out) => resolve(out)).stdin?.end(
        JSON.stringify(payload),
      ),
    );
  expect((await Promise.all([fire(), fire(), fire(), fire()])).filter((out) => out.includes(SQL))).toHaveLength(1);
});

test("each host's tool event is answered in its own shape, at the moment that it takes context", async () => {
  const made = await shop();
  const { raw } = session(made);
  const context = expect.stringContaining(SQL);
  const gemini = {
    session_id: "g",
    timestamp: "t",
    transcript_path: "/x.json",
    tool_name: "read_file",
    tool_input: { file_path: "db/001.sql" },
  };
  expect(raw({ ...gemini, hook_event_name: "BeforeTool" })).toEqual({});
  expect(raw({ ...gemini, hook_event_name: "AfterTool" })).toEqual({
    hookSpecificOutput: { hookEventName: "AfterTool", additionalContext: context },
  });
  const cursor = { conversation_id: "u", tool_name: "Read", tool_input: { file_path: join(made.dir, "db/001.sql") } };
  expect(raw({ ...cursor, hook_event_name: "preToolUse" })).toEqual({});
  expect(raw({ ...cursor, hook_event_name: "postToolUse" })).toEqual({ additional_context: context });
  expect(raw({ sessionId: "p", timestamp: 1, toolName: "view", toolArgs: '{"path":"db/001.sql"}' })).toEqual({
    additionalContext: context,
  });
  expect(raw({ sessionId: "q", timestamp: 1, prompt: "look at db/001.sql" })).toEqual({ additionalContext: context });
  const patch = "*** Begin Patch\n*** Add File: db/002.sql\n+select 2;\n*** End Patch";
  expect(
    raw({
      hook_event_name: "PreToolUse",
      session_id: "c",
      turn_id: "1",
      tool_name: "apply_patch",
      tool_input: { command: patch },
    }),
  ).toEqual({
    hookSpecificOutput: { hookEventName: "PreToolUse", additionalContext: context },
  });
});

test("a tool hook exits with 0 whatever is wrong with the store", async () => {
  const made = await shop();
  const agent = session(made);
  agent.read("a.ts");
  made.write({ ".agent-memory/config.yaml": "budget: [" });
  expect(agent.read("db/001.sql")).toBe("");
  expect(made.json(["status"]).failures[0].message).toContain("config.yaml");
});

test("case 42: idle prompts bring nothing, though long sections hold their words", async () => {
  const body = `${"Release steps are listed for each package in turn. ".repeat(20)}\nContinue when it looks good, then commit it. 继续之前先确认。Thanks.`;
  const agent = session(await shop({ "learnings/long.md": note({ id: "long" }, body) }));
  expect(["continue", "ok commit it", "继续", "thanks, looks good", "no, undo that"].map(agent.ask).join("")).toBe("");
});

test("case 43: words bring no memory that its paths rule out", async () => {
  const made = await shop({
    "learnings/x.md": note({ id: "x", summary: "Run the tests with the sandbox fixture.", paths: '["plugins/x/**"]' }),
  });
  expect(session(made).ask("run the tests")).toBe("");
  const { text, explanation } = made.json([
    "load",
    "--task",
    "run the tests with the sandbox fixture",
    "--path",
    "src/a.py",
    "--explain",
  ]);
  expect(text).not.toContain("sandbox");
  expect(explanation).toContainEqual({
    id: "x",
    given: false,
    reason: "no file in hand is within its paths (plugins/x/**)",
  });
  expect(session(made).ask("the sandbox fixture is broken")).toContain("(for plugins/x/**)");
});

test("case 44: a prompt's paths count in every form that people type", async () => {
  const memories = {
    "learnings/tsx.md": note({ id: "tsx", summary: "No default exports.", paths: '["**/*.tsx"]' }),
    "learnings/pay.md": note({ id: "pay", summary: "Sums are in cents.", paths: '["services/pay/src/**"]' }),
  };
  const made = await shop(memories, { "services/pay/src/total.ts": "" });
  for (const prompt of [
    "see app/[id]/page.tsx.",
    "fix @Button.tsx",
    "请修改src/页面/首页.tsx的标题",
    "(see app/(shop)/a.tsx)",
  ])
    expect(session(made).ask(prompt), prompt).toContain("default exports");
  expect(session(made, { cwd: join(made.dir, "services/pay") }).ask("open src/total.ts")).toContain("cents");
});

test("case 45: a memory whose cited code is gone is marked wherever it is given", async () => {
  const made = await shop({}, { "src/money.ts": "export function toCents() {}\n" });
  made.run(["add", "Refund rounding is half to even.", "--cite", "src/money.ts#toCents"]);
  expect(session(made).read("src/money.ts")).toMatch(/^- Refund rounding/m);
  made.write({ "src/money.ts": "export {};\n" });
  made.commit();
  const texts = [
    ["load", "--task", "refund rounding"],
    ["search", "refund"],
    ["recall", "refund rounding"],
  ].map((args) => made.run(args).stdout);
  for (const text of [session(made).read("src/money.ts"), ...texts]) expect(text).toContain("stale");
  expect(made.json(["load", "--path", "src/money.ts"]).items).toContainEqual(
    expect.objectContaining({ trigger: "cite", stale: true }),
  );
});

test.each([
  ["Retry failed uploads three times.", "three", "ten"],
  ["上传失败时重试三次。", "三", "十"],
])("case 46: after an edit of the summary %s, no agent gets the old wording", async (summary, old, now) => {
  const made = await shop({}, { "AGENTS.md": `## Uploads\n\n${summary}\n\n- Log each attempt.\n` });
  for (const args of [["add", summary, "--layer", "core", "--keep-both"], ["import"]]) {
    const result = made.json(args);
    const file = `.agent-memory/${result.path ?? result.imported[0].path}`;
    made.write({ [file]: made.read(file).replace(/^summary:.*/m, (line) => line.replace(old, now)) });
    const told =
      made.run(["load"]).stdout +
      made.json(["search", summary, "--layer", "core"]).hits.map(({ title, snippet }) => title + snippet);
    expect(told).toContain(now);
    expect(told).not.toContain(old);
    made.git("clean", "-fq", ".agent-memory/memories");
  }
});

test("a rule of an imported body that only reads like its summary keeps its own words", async () => {
  const [unit, browser] = ["unit", "browser"].map(
    (kind) => `Always run the ${kind} tests on a clean checkout of the repository.`,
  );
  const { memory } = await shop({}, { "AGENTS.md": `## Tests\n\n${unit}\n\n- ${browser}\n` });
  const [{ id }] = (await memory.import()).imported;
  expect(await memory.show(id)).toMatchObject({ summary: unit, body: `${unit}\n\n- ${browser}` });
  expect((await memory.validate()).findings).toEqual([]);
});

test("case 47: a glob that matches nothing is named, with one that does", async () => {
  const made = await shop(
    { "learnings/typed.md": note({ id: "typed", paths: "['api\\v1\\*.ts', “api/**”]" }) },
    { "api/v1/a.ts": "" },
  );
  made.git("switch", "-qc", "move");
  made.git("mv", "db", "database");
  const instead = ["database/**", "api/v1/*.ts", "api/**"];
  expect(made.json(["validate"]).findings.map(({ message }) => /Write "(.*)"/.exec(message)?.[1])).toEqual(instead);
  made.commit();
  expect(made.json(["diff"]).unmatched.map((entry) => entry.instead)).toEqual(instead);
});

test("a folder is followed through several moves, and not after a file that left it earlier", async () => {
  const made = await shop(
    { "learnings/api.md": note({ id: "api", paths: '["api/**"]' }) },
    { "api/a.ts": "export const a = 1;\n", "api/b.ts": "export const b = 2;\n", "tools/t.ts": "" },
  );
  for (const move of [
    ["api/a.ts", "tools/a.ts"],
    ["api", "http"],
    ["http", "web"],
  ]) {
    made.git("mv", ...move);
    made.commit();
  }
  expect(made.json(["validate"]).findings).toMatchObject([{ message: expect.stringContaining('Write "web/**"') }]);
});

test("a glob in an ignored folder is alive, whatever other globs git would refuse to look at", async () => {
  const refused = ["../up/**", "link/deep/**", ":(bad)x/**", "/nowhere/**", `${"x".repeat(300)}/**`];
  const made = await shop(
    { "learnings/odd.md": note({ id: "odd", paths: JSON.stringify([...refused, "gen/**", "/gen/api/*.ts"]) }) },
    { ".gitignore": "gen/\n" },
  );
  symlinkSync("db", join(made.dir, "link"));
  const dead = made.json(["validate"]).findings.filter(({ rule }) => rule === "unmatched-path");
  expect(dead.map(({ message }) => /"([^"]{1,12})/.exec(message)?.[1])).toEqual(
    refused.map((glob) => glob.slice(0, 12)),
  );
});

test.skipIf(process.getuid?.() === 0)("case 48: an unreadable inbox does not keep Ring 0 back", async () => {
  const made = await shop();
  const inbox = join(privateOf(made.root), "memory-sidecar/sessions/inbox");
  mkdirSync(inbox, { mode: 0 });
  const [context, status] = [session(made).start(), made.run(["status"]).stdout];
  chmodSync(inbox, 0o700);
  expect(context).toContain(ALWAYS);
  expect(status).toContain("sessions/inbox");
});

test("case 49: Copilot in VS Code is not taken for Gemini CLI", async () => {
  const made = await shop({ "platform/c.md": note({ id: "c", applies_to: "copilot", summary: "For Copilot." }) });
  const start = {
    timestamp: "2026-01-01T00:00:00Z",
    hook_event_name: "SessionStart",
    session_id: "v",
    transcript_path: "/t/v.jsonl",
    source: "new",
  };
  expect(session(made).raw(start).hookSpecificOutput.additionalContext).toContain("For Copilot.");
});

test("case 50: Cursor with two roots, two byte-order marks and a compaction", async () => {
  const [other, made] = [await project(), await shop()];
  const send = (hook_event_name) =>
    made.run(["hook"], {
      input: `\uFEFF\uFEFF${JSON.stringify({ hook_event_name, conversation_id: "u", workspace_roots: [other.dir, made.dir], prompt: "see db/001.sql" })}`,
    }).stdout;
  expect(send("beforeSubmitPrompt")).toContain(SQL);
  expect(send("beforeSubmitPrompt")).not.toContain(SQL);
  send("preCompact");
  expect(send("beforeSubmitPrompt")).toMatch(/imperative.*forwards/);
});

const SHELLS = [
  ["sh", (command) => ["sh", "-c", command]],
  ...["Legacy", "Standard"].map((mode) => [
    `pwsh ${mode}`,
    (command) => ["pwsh", "-NoProfile", "-Command", `$PSNativeCommandArgumentPassing='${mode}'; ${command}`],
  ]),
].filter(([name]) => name === "sh" || spawnSync("pwsh", ["-Version"]).status === 0);

test.each(SHELLS)(
  "case 51: the hook command runs under %s, also in a linked worktree, and never fails",
  async (_, inShell) => {
    const made = await shop({}, { ".gitignore": "node_modules\n" });
    made.run(["connect", "claude-code"]);
    made.commit();
    const { command } = JSON.parse(made.read(".claude/settings.json")).hooks.SessionStart[0].hooks[0];
    // cmd knows only double quotes, and expands what is between percent signs.
    expect(command).toMatch(/^git -c "[^"%$`]*" memrepo$/);
    const linked = join(tempDir(), "a worktree");
    made.git("worktree", "add", "-qb", "linked", linked);
    const fire = (cwd) => {
      const [program, ...args] = (inShell as (command: string) => string[])(command);
      return spawnSync(program, args, {
        cwd,
        encoding: "utf8",
        input: JSON.stringify({ hook_event_name: "SessionStart", cwd }),
      });
    };
    expect(fire(linked)).toMatchObject({ status: 0, stdout: "" });
    expect(folder(linked).run(["status"]).stdout).toContain("neither on the PATH");
    const install = join(made.dir, "node_modules/.bin/memrepo");
    mkdirSync(dirname(install), { recursive: true });
    writeFileSync(install, `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`, { mode: 0o755 });
    for (const cwd of [made.dir, join(made.dir, "db"), linked])
      expect(fire(cwd)).toMatchObject({ status: 0, stdout: expect.stringContaining(ALWAYS) });
  },
);

test("status says when connect is due again, and running it upgrades the hooks in place", async () => {
  const made = await shop({}, { "node_modules/.bin/memrepo": "" });
  const old = {
    type: "command",
    command: "sh -c 'if [ -x node_modules/.bin/memrepo ]; then node_modules/.bin/memrepo hook; fi'",
  };
  made.write({ ".claude/settings.json": JSON.stringify({ hooks: { SessionStart: [{ hooks: [old] }] } }) });
  expect(made.json(["status"]).problems).toMatchObject([{ kind: "connection", fix: "memrepo connect claude-code" }]);
  made.run(["connect", "claude-code"]);
  expect(made.json(["status"]).problems).toEqual([]);
  expect(JSON.parse(made.read(".claude/settings.json")).hooks.SessionStart).toHaveLength(1);
});

test("a recall check can name a command", async () => {
  const made = await shop(
    {},
    { ".agent-memory/recall-checks.yaml": "checks:\n  - command: git tag v1\n    loads: [tag]\n" },
  );
  expect(made.json(["diff"]).ok).toBe(true);
  made.writeMemories({ "learnings/tag.md": note({ id: "tag", summary: TAG }) });
  expect(made.json(["diff"]).recall).toEqual([{ task: "git tag v1", ok: false, missing: ["tag"] }]);
});
