import { describe, expect, test } from "vitest";
import { splitMarkdown } from "../../../src/setup/import/split/index.js";
import { countTokens } from "../../../src/text/tokens.js";

const split = (text: string, name = "AGENTS.md") => splitMarkdown(text, { name });
const titles = (text: string, name?: string) => split(text, name).sections.map(({ title }) => title);
const told = (text: string) => split(text).sections.map(({ title, summary, body }) => ({ title, summary, body }));
const about = (topic: string) =>
  `The ${topic} service keeps its state in one table and writes to it once a minute. `.repeat(5).trim();
const bullets = (length: number) =>
  Array.from({ length }, (_, n) => `- Queue ${n} is drained by its own worker every night\n  - and logs to file ${n}`);

describe("sections", () => {
  test("carry their heading context, lines and the source's own Markdown", () => {
    const text = `## 2. 🧪 **Testing**\n\n### Snapshots\n\n${about("snapshot")}\n\n*   odd  __spacing__\n\n### Mocks\n\n${about("mock")}\n`;
    const [first, second] = splitMarkdown(text, { name: "AGENTS.md", firstLine: 5 }).sections;
    expect(first).toMatchObject({ title: "Testing: Snapshots", headings: ["Testing", "Snapshots"], lines: [5, 11] });
    expect(first?.body).toMatch(/\n\n\* {3}odd {2}__spacing__$/);
    expect(second).toMatchObject({ title: "Testing: Mocks", lines: [13, 15] });
  });

  test("do not share lines when no blank line parts them", () => {
    const { sections } = split(`## Jobs\n${about("job")}\n### Mail\n${about("mail")}\n### Sync\n${about("sync")}`);
    expect(sections.map(({ lines }) => lines.join("-"))).toEqual(["1-2", "3-4", "5-6"]);
  });

  test.each([
    ["setext", "Billing\n-------", "Search\n------"],
    ["bold", "**Billing**", "**Search:**"],
    ["HTML", "<h2>Billing</h2>", "<h2>Search</h2>"],
    ["plain", "Billing", "Search:"],
  ])("start at %s headings", (_, first, second) => {
    expect(titles(`${first}\n\n- ${about("a")}\n\n${second}\n\n- ${about("b")}`)).toEqual(["Billing", "Search"]);
  });

  test("merge when tiny, and keep an example with its rule", () => {
    const text = `## Ports\n3000 and 3001\n## Owners\nThe web team\n## Retries\n${about("retry")}\n### Example\n${about("x")}`;
    expect(titles(text)).toEqual(["Ports, Owners", "Retries"]);
  });

  test("part a long list between items, with the lead-in on the first", () => {
    const { sections } = split(`## Queues\n\nThese run at night:\n\n${bullets(60).join("\n")}`);
    expect(sections.length).toBeGreaterThan(2);
    expect(sections[0]?.body).toMatch(/^These run at night:\n\n- Queue 0/);
    expect(sections.filter(({ body }) => !/file \d+$/.test(body) || countTokens(body) > 450)).toEqual([]);
    expect(new Set(sections.map(({ title }) => title)).size).toBe(sections.length);
  });

  test.each([
    ["**Exception: local files**", "Local files may break this rule."],
    ["**例外1:**", "ローカルファイルは対象外です。"],
    ["**How to decide:**", "- Count the callers."],
  ])("keep %s with the rule that it qualifies", (label, text) => {
    const rule = [about("a"), about("b"), about("c"), about("d"), about("e")].join("\n\n");
    expect(titles(`# Acme\n## Mail\n${about("m")}\n## Hooks\n\n${rule}\n\n${label}\n\n${text}`)).toEqual([
      "Acme: Mail",
      "Acme: Hooks",
    ]);
  });

  test("part a short file's rules from its reference", () => {
    const { sections } = split("# Shop\n## Style\n- Never push to main.\n## Ports\nThe app is on 3000.");
    expect(sections.map(({ kind }) => kind)).toEqual(["rule", "reference"]);
  });

  test.each(["# Acme\n## Project layout notes", "# [앱 이름]\n## 데이터베이스 구성"])(
    "are not made of an empty template: %j",
    (text) => {
      expect(split(text)).toEqual({
        sections: [],
        skipped: [{ lines: [1, 2], reason: "a heading with no text of its own" }],
      });
    },
  );

  test("are found in a wall of text", () => {
    const wall = Array.from({ length: 12 }, (_, n) => about(`no${n}`)).join("\n");
    expect(split(wall).sections.length).toBeGreaterThan(2);
  });

  test("keep rules written as headings", () => {
    expect(told("# Never push to main\n# Ask before adding a package")[0]?.summary).toBe(
      "Never push to main; Ask before adding a package",
    );
  });

  test("stay as they are when another is edited", () => {
    const file = (middle: string) => `# Acme\n## Mail\n${about("mail")}\n## Jobs\n${middle}\n## Sync\n${about("sync")}`;
    const others = (middle: string) => told(file(middle)).filter(({ title }) => !title.includes("Jobs"));
    expect(others(about("job"))).toHaveLength(2);
    for (const edit of ["None yet.", bullets(60).join("\n")]) expect(others(edit)).toEqual(others(about("job")));
  });

  test("survive a text that the parser gives up on", { timeout: 20_000 }, () => {
    const nested = `${"- ".repeat(8000)}x`;
    const { sections } = split(`## Mail\n${about("mail")}\n\`\`\`\n## no\n\`\`\`\n## Deep\n${nested}`);
    expect(sections.map(({ title }) => title)).toEqual(["Mail", "Deep"]);
    expect(sections[1]?.body).toBe(nested);
  });
});

describe("fences", () => {
  const file = (open: string, close: string, next: string) =>
    `## Build\n\n${about("build")}\n\n${open}\n# all of it\nmake\n${close}\n## Ship\n\n${about("ship")}\n\n${next}`;

  test.each([
    ["```sh", ""],
    ["```sh", "```sh\nship\n```"],
    ["```sh", "```\nship\n```"],
    ["```", "```\nship\n```\n\n```js\nship()\n```"],
    ["```", "```js\nship()\n```\n\n```\nship\n```"],
  ])("one left open gives the clean file's result: %j, then %j", (open, next) => {
    expect(told(file(open, "", next))).toEqual(told(file(open, "```\n", next)));
  });

  test.each([
    "**Afterwards**",
    "---\n\n## Ship",
    "Run it again only when the lock file\nhas changed.",
    "完成后再发布。",
  ])("one left open ends before %j", (next) => {
    const text = (close: string) => `## Build\n\n\`\`\`sh\nmake\n${close}\n${next}\n\n${about("ship")}`;
    expect(told(text(""))).toEqual(told(text("```\n")));
  });

  test("hide what looks like a heading, even around an inner fence", () => {
    const text = `## Template\n\n\`\`\`markdown\n## Steps\n\n\`\`\`sh\nmake\n\`\`\`\n\n## Result\n\`\`\`\n\n## Mail\n\n${about("mail")}`;
    expect(titles(text)).toEqual(["Template", "Mail"]);
  });
});

describe("wording", () => {
  test.each([
    ["# Agent instructions for Acme\n## Queues", "AGENTS.md", "Acme: Queues"],
    ["# CLAUDE.md\n## Overview", "rules/02-api-style.mdc", "Api style: Overview"],
    ["## Notes", "AGENTS.md", "Notes: The mail service keeps its state in one table"],
    ["## 一、缓存策略 🚀", "AGENTS.md", "缓存策略"],
    ["## The `__init__` of <dialog> and C#", "AGENTS.md", "The __init__ of <dialog> and C#"],
  ])("titles %j", (headings, name, title) => {
    expect(titles(`${headings}\nThe mail service keeps its state in one table.`, name)).toEqual([title]);
  });

  test.each([
    ["Run the following:\n\n```sh\nmake deps\nmake all\n```", "`make deps`; `make all`"],
    ["| Port | Use |\n|--|--|\n| 80 | web |\n| 25 | mail |", "Port / Use: 80 = web, 25 = mail"],
    ["Order of work:\n\n1. Plan\n2. Build", "Order of work: Plan; Build"],
  ])("gives the gist of %j", (body, summary) => {
    expect(told(`## Setup\n\n${body}`)).toEqual([{ title: "Setup", summary, body }]);
  });

  test("explains the first entries whole, and names the others", () => {
    const entry = (name) => `${name}: runs every night on the build machine, and pages its owner when it fails`;
    const list = ["Mail", "Sync", "Audit", "Purge"].map((name) => `- ${entry(name)}`).join("\n");
    expect(told(`## Jobs\n${list}`)[0]?.summary).toBe(`${entry("Mail")}; ${entry("Sync")}; Audit, Purge`);
  });

  test("cuts a long Chinese sentence after a clause", () => {
    const clause = "每个队列都由 `drain_worker` 在夜间清空";
    expect(told(`## 队列\n- ${Array(12).fill(clause).join("，")}。`)[0]?.summary).toMatch(/^每个队列.+在夜间清空…$/);
  });

  test("says a short section once", () => {
    expect(told("## Style\n- **Tabs** only\n- Skip `**/*.gen.ts`")).toEqual([
      { title: "Style", summary: "Tabs only; Skip `**/*.gen.ts`", body: "" },
    ]);
  });

  test.each([
    ["## Style\n- Prefer small functions.\n- Never swallow errors.", "rule"],
    ["## 代码规范\n- 不要吞掉异常。\n- 函数必须简短。", "rule"],
    ["## 規約\n- 例外を握りつぶさないこと。\n- 必ず型を書く。", "rule"],
    ["## 규칙\n- 예외를 무시하지 마세요.\n- 반드시 타입을 적는다.", "rule"],
    ["## 依存\n- 日付には標準ライブラリを使用\n- 公開関数には説明を付与", "rule"],
    ["## 改动\n- 不重构无关的代码。\n- 只改必须改的行。", "rule"],
    ["## Code conventions\n- Formatter: Biome\n- Modules: ESM", "rule"],
    ["## Important notes\n- Never edit the lock file.\n- CI is slow.\n- The site is static.", "rule"],
    ["Run the tests like this:\n\n    make test ARGS=--all-packages\n\nAlways lint.", "rule"],
    ["## Layout\n- The server is in `api/`.\n- The site is in `web/`.", "reference"],
    ["## Releasing\n- Run the release job.\n- Never tag by hand.", "reference"],
  ])("tells the kind of %j", (text, kind) => {
    expect(split(text).sections.map((section) => section.kind)).toEqual([kind]);
  });
});

test("names what it skips, and moves link definitions to their uses", () => {
  const { sections, skipped } = split(
    [
      "This file provides guidance to coding agents in this repository.",
      "[![ci](https://example.com/badge.svg)](https://example.com)",
      "<!-- keep sorted -->",
      "## Contents\n- [Mail](#mail)",
      `## Mail\n${about("mail")} See [the guide][Guide].`,
      "[guide]: docs/mail.md\n[old]: docs/old.md",
    ].join("\n\n"),
  );
  expect(sections.map(({ body }) => body.split("\n").at(-1))).toEqual(["[guide]: docs/mail.md"]);
  expect(skipped).toEqual([
    { lines: [1, 1], reason: "boilerplate about the file itself" },
    { lines: [3, 3], reason: "badges" },
    { lines: [5, 5], reason: "an HTML comment" },
    { lines: [7, 8], reason: "a table of contents" },
    { lines: [13, 13], reason: "link definitions, moved to where they are used" },
    { lines: [14, 14], reason: "unused link definitions" },
  ]);
});
