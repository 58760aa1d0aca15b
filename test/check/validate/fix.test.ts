import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseMemoryFile } from "../../../src/store/memory/file.js";
import { note, project } from "../../support/project.js";
import { runs } from "../../support/property.js";

/** Fixes a root, and checks on the way that a dry run foretells it and that a second run changes nothing. */
async function fixed(memories, files = {}) {
  const repo = await project(memories);
  repo.write(files);
  repo.commit();
  const planned = await repo.memory.validate({ fix: true, dryRun: true });
  expect(repo.git("status", "--porcelain")).toBe("");
  const result = await repo.memory.validate({ fix: true });
  expect({ ...planned, written: result.written }).toEqual(result);
  expect(await repo.memory.validate({ fix: true })).toEqual({ ...result, fixed: [], diff: "", written: false });
  const bytes = (path) => readFileSync(join(repo.root, "memories", path));
  const fields = (path) => parseMemoryFile(`memories/${path}`, bytes(path)).fields;
  const errors = result.findings.filter(({ severity }) => severity === "error").map(({ rule }) => rule);
  return { ...result, errors, bytes, fields, text: (path) => String(bytes(path)) };
}

const SAVED_AS = {
  "UTF-8": (text) => Buffer.from(text),
  "CRLF with a BOM": (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`),
  CR: (text) => Buffer.from(text.replaceAll("\n", "\r")),
  "UTF-16": (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le"),
};

test.each(Object.entries(SAVED_AS))("values are mended and every other byte stays: %s", async (_, save) => {
  const file = (fields) => save(note({ id: "new", owner: "'ops'   # on call", ...fields }, "Body.  \n\n\tTabbed"));
  const result = await fixed({
    "learnings/new.md": file({
      status: "Active  # since May",
      created: "2026/4/19",
      layer: "core",
      confidence: "0,8",
      tags: "ci, 缓存",
      paths: "src/*.{ts,js}",
      supersedes: "\n  # both were wrong\n  - learnings/old.md # this most\n  - older",
      relations: "\n  type: refines # loosely\n  to: older",
    }),
    "learnings/old.md": save(note({ id: "old-1" })),
    "learnings/older.md": save(note({ id: "older", status: "deprecated" })),
  });
  expect(result.bytes("learnings/new.md")).toEqual(
    file({
      status: "active  # since May",
      created: "2026-04-19",
      confidence: "0.8",
      tags: "[ci, 缓存]",
      paths: '["src/*.{ts,js}"]',
      supersedes: "\n  # both were wrong\n  - old-1 # this most\n  - older",
      relations: "\n  - type: refines # loosely\n    to: older",
    }),
  );
  expect(result.bytes("learnings/old.md")).toEqual(save(note({ id: "old-1", status: "superseded" })));
  expect(result.errors).toEqual([]);
  expect(result.fixed).toHaveLength(9);
});

const NOTES = [
  ["Retry three times.\n", "Retry three times", "Retry three times."],
  ["# Fix: retries #\nRetry three\ntimes.\n\nMore.", "Fix: retries", "Retry three times."],
  ["Retries\n=======\n\n## Why\n\n```sh\n# not this\n```\n\nLinks drop.", "Retries", "Links drop."],
  ["<!-- toc -->\n# 发布流程\n\n发布前先清空\n缓存目录。\n", "发布流程", "发布前先清空缓存目录。"],
  ["# 배포\n\n배포 전에\n캐시를 비운다.\n", "배포", "배포 전에 캐시를 비운다."],
  ["# Release\n\nFirst:\n\n- tag it\n- push it\n", "Release", "First: tag it; push it"],
  ["# Only a heading\n", "Only a heading", "Only a heading"],
];

test("a plain note gets a header in its own words, and keeps the id that its name gave it", async () => {
  const result = await fixed(Object.fromEntries(NOTES.map(([text], index) => [`learnings/重试 No ${index}.md`, text])));
  for (const [index, [text, title, summary]] of NOTES.entries()) {
    const id = `重试 No ${index}`;
    expect(result.fields(`learnings/${id}.md`)).toMatchObject({ id, title, summary, status: "active" });
    expect(result.text(`learnings/${id}.md`).endsWith(`---\n\n${text}`)).toBe(true);
  }
  expect(result.errors).toEqual([]);
});

test("a partial header keeps what it has, and a note keeps its date", async () => {
  const start = "---\n# by hand\nstatus: draft\ncreated: 2026-03-02\n";
  const result = await fixed({ "core/tabs.md": `${start}title:\n---\nIndent with tabs.\n` });
  expect(result.text("core/tabs.md").startsWith(`${start}title: Indent with tabs\n`)).toBe(true);
  expect(result.fields("core/tabs.md")).toMatchObject({ layer: "core", status: "draft", last_reviewed: "2026-03-02" });
  expect(result.errors).toEqual([]);
});

test("notes of one name get distinct ids, and a path to one becomes its id", async () => {
  const result = await fixed({
    "learnings/a/notes.md": "Deploy on Mondays.",
    "learnings/b/notes.md": "Invoices are in cents.",
    "learnings/new.md": note({ id: "new", supersedes: "b/notes.md" }),
  });
  const second = result.fields("learnings/b/notes.md");
  expect(result.fields("learnings/a/notes.md")).toMatchObject({ id: "notes", status: "active" });
  expect(second).toMatchObject({ id: expect.stringMatching(/^invoices-are-in-cents-\w{6}$/), status: "superseded" });
  expect(result.fields("learnings/new.md")?.supersedes).toEqual([second?.id]);
});

test("what needs a person is left as it is", async () => {
  const memories = {
    "learnings/ambiguous.md": note({ id: "ambiguous", last_reviewed: "04/05/2026" }),
    "learnings/broken.md": note({ id: "broken", title: "Fix: retry loop", status: "Active" }),
    "learnings/empty.md": "",
    "learnings/misspelt.md": note({ id: "misspelt", status: undefined, Status: "draft" }),
    "learnings/hen.md": note({ id: "hen", supersedes: "[egg]" }),
    "learnings/egg.md": note({ id: "egg", supersedes: "[hen]" }),
    "learnings/proposal.md": note({ id: "proposal", status: "draft", supersedes: "[ambiguous]" }),
    "learnings/a/twin.md": note({ id: "twin-a" }),
    "learnings/b/twin.md": note({ id: "twin-b" }),
    "learnings/which.md": note({ id: "which", supersedes: "[twin.md, gone/away.md]" }),
    "learnings/kept.md": note({ id: "kept", waive: "{ superseded-active: Version 1 still needs it }" }),
    "learnings/next.md": note({ id: "next", supersedes: "[kept]" }),
    "rollout_summaries/free.md": "No header is due here.",
  };
  const result = await fixed(memories);
  expect(result).toMatchObject({ ok: false, fixed: [], written: false });
  for (const [path, text] of Object.entries(memories)) expect(result.text(path)).toBe(text);
});

test("a rule that the policy turns off is not enforced", async () => {
  const rules = { "missing-frontmatter": "off", "nonstandard-value": "off" };
  const memories = { "learnings/a.md": "Plain.", "learnings/b.md": note({ id: "b", status: "Active", tags: "ci" }) };
  expect((await fixed(memories, { ".agent-memory/policy.json": JSON.stringify({ rules }) })).fixed).toEqual([]);
});

test("a secret is neither copied nor printed, and a link is not written through", async () => {
  const token = `ghp_${"aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"}`;
  const repo = await project({ "learnings/token.md": `Use ${token} to push.` });
  symlinkSync("README.md", join(repo.root, "memories/learnings/link.md"));
  const result = await repo.memory.validate({ fix: true });
  expect(JSON.stringify(result)).not.toContain(token);
  expect(result.fixed).toEqual([]);
  expect(result.warnings).toEqual([expect.stringContaining("is a link"), expect.stringContaining("secret first")]);
});

test("missing folders are added, and the dry run's patch does the same", async () => {
  const repo = await project({ "learnings/a.md": "Retry three times.\n" });
  for (const path of ["memories/platform", "memory-sidecar"]) rmSync(join(repo.root, path), { recursive: true });
  repo.commit();
  const planned = repo.json(["validate", "--fix", "--dry-run"]);
  expect(planned).toMatchObject({ exit: 0, findings: [], written: false });
  expect(repo.run(["validate", "--fix"]).stdout).toContain("memories/platform: fixed: The folder is added");
  expect((await repo.memory.validate()).findings).toEqual([]);
  execFileSync("git", ["apply", "--reverse"], { cwd: repo.dir, input: planned.diff });
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("any note with a sentence in it gets a whole header above its untouched text", async () => {
  const piece = fc.constantFrom(
    "# ",
    "\n",
    "\n\n",
    "- ",
    "> ",
    ": ",
    '"',
    "'",
    "[",
    "no",
    "1.10",
    "规则",
    "🧪",
    "*",
    "===",
  );
  const texts = fc.sample(fc.array(piece), runs(60)).map((pieces) => `${pieces.join("")}\n\nKeep it short.\n`);
  const result = await fixed(Object.fromEntries(texts.map((text, index) => [`learnings/${index}.md`, text])));
  for (const [index, text] of texts.entries()) {
    expect(result.text(`learnings/${index}.md`).endsWith(`\n---\n\n${text}`), text).toBe(true);
    expect(result.fields(`learnings/${index}.md`)?.id).toBe(String(index));
  }
  expect(result.errors.filter((rule) => /frontmatter|unreadable/.test(rule))).toEqual([]);
});
