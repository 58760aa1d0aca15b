import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../support/project.js";

const STYLE = [
  "## Style",
  "",
  "- Never push to main.",
  "- Components keep their state in [hooks][guide].",
  "",
  "```tsx",
  "const [open] = useOpen();",
  "",
  "render(open);",
  "```",
  "",
  "[guide]: https://example.com/hooks",
  "",
].join("\n");
const AGENTS = `${STYLE}\n## Releases\n\nA release is cut every second Tuesday.\n`;
const MAIN = { passages: "1", summary: "The main branch", why: "Any change needs it." };
const UI = { passages: "2-3", summary: "Component state", why: "Only for the interface.", paths: ["src/ui/**"] };

async function briefed() {
  const repo = await project();
  repo.write({ "AGENTS.md": AGENTS, "src/ui/menu.tsx": "", "src/api/pay.ts": "" });
  repo.commit();
  await repo.memory.import();
  repo.commit();
  const brief = await repo.memory.import({ brief: true });
  const answer = (...candidates) => repo.memory.import({ candidates, answers: brief.id });
  return { ...repo, brief, answer };
}

async function divided() {
  const repo = await briefed();
  await repo.answer(MAIN, UI);
  await repo.memory.promote({ here: true });
  return repo;
}

test("an answer divides a section in the team's words, and every reviewer sees whose reach narrows", async () => {
  const { brief, answer, memory, read, run } = await briefed();
  expect(brief.text).toContain("src/ 2 .ts .tsx\n api/ 1 .ts\n ui/ 1 .tsx\n");
  const { outcomes, candidates, hasMore } = await answer(MAIN, UI);
  expect([outcomes.map(({ outcome }) => outcome), candidates.length, hasMore]).toEqual([
    ["replaced", "replaced"],
    1,
    false,
  ]);
  const { files } = await memory.promote({ here: true });
  const report = read(`.agent-memory/${files.find((path) => path.includes("rollout"))}`).replaceAll("\\", "");
  for (const text of [outcomes[1].reason, candidates[0].why, report, run(["diff"]).stdout])
    expect(text).toContain("always → at the start, and in full for src/ui/**");

  const [always, inUi] = [(await memory.load()).text, (await memory.load({ path: "src/ui/menu.tsx" })).text];
  for (const rule of ["Never push to main", "second Tuesday"]) expect(always).toContain(rule);
  expect(always).not.toContain("useOpen");
  expect(inUi).toMatch(/useOpen.*render.*example.com\/hooks/s);
  expect((await memory.validate()).findings).toEqual([]);
  expect(await memory.import()).toMatchObject({ written: false, deletable: ["AGENTS.md"] });
  expect((await memory.import({ brief: true })).id).toBeNull();
  expect((await memory.consolidate({ brief: true })).text).toContain("Component state");
});

test("a section stays whole until an answer loses none of it and names real files", async () => {
  const { answer } = await briefed();
  for (const [item, fault] of [
    [{ ...UI, passages: "2" }, "No item has the passages 3."],
    [{ ...UI, paths: ["web/**"] }, '"web/**" matches no file'],
    [{ ...UI, passages: "2-9" }, "passages of one section"],
  ]) {
    const { outcomes, candidates } = await answer(MAIN, item);
    expect([candidates, outcomes.map(({ outcome }) => outcome)]).toEqual([[], ["dropped", "dropped"]]);
    expect(outcomes[1].reason).toContain(fault);
  }
  expect((await answer(MAIN, UI)).candidates).toHaveLength(1);
});

test("a section that changes in its file replaces all the rules that it was divided into", async () => {
  const { memory, write } = await divided();
  write({ "AGENTS.md": AGENTS.replace("Never push", "Never force-push") });
  const { imported, gone } = await memory.import();
  expect([imported.map(({ layer, supersedes }) => [layer, supersedes.length]), gone]).toEqual([[["core", 2]], []]);
});

test("diff names what a divided section loses when one of its rules is deleted", async () => {
  const { memory, dir } = await divided();
  expect((await memory.diff()).warnings).toEqual([]);
  const { added } = await memory.diff();
  rmSync(join(dir, ".agent-memory", added.find(({ summary }) => summary.includes("Never push")).path));
  expect((await memory.diff()).warnings).toEqual([expect.stringContaining('"- Never push to main."')]);
});

test("eject gives a divided section back byte for byte, or its rules once one is retired", async () => {
  for (const isRetired of [false, true]) {
    const { memory, dir, read } = await divided();
    rmSync(join(dir, "AGENTS.md"));
    if (isRetired)
      await memory.retire((await memory.diff()).added.find(({ ring }) => ring === 0).id, { reason: "Over" });
    expect((await memory.eject()).warnings).toEqual([]);
    if (isRetired) expect(read("AGENTS.md")).toMatch(/^(?!.*Never push).*useOpen.*second Tuesday/s);
    else expect(read("AGENTS.md")).toBe(AGENTS);
  }
});

test("a file that only points at another gives no rule, and one that says more does", async () => {
  const { memory, write } = await project();
  write({
    "AGENTS.md": "Use pnpm.\n",
    "CLAUDE.md": "# Notes\n\nSee @AGENTS.md\n",
    "GEMINI.md": "Never edit @AGENTS.md\n",
  });
  expect((await memory.import()).imported.map(({ source }) => source)).toEqual(["AGENTS.md:1", "GEMINI.md:1"]);
});
