import { describe, expect, it } from "vitest";
import { note, project } from "../../support/project.js";

const memories = (...list) =>
  Object.fromEntries(
    list.map(([fields, body]) => [`${fields.layer ?? "learnings"}/${fields.id}.md`, note(fields, body)]),
  );
const round = (name, signals) => ({
  [`rollout_summaries/${name}.md`]: `---\nid: round-${name}\ntype: episode\nsignals: ${JSON.stringify(signals)}\n---\n`,
});

describe("equal memories", () => {
  it("merge into the one that loads more widely, and lose nothing", async () => {
    const team = await project(
      memories(
        [{ id: "rule", layer: "core", summary: "Use `pnpm` to install packages", tags: "[tools]" }],
        [{ id: "copy", summary: "Use pnpm to install packages.", tags: "[node]" }, "The lockfile is pnpm's."],
      ),
    );
    expect((await team.memory.consolidate()).candidates).toMatchObject([{ decision: "merge", target: "copy" }]);
    team.git("merge", (await team.memory.promote()).branch);
    const kept = team.read(".agent-memory/memories/core/rule.md");
    expect(kept).toMatch(/supersedes: \[copy\][\s\S]*tags: \[tools, node\]\n---\n\nThe lockfile is pnpm's\.\n$/);
    expect(team.read(".agent-memory/memories/learnings/copy.md")).toContain("status: superseded");
    expect((await team.memory.validate()).findings).toEqual([]);
    expect((await team.memory.consolidate()).candidates).toEqual([]);
  });

  it("are left alone when both were kept on purpose", async () => {
    const { memory } = await project();
    await memory.add("Sessions expire after 30 minutes.");
    await memory.add("Sessions expire after 60 minutes.", { keepBoth: true });
    expect((await memory.consolidate()).candidates).toEqual([]);
  });
});

it("only shows similar memories, and equal ones that hold for other files", async () => {
  const { memory } = await project(
    memories(
      [{ id: "a", summary: "Sessions expire after 30 minutes." }],
      [{ id: "b", summary: "Sessions expire after 60 minutes." }],
      [{ id: "c", summary: "Never print.", paths: "[api/**]" }],
      [{ id: "d", summary: "Never print.", paths: "[web/**]" }],
    ),
  );
  expect(await memory.consolidate()).toMatchObject({
    candidates: [],
    warnings: [expect.stringContaining("a and b; c and d")],
  });
});

describe("a weak signal", () => {
  const signal = "The staging database is slow on Mondays.";

  it("becomes a candidate when a second round notes it, and only until it is a memory", async () => {
    const team = await project(round("2026-01-05-a", [signal, "Builds flake."]));
    expect((await team.memory.consolidate()).candidates).toEqual([]);
    team.writeMemories(round("2026-01-12-b", ["the staging database is slow on Mondays"]));
    await team.memory.consolidate();
    const { candidates } = await team.memory.consolidate();
    expect(candidates).toMatchObject([{ recommended_destination: "learnings", why: "Noted in 2 separate rounds" }]);
    await team.memory.promote({ here: true });
    expect((await team.memory.consolidate()).candidates.filter(({ type }) => type !== "crystal")).toEqual([]);
  });

  it("does not count twice within one round", async () => {
    const { memory } = await project(round("2026-01-05-a", [signal, signal]));
    expect((await memory.consolidate()).candidates).toEqual([]);
  });
});

it("keeps the duplicate that does not expire", async () => {
  const { memory } = await project(
    memories(
      [{ id: "lasting", summary: "Use pnpm to install packages." }],
      [{ id: "passing", summary: "Use `pnpm` to install packages", expires: "2999-01-01" }],
    ),
  );
  expect((await memory.consolidate()).candidates).toMatchObject([{ decision: "merge", target: "passing" }]);
});
