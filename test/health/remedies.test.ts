import { spawnSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { PROBLEM_KINDS } from "../../src/health/result.js";
import { CLI, folder, note, PRIVATE, project, tempDir } from "../support/project.js";

const RULE = "Always store amounts as integer cents, never floats.";
const A = ".agent-memory/memories/learnings/a.md";
const lesson = (fields, body = "") => ({ [A]: note({ id: "a", ...fields }, body) });
const core = (fields) => ({ ".agent-memory/memories/core/a.md": note({ id: "a", layer: "core", ...fields }) });

const bin = folder();
bin.write({
  memrepo: `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`,
  // The person at this editor saves what the case has as `saved`.
  editor: '#!/bin/sh\ntest -f "$1" && printf %s "$SAVED" > "$1"\n',
});
for (const name of ["memrepo", "editor"]) chmodSync(join(bin.dir, name), 0o755);

async function cited({ write, memory }) {
  write({ "retry.ts": "const LIMIT = 3;\n", "other.ts": "const MOST = 3;\n" });
  await memory.add("Retry a failed payment at most three times.", { cite: ["retry.ts#LIMIT"] });
}

async function saidAgain({ write, memory, dir }) {
  const edit = { type: "tool_use", name: "Edit", input: { file_path: "refunds/a.ts" } };
  const turns = [
    { role: "assistant", content: [edit] },
    { role: "user", content: RULE },
  ];
  write({ "refunds/a.ts": "", ".git/chat.json": JSON.stringify(turns) });
  await memory.capture(join(dir, ".git/chat.json"));
  await memory.distill();
}

/** `files` are committed, and `after` follows. `fill` is what a person puts in for the remedy's `<…>`. */
const CASES = [
  {
    kind: "settings",
    name: "a faulty value",
    files: { ".agent-memory/config.yaml": "budget:\n  ring0: lots\n" },
    fill: "900",
  },
  {
    kind: "settings",
    name: "an unknown key",
    files: { ".agent-memory/config.yaml": "colour: red\n" },
    saved: "profile: full\n",
  },
  {
    kind: "unchecked",
    name: "a broken policy",
    files: { ".agent-memory/policy.json": "{" },
    fill: ".agent-memory/policy.json",
    saved: "{}",
  },
  {
    kind: "connection",
    name: "a missing hooks file",
    async after({ memory, dir, write }) {
      write({ "node_modules/.bin/memrepo": "" });
      await memory.connect(["codex"]);
      rmSync(join(dir, ".codex/hooks.json"));
    },
  },
  {
    kind: "hook",
    name: "a missing transcript",
    async after({ memory, dir }) {
      await memory.config("set", "capture.enabled", true, { local: true });
      await memory.hook({ kind: "stop", agent: "codex", session: "s", transcript: join(dir, "gone.jsonl") });
    },
  },
  { kind: "unreadable", name: "a broken header", files: { [A]: "---\nid: [\n---\n" }, saved: note({ id: "a" }) },
  { kind: "invalid", name: "a mechanical error", files: lesson({ layer: "core" }) },
  {
    kind: "invalid",
    name: "an error for a person",
    files: lesson({ supersedes: "[nobody]" }),
    saved: note({ id: "a" }),
  },
  {
    kind: "guard",
    name: "a broken pattern",
    files: lesson({ guard: '{ text: "(", bad: [a], good: [b] }' }),
    saved: note({ id: "a" }),
  },
  {
    kind: "guard",
    name: "no base",
    files: lesson({ guard: '{ edit: ["dist/**"] }' }),
    after: ({ git }) => git("branch", "-m", "work"),
    fill: "work",
  },
  {
    kind: "inbox",
    name: "a damaged candidate",
    after: ({ write }) => write({ [`${PRIVATE}/memory-sidecar/sessions/inbox/C1.json`]: "{" }),
  },
  {
    kind: "drift",
    name: "an export that is behind",
    files: core({}),
    async after({ memory }) {
      await memory.export("agents-md");
      await memory.add(RULE, { layer: "core" });
    },
  },
  {
    kind: "repeated",
    name: "a missed lesson",
    files: { "billing/a.ts": "", ...lesson({ summary: RULE, paths: '["billing/**"]' }) },
    after: saidAgain,
  },
  {
    kind: "repeated",
    name: "a missed core rule",
    files: core({ summary: RULE }),
    after: saidAgain,
    fill: "codex",
    next: ({ memory }) => memory.hook({ kind: "start", agent: "codex", session: "next" }),
  },
  {
    kind: "left-behind",
    name: "an older release's file",
    after: ({ write }) =>
      write({
        [`${PRIVATE}/personal_memory/a.md`]: note({ id: "a" }),
        ".agent-memory/personal_memory/a.md": note({ id: "b" }),
      }),
    fill: tempDir(),
  },
  {
    kind: "guessed",
    name: "a guessed trigger",
    files: { "db/a.sql": "", ...lesson({ paths: '["db/**"]', placed_by: "import" }) },
  },
  {
    kind: "ring-zero",
    name: "too much for one agent",
    files: {
      ".agent-memory/memories/platform/a.md": note(
        { id: "a", layer: "platform", applies_to: "codex" },
        "Say why. ".repeat(99),
      ),
    },
    after: ({ memory }) => memory.config("set", "budget.ring0", 150),
  },
  {
    kind: "stale",
    name: "changed code",
    after: (made) => cited(made).then(() => made.write({ "retry.ts": "const LIMIT = 5;\n" })),
  },
  {
    kind: "stale",
    name: "a deleted file",
    after: (made) => cited(made).then(() => rmSync(join(made.dir, "retry.ts"))),
    fill: "other.ts#MOST",
  },
  {
    kind: "stale-mention",
    name: "a moved script",
    files: { "tools/old.sh": "echo\n", "AGENTS.md": "Run `tools/old.sh` first.\n" },
    after: ({ git, commit }) => [git("mv", "tools/old.sh", "tools/new.sh"), commit()],
    saved: "Run `tools/new.sh` first.\n",
  },
  {
    kind: "dead-glob",
    name: "a moved folder",
    files: { "old/a.ts": "a\n", "b.ts": "", ...lesson({ paths: '["old/**", "b.ts"]' }) },
    after: ({ git }) => git("mv", "old", "the team's"),
    next: async ({ memory }) => expect((await memory.show("a")).fields.paths).toEqual(["the team's/**", "b.ts"]),
  },
  { kind: "dead-glob", name: "a wrong glob", files: { "b.ts": "", ...lesson({ paths: '["old/**"]' }) }, fill: "b.ts" },
  { kind: "overdue", name: "an old review", files: lesson({ last_reviewed: "2020-01-15" }) },
  { kind: "overdue", name: "an expired rule", files: lesson({ expires: "2020-01-15" }) },
];

test("every kind of problem has a case", () => {
  expect(new Set(CASES.map(({ kind }) => kind))).toEqual(new Set(PROBLEM_KINDS));
});

test.skipIf(process.platform === "win32").each(CASES)(
  "row 108: the remedy for $name, run as printed, clears it",
  async ({ kind, files = {}, after, fill, saved, next }) => {
    const made = await project();
    made.write(files);
    made.commit();
    await after?.(made);
    const ofKind = async () => (await made.memory.status()).problems.filter((problem) => problem.kind === kind);
    const problems = await ofKind();
    expect(problems).toHaveLength(1);
    const line = problems[0].fix.replace("<editor>", "editor").replace(/<[^>]+>/, fill ?? "$&");
    const env = { ...process.env, PATH: bin.dir + delimiter + process.env.PATH, SAVED: saved };
    const { status, stdout, stderr } = spawnSync("sh", ["-c", line], { cwd: made.dir, env, encoding: "utf8" });
    expect(status, line + stdout + stderr).toBe(0);
    await next?.(made);
    expect(await ofKind()).toEqual([]);
  },
);
