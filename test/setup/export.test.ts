import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { folder, note, project, tempDir } from "../support/project.js";
import { runs, textOf } from "../support/property.js";
import { session } from "../support/session.js";

const ALWAYS = "Keep each line under 100 characters.";
const SQL = "Migrations only ever go forwards.";
const REST = "Refund rounding is half to even, as the bank does it.";
const MEMORIES = {
  "core/rule.md": note({ id: "rule", layer: "core", title: "Line length", summary: ALWAYS }),
  "learnings/sql.md": note(
    { id: "sql", summary: SQL, paths: '["db/**"]' },
    "See [the first one](../../../db/001.sql).",
  ),
  "learnings/web.md": note({ id: "web", paths: '["*.{ts,tsx}"]' }),
  "learnings/rest.md": note({ id: "rest", summary: REST }),
  "learnings/old.md": note({ id: "old", status: "deprecated" }),
};
const ALL = ["agents-md", "claude-code", "gemini-cli", "cursor", "copilot"];

async function shop(files = {}, memories = MEMORIES as object) {
  const made = await project(memories);
  made.write({ "db/001.sql": "", "a.ts": "", ...files });
  made.commit();
  const edit = (path, from, to) => made.write({ [path]: made.read(path).replace(from, to) });
  return { ...made, edit, has: (path) => existsSync(join(made.dir, path)) };
}

test("each host gets its own form, nothing private is written, and --remove leaves no trace", async () => {
  const made = await shop({ "AGENTS.md": "# Shop\n\nBe kind.\n", "CLAUDE.md": "Be brief." });
  made.run(["add", "I like short answers.", "--layer", "personal"]);
  const paths = made.json(["export", ...ALL]).files.map(({ path }) => path);
  const text = (pattern) =>
    paths
      .filter((path) => pattern.test(path))
      .map(made.read)
      .join("");
  expect(made.read("AGENTS.md")).toMatch(
    /^# Shop\n\nBe kind.\n\n<!--.*100 characters.*\[About sql, for `db\/\*\*`\]\(.agent-memory\/memories\/learnings\/sql.md\)/s,
  );
  expect(made.read("GEMINI.md")).toMatch(/^@AGENTS.md$/m);
  expect(made.read(".claude/rules/memrepo/always.md")).toMatch(/^@..\/..\/..\/AGENTS.md$/m);
  expect(text(/^.claude\/rules.*db/)).toMatch(
    /^---\npaths:\n {2}- "db\/\*\*"\n---\n.*forwards.*\(..\/..\/..\/db\/001.sql\)/s,
  );
  expect(text(/\.mdc$/)).toContain("globs: **/*.ts,**/*.tsx\n");
  expect(text(/instructions\.md$/)).toContain('applyTo: "db/**"');
  expect(made.read("db/GEMINI.md")).toContain(`${SQL}\n\nSee [the first one](001.sql).`);
  expect(text(/./)).not.toMatch(/short answers|About old/);
  expect([
    text(/./).split(ALWAYS).length - 1,
    made.json(["export", "--check"]).exit,
    made.json(["export"]).written,
  ]).toEqual([1, 0, false]);
  made.run(["export", "--remove"]);
  expect([made.git("status", "--porcelain"), made.has(".claude")]).toEqual(["", false]);
});

test("no new CLAUDE.md hides AGENTS.md, and a link to it gets no second block", async () => {
  const made = await shop({ "AGENTS.md": "Be kind.\n" });
  made.run(["export", "claude-code"]);
  expect([made.has("CLAUDE.md"), made.read(".claude/rules/memrepo/always.md").includes(ALWAYS)]).toEqual([false, true]);
  symlinkSync("AGENTS.md", join(made.dir, "CLAUDE.md"));
  made.run(["export", "agents-md"]);
  expect([made.has(".claude/rules/memrepo/always.md"), made.read("CLAUDE.md").split(ALWAYS).length]).toEqual([
    false,
    2,
  ]);
});

test("Copilot's users are told that an import in CLAUDE.md doubles AGENTS.md, and the remedy clears that", async () => {
  const { memory, write } = await shop({ "AGENTS.md": "Be kind.\n", "CLAUDE.md": "@AGENTS.md\n" });
  const doubled = expect.stringContaining("reads AGENTS.md twice");
  expect((await memory.export(["agents-md", "copilot"])).warnings).toEqual([doubled]);
  write({ "CLAUDE.md": "" });
  expect((await memory.export("claude-code")).warnings).not.toContainEqual(doubled);
});

test("hooks leave out what the host has loaded, and give what is newer", async () => {
  const made = await shop({ "CLAUDE.md": "## Style\n\n- Never use tabs in code.\n" });
  made.run(["import"]);
  made.run(["export", "claude-code"]);
  expect(made.read("CLAUDE.md").split("tabs")).toHaveLength(2);
  const agent = session(made);
  expect(agent.start() + agent.read("db/001.sql")).not.toMatch(/100 characters|tabs|forwards/);
  expect(agent.ask("fix refund rounding")).toContain(REST);
  expect(session(made, { turn_id: "1" }).start()).toMatch(/tabs.*100 characters|100 characters.*tabs/s);
  made.edit(".agent-memory/memories/core/rule.md", "100", "120");
  expect(session(made).start()).toContain("120 characters");
  expect(made.json(["export", "--check"])).toMatchObject({ exit: 1, stale: ["CLAUDE.md"] });
  expect(made.json(["status"]).problems).toMatchObject([{ kind: "drift", fix: "memrepo export" }]);
});

test.each([
  ["a changed rule", "100", "120"],
  ["a new rule", ALWAYS, `${ALWAYS}\n- Never push on a Friday.`],
  ["a line at the end", "<!-- memrepo:export:end", "Never push on a Friday.\n<!-- memrepo:export:end"],
  ["a deleted rule", /<!--.*\n.*100 characters.*\n/, ""],
])("%s in the block is never overwritten", async (_, from, to) => {
  const made = await shop();
  const { memory } = made;
  await memory.export();
  made.edit("AGENTS.md", from, to);
  const edited = made.read("AGENTS.md");
  for (const remove of [false, true])
    await expect(memory.export({ remove })).rejects.toMatchObject({ code: "hand-edited" });
  expect(made.read("AGENTS.md")).toBe(edited);
  expect((await memory.diff()).drift).toMatchObject([{ path: "AGENTS.md" }]);
});

test.each([
  ["a conflict", "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n", "merge conflict"],
  ["a lost end", "<!-- memrepo:export:begin -->\n- a\n", "needs one"],
  ["a legacy encoding", Buffer.from([0xd6, 0xd0, 0xce, 0xc4]), "UTF-8"],
])("a target with %s gets a clear error, and no file changes", async (_, content, cause) => {
  const made = await shop({ "GEMINI.md": content });
  expect(made.json(["export", ...ALL]).error.message).toMatch(new RegExp(`GEMINI.md .*${cause}`));
  expect(made.git("status", "--porcelain")).toBe("");
});

test("--remove restores the bytes around the block", async () => {
  const made = await shop();
  const property = fc.asyncProperty(
    textOf(8, ["# a", "b", " ", "\n", "\n\n", "<!-- c -->", "中"]),
    fc.boolean(),
    async (typed, isWindows) => {
      const text = isWindows ? typed.replaceAll("\n", "\r\n") : typed;
      made.write({ "AGENTS.md": text });
      await made.memory.export();
      await made.memory.export({ remove: true });
      expect(made.read("AGENTS.md")).toBe(text);
    },
  );
  await fc.assert(property, runs(40));
});

test("twenty promotions in an exporting repository merge in any order", async () => {
  const made = await shop();
  await made.memory.export(ALL);
  made.commit();
  const branches = [];
  for (let n = 0; n < 20; n++) {
    const { candidates } = await made.memory.distill({
      candidates: [{ summary: `Service s${n}x listens on socket q${n}y.`, why: "It is set so.", paths: [`s${n}/**`] }],
    });
    branches.push((await made.memory.promote(candidates.map(({ candidate_id }) => candidate_id))).branch);
  }
  for (let n = 0; n < 20; n++) made.git("merge", "-q", "--no-edit", branches[(n * 7) % 20]);
  expect((await made.memory.export()).files.filter(({ change }) => change === "created")).toHaveLength(60);
});

test("case 52: ignored files are named with the fix, and a clone validates and says what it lacks", () => {
  const made = folder();
  made.git("init", "-q");
  made.write({ ".gitignore": ".claude/\n.mcp.json\nsessions/\ncore\n*.yaml\n" });
  expect(made.json(["init"]).warnings).toEqual([
    expect.stringMatching(/"\*.yaml" in .gitignore:5.*git add -f .agent-memory\/config.yaml$/),
  ]);
  made.git("add", "-f", ".agent-memory/config.yaml");
  expect(made.json(["connect", "claude-code"]).warnings.join()).toMatch(
    /git add -f .claude\/settings.json.*git add -f .mcp.json/,
  );
  made.run(["add", SQL, "--path", ".gitignore"]);
  expect(made.json(["export", "agents-md", "claude-code"]).warnings.join()).toContain("git add -f .claude/rules/memrepo/");
  made.commit();
  const clone = folder(tempDir());
  clone.git("clone", "-q", made.dir, ".");
  expect(clone.json(["validate"])).toMatchObject({ exit: 0, findings: [] });
  expect(clone.run(["status"]).stdout).toMatch(
    /lacks .claude\/settings.json and .mcp.json.*behind memory: .claude\/rules/s,
  );
});

describe("what teams really have", () => {
  async function imported(files, args = []) {
    const made = await shop(files, {});
    await made.memory.import(args.map((path) => join(made.dir, path)));
    const shown = await Promise.all(
      (await made.memory.list({ status: "all" })).memories.map(({ id }) => made.memory.show(id)),
    );
    return { ...made, shown: shown.sort((a, b) => String(a.fields.source).localeCompare(String(b.fields.source))) };
  }

  test.each(["", "# Shop\n\n", "# Shop\n\n## Git\n\nWork on branches.\n\n"])(
    "case 53: nothing under Do is put under Don't (after %j)",
    async (lead) => {
      const { shown } = await imported({
        "AGENTS.md": `${lead}## Don't\n\n- Push to main\n- Edit lock files\n\n## Do\n\n- Squash commits before merging\n`,
      });
      for (const { title, summary } of shown) expect(`${title} ${summary}`).not.toMatch(/Don't.*Squash/);
      const holder = shown.find(({ summary, body }) => `${summary}${body}`.includes("Squash"));
      expect(holder.title).not.toContain("Don't");
      expect(
        shown
          .filter(({ summary }) => summary.includes("Push to main"))
          .map(({ title, summary }) => title + summary)
          .join(),
      ).toContain("Don't");
    },
  );

  test("case 54: a decision record is one memory, with its status and successor", async () => {
    const nygard = (title, day, status, decision) =>
      `# ${title}\n\nDate: ${day}\n\n## Status\n\n${status}\n\n## Context\n\nWe need a store.\n\n## Decision\n\n${decision}\n\n## Consequences\n\nNone.\n`;
    const made = await imported({
      "docs/adr/0001-mysql.md": nygard(
        "1. Use MySQL",
        "2025-01-02",
        "Superseded by [2. Use Postgres](0002-postgres.md)",
        "We will use MySQL.",
      ),
      "docs/adr/0002-postgres.md": nygard(
        "2. Use Postgres",
        "2025-03-04",
        "Accepted\n\nSupersedes [1. Use MySQL](0001-mysql.md)",
        "We will use Postgres.",
      ),
      "docs/adr/0003-mongo.md":
        '---\nstatus: rejected\ndate: 2025-05-06\n---\n# Use Mongo\n\n## Decision Outcome\n\nChosen option: "Mongo", because it is there.\n',
    });
    expect(made.shown).toMatchObject([
      { title: "Use MySQL", status: "superseded", supersededBy: [made.shown[1].id] },
      { summary: "We will use Postgres.", status: "active", type: "decision", fields: { created: "2025-03-04" } },
      { title: "Use Mongo", status: "deprecated" },
    ]);
    expect([made.json(["validate"]).findings, made.json(["import"]).diff]).toEqual([[], ""]);
  });

  test.each([
    ["❌ Rejected", "deprecated"],
    ["- 2020-01-01: Accepted\n- 2021-03-01: Deprecated", "deprecated"],
    ["Not accepted", "deprecated"],
    ["Proposed in May\n\n✅ Accepted in June", "active"],
  ])("a decision record whose status is %j is %s", async (stated, status) => {
    const text = `# 9. Use Kafka\n\n## Status\n\n${stated}\n\n## Decision\n\nWe will use Kafka.\n`;
    expect((await imported({ "docs/adr/0009-kafka.md": text })).shown).toMatchObject([{ status }]);
  });

  test("a redacted address leaves its code span closed", async () => {
    const address = `mysql://root:${"dv9".repeat(4)}Xq@127.0.0.1:3306/app`;
    const { shown } = await imported({ "AGENTS.md": `Always use \`${address}\` locally.\n` });
    expect(shown[0].summary + shown[0].body).toMatch(/`[^`]*REDACTED[^`]*` locally/);
  });

  test.each([
    [".gemini/GEMINI.md", "", "core", undefined],
    [".kiro/steering/tech.md", "", "core", undefined],
    [".kiro/steering/db.md", '---\ninclusion: fileMatch\nfileMatchPattern: "db/**"\n---\n', "learnings", ["db/**"]],
    [".windsurf/rules/spec.md", "---\ntrigger: glob\nglobs: **/*.spec.ts\n---\n", "learnings", ["**/*.spec.ts"]],
    [".windsurf/rules/ask.md", "---\ntrigger: manual\n---\n", "learnings", undefined],
    [".roo/rules/01.md", "", "core", undefined],
    [".roo/rules-debug/01.md", "", "learnings", undefined],
    [".junie/guidelines.md", "", "core", undefined],
    [".serena/memories/style.md", "", "learnings", undefined],
  ])("cases 55 and 56: %s is found by a bare import", async (path, header, layer, paths) => {
    const { shown } = await imported({ [path]: `${header}Never push to the main branch.\n` });
    expect(shown.map((memory) => [memory.layer, memory.fields.paths])).toEqual([[layer, paths]]);
  });

  test("case 57: a callout's summary is the sentence under it, and an embed leaves no broken link", async () => {
    const made = await imported(
      {
        "n/a.md": "> [!warning] Careful\n> The cache must be flushed first.\n\n![[b]] ![[chart.png]]\n",
        "n/b.md": "Flushing takes a minute.\n",
      },
      ["n"],
    );
    expect(made.shown[0]).toMatchObject({
      summary: "The cache must be flushed first.",
      body: expect.stringContaining(`\n[[${made.shown[1].id}|b]] \`chart.png\``),
    });
    expect(made.json(["validate"]).findings).toEqual([]);
  });

  test("case 58: a name that another folder still has is not gone", async () => {
    const made = await shop(
      { "conftest.py": "a", "tests/conftest.py": "b" },
      { "learnings/f.md": note({ id: "f" }, "Fixtures live in `conftest.py`.") },
    );
    made.git("rm", "-q", "conftest.py");
    made.commit();
    expect(made.json(["validate"]).findings).toEqual([]);
    made.git("rm", "-q", "tests/conftest.py");
    const [{ fix }] = made.json(["status"]).problems;
    made.run(fix.split(" ").slice(1));
    expect(made.json(["status"]).problems).toEqual([]);
  });

  test("case 59: an edit of an imported file is named, and its remedy clears it", async () => {
    const made = await imported({ "AGENTS.md": `## Style\n\n${ALWAYS}\n` });
    made.commit();
    made.edit("AGENTS.md", "100", "120");
    expect(made.run(["diff"]).stdout).toContain("AGENTS.md has changed since it was imported");
    expect(made.json(["status"]).problems).toMatchObject([{ kind: "drift", fix: "memrepo import AGENTS.md" }]);
    made.run(["import", "AGENTS.md"]);
    expect([made.json(["status"]).problems, made.run(["load"]).stdout.match(/\d+ characters/g)]).toEqual([
      [],
      ["120 characters"],
    ]);
  });
});
