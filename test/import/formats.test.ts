import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { readSource } from "../../src/import/formats/index.js";
import { findSources } from "../../src/import/sources/index.js";
import { readRoot } from "../../src/store/root.js";
import { folder, project } from "../support/project.js";

const RULE = "Never push to the main branch.";
const FACT = "The ledger keeps refunds for seven years.";

/** Reads the project's own files, or the named ones, and gives each piece as "where it holds: summary". */
async function reading(repo, ...named) {
  const found = await findSources(
    await readRoot(repo.root),
    named.map((path) => join(repo.dir, path)),
  );
  const read = found.sources.map((source) => ({ ...source, ...readSource(source) }));
  const pieces = read.flatMap((source) => source.pieces);
  const told = pieces.map(({ destination, paths = [], onRequest, agent, summary }) => {
    const reach = [destination, ...paths, onRequest && "on request", agent && `for ${agent}`];
    return `${reach.filter(Boolean).join(" ")}: ${summary}`;
  });
  const inFiles = read.flatMap(({ name, skipped }) => skipped.map(({ reason }) => `${name}: ${reason}`));
  const skipped = [...found.skipped.map(({ source, reason }) => `${source}: ${reason}`), ...inFiles];
  return { told, pieces, skipped, tracked: Object.fromEntries(read.map(({ name, tracked }) => [name, tracked])) };
}

async function withFiles(files) {
  const repo = await project();
  repo.write(files);
  return repo;
}

test.each([
  ["GEMINI.md", RULE, "always"],
  ["api/AGENTS.md", RULE, "learnings api/**"],
  ["CLAUDE.local.md", RULE, "personal"],
  [".claude/rules/db.md", `---\npaths:\n  - "db/**"\n---\n${RULE}`, "learnings db/**"],
  [".cursorrules", RULE, "always"],
  [".cursor/rules/a.mdc", `---\nglobs: src/**\nalwaysApply: true\n---\n${RULE}`, "always"],
  [".cursor/rules/a.mdc", `---\nglobs: **/*.{ts,tsx}, docs/**\n---\n${RULE}`, "learnings **/*.{ts,tsx} docs/**"],
  [".cursor/rules/a.mdc", `${RULE}\n\n---\nglobs: src/**\n---\n`, "learnings src/**"],
  [".cursor/rules/a.mdc", `---\nglobs: src/**\n\n${RULE}`, "learnings src/**"],
  [".github/copilot-instructions.md", RULE, "always"],
  [".github/instructions/py.instructions.md", `---\napplyTo: "**/*.py,bin/*"\n---\n${RULE}`, "learnings **/*.py bin/*"],
  [".clinerules", RULE, "always"],
  [".clinerules/git.md", RULE, "always"],
  [".clinerules/workflows/ship.md", RULE, "learnings on request"],
  [".serena/memories/git.md", RULE, "learnings on request"],
  ["memory-bank/progress.md", RULE, "sessions"],
  ["memory-bank/techContext.md", RULE, "always"],
])("%s with %j goes to %s", async (path, text, place) => {
  expect((await reading(await withFiles({ [path]: text }))).told).toEqual([`${place}: ${RULE}`]);
});

test("row 73: every section of an always-loaded file is always-on, whatever it says", async () => {
  const text = `# Agent Guide\n\n## Scope\n\n${FACT}\n\n## About me\n\nI live in Lisbon.\n`;
  const { told } = await reading(await withFiles({ "AGENTS.md": text, "src/agent/run.ts": "" }));
  expect(told).toEqual([`always: ${FACT}`, "always: I live in Lisbon."]);
});

test.each([
  [".cursor/rules/a.mdc", "alwaysApply: false", "learnings on request"],
  ["api/.cursor/rules/a.mdc", "alwaysApply: false", "learnings on request"],
  [
    ".github/instructions/a.instructions.md",
    'applyTo: "**"\nexcludeAgent: coding-agent',
    "learnings on request for copilot",
  ],
  [".github/instructions/a.instructions.md", 'applyTo: "**"\nexcludeAgent: code-review', "always for copilot"],
])("row 74: %s with %j is no standing rule for everyone", async (path, header, reach) => {
  expect((await reading(await withFiles({ [path]: `---\n${header}\n---\n${RULE}` }))).told).toEqual([
    `${reach}: ${RULE}`,
  ]);
});

test("an @file has the reach of each file that pulls it in, and a linked file has none", async () => {
  const repo = await withFiles({
    "AGENTS.md": `${FACT} See [the guide](docs/guide.md).\n\n## Git\n\n@docs/git.md`,
    "CLAUDE.md": "# CLAUDE.md\n\n@AGENTS.md\n",
    "api/CLAUDE.md": "@../docs/http.md",
    "web/CLAUDE.md": "@../docs/http.md\n\n@missing.md",
    "docs/git.md": RULE,
    "docs/http.md": "@errors.md",
    "docs/errors.md": "Errors are JSON.",
    "docs/guide.md": "Start here.",
  });
  symlinkSync("AGENTS.md", join(repo.dir, "GEMINI.md"));
  const { told, skipped } = await reading(repo);
  expect(told).toEqual([`always: ${FACT}`, `always: ${RULE}`, "learnings api/** web/**: Errors are JSON."]);
  expect(skipped).toContain("GEMINI.md: it is a link to AGENTS.md, which is read once");
  expect(skipped).toContain("web/CLAUDE.md: it only points to missing.md, which does not exist");
  expect((await reading(repo, "docs/guide.md")).told).toEqual(["learnings: Start here."]);
});

test("row 71: a file that git ignores is not the team's, and a new one is", async () => {
  const files = ["AGENTS.md", "CLAUDE.md", "api/AGENTS.md", "api/CLAUDE.md", ".cursor/rules/a.mdc"];
  const repo = await withFiles({
    ".gitignore": "CLAUDE.md\n.cursor/\n",
    ...Object.fromEntries(files.map((file) => [file, RULE])),
  });
  const { tracked } = await reading(repo);
  expect(files.map((file) => tracked[file])).toEqual([true, false, true, false, false]);
});

test("row 72: a bare import names and leaves out what the team did not write, and naming it takes it", async () => {
  const others = {
    "CLAUDE.md": `<!-- Generated by Ruler -->\n\n${FACT}`,
    ".claude/skills/pdf/AGENTS.md": FACT,
    "test/fixtures/app/AGENTS.md": FACT,
    "vendor/lib/AGENTS.md": FACT,
  };
  const repo = await withFiles({
    "AGENTS.md": `${RULE}\n\n<!-- BEGIN:x -->\n## X\n${FACT}\n<!-- END:x -->\n`,
    ...others,
  });
  const { pieces, skipped } = await reading(repo);
  expect(pieces.map(({ body }) => body)).toEqual([RULE]);
  expect(skipped.toSorted()).toEqual([
    ".claude/skills/pdf/AGENTS.md: it belongs to an installed skill",
    "AGENTS.md: x wrote it",
    "CLAUDE.md: it says that it is generated",
    "test/fixtures/app/AGENTS.md: it belongs to a test fixture",
    "vendor/lib/AGENTS.md: it belongs to vendored code",
  ]);
  for (const named of ["AGENTS.md", "vendor/lib", ...Object.keys(others)]) {
    expect((await reading(repo, named)).pieces.at(-1)?.summary).toBe(FACT);
  }
});

test("row 76: the summary of a note that opens with a callout is its sentence", async () => {
  const repo = await withFiles({ "a.md": `---\ntags: [git]\n---\n# Git\n\n> [!tip]\n> ${RULE}\n` });
  expect((await reading(repo, "a.md")).pieces).toMatchObject([{ title: "Git", summary: RULE, tags: ["git"] }]);
});

test("a flat memory parts its rules, its days and, until git has it, its user", async () => {
  const repo = await withFiles({
    "MEMORY.md": `## Rules\n\n- ${RULE}\n\n## About me\n\n- I live in Lisbon.\n`,
    "memory/2026-03-02.md": "Moved the mail queue to the new cluster.\n",
    "memory/2026-03-01-consolidated.md": FACT,
  });
  const { told, pieces } = await reading(repo);
  expect(told).toEqual([
    `always: ${RULE}`,
    "personal: I live in Lisbon.",
    `learnings: ${FACT}`,
    "sessions: Moved the mail queue to the new cluster.",
  ]);
  expect(pieces[3].day).toBe("2026-03-02");
  repo.commit();
  expect((await reading(repo)).told[1]).toBe("always: I live in Lisbon.");
});

test("a decision record and an entry of a learnings log each stay one memory", async () => {
  const { pieces } = await reading(
    await withFiles({
      ".learnings/LEARNINGS.md": `## [LRN-20260101-001] git\n\n**Logged**: 2026-01-01\n\n### Summary\n${RULE}\n\n### Details\nIt broke.\n\n---\n`,
      "docs/adr/0001-ledger.md": `# 1. Ledger\n\n## Status\n\nSuperseded by [2](0002-x.md)\n\n## Decision\n\n${FACT} It is the law.\n`,
    }),
  );
  expect(pieces).toMatchObject([
    { summary: RULE, day: "2026-01-01", names: ["LRN-20260101-001"], body: expect.stringMatching(/It broke\.$/) },
    { title: "Ledger", summary: FACT, status: "superseded", successor: "docs/adr#2" },
  ]);
});

test("Basic Memory notes stay whole, with their tags and relations", async () => {
  const note = (title, rest) =>
    `---\ntitle: ${title}\ntype: service\npermalink: ${title.toLowerCase()}\n---\n${rest}\n`;
  const repo = await withFiles({
    "notes/ledger.md": note("Ledger", "- [fact] Books every refund #billing\n- depends_on [[Vault]]"),
    "notes/vault.md": note("Vault", "Holds the signing keys."),
  });
  const { imported } = await repo.memory.import([join(repo.dir, "notes")]);
  const memories = await Promise.all(imported.map(({ id }) => repo.memory.show(id)));
  expect(memories[0].fields).toMatchObject({
    title: "Ledger",
    type: "entity",
    tags: ["billing"],
    relations: [{ type: "depends_on", to: memories[1].id }],
  });
});

describe("a host's own memory gives this project's entries only", () => {
  afterEach(() => vi.unstubAllEnvs());
  function home(files) {
    const made = folder();
    made.write(files);
    for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, made.dir);
  }

  test("Claude Code", async () => {
    const repo = await project();
    const topic = (type, text) => `---\nname: ${type}-note\ndescription: ${text}\nmetadata:\n  type: ${type}\n---\n`;
    const ours = `.claude/projects/${repo.dir.replace(/[^a-zA-Z\d]/g, "-")}/memory`;
    home({
      [`${ours}/MEMORY.md`]: "- [Ledger](ledger.md) — retention\n",
      [`${ours}/ledger.md`]: topic("project", FACT),
      [`${ours}/user.md`]: topic("user", "Likes short answers."),
      ".claude/projects/-srv-other/memory/a.md": topic("project", "The other site is static."),
    });
    const { told, tracked } = await reading(repo);
    expect(told).toEqual([`learnings: ${FACT}`, "personal: Likes short answers."]);
    expect(Object.values(tracked)).toEqual([false, false, false]);
  });

  test("Codex", async () => {
    const repo = await project();
    const group = (cwd, text) =>
      `# Task Group: work\napplies_to: cwd=${cwd}; reuse_rule=always\n\n## Reusable knowledge\n\n- ${text}\n`;
    home({
      ".codex/memories/MEMORY.md": `${group("/srv/other", "The other site is static.")}\n${group(repo.dir, FACT)}`,
    });
    const { told, skipped } = await reading(repo);
    expect(told).toEqual([`learnings: ${FACT}`]);
    expect(skipped[0]).toBe("~/.codex/memories/MEMORY.md: it is about another project");
  });
});
