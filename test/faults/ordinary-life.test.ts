import { spawnSync } from "node:child_process";
import { cpSync, existsSync, renameSync, truncateSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { buildProgram } from "../../src/cli/program.js";
import { readPatch } from "../../src/hosts/host.js";
import { openMemory } from "../../src/index.js";
import { readBlock, renderBlock, withoutMarkers } from "../../src/setup/export/block.js";
import { OPTIONS } from "../../src/text/options.js";
import { readShellLine } from "../../src/text/shell-commands.js";
import { CLI, folder, note, privateOf, project, tempDir } from "../support/project.js";
import { runs, textOf } from "../support/property.js";

const LESSON = { summary: "The ledger listens on port 4100.", why: "It is set so." };

test("case 65: settings and private state follow a new privateDir and a moved project, also from format 1", () => {
  const made = folder();
  cpSync("test/promise/format-1/project", made.dir, { recursive: true });
  made.git("init", "-q");
  made.write({ ".gitignore": "**/memory-sidecar/\n**/personal_memory/\n" });
  made.commit();
  const stateOf = ({ json }) => [
    json(["persona", "list"]).entries.length,
    json(["status"]).waiting,
    json(["status"]).layers.evidence,
    json(["config", "get", "capture.enabled"]).value,
  ];
  made.run(["config", "set", "capture.enabled", "false", "--local"]);
  made.run(["distill", "--candidates", "-"], { input: JSON.stringify([LESSON]) });
  made.run(["persona", "set", "tea", "oolong"]);
  const before = stateOf(made);
  expect(before[1]).not.toEqual([]);
  made.run(["config", "set", "privateDir", tempDir(), "--local"]);
  expect([stateOf(made), made.git("status", "--porcelain")]).toEqual([before, ""]);
  const moved = folder(join(tempDir(), "moved"));
  renameSync(made.dir, moved.dir);
  expect(stateOf(moved)).toEqual(before);
  moved.run(["config", "set", "privateDir", tempDir(), "--local"]);
  const copy = folder();
  cpSync(moved.dir, copy.dir, { recursive: true });
  expect([copy.json(["status"]).waiting, stateOf(moved)]).toEqual([[], before]);
});

test("case 66: a merge conflict is an error, is not loaded, and is not written over", async () => {
  const conflict = "<<<<<<< HEAD\n- three times\n=======\n- ten times\n>>>>>>> main\n";
  const made = await project({
    "core/a.md": note({ id: "a", layer: "core" }, conflict),
    "core/b.md": note({ id: "b", layer: "core" }, `\`\`\`\n${conflict}\`\`\``),
  });
  expect(made.json(["validate"]).findings).toMatchObject([
    { severity: "error", path: "memories/core/a.md", message: expect.stringContaining("merge conflict") },
  ]);
  expect(made.json(["load"]).items.map(({ id }) => id)).toEqual(["b", "memory_index"]);
  made.write({ "docs/progress.md": `## Next\n${conflict}` });
  expect([made.json(["handoff", "--next", "Ship"]).exit, made.read("docs/progress.md")]).toEqual([
    2,
    `## Next\n${conflict}`,
  ]);
});

test.each(["its worktree is removed", "a branch with no root is checked out"])(
  "case 67: a session is captured though %s",
  async (what) => {
    const made = await project();
    made.run(["config", "set", "capture.enabled", "true"]);
    made.commit();
    const transcript_path = join(tempDir(), "s.jsonl");
    folder(join(transcript_path, "..")).write({ "s.jsonl": '{"role":"user","content":"Fix the ledger bug."}\n' });
    const cwd = what.includes("worktree") ? join(tempDir(), "linked") : made.dir;
    if (cwd !== made.dir) made.git("worktree", "add", "-q", cwd);
    const send = (hook_event_name) =>
      made.run(["hook"], {
        cwd,
        input: JSON.stringify({ hook_event_name, session_id: "s", cwd, transcript_path, prompt: "hi" }),
      });
    send("UserPromptSubmit");
    if (cwd === made.dir) made.git("switch", "-q", "--orphan", "bare");
    send("SessionEnd");
    if (cwd !== made.dir) made.git("worktree", "remove", "--force", cwd);
    await expect
      .poll(() => existsSync(join(privateOf(made.root), "memory-sidecar/indexes/current.md")), { timeout: 30_000 })
      .toBe(true);
  },
);

test("case 68: no wrong or unknown option is ignored", async () => {
  const { memory, git } = await project();
  await memory.distill({ candidates: [LESSON] });
  expect((await memory.promote([])).accepted).toEqual([]);
  const wrong = [
    () => memory.promote({ rejected: ["C1"] } as never),
    () => memory.promote({ dryrun: true } as never),
    () => openMemory("/other" as never),
    () => memory.show(undefined),
    () => memory.search("ledger", { limt: 1 } as never),
  ];
  for (const call of wrong) await expect(call()).rejects.toMatchObject({ code: "invalid-option" });
  expect(git("branch", "--list", "memory/*")).toBe("");
  // In the library, `connect --user` is a function of its own, as it needs no root.
  const flags = { ...OPTIONS, connect: `${OPTIONS.connect} user` };
  for (const command of (await buildProgram()).commands.filter((each) => each.name() in flags))
    expect(["root", "json", ...flags[command.name()].split(" ")]).toEqual(
      expect.arrayContaining(command.options.map((option) => option.attributeName())),
    );
});

test("case 69: endless input and a full output end in one line and exit 2", async () => {
  const { dir, write } = await project();
  write({ "huge.json": "" });
  truncateSync(join(dir, "huge.json"), 3e9);
  for (const [line, cause] of [
    ["$0 distill --candidates huge.json", "limit"],
    ["yes | $0 add -", "limit"],
    ["$0 list >/dev/full", "disk is full"],
  ]) {
    const { status, stderr } = spawnSync("sh", ["-c", line, CLI], { cwd: dir, encoding: "utf8" });
    expect([status, stderr]).toEqual([2, expect.stringMatching(new RegExp(`^memrepo: .*${cause}.*\\n$`))]);
  }
});

test("case 70: either Chinese script finds the other, and Arabic needs no vowel marks", async () => {
  const { memory } = await project({
    "learnings/a.md": note({ id: "a", summary: "发布后记录错误日志" }),
    "learnings/b.md": note({ id: "b", summary: "資料庫連線" }),
    "learnings/c.md": note({ id: "c", summary: "تَشْغِيلُ" }),
  });
  for (const [query, id] of [
    ["錯誤", "a"],
    ["资料库", "b"],
    ["تشغيل", "c"],
  ])
    expect((await memory.search(query)).hits.map((hit) => hit.id)).toEqual([id]);
});

test("a retired memory still answers for the days before it was retired", async () => {
  const { memory } = await project({
    "learnings/a.md": note({ id: "a", summary: LESSON.summary, created: "2020-01-01" }),
  });
  await memory.retire("a");
  expect([
    (await memory.recall("ledger port", { asOf: "2021-01-01" })).text.includes("4100"),
    (await memory.recall("ledger port")).text.includes("4100"),
  ]).toEqual([true, false]);
});

test("the readers of shell lines, patches and exported blocks take any text", () => {
  const shell = textOf(30, [
    "a",
    " ",
    "'",
    '"',
    "$(",
    ")",
    "(",
    "`",
    "\\",
    "\n",
    "<<E",
    "E",
    ";",
    "|",
    "&&",
    "sh -c ",
    "eval ",
    "sudo ",
    "A=",
    ">",
    "{",
    "}",
    "#",
  ]);
  fc.assert(
    fc.property(shell, (line) => readShellLine(line).commands.every((command) => !command.includes("\n"))),
    runs(1000),
  );
  const lines = fc.array(textOf(4, ["a", "+", "-", " ", "*** Add File: b", "@@"]), { minLength: 1 });
  fc.assert(
    fc.property(lines, (added) => {
      expect(readPatch(`*** Add File: a\n${added.map((line) => `+${line}`).join("\n")}`)).toEqual([
        { path: "a", before: "", after: added.join("\n") },
      ]);
    }),
    runs(300),
  );
  const part = textOf(6, [
    "a",
    "\n",
    "<!-- memrepo:export:end -->",
    "<!-- common:abcd -->",
    "<!-- prettier-ignore-end -->",
    "<<<<<<< a\n",
    ">>>>>>> b\n",
  ]).map((text) => `- ${withoutMarkers(text)}`.trim());
  fc.assert(
    fc.property(fc.array(part), (texts) => {
      const block = renderBlock(
        texts.map((text) => ({ key: "abc123", text })),
        { targets: [] },
      ).join("\n");
      expect(readBlock("a.md", block).parts.map(({ text }) => text)).toEqual(texts);
    }),
    runs(300),
  );
});
