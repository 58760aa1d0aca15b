import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { readFullYaml, readYaml } from "../../src/store/yaml/read.js";
import { readSimpleYaml } from "../../src/store/yaml/simple.js";
import { writeFields } from "../../src/store/yaml/write.js";
import { runs } from "../support/property.js";

const piece = fc.constantFrom(
  ...["a", "b", "no", "1.10", "12e3456", "缓存", "é", "x y", "null", "~", "<<", "=", "2026-04-19", "0x1f", "1:30"],
  ...[" ", "  ", ": ", ":", "#", " #", "-", "- ", "?", ",", ", ", "[", "]", "{", "}", "'", "''", '"', "\\", "\\n"],
  ...["*", "&", "!", "|", ">", "%", "@", "`", "---", "\u00a0", "\u3000", "k: v", "[a, b]", "{ k: v }", '"q"', "'q'"],
);
const value = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(""));
const start = fc.constantFrom("a: ", "b: ", "c: ", "d:", "e:", "  - ", "- ", "  a: ", "  b:", "    - ", " ", "# ", "");
const line = fc.tuple(start, fc.oneof(value, fc.constant(""))).map((parts) => parts.join(""));

test("whatever the quick reader accepts, the full parser reads the same", () => {
  let accepted = 0;
  fc.assert(
    fc.property(fc.array(line, { minLength: 1, maxLength: 4 }), (lines) => {
      const text = `${lines.join("\n")}\n`;
      const simple = readSimpleYaml(text);
      if (simple === undefined) return;
      accepted += 1;
      expect(readFullYaml(text)).toEqual({ fields: simple });
    }),
    runs(10_000),
  );
  expect(accepted).toBeGreaterThan(500);
});

test("written text reads back as the same text, also under YAML 1.1 and 1.2", () => {
  const text = fc.oneof(value, fc.string({ unit: "binary" }));
  fc.assert(
    fc.property(text, fc.array(text, { maxLength: 3 }), (title, tags) => {
      const fields = { title, tags, cites: [{ path: title }] };
      const written = writeFields(fields);
      expect(readYaml(written).fields).toEqual(fields);
      expect(parse(written, { version: "1.1" })).toEqual(fields);
      expect(parse(written, { version: "1.2" })).toEqual(fields);
    }),
    runs(1000),
  );
});

test("values that look like numbers or dates stay as typed", () => {
  expect(readYaml("title: 2031-04-05\ntags: [1.10]\nid: 12e3456\n").fields).toEqual({
    title: "2031-04-05",
    tags: ["1.10"],
    id: "12e3456",
  });
});

test("an alias bomb is a problem, not a hang", () => {
  const levels = Array.from({ length: 30 }, (_, n) => `l${n + 1}: &l${n + 1} [${Array(9).fill(`*l${n}`)}]`);
  expect(readYaml(`l0: &l0 x\n${levels.join("\n")}\n`).problem?.message).toMatch(/alias/);
});
