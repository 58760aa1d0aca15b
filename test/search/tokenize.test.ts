import fc from "fast-check";
import { expect, test } from "vitest";
import { tokenize, tokenizeWords } from "../../src/search/tokenize.js";
import { anyCharacter, runs, textOf } from "../support/property.js";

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
  ["ǽ\u3099".normalize("NFD"), "ǽ\u3099"],
  ["Acme™", "acme"],
  ["ΟΔΟΣ.txt", "οδός.txt"],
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

test("a long word is cut between characters", () => {
  expect(tokenize(`x${"𐐨".repeat(60)}`)).toEqual([`x${"𐐨".repeat(47)}`]);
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

const anyText = textOf(
  12,
  anyCharacter,
  [
    "a",
    "The",
    "flushQueue",
    "v4.2",
    "C",
    "++",
    "n't",
    "é",
    "ß",
    "İ",
    "ΟΣ",
    "й",
    "缓",
    "が",
    "ｶﾞ",
    "한",
    "𐐀".repeat(49),
  ],
  [..." _-./'\n", "::", "\u0301", "\u3099", "\u200d", "\u00ad"],
);

test("every term is fit for a line of the index file", () => {
  const isUnfit = (term) => !/^[^\0- \p{Surrogate}]{1,200}$/u.test(term);
  fc.assert(
    fc.property(anyText, (text) => void expect(tokenize(text).filter(isUnfit)).toEqual([])),
    runs(400),
  );
});

test("composed and decomposed text give the same terms", () => {
  const property = fc.property(anyText, (text) => {
    for (const form of ["NFC", "NFD"]) expect(tokenize(text.normalize(form))).toEqual(tokenize(text));
  });
  fc.assert(property, runs(400));
});

test("a text keeps its terms whatever stands on the next line", () => {
  const property = fc.property(anyText, anyText, (first, second) => {
    expect(tokenize(`${first}\n${second}`)).toEqual([...tokenize(first), ...tokenize(second)]);
  });
  fc.assert(property, runs(200));
});

test("a word of any script is found in capitals and in small letters", () => {
  const hasTwoCases = (letter) => letter.toUpperCase() !== letter && letter.toUpperCase().toLowerCase() === letter;
  const word = textOf(6, [..."aeéßøıİσςΩάйЁǆ"], anyCharacter.filter(hasTwoCases));
  const property = fc.property(word, (text) => {
    expect(tokenize(text.toUpperCase())).toEqual(tokenize(text.toLowerCase()));
  });
  fc.assert(property, runs(200));
});

test("any part of a Chinese, Japanese or Korean sentence has only terms of the whole", () => {
  const characters = fc.array(fc.constantFrom(..."缓存𠮷々のがキャー캐시를、。 "), { maxLength: 8 });
  const property = fc.property(characters, characters, characters, (...parts) => {
    const whole = tokenize(parts.flat().join(""));
    expect(tokenize(parts[1].join("")).filter((term) => !whole.includes(term))).toEqual([]);
  });
  fc.assert(property, runs(300));
});

test.each(["a", "a.", "aB", "1", "缓", "e\u0301"])("a huge run of %s gives short terms", (unit) => {
  const terms = tokenize(`x${unit.repeat(100_000)}`);
  expect(terms.length).toBeGreaterThan(0);
  expect(terms.every((term) => term.length > 0 && term.length < 100)).toBe(true);
});
