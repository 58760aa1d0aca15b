import fc from "fast-check";
import { expect, test } from "vitest";
import { parseLinks, scanLinks } from "../../../src/text/markdown/links.js";
import { note, project } from "../../support/project.js";
import { runs } from "../../support/property.js";

async function check(body, others = {}) {
  const { memory, write } = await project({
    "learnings/a.md": note({ id: "a" }, body),
    "learnings/重试 策略.md": note({ id: "retry-policy" }),
    ...others,
  });
  write({ "src/app (old).ts": "" });
  return (await memory.validate()).findings;
}

test("links that hold, and what only looks like a link, are no finding", async () => {
  const lines = [
    "[[retry-policy]] [[retry-policy|label]] [[retry-policy#why]] [[重试 策略]] [[learnings/A.md]] [[#top]]",
    "| [[retry-policy\\|label]] | [[1]](a.md) [[1, 2], [3]] [[ -f x ]] \\[[escaped]]",
    `[x](${encodeURI("重试 策略.md")}#why) [x](<重试 策略.md> "title") [x](#top) [x](../core/) [x](a.md?plain=1)`,
    "[x](/src/app%20(old).ts) ![x](<../../../src/app (old).ts>) [x](https://example.invalid/a) [x](mailto:a@b.c)",
    "`[x](gone.md)` ``[[gone]]`` <!-- [x](gone.md) --> a footnote[^1]",
    "```sh\n[[gone]] && handlers[0](gone)\n```",
    "    [x](gone.md)",
    "- item\n  ~~~\n  [[gone]]\n  ~~~",
    "[Note]: unused\n[^1]: Footnote",
  ];
  expect(await check(lines.join("\n\n"))).toEqual([]);
});

test("each broken link is placed on its line", async () => {
  const lines = ["[x](gone.md)", "![x](/src/gone.png)", "[x](../../../..)", "[[gone|label]]", "[x](100%.md)", "[x][r]"];
  const findings = await check([...lines, "", "[r]: gone%20too.md"].join("\n"));
  expect(findings.map(({ rule, line, message }) => [rule, line, /"(.*?)"/.exec(message)[1]])).toEqual([
    ["broken-link", 19, "gone.md"],
    ["broken-link", 20, "/src/gone.png"],
    ["broken-link", 21, "../../../.."],
    ["broken-wiki-link", 22, "gone"],
    ["broken-link", 23, "100%.md"],
    ["broken-link", 26, "gone too.md"],
  ]);
});

test("a file too nested to parse is named, and the next is still checked", async () => {
  const findings = await check(`${"- ".repeat(20_000)}[[gone]]`, { "learnings/b.md": note({ id: "b" }, "[[gone]]") });
  expect(findings.map(({ rule, path }) => `${rule} ${path}`)).toEqual([
    "unchecked-markdown memories/learnings/a.md",
    "broken-wiki-link memories/learnings/b.md",
  ]);
});

test("the quick scan misses no link that the parser finds", () => {
  const links = ["[x](a.md)", "[[b]]", "[x](<c d>)", "[x](e\\_f)", "[x](\ng)", "[r]", "\n\n[r]: h\n", "[x](i 't')"];
  const marks = [
    "`",
    "``",
    "\n```\n",
    "\n~~~\n",
    "```",
    "\n",
    "\n\n",
    "- ",
    "> ",
    "  ",
    "\\",
    "<div>",
    "[",
    "](",
    ")",
    "z",
  ];
  const body = fc.array(fc.constantFrom(...links, ...marks), { maxLength: 10 }).map((parts) => parts.join(""));
  fc.assert(
    fc.property(body, (text) => {
      const scanned = scanLinks(text)?.map(({ target }) => target);
      if (scanned) expect(scanned).toEqual(expect.arrayContaining(parseLinks(text).map(({ target }) => target)));
    }),
    runs(1000),
  );
});
