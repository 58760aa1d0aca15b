import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { note, project, tempDir } from "../support/project.js";

const ALWAYS = "Keep each line under 100 characters.";
const SQL = "Migrations only ever go forwards.";
const REST = "Refund rounding is half to even, as the bank does it.";
const MEMORIES = {
  "core/rule.md": note({ id: "rule", layer: "core", title: "Line length", summary: ALWAYS }),
  "learnings/sql.md": note({ id: "sql", summary: SQL, paths: '["db/**"]' }),
  "learnings/rest.md": note({ id: "rest", summary: REST }),
  "learnings/old.md": note({ id: "old", status: "deprecated" }),
};

async function shop(files = {}, memories = MEMORIES as object) {
  const made = await project(memories);
  made.write({ "db/001.sql": "", "a.ts": "", ...files });
  made.commit();
  return made;
}

test("eject leaves plain files with every rule, no hook, and the private state", async () => {
  const made = await shop({ "CLAUDE.md": "Be brief.\n" });
  for (const args of [
    ["connect", "claude-code", "codex"],
    ["connect", "cursor", "--local"],
    ["export", "cursor"],
    ["add", "I like tea.", "--layer", "personal"],
  ])
    made.run(args);
  expect(made.run(["eject"]).stdout).toContain(".git/memrepo");
  expect(made.git("status", "--porcelain", "--ignored", "--", ".", ":!.agent-memory").split("\n")).toEqual([
    " M CLAUDE.md",
    "?? AGENTS.md",
  ]);
  expect(made.read("CLAUDE.md")).toBe("Be brief.\n\n@AGENTS.md\n");
  for (const text of [ALWAYS, SQL, REST, "(This is for `db/**`.)"]) expect(made.read("AGENTS.md")).toContain(text);
  expect(made.read("AGENTS.md")).not.toMatch(/memrepo|tea|About old/);
  expect(made.json(["list", "--layer", "personal"]).memories).toHaveLength(1);
});

test("a rule keeps its subject: its headings stay below it, a guessed scope limits nothing, and commands are named", async () => {
  const guessed = { id: "legacy", title: "Legacy app only", paths: '["db/**"]', placed_by: "import" };
  const made = await shop(
    {},
    {
      "learnings/legacy.md": note(guessed, "### Style\n\nUse var.\n\n```sh\n# a comment\n```"),
      "learnings/backup.md": note({ id: "backup", summary: "Take a backup first.", commands: "[prisma migrate]" }),
    },
  );
  await made.memory.export("claude-code");
  expect(made.read("CLAUDE.md")).toContain("Use var.");
  await made.memory.eject();
  expect(made.read("AGENTS.md")).toContain("Take a backup first. (This is for `prisma migrate`.)");
  expect(made.read("AGENTS.md")).toMatch(
    /### Legacy app only\n.*\n#### Style\n\nUse var.\n\n```sh\n# a comment\n```\n$/s,
  );
});

describe("case 78: after the first release's import --replace", () => {
  const FILES = {
    "AGENTS.md":
      "# Shop\n\n@docs/style.md\n\n## Git\n\n* Never push to main.\n* Sign **every** commit.\n\n---\n\n## 测试\n\n必须先写测试。\n\n<!-- BEGIN:x -->\n<!-- END:x -->\n",
    "db/AGENTS.md": "# Database\n\nCopy [the first one](./001.sql), and never edit `gen/*`.\n",
    ".cursor/rules/web.mdc": "---\nglobs: web/*.{ts,tsx}\nalwaysApply: false\n---\n## 测试\n\n必须先写测试。\n",
    ".cursor/rules/ask.mdc": "---\ndescription: Releases\nalwaysApply: false\n---\nTag a release by hand.\n",
  };
  const imported = (id, source, fields, body = "") => ({
    [`${fields.layer ?? "learnings"}/${id}.md`]: note(
      {
        id,
        source: JSON.stringify(source),
        imported: JSON.stringify(source.map((place) => ({ file: place.split(":")[0], hash: "0123456789" }))),
        ...fields,
      },
      body,
    ),
  });
  const TAKEN = {
    ...imported("git", ["AGENTS.md:5-8"], {
      layer: "core",
      title: '"Shop: Git"',
      summary: "Never push to main. Sign every commit.",
    }),
    ...imported("tests", ["AGENTS.md:12-14", ".cursor/rules/web.mdc:5-7"], {
      title: "测试",
      summary: "必须先写测试。",
      paths: '["**/*.ts"]',
      placed_by: "import",
    }),
    ...imported("db", ["db/AGENTS.md:1-3"], {
      title: "Database",
      summary: "Copy [the first one](../../../db/001.sql), and never edit `gen/*`.",
      paths: '["db/**"]',
    }),
    ...imported("ask", [".cursor/rules/ask.mdc:5"], { title: "Ask", summary: "Releases" }, "Tag a release by hand."),
  };

  async function takenOver({ save = (text): string | Buffer => text, hasHistory = true } = {}) {
    const saved = (files) => Object.fromEntries(Object.entries(files).map(([path, text]) => [path, save(text)]));
    const made = await shop(hasHistory ? saved(FILES) : {}, {});
    if (hasHistory) made.git("rm", "-rq", ".cursor");
    made.write(
      saved({
        "AGENTS.md": "# Shop\n\n@docs/style.md\n\n<!-- BEGIN:x -->\n<!-- END:x -->\n",
        "db/AGENTS.md": "# Database\n",
      }),
    );
    made.writeMemories(TAKEN);
    await made.memory.export(["agents-md", "cursor"]);
    made.commit();
    const edit = (path, from, to) => made.write({ [path]: made.read(path).replace(from, to) });
    return { ...made, edit, editMemory: (path, from, to) => edit(`.agent-memory/memories/${path}.md`, from, to) };
  }

  test.each([
    ["plain", (text) => Buffer.from(text)],
    ["with a byte-order mark and Windows line ends", (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`)],
    ["as UTF-16 with no final newline", (text) => Buffer.from(`\uFEFF${text.trimEnd()}`, "utf16le")],
  ])("files saved %s come back byte for byte, once", async (_, save) => {
    const { memory, dir, git } = await takenOver({ save });
    expect((await memory.eject()).warnings).toEqual([]);
    for (const [path, text] of Object.entries(FILES)) expect(readFileSync(join(dir, path))).toEqual(save(text));
    git("add", "-A");
    expect(git("diff", "--cached", "--name-only", "HEAD~", "--", ".", ":!.agent-memory")).toBe("");
    expect((await memory.status()).problems.filter(({ kind }) => kind === "drift")).toEqual([]);
    expect((await memory.eject()).written).toBe(false);
  });

  test("an edit, a successor, a retirement, an expiry and the team's newer text all show", async () => {
    const { memory, read, edit, editMemory, writeMemories, dir } = await takenOver();
    editMemory("learnings/db", "gen/*", "gen/**");
    editMemory("learnings/db", '["db/**"]', '["db/**", "!db/old/**"]\nexpires: 2999-01-01');
    writeMemories({
      "core/new.md": note({ id: "new", layer: "core", title: "Git", summary: "Rebase.", supersedes: "[git]" }),
    });
    await memory.retire("ask");
    edit("AGENTS.md", "@docs/style.md\n", "Welcome.\n");
    const block = "\n<!-- BEGIN:y -->\n\n## Theirs\n\n<!-- END:y -->\n";
    edit("db/AGENTS.md", "# Database\n", `# Database\n${block}`);
    await memory.eject();
    expect(read("AGENTS.md")).toBe(
      FILES["AGENTS.md"].replace("@docs/style.md", "Welcome.").replace(/\* Never.*\n.*/, "Rebase."),
    );
    expect(read("db/AGENTS.md")).toBe(
      "# Database\n\nCopy [the first one](001.sql), and never edit `gen/**`.\n\n(This is for `db/**`, except `db/old/**`. It holds until 2999-01-01.)\n".concat(
        block,
      ),
    );
    expect(existsSync(join(dir, ".cursor/rules/ask.mdc"))).toBe(false);
  });

  test("without git's history, each rule is written from memory, in its place", async () => {
    const { memory, read } = await takenOver({ hasHistory: false });
    expect((await memory.eject()).warnings).toContainEqual(expect.stringContaining("ask.mdc has a new header"));
    expect(read("AGENTS.md")).toBe(
      "# Shop\n\n@docs/style.md\n\n## Shop: Git\n\nNever push to main. Sign every commit.\n\n<!-- BEGIN:x -->\n<!-- END:x -->\n\n## 测试\n\n必须先写测试。\n",
    );
    expect(read("db/AGENTS.md")).toBe(FILES["db/AGENTS.md"].replace("./", ""));
    expect(read(".cursor/rules/ask.mdc")).toMatch(/^---\ndescription: "Ask"\n---\n.*by hand/s);
  });

  test("status names a guessed trigger until revalidate or move settles it", async () => {
    const { memory, git } = await takenOver();
    expect(await memory.status()).toMatchObject({
      guessed: ["tests"],
      problems: expect.arrayContaining([expect.objectContaining({ kind: "guessed", fix: "memrepo revalidate tests" })]),
    });
    await memory.revalidate("tests");
    expect([(await memory.status()).guessed, (await memory.show("tests")).fields.paths]).toEqual([[], ["**/*.ts"]]);
    git("checkout", ".");
    await memory.move("tests", "core");
    expect([(await memory.status()).guessed, (await memory.show("tests")).fields.paths]).toEqual([[], undefined]);
  });
});

describe("after today's import", () => {
  const FILES = {
    "AGENTS.md": `# Shop\n\n## Style\n\n${ALWAYS}\n\n## Money\n\n${REST}\n`,
    ".claude/rules/sql.md": `---\npaths: ["db/**"]\n---\n<!-- From the wiki. -->\n\n# SQL\n\n${SQL}\n\n## Run\n\n~~~sh\nmake db\n~~~\n`,
    ".cursor/rules/ask.mdc": "---\nalwaysApply: false\n---\nTag a release by hand.\n",
    ".github/instructions/review.instructions.md":
      '---\napplyTo: "**"\nexcludeAgent: coding-agent\n---\nPraise one thing in each review.\n',
  };
  async function imported() {
    const made = await shop(FILES, {});
    await made.memory.import();
    made.commit();
    return made;
  }

  test("case 74: deleted sources come back as they were, and kept ones get nothing twice", async () => {
    const { memory, git, commit } = await imported();
    expect((await memory.eject({ dryRun: true })).files).toEqual([]);
    git("rm", "-q", ...Object.keys(FILES));
    commit();
    await memory.eject();
    git("add", "-A");
    expect(git("diff", "--cached", "HEAD~", "--", ".", ":!.agent-memory")).toBe("");
  });

  test("a section that was changed in its file stays so, and a deleted one comes back", async () => {
    const { memory, read, write } = await imported();
    const changed = FILES["AGENTS.md"].replace("100", "120");
    write({ "AGENTS.md": changed.replace(/\n## Money.*/s, "") });
    expect((await memory.eject()).warnings).toEqual([expect.stringContaining("another wording")]);
    expect([read("AGENTS.md"), (await memory.status()).problems]).toEqual([changed, []]);
  });
});

test("case 74: a rule for one agent or on request never becomes everyone's, and a guard is named", async () => {
  const { memory, read } = await shop(
    {},
    {
      "platform/one.md": note({
        id: "one",
        layer: "platform",
        scope: "runtime",
        applies_to: "cursor",
        summary: ALWAYS,
      }),
      "learnings/ask.md": note({ id: "ask", ring: 2, summary: REST }),
      "learnings/sql.md": note({ id: "sql", summary: SQL, guard: "{ command: rollback }" }),
    },
  );
  expect((await memory.eject()).warnings).toEqual([expect.stringMatching(/guard of sql.*rollback/)]);
  expect(read("AGENTS.md")).not.toMatch(/100 characters|rounding/);
  expect([read(".cursor/rules/cursor-only.mdc"), read(".agents/notes.md")]).toEqual([
    expect.stringMatching(/alwaysApply: true.*100 characters/s),
    expect.stringContaining(REST),
  ]);
});

test("case 72: a source that is no instruction file of the project is never written, and every byte stays", async () => {
  const outside = tempDir();
  const files = {
    "AGENTS.md": "<!-- BEGIN:x -->\nTheirs.  \n<!-- END:x -->\n",
    ".github/workflows/ci.yml": "on: push\n",
  };
  const sources = [
    `${outside}/AGENTS.md`,
    "out/AGENTS.md",
    ".git/AGENTS.md",
    "CLAUDE.local.md",
    "a.ts",
    ".github/workflows/ci.yml",
  ];
  const source = JSON.stringify(sources.map((file) => `${file}:1`));
  const made = await shop(files, { "core/rule.md": note({ id: "rule", layer: "core", summary: ALWAYS, source }) });
  symlinkSync(outside, join(made.dir, "out"));
  symlinkSync("a.ts", join(made.dir, "CLAUDE.local.md"));
  made.commit();
  expect((await made.memory.eject()).files).toEqual([{ path: "AGENTS.md", change: "changed" }]);
  expect(made.read("AGENTS.md").startsWith(files["AGENTS.md"])).toBe(true);
  expect([made.read("AGENTS.md").includes(ALWAYS), readdirSync(outside)]).toEqual([true, []]);
});
