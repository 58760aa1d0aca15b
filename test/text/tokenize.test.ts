import fc from "fast-check";
import { expect, test } from "vitest";
import { tokenize, tokenizeWords } from "../../src/text/tokenize.js";
import { runs } from "../support/property.js";

test.each([
  ["The builds were failing", ["build", "fail"]],
  ["Ada's hook won't run", ["ada", "hook", "run"]],
  ["RETRY_MAX=5", ["retrymax", "retri", "max", "5"]],
  ["`parseHTTPHeader`", ["parsehttphead", "pars", "http", "header"]],
  ["@acme/ui-kit", ["acme/uikit", "acm", "uikit", "ui", "kit"]],
  ["db.pool_size", ["db.poolsize", "db", "poolsiz", "pool", "size"]],
  ["pin 4.2.1.", ["pin", "4.2.1"]],
  ["node20 500ms 3f9a1c", ["node20", "node", "20", "500ms", "500", "ms", "3f9a1c"]],
  ["1-2", ["1-2", "1", "2"]],
  ["C++, C# and C", ["c++", "c#", "c"]],
  ["清空缓存", ["清空", "空缓", "缓存", "清", "空", "缓", "存"]],
  ["用pnpm安装。", ["用", "pnpm", "安装", "安", "装"]],
  ["サーバ", ["サー", "ーバ", "サ", "ー", "バ"]],
  ["캐시", ["캐시", "캐", "시"]],
  ["𠮷田", ["𠮷田", "𠮷", "田"]],
  ["हिन्दी 🧪", ["हिन्दी", "🧪"]],
  ["constructor __proto__", ["constructor", "proto"]],
])("%s", (text, terms) => {
  expect(tokenize(text)).toEqual(terms);
});

test.each([
  ["ＲＥＴＲＹ＿ＭＡＸ", "retryMax"],
  ["ｶﾞｲﾄﾞ", "ガイド"],
  ["Café Straße Łódź", "cafe strasse lodz"],
  ["résumé がぎ 한글".normalize("NFD"), "resume がぎ 한글"],
  ["de\u00adploy doesn\u2019t", "deploy"],
  ["wrote broken indices", "writes breaking index"],
  ["v4.2.1", "4.2.1"],
  ["Acme™", "acme"],
])("%s reads as %s", (written, plain) => {
  expect(tokenize(written)).toEqual(tokenize(plain));
});

test.each([
  ["がき", "かき"],
  ["мой", "мои"],
])("%s is not %s", (one, other) => {
  expect(tokenize(one)).not.toEqual(tokenize(other));
});

test("a name is found however it is cased", () => {
  expect(tokenize("GitHub flushQueue")).toEqual(expect.arrayContaining(tokenize("github FLUSHQUEUE")));
});

test("terms are grouped by word", () => {
  expect(tokenizeWords("the ui-kit 缓存")).toEqual([
    ["uikit", "ui", "kit"],
    ["缓存", "缓", "存"],
  ]);
});

test("the ASCII path agrees with the Unicode path", () => {
  const text = fc.string({ unit: fc.constantFrom(..."abeCFSsv019_-./:'+# \n"), maxLength: 40 });
  fc.assert(
    fc.property(text, (ascii) => void expect(tokenize(`${ascii}。`)).toEqual(tokenize(ascii))),
    runs(500),
  );
});

test.each(["a", "a.", "aB", "1", "缓", "e\u0301"])("a huge run of %s gives short terms", (unit) => {
  const terms = tokenize(`x${unit.repeat(100_000)}`);
  expect(terms.length).toBeGreaterThan(0);
  expect(terms.every((term) => term.length > 0 && term.length < 100)).toBe(true);
});
