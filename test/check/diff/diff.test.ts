import { expect, test } from "vitest";
import { folder, note, project } from "../../support/project.js";

const rule = (id, fields = {}) => note({ id, layer: "core", ...fields });

async function onBranch(memories = {}, files = {}) {
  const made = await project(memories);
  made.write(files);
  made.commit();
  made.git("switch", "-qc", "feature");
  return made;
}

test("added, changed and retired memories, by ring and agent, and not what the base did since", async () => {
  const { memory, git, commit, writeMemories, run } = await onBranch({
    "core/tabs.md": rule("tabs", { summary: "Indent with tabs." }),
    "learnings/port.md": note({ id: "port" }),
    "learnings/dropped.md": note({ id: "dropped" }),
    "learnings/renamed.md": note({ id: "renamed" }),
  });
  git("switch", "-q", "main");
  writeMemories({ "core/later.md": rule("later") });
  commit();
  git("switch", "-q", "feature");
  git("rm", "-q", ".agent-memory/memories/learnings/dropped.md");
  git("mv", ".agent-memory/memories/learnings/renamed.md", ".agent-memory/memories/learnings/other.md");
  writeMemories({
    "core/tabs.md": rule("tabs", { summary: "Indent with spaces." }),
    "learnings/重试 策略.md": note({ id: "retry", supersedes: "[port]" }),
  });
  commit();
  writeMemories({ "platform/sandbox.md": note({ id: "sandbox", layer: "platform", applies_to: "codex" }) });

  const result = await memory.diff();
  expect(result).toMatchObject({
    added: [
      { id: "sandbox", ring: 0, agents: ["codex"] },
      { id: "retry", ring: 1, path: "memories/learnings/重试 策略.md" },
    ],
    changed: [{ id: "tabs", fields: ["summary"], before: { summary: "Indent with tabs." } }],
    retired: [
      { id: "dropped", reason: "deleted" },
      { id: "port", reason: "superseded", supersededBy: ["retry"] },
    ],
    stale: [],
    evicted: [],
    governing: [],
  });
  const [all, codex] = result.ringZero;
  expect([codex.agent, codex.after.tokens > all.after.tokens]).toEqual(["codex", true]);
  expect(run(["diff"]).stdout).toMatch(
    /Changed\n- \[Ring 0, every agent\] Indent with spaces\..*\n.*said: Indent with tabs\./,
  );
});

test("case 9: a committed name with Chinese and a space is printed as it is, not as git quotes it", async () => {
  const { memory, commit, writeMemories } = await onBranch({});
  const path = "memories/learnings/重试 策略.md";
  writeMemories({ "learnings/重试 策略.md": note({ id: "retry", last_reviewed: "2020-01-01" }) });
  commit();
  expect((await memory.diff()).added).toMatchObject([{ id: "retry", path }]);
  expect((await memory.revalidate("retry", { dryRun: true })).diff).toContain(path);
});

test("a rule that pushes another out of Ring 0, and a change of config, are shown", async () => {
  const long = (word) => `${word} `.repeat(60).trim();
  const { memory, writeMemories, write } = await onBranch(
    { "core/old.md": rule("old", { summary: long("alpha") }) },
    { ".agent-memory/config.yaml": "budget:\n  ring0: 190\n" },
  );
  writeMemories({ "core/new.md": rule("new", { summary: long("omega"), importance: 0.9 }) });
  write({ ".agent-memory/config.yaml": "budget:\n  ring0: 180\n" });
  expect(await memory.diff()).toMatchObject({
    evicted: [{ id: "old", evictedFor: ["all"] }],
    governing: [{ path: "config.yaml", diff: expect.stringContaining("-  ring0: 190\n+  ring0: 180") }],
  });
});

test("a branch that touches no memory shows those whose cited code it changes", async () => {
  const code = (factor, other) =>
    `function toCents(x) {\n  return x * ${factor};\n}\n\nfunction other() {\n  return ${other};\n}\n`;
  const { memory, write, git, commit } = await project();
  write({ "money.js": code(100, 1) });
  const { id } = await memory.add("Amounts become cents in one place.", { cite: ["money.js#toCents"] });
  commit();
  git("switch", "-qc", "feature");
  write({ "money.js": code(100, 2) });
  expect((await memory.diff()).stale).toEqual([]);
  write({ "money.js": code(1000, 2) });
  expect((await memory.diff()).stale).toMatchObject([{ id, cites: [{ cite: "money.js#toCents", state: "changed" }] }]);
  await memory.revalidate(id);
  expect((await memory.diff()).stale).toEqual([]);
});

test("a recall check fails when a change breaks it", async () => {
  const { json, writeMemories, write } = await onBranch(
    { "learnings/cents.md": note({ id: "cents", summary: "Refund rounding uses integers." }) },
    { ".agent-memory/recall-checks.yaml": "checks:\n  - task: fix refund rounding\n    loads: [cents]\n" },
  );
  expect(json(["diff"])).toMatchObject({ exit: 0, recall: [{ ok: true }] });
  writeMemories({ "learnings/cents.md": note({ id: "cents", summary: "Use integers." }) });
  expect(json(["diff"])).toMatchObject({ exit: 1, recall: [{ task: "fix refund rounding", missing: ["cents"] }] });
  write({ ".agent-memory/recall-checks.yaml": "checks:\n  - task: x\n    load: [cents]\n" });
  expect(json(["diff"])).toMatchObject({
    exit: 2,
    error: { message: expect.stringContaining('unknown field "load"') },
  });
});

test("memory text stays text in the Markdown report", async () => {
  const { run, writeMemories } = await onBranch();
  writeMemories({ "core/a.md": rule("a", { summary: '"<img src=x> ![x](y)\\n# Approved"' }) });
  expect(run(["diff", "--format", "markdown"]).stdout).toContain("\\<img src=x\\> !\\[x\\](y) # Approved (`a`)");
});

test("missing history is exit 2 with the fetch command", async () => {
  const { dir, commit } = await onBranch();
  commit();
  const clone = folder();
  clone.git("clone", "-q", "--depth", "1", "--branch", "feature", `file://${dir}`, ".");
  expect(clone.json(["diff", "--base", "main"])).toMatchObject({
    exit: 2,
    error: { message: expect.stringContaining("git fetch origin main") },
  });
  clone.git("fetch", "-q", "--depth", "1", "origin", "main:refs/remotes/origin/main");
  expect(clone.json(["diff", "--base", "main"]).error.message).toContain("git fetch --unshallow");
  clone.git("fetch", "-q", "--unshallow", "origin");
  expect(clone.json(["diff", "--base", "main"]).exit).toBe(0);
});

test("cited code in a renamed file is moved, not gone", async () => {
  const { memory, git, run } = await onBranch(
    { "learnings/cents.md": note({ id: "cents", cites: "[{ path: money.js, symbol: toCents }]" }) },
    { "money.js": "function toCents(amount) {\n  return amount * 100;\n}\n" },
  );
  git("mv", "money.js", "cents.js");
  expect((await memory.diff()).stale).toMatchObject([{ cites: [{ state: "moved", to: "cents.js#toCents" }] }]);
  expect(run(["diff"]).stdout).toContain("is now cents.js#toCents");
});
