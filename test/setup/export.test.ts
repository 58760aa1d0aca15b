import { cpSync, existsSync, rmSync, symlinkSync } from "node:fs";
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
  const start = agent.start();
  expect(start).toContain(REST);
  expect(start).not.toMatch(/100 characters|tabs/);
  expect(agent.read("db/001.sql")).not.toMatch(/100 characters|tabs|forwards/);
  expect(session(made, { turn_id: "1" }).start()).toMatch(/tabs.*100 characters|100 characters.*tabs/s);
  made.edit(".agent-memory/memories/core/rule.md", "100", "120");
  expect(session(made).start()).toContain("120 characters");
  expect(made.json(["export", "--check"])).toMatchObject({ exit: 1, stale: ["CLAUDE.md"] });
  expect(made.json(["status"]).problems).toMatchObject([{ kind: "drift", fix: "memrepo export" }]);
});

describe("an export is generated", () => {
  const BODY =
    "* Clean *only* gen/* and src/**/*.ts\n* Run `make  all`, then build /tmp\n\n|a|b|\n|-|-|\n\nSee https://example.com.";
  const core = (id, summary = `Rule ${id} holds.`) => ({ [`core/${id}.md`]: note({ id, layer: "core", summary }, "") });
  const learnt = (id, fields = {}) => ({ [`learnings/${id}.md`]: note({ id, ...fields }) });
  async function exported(targets = ["agents-md", "claude-code"]) {
    const memories = { ...MEMORIES, "core/clean.md": note({ id: "clean", layer: "core" }, BODY) };
    const made = await shop({ "AGENTS.md": "# Shop\n" }, memories);
    const { files } = await made.memory.export(targets);
    made.commit();
    return { ...made, ruleFile: files.find(({ path }) => path.includes("/db-"))?.path };
  }

  test("case 79: formatters are asked to pass over the block, and what they do to it is no edit", async () => {
    const { memory, edit, read, ruleFile } = await exported();
    expect(read("AGENTS.md")).toMatch(
      /lint-disable -->\n.*ignore-start.*Clean.*ignore-end -->\n<!-- markdownlint-restore/s,
    );
    // As Prettier and markdownlint write it where those comments do not stop them.
    const formatted =
      "- Clean _only_ gen/\\* and\n  src/\\*_/_.ts\n- Run `make  all`, then build /tmp\n\n| a   | b   |\n| --- | --- |\n\nSee <https://example.com>.";
    edit("AGENTS.md", BODY, formatted);
    edit("AGENTS.md", /\n/g, "\r\n");
    edit("AGENTS.md", /-->\r\n/g, "-->\r\n\r\n");
    edit(ruleFile, '\n  - "db/**"', " ['db/**']");
    expect(await memory.export()).toMatchObject({ stale: [], edits: [] });
    expect(read("AGENTS.md")).toContain("_only_");
  });

  test.each([
    ["a wider glob", "gen/*", "gen/**", "core/clean.md"],
    ["a lost space", "build /tmp", "build/tmp", "core/clean.md"],
    ["a change in code", "make  all", "make all", "core/clean.md"],
    ["a new rule", ALWAYS, `${ALWAYS}\n- Never push on a Friday.`, "core/rule.md"],
    ["a deleted text", /.*100 characters.*\n/, "", "core/rule.md"],
    ["a deleted rule", /<!--.*\n.*100 characters.*\n/, "", "core/rule.md"],
    ["a glob in the index", "`db/**`", "`db/*`", "learnings/sql.md"],
    ["a glob in a header", '"db/**"', '"sql/**"', "learnings/sql.md"],
    ["a line at the top", "<!-- memrepo:state", "Never push.\n<!-- memrepo:state", "outside the block"],
    ["a line at the end", "<!-- memrepo:export:end", "Never push.\n<!-- memrepo:export:end", "by hand"],
  ])("case 80: %s is refused with the memory to change, and force overwrites it", async (what, from, to, named) => {
    const { memory, edit, git, ruleFile } = await exported();
    const path = what.includes("header") ? ruleFile : "AGENTS.md";
    edit(path, from, to);
    const edited = git("diff");
    for (const remove of [false, true]) await expect(memory.export({ remove })).rejects.toThrow(named);
    expect(git("diff")).toBe(edited);
    expect(await memory.export({ check: true })).toMatchObject({ stale: [path], edits: [{ path }] });
    await memory.export({ force: true });
    expect(git("status", "--porcelain")).toBe("");
  });

  test("case 80: an edit exits with 1 and shows in diff, until the memory says the same", async () => {
    const { memory, edit, run } = await exported();
    edit("AGENTS.md", "100", "120");
    expect(run(["export"]).status).toBe(1);
    expect((await memory.diff()).drift).toMatchObject([{ path: "AGENTS.md", fix: "memrepo export --force" }]);
    edit(".agent-memory/memories/core/rule.md", "100", "120");
    expect((await memory.export()).stale).toEqual(["AGENTS.md"]);
  });

  test("case 81: every target is renewed after a merge, however each hunk is resolved", async () => {
    const made = await exported();
    const { memory, git, read, write } = made;
    const base = git("rev-parse", "HEAD");
    for (const [side, changes] of Object.entries({
      theirs: { ...core("d1"), ...learnt("t1"), ...learnt("web", { status: "deprecated" }) },
      ours: { ...core("d2"), ...learnt("t2"), ...core("rule", "Keep lines short.") },
    })) {
      git("switch", "-qc", side, base);
      made.writeMemories(changes);
      await memory.export(side === "theirs" ? "cursor" : []);
      made.commit();
    }
    expect(() => git("merge", "theirs")).toThrow();
    git("checkout", "--theirs", ".claude");
    const pieces = read("AGENTS.md").split(/^<{7}.*\n([\s\S]*?)^={7}\n([\s\S]*?)^>{7}.*\n/m);
    const hunks = (pieces.length - 1) / 3;
    expect(hunks).toBeGreaterThan(1);
    const results = new Set();
    for (let choice = 0; choice < 3 ** hunks; choice++) {
      // In each hunk, the choice drops one side, the other or neither.
      const isKept = (_, at) => at % 3 === 0 || Math.floor(choice / 3 ** Math.floor(at / 3)) % 3 !== at % 3;
      write({ "AGENTS.md": pieces.filter(isKept).join("") });
      expect((await memory.export()).targets).toEqual(["agents-md", "claude-code", "cursor"]);
      results.add(read("AGENTS.md"));
    }
    expect([...results]).toEqual([expect.stringMatching(/Rule d1.*Rule d2.*lines short.*t1\.md.*t2\.md/s)]);
  });

  test("case 81: a reverted file is renewed, and a retired rule leaves no file behind", async () => {
    const made = await shop({ "AGENTS.md": "# Shop\n", ".gitignore": "db/GEMINI.md\n" });
    await made.memory.export(["agents-md", "gemini-cli", "cursor"]);
    made.git("checkout", "AGENTS.md");
    made.edit(".agent-memory/memories/learnings/sql.md", "status: active", "status: deprecated");
    const { files } = await made.memory.export();
    expect(files.filter(({ change }) => change === "removed").map(({ path }) => path)).toEqual([
      expect.stringMatching(/^.cursor.*\/db-/),
      "db/GEMINI.md",
    ]);
    expect(made.read("AGENTS.md")).toContain(ALWAYS);
  });

  test("the targets are remembered while there is no rule", async () => {
    const made = await shop({}, {});
    await made.memory.export("gemini-cli");
    made.writeMemories(core("d1"));
    expect((await made.memory.export()).stale).toEqual(["GEMINI.md"]);
  });

  test("case 82: a missing root of extends is refused", async () => {
    const { memory, write, git } = await exported();
    write({ ".agent-memory/config.yaml": "extends: [vendor/org]\n" });
    await expect(memory.export()).rejects.toThrow(/rules would be lost.*vendor\/org/);
    expect(git("diff", "--name-only")).toBe(".agent-memory/config.yaml");
  });

  test("case 83: a link that git checked out as a plain file gives the same export, and is never written", async () => {
    const made = await shop({ "AGENTS.md": "# Shop\n" });
    const links = ["CLAUDE.md", "GEMINI.md"];
    for (const link of links) symlinkSync("AGENTS.md", join(made.dir, link));
    made.commit();
    const { diff } = await made.memory.export(ALL, { dryRun: true });
    made.git("config", "core.symlinks", "false");
    for (const link of links) rmSync(join(made.dir, link));
    made.git("checkout", ".");
    expect((await made.memory.export(ALL)).diff).toBe(diff);
    expect(links.map(made.read)).toEqual(["AGENTS.md", "AGENTS.md"]);
  });

  test("case 84: no word reads as an import, and each host gets the same files or the scope in words", async () => {
    const made = await shop(
      { "api/AGENTS.md": "# API\n" },
      {
        ...core("types", "Install @types/node, read **@README.md**, and ask a@b.example about `@x/y`."),
        ...learnt("route", { paths: '["app/[id]/**"]' }),
        ...learnt("orbs", { paths: "[.circleci]" }),
        ...learnt("auth", { paths: '["api/**", "!api/public/**"]' }),
      },
    );
    const { diff } = await made.memory.export(ALL);
    for (const text of [
      "Install `@types/node`, read **`@README.md`**, and ask a@b.example about `@x/y`.",
      '  - "app/\\\\[id\\\\]/**"',
      'applyTo: "app/[[]id]/**,',
      "globs: **/.circleci,.circleci/**",
    ])
      expect(diff).toContain(text);
    expect(diff.split("only for `api/**`, except `api/public/**`.")).toHaveLength(4);
    expect([made.read("api/AGENTS.md"), made.has("api/GEMINI.md")]).toEqual(["# API\n", false]);
  });

  test("case 74: a rule on request or for one agent is not everyone's, and a guessed trigger limits nothing", async () => {
    const made = await shop(
      {},
      {
        "core/asked.md": note({ id: "asked", layer: "core", ring: 2 }),
        "core/one.md": note({ id: "one", layer: "core", applies_to: "[copilot]", summary: ALWAYS }),
        ...learnt("guessed", { paths: '["db/**"]', placed_by: "import", summary: SQL }),
      },
    );
    const { files, diff } = await made.memory.export(ALL);
    const holders = (text) => files.map(({ path }) => path).filter((path) => made.read(path).includes(text));
    expect([holders("About one"), holders(SQL)]).toEqual([[".github/copilot-instructions.md"], ["AGENTS.md"]]);
    expect(diff).not.toContain("asked");
  });

  test("case 72: another tool's block, and the export of a fixture or of a nested root, keep every byte", async () => {
    const [inner, other] = [await exported(), "<!-- BEGIN:x -->\n* Theirs  \n<!-- END:x -->\n"];
    const made = await shop({ "AGENTS.md": other, "fixtures/AGENTS.md": inner.read("AGENTS.md") });
    for (const name of ["AGENTS.md", ".agent-memory"])
      cpSync(join(inner.dir, name), join(made.dir, "db", name), { recursive: true });
    made.commit();
    await made.memory.export();
    expect([made.git("diff", "--name-only"), made.read("AGENTS.md").startsWith(other)]).toEqual(["AGENTS.md", true]);
    await made.memory.export({ remove: true });
    expect(made.git("status", "--porcelain")).toBe("");
  });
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

test("in a long file the block comes first, where Codex still reads, and comes out again", async () => {
  const text = `\n${"Be kind. ".repeat(4000)}\n`;
  const { memory, read } = await shop({ "AGENTS.md": text });
  expect((await memory.export()).warnings).toEqual([expect.stringContaining("32 KiB")]);
  expect(read("AGENTS.md")).toMatch(/^<!-- memrepo/);
  await memory.export({ remove: true });
  expect(read("AGENTS.md")).toBe(text);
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
  expect(made.json(["export", "agents-md", "claude-code"]).warnings.join()).toContain(
    "git add -f .claude/rules/memrepo/",
  );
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
    const made = await shop({ "conftest.py": "a", "tests/conftest.py": "b" }, {});
    made.writeMemories({ "learnings/f.md": note({ id: "f" }, "Fixtures live in `conftest.py`.") });
    made.commit();
    made.git("rm", "-q", "conftest.py");
    made.commit();
    expect(made.json(["validate"]).findings).toEqual([]);
    made.git("rm", "-q", "tests/conftest.py");
    expect(made.json(["status"]).problems).toMatchObject([{ kind: "stale-mention", id: "f" }]);
    made.run(["revalidate", "f"]);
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

test("a rule that a kept file gives only for other files is still exported", async () => {
  const { memory, read } = await shop({ ".cursor/rules/db.mdc": `---\nglobs: db/**\n---\n\n${ALWAYS}\n` });
  await memory.export(["cursor"]);
  expect(read(".cursor/rules/memrepo/always.mdc")).toContain(ALWAYS);
});
