import fc from "fast-check";
import { expect, test } from "vitest";
import { initMemory, openMemory } from "../../../src/index.js";
import { isOutdatedCopy } from "../../../src/store/memory/imported.js";
import { toTitle } from "../../../src/text/headline.js";
import { tempDir } from "../../support/project.js";
import { runs } from "../../support/property.js";

const piece = fc.oneof(
  fc.constantFrom(
    "no",
    "1.10",
    "12e3456",
    "2031-04-05",
    "Fix: it",
    "# x",
    "---",
    "- ",
    "[a, b",
    "{k: v}",
    "*",
    "'",
    '"',
    "\\",
  ),
  fc.constantFrom(
    "缓存",
    "キャッシュ",
    "캐시",
    "🧪",
    "👩‍💻",
    "é",
    "e\u0301",
    "con",
    "../up",
    "\n",
    "\r\n",
    "\n\n",
    "\t",
    "```",
    "[[x]]",
    "[a](b.md)",
  ),
  fc.string({ unit: "grapheme", maxLength: 6 }),
  fc.string({ unit: "binary", maxLength: 2 }),
);
const text = fc.array(piece, { minLength: 1, maxLength: 6 }).map((pieces) => pieces.join(" "));
const words = (value) => value.replace(/[\s\u0085]+/g, " ").trim();

test("any memory that we write reads back equal and passes validation", async () => {
  const roots = [];
  let written = 0;
  await fc.assert(
    fc.asyncProperty(text.filter(words), text.filter(words), text.filter(words), async (statement, title, tag) => {
      // Such a title gives way to the summary, as case 46 asks.
      fc.pre(!isOutdatedCopy(title, toTitle(`Note ${statement}`)));
      // Each add reads its whole root, so a long run starts new ones.
      const at = Math.floor(written / 30);
      roots[at] ??= await openMemory(await initMemory(tempDir()));
      const memory = roots[at];
      const { id, decision, reasons } = await memory.add(`Note ${statement}`, {
        title,
        tag: [tag],
        keepBoth: true,
        layer: "learnings",
      });
      if (decision === "discard") return void expect(reasons).not.toEqual([]);
      written += 1;
      const read = await memory.show(id);
      expect([read.title, read.tags, words(`${read.summary} ${read.body}`)]).toEqual([
        words(title),
        [tag.trim()],
        words(`Note ${statement}`),
      ]);
    }),
    runs(120),
  );
  expect(written).toBeGreaterThan(40);
  for (const memory of roots)
    expect((await memory.validate()).findings.filter(({ severity }) => severity === "error")).toEqual([]);
});
