import { expect, test } from "vitest";
import { editFields } from "../../src/store/memory/edit-fields.js";
import { parseMemoryFile } from "../../src/store/memory/file.js";
import { readYaml } from "../../src/store/yaml/read.js";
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

test("no-break spaces are plain ones in a line's layout, and text in a value", () => {
  const typed = "budget:~\n~~ring0:~1200\ntags:\n  -~a\nowner:~web~team\n".replaceAll("~", "\u00a0");
  expect(readYaml(typed).fields).toEqual({ budget: { ring0: "1200" }, tags: ["a"], owner: "web\u00a0team" });
  const edited = editFields(PATH, Buffer.from(`---\n${typed}---\n`), { owner: "api" });
  expect(parseMemoryFile(PATH, edited).memory.fields.owner).toBe("api");
});

test("YAML in a code fence is refused with that cause", () => {
  expect(readYaml("```yaml\nformat: 1\n```\n").problem.message).toContain("inside a code fence");
});
