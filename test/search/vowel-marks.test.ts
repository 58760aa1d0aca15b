import { expect, test } from "vitest";
import { tokenize } from "../../src/search/tokenize.js";

test.each([
  ["שָׁלוֹם עוֹלָם", "שלום עולם"],
  ["בֵּית־סֵפֶר", "בית ספר"],
  ["كَتَبَ أَحْمَدُ", "كتب احمد"],
  ["كتـــاب", "كتاب"],
])("text with vowel marks is found by a query without: %s", (marked, bare) => {
  expect(tokenize(marked)).toEqual(tokenize(bare));
});

test.each([
  ["がき", "かき"],
  ["각", "가"],
  ["กิน", "กน"],
  ["कुल", "कल"],
])("a mark that makes another word stays: %s", (marked, bare) => {
  expect(tokenize(marked)).not.toEqual(tokenize(bare));
});
