import fc from "fast-check";
import { expect, test } from "vitest";
import { defineCue } from "../../src/safety/cue.js";
import { runs } from "../support/property.js";

const LISTS = [["ab", "abab", "b"], ["Ba-", "密a", "a-密"], ["aabb"]];

test("a cue finds every start of its words, in order and in either case", () => {
  const cues = LISTS.map((words) => ({ words, find: defineCue(words.join(", ")) }));
  const texts = fc.array(fc.string({ unit: fc.constantFrom(..."abAB-密 é"), maxLength: 30 }));
  const findsAll = (text: string): void => {
    for (const { words, find } of cues) {
      const starts = [...text].flatMap((_, at) =>
        words.filter((word) => text.toLowerCase().startsWith(word.toLowerCase(), at)).map(() => at),
      );
      expect(find(text)).toEqual(starts);
    }
  };
  fc.assert(
    fc.property(texts, (each) => [...each, ...each.toReversed()].forEach(findsAll)),
    runs(100),
  );
});
