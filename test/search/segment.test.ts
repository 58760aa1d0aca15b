import fc from "fast-check";
import { expect, test } from "vitest";
import { turnDocument } from "../../src/search/documents.js";
import { FIELDS } from "../../src/search/search-index.js";
import { BlockReader } from "../../src/search/storage/blocks.js";
import { buildSegment } from "../../src/search/storage/build-segment.js";
import { Segment } from "../../src/search/storage/segment.js";
import { tokenize } from "../../src/search/tokenize.js";
import { anyCharacter, runs, textOf } from "../support/property.js";

// Enough distinct terms to fill several blocks, many of them the start of another.
const text = textOf(80, [..."abx1._"], [" "], ["缓", "𠮷", "𐐀".repeat(49), "constructor"], anyCharacter);
const sessions = fc.array(fc.array(text, { maxLength: 5 }), { minLength: 1, maxLength: 6 });

/** The postings of every term, counted the plain way. */
function countTerms(documents) {
  const counts = new Map();
  for (const [document, { text }] of documents.entries()) {
    for (const [field, name] of FIELDS.entries()) {
      for (const term of tokenize(text[name])) {
        if (!counts.has(term))
          counts.set(
            term,
            FIELDS.map(() => new Map()),
          );
        const frequencies = counts.get(term)[field];
        frequencies.set(document, (frequencies.get(document) ?? 0) + 1);
      }
    }
  }
  return [...counts].map(([term, fields]) => [term, fields.flatMap((found) => [found.size, ...[...found].flat()])]);
}

test("a segment gives back every path, text and posting, and the terms of any prefix", () => {
  const property = fc.property(sessions, fc.nat(), (texts, pick) => {
    const files = texts.map((turns, n) => {
      const path = `记录 ${n}.jsonl`;
      const documents = turns.map((text, id) => turnDocument(`s${n}`, path, { id: `${id}`, role: "user", text }));
      return { path, stamp: [n], documents, warnings: [] };
    });
    const documents = files.flatMap((file) => file.documents);
    const segment = new Segment(BlockReader.of(buildSegment(files)));
    expect(segment.paths()).toEqual(files.map(({ path }) => path));
    expect(documents.map((_, n) => [segment.facts(n).id, segment.text(n).body])).toEqual(
      documents.map(({ facts, text }) => [facts.id, text.body]),
    );

    const postings = countTerms(documents);
    const terms = postings.map(([term]) => term);
    expect(terms.map((term) => [term, [...(segment.postings(term) ?? [])]])).toEqual(postings);
    const [prefix] = terms[pick % terms.length] ?? "a";
    expect(segment.termsStartingWith(prefix)).toEqual(terms.filter((term) => term.startsWith(prefix)).sort());
    expect(segment.postings(prefix) !== undefined).toBe(terms.includes(prefix));
  });
  fc.assert(property, runs(15));
});
