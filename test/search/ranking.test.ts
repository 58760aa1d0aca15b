import { describe, expect, test } from "vitest";
import { utcDay } from "../../src/text/dates.js";
import { folder, privateOf, project } from "../support/project.js";
import { hitIds, projectWith } from "./support.js";

const daysAgo = (days) => utcDay(new Date(Date.now() - days * 86_400_000));

describe("phrases and near words", async () => {
  const { memory } = await projectWith({
    exact: "After a long idle spell the proxy logs Connection\nreset, and the worker has to dial again.",
    loose: "Reset the connection.",
    zh: "先清空缓存目录",
    shuffled: "目录和缓存都要清空",
    hooks: "Webhooks are verified by flushQueue on port 4100.",
  });

  test.each([
    ['"connection reset"', ["exact"]],
    ["“connection reset” proxy", ["exact"]],
    ["「清空缓存」", ["zh"]],
    ["it's the connection's reset", ["loose", "exact"]],
    ["webh", ["hooks"]],
    ["wehbook", ["hooks"]],
    ["webhok", ["hooks"]],
    ["flushQeue", ["hooks"]],
    ["4101", []],
    ["410", []],
  ])("%s finds %j", async (query, ids) => {
    expect(await hitIds(memory, query)).toEqual(ids);
  });

  test.each([
    ['"reset proxy"', 0, "Try it without quotes"],
    ['"reset proxy" worker', 2, "quotes were ignored"],
    ["webhok", 1, 'Nothing holds "webhok"'],
    [`${"padding ".repeat(100_000)}proxy`, 1, "first and last 2000"],
  ])("what is done to a query is named (%#)", async (query, hits, warning) => {
    const result = await memory.search(query);
    expect([result.hits.length, result.warnings]).toEqual([hits, [expect.stringContaining(warning)]]);
  });

  test("a long prompt is not bound by its quotes, and a task is never guessed at", async () => {
    const prompt = 'The dashboard shows "no route to host" whenever the proxy has been idle overnight, please look';
    expect(await memory.search(prompt)).toMatchObject({ hits: [{ id: "exact" }], warnings: [] });
    expect((await memory.load({ task: "webhok" })).text).not.toContain("flushQueue");
  });
});

describe("age, importance and confidence", async () => {
  const twin = (days, fields = {}) => ({
    title: "Ledger",
    summary: "Ledger rows.",
    last_reviewed: daysAgo(days),
    ...fields,
  });
  const { memory, root, run } = await projectWith({
    fresh: twin(0),
    aged: twin(90, { type: "fact" }),
    digest: twin(180, { type: "scenario" }),
    founding: twin(900, { type: "anchor" }),
    rule: twin(900, { type: "principle", layer: "core" }),
    vital: twin(0, { importance: 1 }),
    unsure: twin(0, { confidence: 0.5 }),
    round: twin(0, { layer: "rollout_summaries" }),
    ancient: twin(9000, { type: "decision", body: "Rounding happens once." }),
  });
  const multipliers = async () => {
    const { hits } = await memory.search("ledger", { explain: true });
    return Object.fromEntries(hits.map(({ id, explanation }) => [id, explanation?.multipliers]));
  };

  test("each has its multiplier, and half-lives follow the settings", async () => {
    expect(await multipliers()).toEqual({
      fresh: {},
      aged: { age: 0.875 },
      digest: { age: 0.875 },
      founding: {},
      rule: {},
      vital: { importance: 1.2 },
      unsure: { confidence: 0.85 },
      round: { layer: 0.5 },
      ancient: { age: 0.75 },
    });
    folder(root).write({ "config.yaml": "halfLife:\n  fact: 0\n  scenario: 90\n" });
    const { aged, digest } = await multipliers();
    expect([aged, digest]).toEqual([{}, { age: 0.8125 }]);
  });

  test("they order equal matches, and never bury the only good answer", async () => {
    const ids = await hitIds(memory, "ledger");
    expect([ids[0], ids.at(-1)]).toEqual(["vital", "round"]);
    expect((await hitIds(memory, "ledger rounding"))[0]).toBe("ancient");
  });

  test("an explanation adds up to the score", async () => {
    for (const { score, explanation } of (await memory.search("ledger rounding", { explain: true })).hits) {
      const sum = explanation?.terms.reduce((total, term) => total + term.score, 0) ?? 0;
      expect(Object.values(explanation?.multipliers ?? {}).reduce((a, b) => a * b, sum)).toBeCloseTo(score, 3);
    }
    expect(run(["search", "rounding", "--explain"]).stdout).toMatch(/score [\d.]+ = \(round [\d.]+\) × age 0\.75\n/);
  });
});

test("dates with no query give the turns of that time in order, and name a cut", async () => {
  const { memory, root, json } = await project();
  const session = (...times) =>
    times
      .map(
        (time, at) =>
          `${JSON.stringify({ id: `${at + 1}`, role: "user", text: "Hi.", timestamp: `2031-01-${time}:00:00Z` })}\n`,
      )
      .join("");
  folder(privateOf(root)).write({
    "memory-sidecar/evidence/a.jsonl": session("09T09", "10T11", "11T09"),
    "memory-sidecar/evidence/b.jsonl": session("10T10", "10T12"),
  });
  const { hits } = json(["search", "--since", "2031-01-10", "--until", "2031-01-10"]);
  expect(hits.map(({ id }) => id)).toEqual(["b#1", "a#2", "b#2"]);
  expect(await memory.search("", { since: "2031-01-10", limit: 1 })).toMatchObject({
    hits: [{ id: "b#1" }],
    warnings: [expect.stringContaining("first 1 of 4")],
  });
});
