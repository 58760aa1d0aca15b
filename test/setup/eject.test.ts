import { expect, test } from "vitest";
import { note, project } from "../support/project.js";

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
  expect(made.run(["eject"]).stdout).toContain(made.root);
  expect(made.git("status", "--porcelain", "--ignored", "--", ".", ":!.agent-memory").split("\n")).toEqual([
    " M CLAUDE.md",
    "?? AGENTS.md",
  ]);
  expect(made.read("CLAUDE.md")).toBe("Be brief.\n\n@AGENTS.md\n");
  for (const text of [ALWAYS, SQL, REST, "(This is for `db/**`.)"]) expect(made.read("AGENTS.md")).toContain(text);
  expect(made.read("AGENTS.md")).not.toMatch(/memrepo|tea/);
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
