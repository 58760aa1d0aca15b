import fc from "fast-check";
import remarkFrontmatter from "remark-frontmatter";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { expect, test } from "vitest";
import { findFrontmatter } from "../../src/store/memory/file.js";
import { runs } from "../support/property.js";

const remark = unified().use(remarkParse).use(remarkFrontmatter);
const line = fc.constantFrom("---", "--- ", "----", " ---", "--- a", "", "id: a", "a: |", "  ---", "# 标题", "```");

// Loading remark would cost every prompt more than the search does, so the product cuts the header off itself.
test("a header ends where remark-frontmatter ends it", () => {
  fc.assert(
    fc.property(fc.array(line, { maxLength: 6 }), fc.constantFrom("\n", "\r\n"), (lines, lineEnd) => {
      const text = ["---", ...lines].join(lineEnd);
      const [first] = remark.parse(text).children;
      const found = findFrontmatter(text);
      const header = found.kind === "closed" ? text.slice(found.headerStart, found.headerEnd) : undefined;
      expect(header?.replace(/\r?\n$/, "")).toBe(first?.type === "yaml" ? first.value : undefined);
    }),
    runs(300),
  );
});
