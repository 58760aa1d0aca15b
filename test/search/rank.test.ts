import fc from "fast-check";
import { expect, test } from "vitest";
import { turnDocument } from "../../src/search/documents.js";
import { makeSnippet } from "../../src/search/hit.js";
import { findPeriods, parseQuery } from "../../src/search/query.js";
import { rank } from "../../src/search/rank.js";
import { runs } from "../support/property.js";
import { buildIndex } from "../support/reference-index.js";

function session(name, turns) {
  return turns.map((turn, at) => turnDocument(name, `${name}.jsonl`, { id: `${at + 1}`, role: "user", ...turn }));
}

function ranking(index, query, limit = 100) {
  return rank(index, parseQuery(query), { accepts: () => true, limit }).map(({ facts, score }) => [facts.id, score]);
}

const idsOf = (sessions, query) => ranking(buildIndex(sessions.flat()), query).map(([id]) => id);

test("an answer is found by its question, but not across sessions", () => {
  const first = session("a", [{ text: "Which port does staging use?" }, { text: "4100." }]);
  expect(idsOf([session("z", [{ text: "Bye." }]), first, session("b", [{ text: "Hello." }])], "staging port")).toEqual([
    "a#2",
    "a#1",
  ]);
});

test("a question passes more to the next turn than a statement does, and a curt reply counts for less", () => {
  const reply = { text: "It listens on 4100 ever since the move to the new cluster." };
  const sessions = [
    session("stated", [{ text: "Staging has a port." }, reply]),
    session("asked", [{ text: "Staging has a port?" }, reply]),
    session("curt", [{ text: "Staging has a port?" }, { text: "Yes." }]),
  ];
  expect(idsOf(sessions, "staging port").filter((id) => id.endsWith("2"))).toEqual(["asked#2", "curt#2", "stated#2"]);
});

test("a named speaker lifts their own turns over those that mention them", () => {
  const mention = session("a", [{ name: "Author", text: "Reviewer: rebase." }]);
  const own = session("b", [{ name: "Reviewer", text: "Rebase on main." }]);
  expect(idsOf([mention, own], "what did the reviewer say of rebasing")).toEqual(["b#1", "a#1"]);
});

test("a named date lifts the turns of that time", () => {
  const sessions = ["03", "04", "05"].map((month) =>
    session(month, [{ text: "The outage", timestamp: `2031-${month}-20T09:00:00+13:00` }]),
  );
  expect(idsOf(sessions, "outage in April 2031")).toEqual(["04#1", "05#1", "03#1"]);
});

test.each([
  [
    ["on 2031-04-05", "April 5th, 2031", "5 Apr 2031", "2031年4月5日的", "2031년 4월 5일"],
    [{ from: "2031-04-05", to: "2031-04-12" }],
  ],
  [["in December 2031", "2031-12", "２０３１年１２月"], [{ from: "2031-12-01", to: "2032-01-07" }]],
  [["it may fail", "port 2031", "2031-02-30", "marketing 2031"], []],
])("dates in %j", (queries, periods) => {
  for (const query of queries) expect(findPeriods(query), query).toEqual(periods);
});

test("neither the order of documents, the limit nor indexing only the query's terms changes a ranking", () => {
  const text = fc
    .array(fc.constantFrom("cache", "缓存", "flushQueue", "queue", "port", "lead"), { minLength: 1, maxLength: 5 })
    .map((words) => words.join(" "));
  const turn = fc.record({ text, name: fc.constantFrom("Lead", undefined) });
  const sessions = fc.array(fc.array(turn, { maxLength: 4 }), { maxLength: 6 });
  const property = fc.property(sessions, text, fc.integer({ min: 1, max: 5 }), (turns, query, limit) => {
    const documents = turns.map((list, at) => session(`s${at}`, list));
    const narrow = buildIndex(documents.toReversed().flat());
    expect(ranking(narrow, query, limit)).toEqual(ranking(buildIndex(documents.flat()), query).slice(0, limit));
  });
  fc.assert(property, runs(150));
});

test.each([
  [
    "Plain words about a queue. ".repeat(20),
    "Call flushQueue before exit. ",
    "More words. ".repeat(40),
    "flush queue exit",
  ],
  ["这是一段很长的说明𠮷".repeat(40), "先清空缓存目录", "其他内容".repeat(80), "缓存"],
])("a snippet shows the densest match of a long text (%#)", (before, match, after, query) => {
  const snippet = makeSnippet([before + match + after], parseQuery(query));
  expect(snippet).toContain(match);
  expect(snippet).toMatch(/^….{100,200}…$/);
  expect(snippet).not.toMatch(/\p{Surrogate}/u);
});
