import { execSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { checkFile } from "../../../src/check/validate/validate.js";
import { readRoot } from "../../../src/store/root.js";
import { folder, note, project } from "../../support/project.js";

const notes = (...all) => Object.fromEntries(all.map((one) => [`${one.layer ?? "learnings"}/${one.id}.md`, note(one)]));
const brief = ({ findings }) => findings.map(({ rule, path }) => `${rule} ${path.replace(/^memories\/\w+\//, "")}`);

async function check(memories, rootFiles = {}) {
  const { root, memory } = await project(memories);
  folder(root).write(rootFiles);
  return memory.validate();
}

test("a circle is reported once, and a diamond is none", async () => {
  const old = (id, supersedes) => ({ id, supersedes, status: "superseded" });
  const circle = [old("b", "[c]"), old("c", "[d]"), old("d", "[b]"), { id: "e", supersedes: "[b]" }];
  const diamond = [{ id: "w", supersedes: "[x, y]" }, old("x", "[z]"), old("y", "[z]"), old("z", "[]")];
  expect((await check(notes(...circle, ...diamond))).findings).toMatchObject([
    { rule: "supersedes-cycle", message: expect.stringContaining('"b" → "c" → "d" → "b"') },
  ]);
});

test("a draft replaces nothing yet", async () => {
  const drafts = ["b", "c"].map((id) => ({ id, supersedes: "[old]", status: "draft" }));
  expect(brief(await check(notes({ id: "old" }, ...drafts)))).toEqual([]);
});

test.skipIf(process.platform !== "linux")("case 8: two names that differ only in case are an error", async () => {
  const twins = { "learnings/Cache.md": note({ id: "disk" }), "learnings/cache.md": note({ id: "browser" }) };
  expect(await check(twins)).toMatchObject({
    ok: false,
    findings: [{ rule: "name-clash", severity: "error", message: expect.stringContaining("Cache.md") }],
  });
});

test.skipIf(process.platform !== "linux")("names must survive a checkout on any system", async () => {
  const names = [
    "Cache.md",
    "cache.md",
    "café.md",
    "cafe\u0301.md",
    "Old/a.md",
    "old/a.md",
    "a:b.md",
    "end./a.md",
    "NUL.txt",
  ];
  expect(brief(await check(Object.fromEntries(names.map((name) => [`rollout_summaries/${name}`, "Text."]))))).toEqual([
    "windows-name NUL.txt",
    "windows-name a:b.md",
    "name-clash cache.md",
    "name-clash café.md",
    "windows-name end.",
    "name-clash old",
  ]);
});

test.each([
  [{}, ["near-duplicate b.md"]],
  [{ relations: "[{ type: differs_from, to: b }]" }, []],
  [{ relations: "[{ type: depends_on, to: b }]" }, ["near-duplicate b.md"]],
  [{ status: "deprecated" }, []],
  [{ applies_to: "codex" }, []],
])("two very similar memories, the first with %j", async (fields, expected) => {
  const pair = notes(
    { id: "a", summary: "缓存过期时间是 5 分钟", ...fields },
    { id: "b", summary: "缓存过期时间是 10 分钟" },
  );
  expect(brief(await check(pair))).toEqual(expected);
});

test("the budget's finding is on the largest rule, for the agent that pays most", async () => {
  const own = { id: "long", layer: "platform", applies_to: "codex", summary: "规".repeat(400) };
  const { root, json } = await project(notes({ id: "short", layer: "core" }, own));
  folder(root).write({ "config.yaml": "budget:\n  bytes: 1000\n" });
  expect(json(["load", "--agent", "codex"]).omitted).toMatchObject([{ id: "long" }]);
  expect(json(["validate"]).findings).toMatchObject([
    {
      rule: "ring-zero-budget",
      severity: "warning",
      path: expect.stringContaining("long"),
      message: expect.stringContaining("of every session"),
    },
  ]);
});

test("no policy lets time fail a build", async () => {
  const aged = notes({ id: "a", last_reviewed: "2020-01-01" }, { id: "b", expires: "2020-01-01" });
  const result = await check(aged, { "policy.json": '{ "rules": { "expired": "error", "review-overdue": "error" } }' });
  expect(brief(result)).toEqual(["review-overdue a.md", "expired b.md"]);
  expect([result.ok, result.warnings.length]).toEqual([true, 2]);
});

test("the command for a tracked private file mends the finding", async () => {
  const { root, dir, git, memory } = await project();
  folder(root).write({ "memory-sidecar/evidence/it's $HOME.jsonl": "{}\n" });
  git("add", "-f", ".");
  const [{ message }] = (await memory.validate()).findings;
  execSync(message.split("run: ")[1], { cwd: dir });
  expect(brief(await memory.validate())).toEqual([]);
});

test("a header too long to parse in time is refused unparsed", async () => {
  const { findings } = await check(
    notes({ id: "a", tags: "[".repeat(500_000) }, { id: "b", relations: "[{ type: x, to: a }]" }),
  );
  expect(findings).toMatchObject([
    { rule: "unreadable-file", message: expect.stringContaining("over 20000 characters") },
  ]);
});

describe("waivers", () => {
  const token = ["ghp", "Zk3Qw8Lm2Xv9Rt5Yb7Nc4Hd6Jf1Gs0PaUe8K"].join("_");

  test.each([
    ["{ layer-mismatch: It moves next week }", "", []],
    ['{ layer-mismatch: " " }', "", ["layer-mismatch", "invalid-waiver"]],
    ["{ layer-mishmash: A slip }", "", ["layer-mismatch", "invalid-waiver"]],
    ["[layer-mismatch]", "", ["layer-mismatch", "frontmatter-schema"]],
    ["{ layer-mismatch: Soon, secret: Only a sample }", token, ["invalid-waiver", "secret"]],
    ["{ layer-mismatch: Soon, invalid-waiver: Hush }", "", ["invalid-waiver"]],
  ])("waive: %s, on a file about to be written", async (waive, body, expected) => {
    const bytes = Buffer.from(note({ id: "a", layer: "core", waive }, body));
    const findings = checkFile(await readRoot(folder().dir), "memories/learnings/a.md", bytes);
    expect(findings.map(({ rule }) => rule)).toEqual(expected);
  });

  test("a waiver covers its own file alone", async () => {
    const waived = note({ id: "a", waive: "{ broken-wiki-link: To be written }" }, "[[gone]]");
    const result = await check({ "learnings/a.md": waived, "learnings/b.md": note({ id: "b" }, "[[gone]]") });
    expect(brief(result)).toEqual(["broken-wiki-link b.md"]);
  });
});
