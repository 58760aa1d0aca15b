import { describe, expect, test } from "vitest";
import { splitSections } from "../../src/text/markdown/sections.js";

const split = (text) => splitSections(text, "AGENTS.md");
const titles = (text) => split(text).sections.map(({ title }) => title);
const about = (topic) => `The ${topic} service keeps its state in one table and writes to it once a minute.`;

describe("a section", () => {
  test("has its heading, its lines, its first sentence and its text as typed", () => {
    const body = `${about("snapshot")} It is **slow**.\n\n*   odd  __spacing__`;
    expect(split(`\n\n## **Testing**\n\n### Snapshots\n\n${body}\n### Mocks\nNone.\n`).sections).toEqual([
      {
        title: "Testing: Snapshots",
        summary: about("snapshot"),
        body,
        headings: ["Testing", "Snapshots"],
        lines: [3, 9],
      },
      { title: "Testing: Mocks", summary: "None.", body: "None.", headings: ["Testing", "Mocks"], lines: [10, 11] },
    ]);
  });

  test.each([
    ["# Acme\nHello.\n## Mail\nA.\n### Don't\nB.", ["Acme", "Mail", "Mail: Don't"]],
    ["# Acme\n## Mail\nA.\n## Jobs\nB.", ["Acme: Mail", "Jobs"]],
    ["# AGENTS.md\n## Mail\nA.", ["Mail"]],
    ["Mail\n----\nA.\n\nThis is no heading.\n---\nB.", ["Mail"]],
    ["## Mail\n```md\n## Not this\n```", ["Mail"]],
    ["## The `__init__` of <dialog> and C#\nA.", ["The __init__ of <dialog> and C#"]],
    ["Use tabs. Always.", ["Use tabs"]],
  ])("of %j is titled %j", (text, expected) => {
    expect(titles(text)).toEqual(expected);
  });

  test.each([
    ["Use `a. B` here, e.g. In tests. Then stop.", "Use `a. B` here, e.g. In tests."],
    ["- [x] **Never** push to [main](https://example.com)\n- Ask", "Never push to main"],
    ["**注意：**提交前必须\n运行测试。不要改数据库。", "注意：提交前必须运行测试。"],
    ["「必ず書く。」と決めた。例外はない。", "「必ず書く。」と決めた。"],
    ['"不要假设。先问。"', '"不要假设。先问。"'],
    ["테스트를 실행하세요. 예외는 없습니다.", "테스트를 실행하세요."],
    ["> [!tip] Branches\n> Keep them short.", "Keep them short."],
    ["| Port | Use |\n|--|--|\n| 80 | web |\n\nAsk for another.", "Ask for another."],
    ["```sh\nmake\n```", "Setup"],
  ])("%j has the summary %j", (body, summary) => {
    expect(split(`## Setup\n\n${body}`).sections).toMatchObject([{ summary, body }]);
  });

  test("keeps rules that are written as headings", () => {
    const text = "# Never push to main\n# Ask before adding a package";
    expect(split(text).sections).toMatchObject([{ summary: "Never push to main", body: text }]);
  });

  test("closes a fence that was left open", () => {
    expect(split("## Build\n```sh\nmake").sections[0].body).toBe("```sh\nmake\n```");
  });

  test("gets the link definitions that it uses", () => {
    const { sections } = split("## Mail\nSee [the guide][Guide].\n## Jobs\nNone.\n\n[guide]: docs/mail.md");
    expect(sections[0].body).toBe("See [the guide][Guide].\n\n[guide]: docs/mail.md");
  });
});

test("row 73: a list stays whole and with its lead-in, however long", () => {
  const list = Array.from({ length: 8 }, (_, n) => `- ${about(n).repeat(20)}`).join("\n\n");
  const { sections } = split(`## Changes\n\nFirst this.\n\nEvery change must:\n\n${list}`);
  expect(sections.filter(({ body }) => body.includes("- ")).map(({ body }) => body)).toEqual([
    `Every change must:\n\n${list}`,
  ]);
});

test("a very long section is parted between paragraphs, so that each part fits a hook's reply", () => {
  const text = Array(30).fill("每个队列都在夜间清空。".repeat(20)).join("\n\n");
  const { sections } = split(`## 队列\n\n${text}`);
  expect(sections.map(({ title }) => title)).toEqual(["队列", "队列 (2)", "队列 (3)"]);
  expect(sections.map(({ body }) => body).join("\n\n")).toBe(text);
  expect(Math.max(...sections.map(({ body }) => Buffer.byteLength(body)))).toBeLessThan(9000);
});

test("what is in no section is named", () => {
  expect(
    split("# AGENTS.md\n\n## Goals\n\n<!-- fill this in -->\n\n---")
      .skipped.map(({ lines }) => lines[0])
      .sort(),
  ).toEqual([1, 3, 5, 7]);
});

test("a text that the parser gives up on is still split", { timeout: 20_000 }, () => {
  const nested = `${"- ".repeat(8000)}x`;
  const { sections } = split(`## Mail\n${about("mail")}\n## Deep\n${nested}`);
  expect(sections).toMatchObject([{ title: "Mail" }, { title: "Deep", body: nested }]);
});
