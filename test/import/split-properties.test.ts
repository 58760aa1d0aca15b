import fc from "fast-check";
import { expect, test } from "vitest";
import { splitSections } from "../../src/text/markdown/sections.js";
import { runs } from "../support/property.js";

// Each % becomes a word that occurs nowhere else, so that a lost one shows.
const TIDY = [
  ...["# %", "## %", "## % % %", "### %", "#### Example", "**%**", "%\n===", "## [%](%)", "% list:", "%。%。"],
  ...["Always keep % small, since large ones are slow to review. Then % is fine.", `${"Some % text. ".repeat(40)}`],
  ...["- %", "- **%**: %\n  - %", "1. %\n   ```\n   %\n   ```", "> %", "| % | b |\n|---|---|\n| % | d |"],
  ...["```sh\n# %\n\n## %\n```", "~~~\n%\n~~~", "<!-- % -->", "---", "[%]: /x", "See [%][%]."],
];
const BROKEN = [
  "```",
  "```js",
  "````md",
  "~~~",
  "  ```",
  "- ```",
  "<div>",
  "<!--",
  "    %",
  "\t- %",
  "#",
  "-",
  "**",
  "|",
  "",
];

const documents = (parts: string[], gaps: string[]) =>
  fc
    .array(fc.tuple(fc.constantFrom(...parts), fc.constantFrom(...gaps)), { maxLength: 30, size: "max" })
    .map((pairs) => {
      let next = 0;
      return pairs
        .flat()
        .join("")
        .replaceAll("%", () => `w${next++}x`);
    });
const options = runs(200);

test("every line is in one section, with its words, or is skipped", () => {
  const property = fc.property(documents([...TIDY, ...BROKEN], ["\n", "\n\n"]), (text) => {
    const { sections, skipped } = splitSections(text, "AGENTS.md");
    const lost = text.split("\n").filter((line, index) => {
      const holds = ({ lines }: { lines?: [number, number] }) => lines && lines[0] <= index + 1 && index < lines[1];
      if (line.trim() === "" || skipped.some(holds)) return false;
      const owners = sections.filter(holds).map(({ title, summary, body }) => title + summary + body);
      return owners.length !== 1 || line.match(/w\d+x/g)?.some((word) => !owners[0]?.includes(word));
    });
    expect(lost).toEqual([]);
    for (const { title, summary } of sections) expect(`${title}\n${summary}`).toMatch(/^.+\n.+$/);
  });
  fc.assert(property, options);
});

test("fences stay balanced", () => {
  const property = fc.property(documents([...TIDY, "```js\n%"], ["\n\n"]), (text) => {
    for (const { body } of splitSections(text, "AGENTS.md").sections) {
      let open = "";
      for (const [, marks = "", info] of body.matchAll(/^ *(`{3,}|~{3,})(.*)$/gm)) {
        if (!open) open = marks;
        else if (!info && marks.startsWith(open)) open = "";
      }
      expect(open).toBe("");
    }
  });
  fc.assert(property, options);
});

test("any text gives a result", () => {
  const property = fc.property(fc.string({ unit: "binary" }), (text) => {
    const { sections, skipped } = splitSections(text, "");
    expect(sections.length + skipped.length > 0).toBe(text.trim() !== "");
  });
  fc.assert(property, options);
});
