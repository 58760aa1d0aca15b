import fc from "fast-check";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { editFields } from "../../src/store/memory/edit-fields.js";
import { parseMemoryFile } from "../../src/store/memory/file.js";
import { readFullYaml, readYaml } from "../../src/store/yaml/read.js";
import { readSimpleYaml } from "../../src/store/yaml/simple.js";
import { writeFields } from "../../src/store/yaml/write.js";
import { anyCharacter, runs, textOf } from "../support/property.js";

const piece = fc.constantFrom(
  ...["a", "b", "no", "1.10", "12e3456", "缓存", "é", "x y", "null", "~", "<<", "=", "2026-04-19", "0x1f", "1:30"],
  ...[" ", "  ", ": ", ":", "#", " #", "-", "- ", "?", ",", ", ", "[", "]", "{", "}", "'", "''", '"', "\\", "\\n"],
  ...["*", "&", "!", "|", ">", "%", "@", "`", "---", "\u00a0", "\u3000", "k: v", "[a, b]", "{ k: v }", '"q"', "'q'"],
);
const value = textOf(4, piece);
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

const key = fc.constantFrom("id", "title", "tags", "a-b", "no", "constructor", "__proto__", "名前", "a b");
const scalar = fc.oneof(fc.constantFrom("a", "b c", "缓存"), textOf(3, piece, ["\n", "\t"], anyCharacter));
const mapOf = (item) => fc.dictionary(key, item, { minKeys: 1, maxKeys: 3, noNullPrototype: true });
const fields = mapOf(fc.oneof(scalar, fc.array(fc.oneof(scalar, mapOf(scalar)), { maxLength: 3 }), mapOf(scalar)));
const style = fc.record({
  defaultStringType: fc.constantFrom("PLAIN", "PLAIN", "QUOTE_SINGLE", "QUOTE_DOUBLE", "BLOCK_FOLDED", "BLOCK_LITERAL"),
  defaultKeyType: fc.constant("PLAIN" as const),
  collectionStyle: fc.constantFrom("any", "any", "any", "flow"),
  indent: fc.constantFrom(2, 4),
  indentSeq: fc.boolean(),
});
const slip = fc.tuple(fc.nat(), fc.nat(1), fc.oneof(piece, fc.constantFrom("", "\n", " # why", "\n# why\n", "&x ")));
/** Headers in every style that `yaml` writes, some with a slip of the hand. */
const header = fc.tuple(fields, style, fc.array(slip, { maxLength: 2 })).map(([value, options, slips]) => {
  const characters = [...stringify(value, options).trimEnd()];
  for (const [at, removed, typed] of slips) characters.splice(at % (characters.length + 1), removed, typed);
  return `${characters.join("")}\n`;
});
const PATH = "memories/learnings/a.md";

test("a header is read as `yaml` reads it, and refused where `yaml` refuses it", () => {
  const theirs = (text) => {
    try {
      const value = parse(text, { schema: "failsafe", logLevel: "error" }) ?? {};
      const isMap = typeof value === "object" && !Array.isArray(value);
      return isMap ? JSON.stringify(value, (_, inner) => inner ?? "") : undefined;
    } catch {
      return undefined;
    }
  };
  const property = fc.property(header, (text) => {
    // Our one departure from YAML: a no-break space may stand for a plain one.
    fc.pre(!text.includes("\u00a0"));
    const { fields, problem } = readYaml(text);
    expect(JSON.stringify(fields)).toBe(theirs(text));
    if (problem) expect(problem.offset).toBeLessThanOrEqual(text.length);
  });
  fc.assert(property, runs(400));
});

test("an edit sets its field and changes no other, or is refused", () => {
  const update = fc.tuple(fc.constantFrom("id", "title", "tags"), fc.oneof(scalar, fc.array(scalar, { maxLength: 2 })));
  let edits = 0;
  const property = fc.property(header, update, fc.constantFrom("\n", "\r\n"), (text, [name, value], lineEnd) => {
    const bytes = Buffer.from(`---\n${text}---\nBody\n`.replaceAll("\n", lineEnd));
    let edited: Buffer;
    try {
      edited = editFields(PATH, bytes, { [name]: value });
    } catch (error) {
      expect(error).toMatchObject({ code: "broken-file" });
      return;
    }
    edits += 1;
    const [before, after] = [bytes, edited].map((file) => parseMemoryFile(PATH, file));
    expect([after.fields, after.memory.body]).toEqual([{ ...before.fields, [name]: value }, before.memory.body]);
  });
  fc.assert(property, runs(200));
  expect(edits).toBeGreaterThan(runs(200).numRuns / 3);
});

test("written text reads back as the same text, also under YAML 1.1 and 1.2", () => {
  const text = fc.oneof(value, textOf(6, anyCharacter));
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
