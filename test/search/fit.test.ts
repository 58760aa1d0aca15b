import { describe, expect, test } from "vitest";
import { memoryText } from "../../src/search/documents.js";
import { rankFitting } from "../../src/search/fit.js";
import { parseQuery } from "../../src/search/query.js";
import { buildIndex } from "../support/reference-index.js";

const NOTES = [
  [
    "money",
    "Store money as integer cents",
    "Amounts are never floats. A rounding error once doubled a refund, so use the helper.",
  ],
  [
    "queue",
    "Drain jobs at shutdown",
    "Call flushQueue in the exit handler, also when read-only, or the test run hangs.",
  ],
  ["cache", "发布前清空缓存", "发布前先清空缓存目录，否则用户会看到旧的样式。"],
];

const TASKS = [
  ["fix the refund rounding", ["money"]],
  ["refunds", ["money"]],
  ["why is flushQueue slow?", ["queue"]],
  [
    "Support says that partial refunds are off by one or two cents on large orders. Please find where the amount is rounded, fix it, and add a regression test for it.",
    ["money"],
  ],
  ["帮我看看缓存的问题", ["cache"]],
  [
    "Please redesign the landing page so that the hero picture fills the screen on tablets, move the newsletter form into the footer, and write a small helper for the colour palette.",
    [],
  ],
  ["Make the avatar field on the profile screen read-only for guests, and grey out its label and tooltip.", []],
  ["fix the error", []],
  ["帮我给用户列表页面加一个按注册时间排序的按钮", []],
  ["ok, thanks", []],
  ["", []],
];

describe.each([0, 10_000])("among %i other memories", (others) => {
  const fillers = Array.from({ length: others }, (_, at) => [
    `filler${at}`,
    `Service s${at}x`,
    `Its helper logs each error to bucket b${at % 97}x. 用户`,
  ]);
  const index = buildIndex(
    [...NOTES, ...fillers].map(([id, title, body]) => ({
      facts: { id, path: id, layer: "learnings", date: undefined, status: "active" },
      text: memoryText({ title, summary: "", keywords: "", body }),
    })),
  );

  test.each(TASKS)("%j fits %j", (task, ids) => {
    expect(
      rankFitting(index, parseQuery(task), { accepts: () => true, limit: 5 }).map(({ facts }) => facts.id),
    ).toEqual(ids);
  });
});
