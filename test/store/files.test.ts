import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { editFields } from "../../src/store/memory/edit-fields.js";
import { parseMemoryFile } from "../../src/store/memory/file.js";
import { readRoot } from "../../src/store/root.js";
import { folderTree } from "../../src/store/tree.js";
import { applyPlan } from "../../src/store/write/apply.js";
import { Stage } from "../../src/store/write/plan.js";
import { readDay } from "../../src/text/dates.js";
import { note, project, tempDir } from "../support/project.js";

const PATH = "memories/learnings/a.md";
const clean = note({ id: "a", title: "缓存 # ours", status: "active # checked", extra: "kept" }, "One\n\nTwo");
const crlf = (text) => text.replaceAll("\n", "\r\n");

const SAVED_WITH: Array<[string, (text: string) => Buffer]> = [
  ["a BOM", (text) => Buffer.from(`\uFEFF${text}`)],
  ["CRLF", (text) => Buffer.from(crlf(text))],
  ["UTF-16LE", (text) => Buffer.from(`\uFEFF${crlf(text)}`, "utf16le")],
  ["UTF-16BE", (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
  ["UTF-16 and no BOM", (text) => Buffer.from(text, "utf16le")],
];

describe.each(SAVED_WITH)("case 1: a memory saved with %s", (_, save) => {
  test("reads as the clean file", () => {
    expect(parseMemoryFile(PATH, save(clean))).toEqual(parseMemoryFile(PATH, Buffer.from(clean)));
  });

  test("keeps every other byte through an edit", () => {
    const expected = clean.replace("active #", "superseded #").replace("kept\n", "kept\ntags: [x]\n");
    expect(editFields(PATH, save(clean), { status: "superseded", tags: ["x"] })).toEqual(save(expected));
  });
});

test("case 1: saving a memory and its cited file another way changes no hash", async () => {
  const { memory, write, read, commit } = await project();
  const code = "export function toCents(amount) {\n  return amount * 100;\n}\n";
  write({ "money.ts": code });
  const { id, path } = await memory.add("Amounts are integer cents.", { layer: "core", cite: ["money.ts#toCents"] });
  commit();
  const [text, shown, loaded] = [read(`.agent-memory/${path}`), await memory.show(id), await memory.load()];
  for (const [, save] of SAVED_WITH) {
    write({ "money.ts": save(code), [`.agent-memory/${path}`]: save(text) });
    expect([await memory.show(id), await memory.load()]).toEqual([shown, loaded]);
    expect((await memory.validate()).findings).toEqual([]);
  }
});

test.each([
  ["tags:\n  - a\n  - b\nz: 1", "tags: [x]\nz: 1"],
  ["tags:\nz: 1", "tags: [x]\nz: 1"],
  ["tags: >\n  folded\n# note\nz: 1", "tags: [x]\n# note\nz: 1"],
  ["tags:   [a] # why", "tags:   [x] # why"],
])("an edit replaces only the value in %j", (before, after) => {
  expect(String(editFields(PATH, Buffer.from(`---\n${before}\n---\n`), { tags: ["x"] }))).toBe(`---\n${after}\n---\n`);
});

test("case 2: a file with an unquoted colon is not edited, and our writer quotes such titles", async () => {
  const broken = note({ id: "a", title: "Fix: retry loop" });
  const { run, read, memory } = await project({ "learnings/a.md": broken });
  const { status, stderr } = run(["add", "Retry three times.", "--supersedes", "a"]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/learnings\/a\.md:3:\d+: .*double quotes/)]);
  expect(read(`.agent-memory/${PATH}`)).toBe(broken);

  const { path } = await memory.add("Retry three times.", { title: "Fix: retry loop" });
  expect(read(`.agent-memory/${path}`)).toContain('title: "Fix: retry loop"\n');
});

test("case 3: readers serve the good files and name the broken one", async () => {
  const { memory, run } = await project({
    "core/a.md": note({ id: "a", layer: "core" }),
    "core/b.md": note({ id: "b", layer: "core" }),
    "core/c.md": note({ id: "c", layer: "core", tags: "[a, b" }),
  });
  const warnings = [expect.stringMatching(/core\/c\.md:17:7: .*bracket is not closed/)];
  expect(await memory.list()).toMatchObject({ memories: [{ id: "a" }, { id: "b" }], warnings });
  expect(await memory.load()).toMatchObject({ items: [{ id: "a" }, { id: "b" }, { id: "memory_index" }], warnings });
  expect(run(["validate"]).status).toBe(1);
});

test("a legacy encoding is named, not garbled", () => {
  const gbk = Buffer.concat([
    Buffer.from("---\ntitle: "),
    Buffer.from([0xbb, 0xba, 0xb4, 0xe6]),
    Buffer.from("\n---\n"),
  ]);
  expect(parseMemoryFile(PATH, gbk).problem?.message).toMatch(/Save it as UTF-8/);
});

test.each([
  ["2026/4/19", "2026-04-19"],
  ["2026年4月19日", "2026-04-19"],
  ["19.04.2026", "2026-04-19"],
  ["Apr 19, 2026", "2026-04-19"],
  ["2026-04-19T23:30:00-08:00", "2026-04-19"],
  ["04/05/2026", /ambiguous/],
  ["2026-02-30", /not a day of the calendar/],
])("the day %s", (typed, expected) => {
  const { day, problem } = readDay(typed);
  expect(day ?? problem).toMatch(expected);
});

describe("a plan", () => {
  async function planned() {
    const made = await project({ "learnings/a.md": clean });
    const stage = new Stage(folderTree(made.root), "root");
    stage.write("memories/learnings/new.md", Buffer.from("new"));
    stage.write(PATH, Buffer.from("planned"));
    return { ...made, stage, opened: await readRoot(made.root) };
  }

  test("case 19: is refused whole when its target was edited by hand", async () => {
    const { stage, opened, writeMemories, read, root } = await planned();
    writeMemories({ "learnings/a.md": "by hand" });
    await expect(applyPlan(opened, stage.plan())).rejects.toMatchObject({ code: "changed-meanwhile" });
    expect(read(`.agent-memory/${PATH}`)).toBe("by hand");
    expect(existsSync(join(root, "memories/learnings/new.md"))).toBe(false);
  });

  test("is undone when one of its writes fails", async () => {
    const { stage, opened, git } = await planned();
    stage.write("memories/learnings/new.md/below.md", Buffer.from("impossible"));
    await expect(applyPlan(opened, stage.plan())).rejects.toThrow();
    expect(git("status", "--porcelain")).toBe("");
  });
});

test("no link leads a read or a write out of the root", async () => {
  const { root, memory, git } = await project();
  const outside = tempDir();
  git("rm", "-rq", ".agent-memory/memories/learnings");
  symlinkSync(outside, join(root, "memories/learnings"));
  symlinkSync(process.execPath, join(root, "memories/core/link.md"));
  await expect(memory.add("Builds run on two cores.")).rejects.toMatchObject({ code: "outside-project" });
  expect(readdirSync(outside)).toEqual([]);
  expect((await memory.list()).warnings).toEqual([
    expect.stringContaining("memories/core/link.md"),
    expect.stringContaining("memories/learnings"),
  ]);
});
