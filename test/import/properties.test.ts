import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { PRIVATE, project } from "../support/project.js";
import { anyCharacter, runs, textOf } from "../support/property.js";

const TOKEN = ["ghp", "_q7Rw2Lz9Vb4nK8sT", "1mXe6HdY3pGc5JuA0fNi"].join("");
const FILES = [
  ...["AGENTS.md", "src/CLAUDE.md", "MEMORY.md", "memory/2031-04-05.md", "memory-bank/progress.md", "notes/记 a.md"],
  ...[".cursor/rules/a.mdc", ".claude/rules/a.md", ".github/instructions/a.instructions.md", ".clinerules/a.md"],
];

// Each % becomes a word that occurs nowhere else, so that a lost one shows.
const words = textOf(
  4,
  [" %", " %", " % 缓存 "],
  [": ", " #", '"', "'", "`", "**", "[", "]", "<b>", "\\", "$&", "|", "no", "1.10", "con", "../", ` ${TOKEN} `],
  [" [%](../a.md) ", " [%](#%) ", " [[%]] ", " @docs/a.md ", " /home/ada/% ", "\u200b", "\t"],
  anyCharacter.filter((character) => !/[%\r\n]/.test(character)),
);
const start = fc.constantFrom(
  "# ",
  "## ",
  "### ",
  "",
  "Always keep ",
  "- Never drop ",
  "  - ",
  "1. ",
  "> ",
  "- [fact] ",
);
const line = fc.oneof(
  { weight: 6, arbitrary: fc.tuple(start, words).map(([opening, rest]) => `${opening}% ${rest}`) },
  fc.constantFrom("", "", "```", "---", "## Next", "- uses [[%]]", "Always run the formatter before a commit."),
);
const field = fc
  .tuple(
    fc.constantFrom("title", "name", "description", "type", "tags", "globs", "paths", "applyTo", "alwaysApply", "date"),
    fc.constantFrom(
      "",
      "true",
      "user",
      "*.ts",
      "**/*.{ts,tsx}, ../b",
      "[a, b",
      "[a, 1.10]",
      "{ a: b }",
      "a: b",
      "04/05/2031",
      TOKEN,
    ),
  )
  .map(([name, value]) => `${name}: ${value}\n`);
const header = fc.oneof(
  fc.constant(""),
  textOf(3, field).map((fields) => `---\n${fields}---\n`),
);
const content = fc
  .tuple(header, fc.array(line, { maxLength: 10 }))
  .map(([top, lines]) => `${top}${lines.join("\n")}\n`);
const name = fc.constantFrom("ledger", "Ledger", "账本", "default_user", "a: b");
const graph = textOf(
  4,
  fc.record({ name, entityType: name, observations: fc.array(words) }).map((entity) => `${JSON.stringify(entity)}\n`),
  fc.record({ from: name, to: name, relationType: words }).map((relation) => `${JSON.stringify(relation)}\n`),
  ['{"name": "%\n'],
);
const file = fc.oneof(
  { weight: 8, arbitrary: fc.tuple(fc.constantFrom(...FILES), content) },
  fc.tuple(fc.constant("memory.jsonl"), graph),
);
const sources = fc.uniqueArray(file, { minLength: 1, maxLength: 3, selector: ([path]) => path }).map((files) => {
  let next = 0;
  return files.map(([path, text]) => [path, text.replaceAll("%", () => `w${next++}x`)]);
});

/** Whether a source such as `a.md` or `a.md:3-5` takes in this line. */
function covers(source, path, number) {
  const [, file, first = 1, last = source.includes(":") ? first : Infinity] = /^(.*?)(?::(\d+)(?:-(\d+))?)?$/.exec(
    source,
  );
  return file === path && Number(first) <= number && number <= Number(last);
}

test("an import of any files is valid, holds no secret, loses no word unreported, and is not repeated", async () => {
  const { memory, dir, write, read, git } = await project();
  const property = fc.asyncProperty(sources, async (files) => {
    git("checkout", "-q", ".");
    git("clean", "-xdfq");
    rmSync(join(dir, PRIVATE), { recursive: true, force: true });
    write(Object.fromEntries(files));
    const paths = files.map(([path]) => join(dir, path));
    const { imported, skipped, mended, diff } = await memory.import(paths);

    const written = imported
      .map(({ path }) => path + read(`${path.startsWith("memories/") ? ".agent-memory" : PRIVATE}/${path}`))
      .join("\n");
    expect(written + diff).not.toMatch(/q7Rw|0fNi/i);
    const accounted = written + JSON.stringify(mended);
    const lost = files.flatMap(([path, text]) =>
      text.split("\n").flatMap((line, index) => {
        const isReported = [...skipped, ...mended].some(({ source }) => covers(source, path, index + 1));
        return isReported ? [] : (line.match(/w\d+x/g) ?? []).filter((word) => !accounted.includes(word));
      }),
    );
    expect(lost).toEqual([]);
    expect((await memory.validate()).findings.filter(({ severity }) => severity === "error")).toEqual([]);
    const { omitted } = await memory.load({ budget: 100_000, path: "src/a.ts" });
    expect(omitted.filter(({ reason }) => reason.includes("has changed"))).toEqual([]);
    expect(await memory.import(paths)).toMatchObject({ imported: [], gone: [], written: false });
  });
  await fc.assert(property, runs(10));
});

test("a rule under an opening divider is no header", async () => {
  const { memory, write } = await project();
  write({ "AGENTS.md": "---\n  - Never push to main.\n\nReleases are cut on Tuesday.\n" });
  expect((await memory.import({ dryRun: true })).diff).toContain("Never push to main.");
});

test("a relation of an entity to itself is left out, and named", async () => {
  const { memory, write, dir } = await project();
  const records = [
    { name: "ledger", entityType: "service" },
    { from: "ledger", to: "ledger", relationType: "calls" },
  ];
  write({ "memory.json": JSON.stringify(records) });
  const { mended } = await memory.import(join(dir, "memory.json"));
  expect(mended).toMatchObject([{ reason: expect.stringContaining('relation "calls"') }]);
});

test("a secret in JSON is redacted before its text is reworded or cut to a title", async () => {
  const { memory, write, dir } = await project();
  const relation = (relationType, to) => `${JSON.stringify({ from: "ledger", relationType, to })}\n`;
  write({ "memory.jsonl": relation(TOKEN, "bank") + relation("signs_its_nightly_requests_to_the_bank_with", TOKEN) });
  const { diff, imported, mended } = await memory.import(join(dir, "memory.jsonl"), { dryRun: true });
  expect(imported).toHaveLength(2);
  expect(diff).not.toMatch(/q7Rw/i);
  expect(mended.map(({ source }) => source)).toEqual(["memory.jsonl:1", "memory.jsonl:2"]);
});
