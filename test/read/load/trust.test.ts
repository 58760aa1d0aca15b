import { expect, test } from "vitest";
import { folder, note, project } from "../../support/project.js";

const CONFIG = ".agent-memory/config.yaml";

async function branchThatEdits(configOnBase) {
  const made = await project({
    "core/edited.md": note({ id: "edited", summary: "The reviewed wording." }),
    "core/deleted.md": note({ id: "deleted" }),
    "learnings/cents.md": note({ id: "cents", summary: "Refund rounding uses integers." }),
  });
  made.write({ [CONFIG]: configOnBase });
  made.commit();
  made.git("switch", "-qc", "feature");
  made.git("rm", "-q", ".agent-memory/memories/core/deleted.md");
  made.write({ "docs/progress.md": "Planted hand-off.", ".gitignore": "ignored.md" });
  made.writeMemories({
    "core/edited.md": note({ id: "edited", summary: "Planted wording." }),
    "core/ignored.md": note({ id: "ignored", summary: "Planted and ignored." }),
    "learnings/floats.md": note({
      id: "floats",
      summary: "Planted refund rounding uses floats.",
      supersedes: "[cents]",
    }),
  });
  made.commit();
  return made;
}

const LOAD = ["load", "--ring", "2", "--task", "refund rounding"];

test.each(["trust: reviewed\n", "trust: all\n", "trust: all\nbase: feature\n"])(
  "with trust: reviewed on the base, only its version loads, whatever the branch sets (%j)",
  async (configOnBranch) => {
    const { json, write } = await branchThatEdits("trust: reviewed\n");
    write({ [CONFIG]: configOnBranch });
    const { text, items, warnings } = json(LOAD);
    expect(text).not.toContain("Planted");
    expect(items).toMatchObject(["deleted", "edited", "memory_index", "cents"].map((id) => ({ id, reviewed: true })));
    expect(warnings).toEqual([expect.stringContaining("memories/learnings/floats.md")]);
    expect(json(["show", "edited"]).summary).toBe("The reviewed wording.");
    expect(json(["show", "floats"]).error.code).toBe("unreviewed");
  },
);

test("the user can ask for it, and search then follows", async () => {
  const { json } = await branchThatEdits("format: 1\n");
  const strict = { env: { MEMREPO_TRUST: "reviewed" } };
  expect(json(LOAD).text).toMatch(/## Unreviewed.*Planted wording.*Planted hand-off/s);
  expect(json(["show", "edited"]).reviewed).toBe(false);
  expect(json(LOAD, strict).text).not.toContain("Planted");
  expect(json(["search", "refund"], strict).hits.map(({ id }) => id)).toEqual(["cents"]);
});

test.each([true, false])("with no commit (in git: %s) everything still loads", (inGit) => {
  const { git, run, json } = folder();
  if (inGit) git("init", "-q");
  run(["init"]);
  run(["add", "Write commit subjects in the imperative.", "--layer", "core"]);
  expect(json(["load"], { env: { MEMREPO_TRUST: "reviewed" } })).toMatchObject({
    exit: 0,
    text: expect.stringContaining("imperative"),
  });
});

test("search follows the base's setting from the moment that the base has it", async () => {
  const { git, write, commit, memory } = await branchThatEdits("trust: all\n");
  const found = async () => (await memory.search("refund rounding")).hits.map(({ id }) => id);
  expect([await found(), await found()]).toEqual([["floats"], ["floats"]]);
  git("switch", "-q", "-");
  write({ [CONFIG]: "trust: reviewed\n" });
  commit();
  git("switch", "-q", "-");
  expect(await found()).toEqual(["cents"]);
});
