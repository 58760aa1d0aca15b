import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { folder, project } from "../../support/project.js";

const RULE = "Never push to the main branch.";
const FACT = "The ledger keeps refunds for seven years.";

/** Imports the project's own files, or the named ones, and gives each memory as "layer paths: summary". */
async function importing(repo, ...named) {
  const result = await repo.memory.import(named.map((path) => join(repo.dir, path)));
  const memories = await Promise.all(result.imported.map(({ id }) => repo.memory.show(id)));
  const told = memories.map(({ layer, fields }) => `${[layer, ...(fields.paths ?? [])].join(" ")}: ${fields.summary}`);
  // These projects have no code for the rules' globs to match.
  expect((await repo.memory.validate()).findings.filter(({ rule }) => rule !== "unmatched-path")).toEqual([]);
  expect((await repo.memory.import(named.map((path) => join(repo.dir, path)))).written).toBe(false);
  return { ...result, told, memories };
}

async function withFiles(files) {
  const repo = await project();
  repo.write(files);
  return repo;
}

test.each([
  ["GEMINI.md", RULE, "core"],
  ["api/AGENTS.md", RULE, "learnings api/**"],
  ["CLAUDE.local.md", RULE, "personal"],
  [".claude/rules/db.md", `---\npaths:\n  - "db/**"\n---\n${RULE}`, "learnings db/**"],
  [".cursorrules", RULE, "core"],
  [".cursor/rules/a.mdc", `---\nglobs: src/**\nalwaysApply: true\n---\n${RULE}`, "core"],
  [".cursor/rules/a.mdc", `---\nglobs: **/*.{ts,tsx}, docs/**\n---\n${RULE}`, "learnings **/*.{ts,tsx} docs/**"],
  [".cursor/rules/a.mdc", `${RULE}\n\n---\nglobs: src/**\n---\n`, "learnings src/**"],
  [".cursor/rules/a.mdc", `---\nglobs: src/**\n\n${RULE}`, "learnings src/**"],
  [".cursor/rules/a.mdc", `---\nalwaysApply: false\n---\n${RULE}`, "learnings"],
  [".github/copilot-instructions.md", RULE, "core"],
  [".github/instructions/py.instructions.md", `---\napplyTo: "**/*.py,bin/*"\n---\n${RULE}`, "learnings **/*.py bin/*"],
  [".clinerules", RULE, "core"],
  [".clinerules/git.md", RULE, "core"],
  [".clinerules/workflows/ship.md", RULE, "learnings"],
  ["memory-bank/techContext.md", RULE, "core"],
])("%s with %j goes to %s", async (path, text, place) => {
  expect((await importing(await withFiles({ [path]: text }))).told).toEqual([`${place}: ${RULE}`]);
});

test("a pointer, an import and a link are followed, and read once", async () => {
  const repo = await withFiles({
    "AGENTS.md": `@docs/git.md\n\n${FACT}`,
    "docs/git.md": RULE,
    "CLAUDE.md": "@AGENTS.md\n",
  });
  symlinkSync("AGENTS.md", join(repo.dir, "GEMINI.md"));
  const { told, skipped } = await importing(repo);
  expect(told.toSorted()).toEqual([`core: ${RULE}`, `learnings: ${FACT}`]);
  expect(skipped.map(({ source }) => source)).toEqual(["CLAUDE.md", "GEMINI.md", "AGENTS.md:1"]);
});

test("a flat memory parts its rules, its days and its user", async () => {
  const { told, memories, diff } = await importing(
    await withFiles({
      "MEMORY.md": `## Rules\n\n- ${RULE}\n\n## About me\n\n- I live in Lisbon.\n`,
      "memory/2026-03-02.md": "Moved the mail queue to the new cluster.\n",
      "memory/2026-03-01-consolidated.md": FACT,
    }),
  );
  expect(told).toEqual([
    `core: ${RULE}`,
    "personal: I live in Lisbon.",
    `learnings: ${FACT}`,
    "sessions: Moved the mail queue to the new cluster.",
  ]);
  expect([memories[3].fields.created, diff.includes("Imported `MEMORY.md`")]).toEqual(["2026-03-02", true]);
});

test("Basic Memory notes stay whole, with their tags and relations", async () => {
  const note = (title, rest) =>
    `---\ntitle: ${title}\ntype: service\npermalink: ${title.toLowerCase()}\n---\n${rest}\n`;
  const { memories } = await importing(
    await withFiles({
      "notes/ledger.md": note("Ledger", "- [fact] Books every refund #billing\n- depends_on [[Vault]]"),
      "notes/vault.md": note("Vault", "Holds the signing keys."),
    }),
    "notes",
  );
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
    expect((await importing(repo)).told).toEqual([`learnings: ${FACT}`, "personal: Likes short answers."]);
  });

  test("Codex", async () => {
    const repo = await project();
    const group = (cwd, text) =>
      `# Task Group: work\napplies_to: cwd=${cwd}; reuse_rule=always\n\n## Reusable knowledge\n\n- ${text}\n`;
    home({
      ".codex/memories/MEMORY.md": `${group("/srv/other", "The other site is static.")}\n${group(repo.dir, FACT)}`,
    });
    const { memories, skipped } = await importing(repo);
    expect(memories.map(({ fields }) => fields.summary)).toEqual([expect.stringContaining(FACT.slice(0, -1))]);
    expect(skipped[0]).toMatchObject({ reason: "it is about another project" });
  });
});
