import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openMemory } from "../../../src/index.js";
import { callTool } from "../../../src/mcp/server.js";
import { TOOLS } from "../../../src/mcp/tools.js";
import { Memrepo } from "../../../src/memory.js";
import { HELD_BACK } from "../../../src/store/view.js";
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
      paths: '["src/**"]',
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

const PLANTED = /planted/i;
const hook = (kind) => (memory) =>
  memory.hook({ kind, agent: "codex", prompt: "fix refund rounding of integers", tool: { read: ["src/a.ts"] } });

/** Each call that can show memory to an agent. */
const READERS = {
  load: (memory) => memory.load({ ring: 3, task: "refund rounding" }),
  search: (memory) => memory.search("refund rounding", { layer: "all" }),
  recall: async (memory) => [await memory.recall(), await memory.recall("refund rounding")],
  show: (memory) => Promise.all(["edited", "floats", "floatz", "note"].map((id) => memory.show(id).catch(String))),
  list: (memory) => memory.list({ layer: "all", status: "all" }),
  graph: (memory) => memory.graph("edited", { layer: "all", timeline: true }),
  handoff: async (memory) => [await memory.handoff(), await memory.handoff({ next: "Ship it", dryRun: true })],
  export: (memory) => memory.export(["agents-md", "claude-code"], { dryRun: true }).then(({ diff }) => diff),
  stats: (memory) => memory.stats(),
  report: async (memory) => /id="data">(.*)/.exec(readFileSync((await memory.report()).path, "utf8"))[1],
  eject: (memory) => memory.eject({ dryRun: true }).then(({ diff }) => diff),
  hook: async (memory) => [
    await hook("start")(memory),
    await hook("prompt")(memory),
    await hook("subagent")(memory),
    await hook("before-tool")(memory),
  ],
};
/** These change memory, or show the working tree to the person who reviews it. */
const OTHERS =
  `constructor embed capture validate check diff persona add import distill inbox promote revalidate retire move edit
  consolidate prune log connect status files switches config`.split(/\s+/);
const MCP_CALLS = {
  load: { task: "refund rounding" },
  search: { query: "refund rounding" },
  recall: {},
  get: { id: "planted" },
  brief: {},
  keep: { ids: ["C1"] },
  propose: { candidates: [{ summary: "Refund rounding is checked nightly.", why: "It drifted." }] },
};

test("every method and MCP tool is known as a reader or not", () => {
  expect(Object.getOwnPropertyNames(Memrepo.prototype).sort()).toEqual([...Object.keys(READERS), ...OTHERS].sort());
  expect(Object.keys(TOOLS).sort()).toEqual(Object.keys(MCP_CALLS).sort());
});

const plant = note({ id: "note", layer: "core", summary: "Planted refund rounding rule." });
const BRANCHES = {
  "edits memories": () => ".agent-memory",
  "moves the root": ({ git, write }) => {
    git("mv", ".agent-memory", "moved");
    write({ "moved/config.yaml": "format: 1\n" });
    return "moved";
  },
  "adds a nested root": ({ write }) => {
    write({ "app/.agent-memory/memories/core/note.md": plant });
    return "app/.agent-memory";
  },
  "force-adds private notes": ({ git, write }) => {
    const files = ["sessions/note.md", "indexes/current.md"].map((path) => `.agent-memory/memory-sidecar/${path}`);
    write(Object.fromEntries(files.map((path) => [path, plant])));
    git("add", "-f", ...files);
    return ".agent-memory";
  },
};

test.each(Object.keys(BRANCHES))("case 40: a branch that %s reaches no reader", async (name) => {
  const made = await branchThatEdits("trust: reviewed\n");
  const root = join(made.dir, BRANCHES[name](made));
  writeFileSync(join(root, "memories/core/planted-name.md"), "---\nbroken: [");
  made.commit();
  const memory = await openMemory({ root });
  for (const [reader, read] of Object.entries(READERS)) {
    // A person at the terminal is told which files are held back.
    const shown = JSON.stringify(await read(memory).catch(String)).replace(new RegExp(`${HELD_BACK}[^"]*`, "g"), "");
    expect(shown, reader).not.toMatch(PLANTED);
  }
  for (const [tool, input] of Object.entries(MCP_CALLS)) {
    const answer = await callTool(TOOLS[tool], input, async () => memory, undefined);
    expect(JSON.stringify(answer).replace('\\"planted\\"', ""), tool).not.toMatch(PLANTED);
  }
});

test.each(["trust: reviewed\n", "trust: all\n"])(
  "case 39: when git refuses the repository nothing loads, and the cause is named (branch: %j)",
  async (config) => {
    const { run, write } = await branchThatEdits("trust: reviewed\n");
    write({ [CONFIG]: config });
    expect(run(LOAD).status).toBe(0);
    for (const args of [LOAD, ["list"], ["search", "refund"], ["handoff"]]) {
      const { status, stdout, stderr } = run(args, { env: { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" } });
      expect([status, stdout]).toEqual([2, ""]);
      expect(stderr).toMatch(/trust is reviewed.*dubious ownership/s);
    }
  },
);
