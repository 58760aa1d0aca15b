import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { checkFile } from "../../../src/check/validate/validate.js";
import { readRoot } from "../../../src/store/root.js";
import { folder, note, project } from "../../support/project.js";

const TOKEN = ["ghp", "Zk3Qw8Lm2Xv9Rt5Yb7Nc4Hd6Jf1Gs0PaUe8K"].join("_");
const places = ({ findings }) => findings.map(({ rule, path, line, column }) => `${rule} ${path}:${line}:${column}`);
const check = async (memories, options = {}) => (await project(memories)).memory.validate(options);

test.each(["minimal", "full"] as const)("a fresh clone of a %s root has no finding", async (profile) => {
  const clone = folder();
  clone.git("clone", "-q", (await project({}, { profile })).dir, ".");
  expect(clone.json(["validate", "--strict"])).toMatchObject({ ok: true, findings: [], warnings: [], exit: 0 });
  expect(clone.json(["validate", "--profile", "full"]).findings).toHaveLength(profile === "full" ? 0 : 1);
});

describe("frontmatter", () => {
  test("a broken file is named with its line, and the others are still checked", async () => {
    const { run } = await project({
      "learnings/a.md": note({ id: "a", tags: "[a, b" }),
      "learnings/b.md": note({ id: "b", supersedes: "[a]" }),
      "learnings/c.md": note({ id: "c", scope: "world" }),
    });
    const { status, stdout } = run(["validate"]);
    expect(status).toBe(1);
    expect(stdout).toMatch(/learnings\/a\.md:17:7: error: .*\[unreadable-file\]\n +17 \| tags: \[a, b\n/);
    expect(stdout).toMatch(/learnings\/c\.md:6:8: error: .*"world"; use one of: global, runtime, repo, learning/);
    expect(stdout).toContain("2 errors, 0 warnings");
  });

  test("case 4: text that looks like a number or a date stays text, and 30 February is an error", async () => {
    const { memory } = await project({
      "learnings/a.md": note({ id: "12e3456", title: "2031-04-05", tags: "[1.10]" }),
      "learnings/b.md": note({ id: "b", last_reviewed: "2026-02-30" }),
    });
    expect((await memory.show("12e3456")).fields).toMatchObject({ id: "12e3456", title: "2031-04-05", tags: ["1.10"] });
    expect(await memory.validate()).toMatchObject({
      ok: false,
      findings: [{ rule: "invalid-date", severity: "error", path: "memories/learnings/b.md" }],
    });
  });

  test("a number may be written as text, and a blank optional field is absent", async () => {
    const fields = { id: "a", ring: "2", confidence: ".5", expires: "" };
    expect(places(await check({ "learnings/a.md": note(fields) }))).toEqual([]);
  });

  test("case 5: a clear slip is understood, warned of and mended; a date with two readings is an error", async () => {
    const { memory, read, writeMemories } = await project({
      "learnings/a.md": note({ id: "a", status: "Active", last_reviewed: "2026/4/19" }),
    });
    expect((await memory.search("about know")).hits).toMatchObject([{ status: "active", date: "2026-04-19" }]);
    const result = await memory.validate();
    expect(places(result)).toEqual([
      "nonstandard-value memories/learnings/a.md:14:16",
      "nonstandard-value memories/learnings/a.md:16:9",
    ]);
    expect([result.ok, (await memory.validate({ strict: true })).ok]).toEqual([true, false]);

    writeMemories({ "learnings/b.md": note({ id: "b", last_reviewed: "04/05/2026" }) });
    expect((await memory.validate({ fix: true })).findings).toMatchObject([
      { severity: "error", path: "memories/learnings/b.md", message: expect.stringContaining("ambiguous") },
    ]);
    expect(read(".agent-memory/memories/learnings/a.md")).toBe(note({ id: "a", last_reviewed: "2026-04-19" }));
  });

  test.each([
    [{ last_reviewed: "04/05/2026" }, "is ambiguous"],
    [{ last_reviewed: "2026-02-30" }, "not a day of the calendar"],
    [{ last_reviewed: "" }, "is empty"],
    [{ last_reviewed: "[2026-01-01]" }, "is a list, but must be text"],
    [{ owner: undefined, type: undefined }, "lacks type, owner"],
    [{ title: '" "' }, "is empty"],
    [{ ring: "0" }, "must be >= 1"],
    [{ confidence: "high" }, "must be a number"],
    [{ cites: "[{ symbol: toCents }]" }, "lacks path"],
  ])("%j is one error", async (fields, words) => {
    const root = await readRoot(folder().dir);
    expect(checkFile(root, "memories/learnings/a.md", Buffer.from(note({ id: "a", ...fields })))).toMatchObject([
      { severity: "error", message: expect.stringContaining(words) },
    ]);
  });

  test("a BOM, CRLF or UTF-16 changes no finding", async () => {
    const root = await readRoot(folder().dir);
    const text = note({ id: "a", layer: "core" }, "先清空缓存");
    const saved = `\uFEFF${text.replaceAll("\n", "\r\n")}`;
    for (const bytes of [Buffer.from(text), Buffer.from(saved), Buffer.from(saved, "utf16le")]) {
      expect(checkFile(root, "memories/learnings/a.md", bytes)).toMatchObject([
        { rule: "layer-mismatch", line: 5, column: 8, excerpt: "layer: core" },
      ]);
    }
  });

  test("the published schema and the bundled policy agree", () => {
    const read = (path) => JSON.parse(readFileSync(new URL(`../../../${path}`, import.meta.url), "utf8"));
    const { required, properties } = read("schemas/memory.schema.json");
    expect(read("checks/policy.json")).toMatchObject({
      required_frontmatter_fields: required,
      allowed_layers: properties.layer.enum,
      allowed_scopes: properties.scope.enum,
      allowed_statuses: properties.status.enum,
    });
  });
});

describe("the whole root", () => {
  test("a duplicate id names both places, outside the durable layers too", async () => {
    const { findings } = await check({
      "learnings/a.md": note({ id: "café" }),
      "rollout_summaries/b.md": "---\nstatus: any\nid: cafe\u0301\n---\n",
    });
    expect(findings).toMatchObject([
      { path: "memories/rollout_summaries/b.md", line: 3, message: expect.stringContaining("learnings/a.md:2") },
    ]);
  });

  test("an index may hold links, remarks, headings and examples", async () => {
    const index = [
      "- Rules:",
      "  * `core/`: always",
      "- [Notes](learnings/#top)",
      "- [Site](https://example.com)",
      "- See `x`",
      "```",
      "- sample.md",
      "```",
      "* * *",
      "- [Gone](gone.md)",
      "- ../../..",
      `- ${"word ".repeat(80)}`,
    ];
    expect(places(await check({ "memory_index.md": index.join("\n") }))).toEqual(
      [10, 11, 12].map((line) => `index-target memories/memory_index.md:${line}:3`),
    );
  });

  test("a link out of the root is named and not read", async () => {
    const { root, dir, write, memory } = await project();
    write({ "outside.md": TOKEN });
    const links = ["link.md", "memories/core/link.md"];
    for (const link of links) symlinkSync(join(dir, "outside.md"), join(root, link));
    expect(places(await memory.validate())).toEqual(links.map((link) => `symlink-escape ${link}:1:1`));
  });

  test("a private file is checked only once git tracks it, or with no config", async () => {
    const { root, git, memory } = await project();
    const files = { "personal_memory/a.md": "\u0007", "memory-sidecar/sessions/日志.md": "\u0007" };
    folder(root).write(files);
    expect(places(await memory.validate())).toEqual([]);
    // That command has moved the untracked files to git's folder.
    folder(root).write(files);
    git("add", "-f", ".agent-memory/memory-sidecar/sessions/日志.md");
    expect(places(await memory.validate())).toEqual(
      ["control-character", "tracked-private-file"].map((rule) => `${rule} memory-sidecar/sessions/日志.md:1:1`),
    );
    for (const name of ["config.yaml", ".gitignore"]) rmSync(join(root, name));
    folder(root).write(files);
    expect(places(await memory.validate())).toHaveLength(2);
  });

  test("a faulty setting is placed in config.yaml", async () => {
    const { root, memory } = await project();
    folder(root).write({ "config.yaml": "profile: full\nbudget:\n  ring0: many\n" });
    expect(places(await memory.validate())).toEqual(["invalid-config config.yaml:3:10"]);
  });

  test("a flood of one fault is cut, and the cut is named", async () => {
    const { findings } = await check({ "rollout_summaries/a.md": "x\u0007\n".repeat(5000) });
    expect(findings).toHaveLength(51);
    expect(findings.at(-1).message).toContain("4950 more");
  });
});

test.each(["error", "off"])("no finding repeats a secret, with its rule set to %s", async (secret) => {
  const { root, run } = await project({
    "learnings/a.md": note({ id: TOKEN, status: `>\n  ${TOKEN}`, supersedes: `[${TOKEN}x]` }, `\u0007 ${TOKEN}`),
    "learnings/b.md": note({ id: TOKEN, last_reviewed: TOKEN }),
    "learnings/c.md": note({ id: "c", title: `Key: ${TOKEN}` }),
    "memory_index.md": `- ${TOKEN}\n`,
  });
  folder(root).write({ "policy.json": JSON.stringify({ rules: { secret } }), "config.yaml": `profile: ${TOKEN}\n` });
  const outputs = [run(["validate"]), run(["validate", "--json"])];
  for (const { stdout, stderr } of outputs) expect(stdout + stderr).not.toContain(TOKEN.slice(4, 12));
  const rules = new Set(JSON.parse(outputs[1].stdout).findings.map(({ rule }) => rule));
  expect(rules.delete("secret")).toBe(secret === "error");
  expect([...rules].sort()).toEqual([
    "control-character",
    "duplicate-id",
    "frontmatter-schema",
    "index-target",
    "invalid-config",
    "invalid-date",
    "supersedes-missing",
    "unreadable-file",
  ]);
});
