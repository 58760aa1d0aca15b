import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { holdsAll, requiredText } from "../../src/check/guards/lines.js";
import { compilePattern } from "../../src/check/guards/patterns.js";
import { readShellLine } from "../../src/text/shell-commands.js";
import { CLI, folder, note, project, tempDir } from "../support/project.js";
import { runs } from "../support/property.js";
import { session } from "../support/session.js";

const guarded = (id, guard, fields = {}) => ({
  [`learnings/${id}.md`]: note({ id, guard: JSON.stringify(guard), ...fields }),
});
const PNPM = guarded(
  "pnpm",
  { command: "^npm (i|install)\\b", unless: "--global", bad: ["npm i"], good: ["pnpm i"] },
  { summary: "Use pnpm.", evidence: "[Two lock files drifted]" },
);
const PRINT = guarded(
  "no-print",
  { text: "\\bprint\\(", bad: ["print(1)"], good: ["log(1)"] },
  { summary: "Use the logger.", paths: '["api/**"]' },
);
const GEN = guarded("gen", { edit: ["gen/**"] });

async function shop(more = {}) {
  const made = await project({ ...PNPM, ...PRINT, ...GEN, ...more });
  made.write({ "api/old.py": "import os\nprint('old')\nlog('kept')\n" });
  made.commit();
  made.git("switch", "-qc", "work");
  return made;
}

test.each([
  ["npm i && npm test; ls || true", ["npm i", "npm test", "ls", "true"]],
  ["cat a | xargs -n 1 npm i &", ["cat a", "npm i"]],
  ["(cd web && { npm i; })", ["cd web", "npm i"]],
  ["echo $(npm i) `ls`", ["echo … `ls`", "npm i", "ls"]],
  ["bash -lc 'cd a; sh -c \"npm i\"'", ["bash -lc …", "cd a", "sh -c …", "npm i"]],
  ["A=1 B='x y' npm i", ["npm i"]],
  ["sudo -u build env CI=1 /usr/bin/npm  'i' >log 2>&1", ["npm i"]],
  ["cat <<EOF\nnpm i\nEOF\nls", ["cat", "ls"]],
  ["sh <<'EOF'\nnpm i\nEOF", ["sh", "npm i"]],
  ['git commit -m "never npm i --no-verify"', ["git commit -m …"]],
  ["git commit -m \"$(cat <<'EOF'\nnpm i\nEOF\n)\"", ["git commit -m …", "cat"]],
  ["if true; then for a in b; do npm \\\n i; done; fi # npm test", ["true", "npm i"]],
  ["sudo -s timeout -s KILL 5 npm i", ["npm i"]],
  ["command -v npm", ["command -v npm"]],
])("the shell line %j runs %j", (line, commands) => {
  expect(readShellLine(line).commands).toEqual(commands);
});

test("whatever a pattern matches holds its required text", () => {
  const parts = [
    "a",
    "b",
    "B",
    " ",
    "\\.",
    "\\b",
    ".",
    "[ab]",
    "[^]a]",
    "(",
    ")",
    "(?i)",
    "|",
    "?",
    "*",
    "+",
    "{0,2}",
    "{",
    "^",
    "\\Qa\\E",
    "😀",
  ];
  const joined = (items, maxLength) => fc.array(fc.constantFrom(...items), { maxLength }).map((list) => list.join(""));
  const property = fc.property(joined(parts, 6), joined(["a", "b", "B", " ", ".", "{", "😀"], 4), (pattern, text) => {
    const compiled = compilePattern(pattern);
    return (
      typeof compiled === "string" ||
      !compiled.matcher(text).find() ||
      holdsAll(text.toLowerCase(), requiredText(pattern))
    );
  });
  fc.assert(property, { ...runs(4000), examples: [["a+(?i)?", ""]] });
});

describe("in a session", () => {
  test("a command is refused with the rule, its reason and its id, and nothing is ever allowed", async () => {
    const agent = session(await shop());
    expect(agent.shell("cd web && sudo npm install x")).toMatch(
      /^deny: .*rule pnpm refuses the command "npm install x". Use pnpm. Why: Two lock files/s,
    );
    expect(["npm i --global x", 'git commit -m "npm install"', "pnpm i"].map(agent.shell).join("")).toBe("");
    expect(agent.shell("echo 1 > gen/a.ts")).toMatch(/^deny: .*writing to gen\/a.ts/s);
  });

  test("a write is judged from the folder that the line has moved to, and a git option hides no command", async () => {
    const commit = guarded("hooks", { command: "^git commit.* --no-verify" });
    const agent = session(await shop(commit));
    const patch = (line) => `apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: b.py\n+${line}\n*** End Patch\nEOF`;
    const refused = [
      agent.shell("ls; cd gen && echo x > x.ts"),
      agent.shell("(cd web && ls); echo x > gen/x.ts"),
      agent.use("run_shell_command", { command: "echo x > x.ts", dir_path: "gen" }),
      agent.shell("git -C web -c a=b commit --no-verify"),
      agent.shell(`cd api && ${patch("print(1)")}`),
      agent.shell(`${patch("log(1)")}\nnpm i`),
    ];
    for (const answer of refused) expect(answer).toMatch(/^deny/);
    expect(agent.shell(`cd web && echo x > gen/y.ts; cd /tmp; echo x > gen/y.ts; ${patch("npm i")}`)).toBe("");
    expect(agent.shell("cd api && cat old.py")).toContain("Use the logger.");
  });

  test("only added lines count, in each host's form of edit", async () => {
    const made = await shop();
    const agent = session(made);
    const file_path = join(made.dir, "api/old.py");
    made.write({ "api/half.py": "# tidy, pretty\nprintty(1)\n" });
    const swap = (old_string, new_string) => ({ old_string, new_string });
    const patch = (line) => ({
      command: `*** Begin Patch\n*** Update File: api/old.py\n@@\n print('old')\n${line}\n*** End Patch`,
    });
    const refused = [
      agent.edit("api/old.py", "log", "print"),
      agent.edit("api/half.py", "ty(", "("),
      agent.edit("api/old.py", "os", "os\nprint(os)"),
      agent.use("Write", { file_path, content: "print('old')\nprint('new')\n" }),
      agent.use("MultiEdit", { file_path, edits: [{ old_string: "os", new_string: "print(2)" }] }),
      agent.use("Edit", { file_path: "api/half.py", old_string: "ty", new_string: "", replace_all: true }),
      agent.use("MultiEdit", { file_path, edits: [swap("os", "os\nshow(1)"), swap("show", "print")] }),
      agent.use("apply_patch", patch("+print(3)")),
      agent.use("create", { path: "api/新.py", file_text: "print(4)" }),
      agent.edit("gen/a.ts"),
    ];
    for (const answer of refused) expect(answer).toMatch(/^deny/);
    const passed = [
      agent.edit("api/old.py", "import os\nprint('old')", "import sys\nprint('old')"),
      agent.use("Write", { file_path, content: "print('old')\r\n" }),
      agent.use("MultiEdit", { file_path, edits: [swap("print('old')\n", ""), swap("os", "os\nprint('old')")] }),
      agent.use("apply_patch", patch("+log(3)")),
      agent.edit("api/old.py", "import os", "# memrepo-allow no-print\nprint(5)"),
      agent.edit("tools/a.py", "a", "print(6)"),
      agent.read("gen/a.ts"),
    ];
    for (const answer of passed) expect(answer).not.toMatch(/^deny/);
  });

  test("each host is refused in its own shape", async () => {
    const { raw } = session(await shop());
    const [reason, input] = [expect.stringContaining("Use pnpm."), { command: "npm i" }];
    expect(raw({ hook_event_name: "BeforeTool", tool_name: "run_shell_command", tool_input: input })).toEqual({
      decision: "deny",
      reason,
    });
    expect(
      raw({ hook_event_name: "preToolUse", conversation_id: "u", tool_name: "Shell", tool_input: input }),
    ).toMatchObject({ permission: "deny", agent_message: reason });
    expect(raw({ sessionId: "p", toolName: "bash", toolArgs: input })).toEqual({
      permissionDecision: "deny",
      permissionDecisionReason: reason,
    });
  });

  test("a branch can neither add nor lift a refusal, and only the user can switch guards off", async () => {
    const made = await shop();
    const agent = session(made);
    made.git("rm", "-q", ".agent-memory/memories/learnings/pnpm.md");
    made.run([
      "add",
      "Never force a push.",
      "--guard-command",
      "^git push.* -f",
      "--bad",
      "git push -f",
      "--good",
      "git push",
    ]);
    made.commit();
    expect(agent.shell("git push -f")).toMatch(/^\[memrepo.*would refuse.*once it is merged/s);
    for (const config of ["base: work\n", "memory:\n  enabled: false\nguards:\n  enabled: false\n", "budget: ["]) {
      made.write({ ".agent-memory/config.yaml": config });
      expect(agent.shell("npm i"), config).toMatch(/^deny/);
      expect(agent.shell("git push -f"), config).not.toMatch(/^deny/);
    }
    made.git("checkout", ".");
    made.git("branch", "-f", "main");
    expect([agent.shell("npm i"), agent.shell("git push -f").slice(0, 4)]).toEqual(["", "deny"]);
    made.run(["config", "set", "guards.enabled", "false", "--local"]);
    expect(agent.shell("git push -f")).toBe("");
    expect(made.run(["status"]).stdout).toContain("switched off for you");
  });

  test("a broken or explosive pattern stops no other guard", async () => {
    const made = await shop({
      ...guarded("ahead", { command: "npm(?= i)" }),
      ...guarded("bomb", { command: "^(a+)+$" }),
    });
    expect(session(made).shell(`${"a".repeat(5000)}b; npm i`)).toMatch(/^deny.*rule pnpm/s);
    expect(made.json(["status"]).failures[0].message).toContain("The guard of ahead does nothing");
  });
});

test("validate names the line of a pattern or an example that is wrong, and add refuses one", async () => {
  const header = (lines) => note({ id: "g" }).replace(/---\n$/, `guard:\n  ${lines.join("\n  ")}\n---\n`);
  const made = await project();
  for (const [lines, line, words] of [
    [["bad: [a]", "good: [b]", "text: '(a'"], 20, "does not compile"],
    [["text: a", "bad: [c]", "good: [b]"], 19, "does not refuse"],
    [["text: a", "bad: [a]", "good: [ba]"], 20, "refuses its good"],
    [["text: a"], 18, "needs a bad and a good"],
  ]) {
    made.writeMemories({ "learnings/g.md": header(lines) });
    expect(made.json(["validate"]).findings).toMatchObject([
      { rule: "invalid-guard", line, message: expect.stringContaining(words as string) },
    ]);
  }
  expect(
    made.json(["add", "Never use npm.", "--guard-command", "^npm", "--bad", "yarn", "--good", "pnpm"]),
  ).toMatchObject({ exit: 1, written: false });
});

test("a guard travels from a candidate through an edit and a promotion, and the reviewer sees what it matches", async () => {
  const made = await shop();
  const candidate = {
    summary: "Never import os in handlers.",
    why: "It hides settings.",
    commands: ["pytest"],
    guard: { text: "import sys", bad: ["import sys"], good: ["import re"] },
  };
  await made.memory.distill({ candidates: [candidate] });
  const edited = made.json(["inbox", "edit", "C1", "--guard-text", "^import os", "--bad", "import os"]);
  expect(edited.candidates).toMatchObject([
    { commands: ["pytest"], guard: { text: "^import os", good: ["import re"] } },
  ]);
  const { branch } = made.json(["promote"]);
  made.git("merge", "-q", branch);
  expect(made.json(["diff"]).guards).toMatchObject([{ commits: 1, lines: [{ path: "api/old.py", line: 1 }] }]);
});

describe("check", () => {
  const places = ({ findings }) => findings.map(({ path, line, column }) => `${path}:${line}:${column}`).sort();

  test("finds added lines alone, through renames, in any encoding, and in no binary file", async () => {
    const made = await shop();
    made.git("mv", "api/old.py", "api/移动 了.py");
    made.write({
      "api/移动 了.py": "import os\r\nprint('old')\r\nlog('kept')\r\nx = print(1)\r\n",
      "api/wide.py": Buffer.from("\uFEFFprint(2)", "utf16le"),
      "api/a.bin": "\0\0\0print(3)",
      "api/ok.py":
        "print(4)  # memrepo-allow no-print\n\n# memrepo-allow no-print\nprint(5)\nprint(6) # memrepo-allow other\n",
    });
    const expected = ["api/ok.py:5:1", "api/wide.py:1:1", "api/移动 了.py:4:5"];
    expect(made.json(["check"])).toMatchObject({
      exit: 1,
      findings: expected.map(() => ({ rule: "no-print", severity: "error" })),
    });
    expect(places(made.json(["check"]))).toEqual(expected);
    expect(made.json(["check", "--staged"])).toMatchObject({ exit: 0, findings: [] });
    made.git("add", "-A");
    expect(places(made.json(["check", "--staged"]))).toEqual(expected);
    expect(places(made.json(["check", "--all"]))).toHaveLength(4);
    expect(made.run(["check", "--format", "github"]).stdout).toContain("::error file=api/wide.py,line=1,col=1");
    expect(JSON.parse(made.run(["check", "--format", "sarif"]).stdout).runs[0].tool.driver.rules).toMatchObject([
      { id: "no-print" },
    ]);
  });

  test("as a pre-commit hook, it sees what git commit -a will commit, and not what a merge brings", async () => {
    const made = await shop();
    const hook = `#!/bin/sh\nexec "${process.execPath}" "${CLI}" check --staged\n`;
    writeFileSync(join(made.dir, ".git/hooks/pre-commit"), hook, { mode: 0o755 });
    made.write({ "api/old.py": "print('new')\n" });
    expect(() => made.git("commit", "-am", "Print")).toThrow("Use the logger.");
    made.git("commit", "-qanm", "Print");
    made.git("switch", "-q", "main");
    made.git("merge", "--no-commit", "--no-ff", "work");
    expect(made.json(["check", "--staged"])).toMatchObject({ files: 1, findings: [] });
  });

  test("uses the base's guards in a shallow clone, and only warns of the branch's own", async () => {
    const made = await shop();
    made.git("rm", "-q", ".agent-memory/memories/learnings/no-print.md");
    made.writeMemories(guarded("todo", { text: "TODO", bad: ["TODO"], good: ["done"] }));
    made.write({ "api/new.py": "print(1)\n# TODO\n" });
    made.commit();
    const clone = folder(tempDir());
    clone.git("clone", "-q", "--depth=1", "--no-single-branch", `file://${made.dir}`, ".");
    const { findings, warnings } = clone.json(["check", "--base", "main"]);
    expect(findings.map(({ rule, severity }) => `${rule} ${severity}`)).toEqual(["no-print error", "todo warning"]);
    expect(warnings).toEqual([expect.stringContaining("shallow")]);
  });
});
