import { describe, expect, test } from "vitest";
import { folder, note, privateOf, project } from "../support/project.js";
import { hitIds, projectWith } from "./support.js";

describe("matching", async () => {
  const { memory } = await projectWith({
    zh: "发布前先清空缓存目录",
    ja: "リリースのまえにキャッシュをけす",
    ko: "배포하기 전에 캐시를 비운다",
    pin: "pin `@acme/ui-kit` to 4.2.1, see ADR-0031, RETRY_MAX=5 and `flushQueue`",
    decoy: "The ui of acme has a max of 4 or 2 or 1 jobs in its queue. ADR-0012 covers each retry.",
    dist: "Do not edit dist/ by hand.",
    heading: { title: "Webhook signatures", body: "Compare them in constant time." },
    mention: "A slow webhook is sent again.",
    cited: { cites: "[{ path: src/money.ts, symbol: toCents }]", tags: "[billing]" },
  });

  async function expectFirst(id, queries) {
    for (const query of queries) expect((await hitIds(memory, query))[0], query).toBe(id);
  }

  test.each([
    ["zh", ["缓存", "缓"]],
    ["ja", ["キャッシュ", "ｷｬｯｼｭ", "まえ", "キ"]],
    ["ko", ["캐시", "캐", "배포"]],
  ])("case 10: a word or one character finds the %s note: %j", expectFirst);

  test("case 11: each identifier, whole or in words, puts its note ahead of one with the same parts", () =>
    expectFirst("pin", [
      "@acme/ui-kit",
      "ui-kit",
      "4.2.1",
      "ADR-0031",
      "RETRY_MAX",
      "RETRY_MAX=5",
      "flushQueue",
      "flush queue",
    ]));

  test("case 12: nothing in a query is an operator", () =>
    expectFirst("dist", ["do NOT edit dist/", '"edit AND (dist', "-dist", "edited"]));

  test.each([
    ["heading", ["webhook"]],
    ["cited", ["toCents", "money.ts", "billing"]],
  ])("%s comes first for %j", expectFirst);

  test("the scaffold's own files are not hits", async () => {
    expect(await memory.search("memory layer ring folder", { layer: "all" })).toEqual({ hits: [], warnings: [] });
  });

  test("a query with nothing to search for says so", async () => {
    expect(await memory.search("what is it?")).toEqual({
      hits: [],
      warnings: [expect.stringContaining("common words")],
    });
  });

  test.each([
    [" ", {}, "query is empty"],
    ["pin", { layer: ["lernings"] }, 'Unknown layer "lernings"; use one of: core'],
    ["pin", { status: "old" }, 'Unknown status "old"'],
    ["pin", { limit: 0 }, "limit must be a whole number"],
    ["pin", { tag: [7] }, "tag must be a text"],
    ["pin", { since: "04/05/2026" }, "ambiguous"],
    ["pin", { until: "2026-02-30" }, "not a day of the calendar"],
    ["pin", { since: "2026-02-02", until: "2026-02-01" }, "Swap them"],
  ])("refuses %j with %j", async (query, options, message) => {
    await expect(memory.search(query, options)).rejects.toMatchObject({
      name: "MemrepoError",
      message: expect.stringContaining(message),
    });
  });
});

describe("filters", async () => {
  const body = "Ledger rows are immutable.";
  const { memory, root } = await projectWith({
    rule: { body, layer: "core", type: "principle", last_reviewed: "2020-03-01", supersedes: "[replaced]" },
    lesson: { body, tags: "[Billing, db]", last_reviewed: "2020-05-01" },
    replaced: { body },
    sketch: { body, status: "draft" },
    lapsed: { body, expires: "2020-01-01" },
  });
  folder(privateOf(root)).write({
    "personal_memory/logs/mine.md": body,
    "memory-sidecar/sessions/today.md": `---\nsupersedes: [rule]\n---\n${body}`,
  });

  test.each([
    [{}, ["lesson", "rule"]],
    [{ layer: ["core"] }, ["rule"]],
    [{ layer: "learnings" }, ["lesson"]],
    [{ layer: "personal" }, ["mine"]],
    [{ layer: "core,sessions" }, ["rule", "today"]],
    [{ layer: "all" }, ["lesson", "mine", "rule", "today"]],
    [{ type: "Principle" }, ["rule"]],
    [{ tag: ["billing"] }, ["lesson"]],
    [{ status: "superseded" }, ["replaced"]],
    [{ status: ["draft", "expired"] }, ["lapsed", "sketch"]],
    [{ status: "all" }, ["lapsed", "lesson", "replaced", "rule", "sketch"]],
    [{ since: "2020-05-01", layer: "all" }, ["lesson"]],
    [{ until: "2020/3/1" }, ["rule"]],
    [{ layer: "core", limit: 1 }, ["rule"]],
  ])("%j", async (options, ids) => {
    expect((await hitIds(memory, "ledger", options)).sort()).toEqual(ids);
  });
});

test("case 1: a BOM, CRLF or UTF-16 changes no hit", async () => {
  const clean = note({ id: "cache", title: "缓存 rule" }, "Clear the cache.\n\nThen deploy.");
  const { memory, writeMemories } = await project({ "learnings/cache.md": clean });
  const expected = await memory.search("deploy 缓存");
  expect(expected.hits).toHaveLength(1);
  const utf16 = () => Buffer.from(`\ufeff${clean}`, "utf16le");
  for (const saved of [`\ufeff${clean}`, clean.replaceAll("\n", "\r\n"), utf16(), utf16().swap16()]) {
    writeMemories({ "learnings/cache.md": saved });
    expect(await memory.search("deploy 缓存")).toEqual(expected);
  }
});

test("case 3: a broken file is named while the rest are served", async () => {
  const { memory } = await projectWith({
    one: "Vacuum weekly.",
    two: "Vacuum after imports.",
    bad: { tags: "[a, b", body: "Vacuum." },
  });
  const { hits, warnings } = await memory.search("vacuum");
  expect(hits.map(({ id }) => id).sort()).toEqual(["one", "two"]);
  expect(warnings).toEqual([expect.stringMatching(/memories\/learnings\/bad\.md:\d+/)]);
});

test("an open memory follows a switch of branch", async () => {
  const { memory, git, commit, writeMemories } = await project();
  git("switch", "-qc", "feature");
  writeMemories({ "learnings/flag.md": note({ id: "flag" }, "Toggles expire.") });
  commit();
  expect(await hitIds(memory, "toggle")).toEqual(["flag"]);
  git("switch", "-q", "main");
  expect(await hitIds(memory, "toggle")).toEqual([]);
});

test("ties go newest first, then by path, whatever the limit", async () => {
  const twin = (last_reviewed) => ({ title: "Ports", summary: "Ports.", last_reviewed });
  const { memory } = await projectWith({ n2: twin("2020-01-01"), n1: twin("2020-01-01"), n3: twin("2021-01-01") });
  expect(await hitIds(memory, "port")).toEqual(["n3", "n1", "n2"]);
  expect(await hitIds(memory, "port", { limit: 1 })).toEqual(["n3"]);
});

test("the command prints hits as text or JSON, and exits with 2 on a wrong call", async () => {
  const { run, json } = await projectWith({
    cents: { title: "Money", summary: "Integers only.", last_reviewed: "2020-01-02", body: "Round refunds\ndown." },
  });
  const path = "memories/learnings/cents.md";
  expect(run(["search", "refund", "rounding"]).stdout).toBe(
    `1. Money (learnings, 2020-01-02)\n   Round refunds down.\n   ${path}\n`,
  );
  expect(json(["search", "refund", "--layer", "core,learnings", "--limit", "1"])).toEqual({
    hits: [
      {
        id: "cents",
        path,
        layer: "learnings",
        title: "Money",
        summary: "Integers only.",
        snippet: "Round refunds down.",
        date: "2020-01-02",
        status: "active",
        score: expect.any(Number),
      },
    ],
    warnings: [],
    exit: 0,
  });
  expect(json(["search", "refund", "--limit", "many"])).toMatchObject({ error: { code: "invalid-option" }, exit: 2 });
});

test("evidence is searched only when asked for, and a damaged line is named", async () => {
  const { memory, root } = await project();
  const path = "memory-sidecar/evidence/monday.jsonl";
  const text = "The importer chokes on tabs.";
  const turn = { id: "7", role: "user", text, timestamp: "2031-01-10T09:00:00+13:00" };
  folder(privateOf(root)).write({ [path]: `{"id": "6", "ro\n${JSON.stringify(turn)}\n` });
  expect(await memory.search("importer")).toEqual({ hits: [], warnings: [] });
  expect(await memory.search("importer", { layer: ["evidence"] })).toMatchObject({
    hits: [
      {
        id: "monday#7",
        path,
        layer: "evidence",
        title: "user, 2031-01-10",
        summary: text,
        snippet: text,
        date: "2031-01-10",
      },
    ],
    warnings: [`Skipped 1 damaged line in ${path}.`],
  });
  expect(await hitIds(memory, "importer", { layer: "all", until: "2031-01-09" })).toEqual([]);
});

test("an entity is found by its alias", async () => {
  const { memory } = await project({
    "learnings/ledger.md": note({ id: "ledger", type: "entity", aliases: "[账本]" }),
  });
  expect((await memory.search("账本")).hits).toMatchObject([{ id: "ledger" }]);
});
