import { expect, test } from "vitest";
import { editFields } from "../../src/store/edit-fields.js";
import { parseMemoryFile } from "../../src/store/memory-file.js";
import { note } from "../support/project.js";

const PATH = "memories/learnings/a.md";

test.each([
  ["src/**, lib/**", ["src/**", "lib/**"]],
  ["src/*.{ts,tsx},docs/**", ["src/*.{ts,tsx}", "docs/**"]],
  ['["data/a,b.csv"]', ["data/a,b.csv"]],
])("paths: %s", (paths, expected) => {
  expect(parseMemoryFile(PATH, Buffer.from(note({ id: "a", paths }))).memory.paths).toEqual(expected);
});

test.each([
  ["\n", "  "],
  ["\r\n", ""],
])("a list with one item on each line grows by lines, and keeps its comments (%j)", (lineEnd, indent) => {
  const file = (...more) =>
    ["---", "tags:", ...["- a # why", "- b # too", ...more].map((line) => indent + line), "id: a", "---", ""].join(
      lineEnd,
    );
  expect(String(editFields(PATH, Buffer.from(file()), { tags: ["a", "b", "no"] }))).toBe(file('- "no"'));
});
