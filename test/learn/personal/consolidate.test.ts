import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { privateOf } from "../../support/project.js";
import { talkingProject } from "./support.js";

const TABS = "I prefer tabs over spaces.";
const NOTHING = { persona: [], files: [], warnings: [] };

async function withTabs() {
  const talk = await talkingProject();
  await talk.confide("a", "2026-03-02", TABS, "indentation");
  await talk.confide("b", "2026-03-10", "Indent my files with hard tabs.", "indentation");
  return talk;
}

test("a key becomes an entry in its second session, and a repeat or a dry run changes nothing", async () => {
  const { confide, consolidate, values, memory, git } = await talkingProject();
  await confide("a", "2026-03-02", TABS, "indentation");
  expect((await consolidate()).persona).toEqual([]);
  await confide("b", "2026-03-03", "我更喜欢用 Tab 缩进。", "indentation");
  const preview = await consolidate({ dryRun: true });
  expect(await values()).toEqual({});
  expect(await consolidate()).toEqual(preview);
  expect(preview.persona).toMatchObject([{ key: "indentation", evidence: ["a#1", "b#1"], date: "2026-03-03" }]);
  expect(await consolidate()).toEqual(NOTHING);
  rmSync(join(privateOf(memory.root), "personal_memory/logs/state.json"));
  expect(await consolidate()).toEqual(NOTHING);
  expect(git("status", "--porcelain", "-uall")).toBe("");
});

test("with no agent, the same words in two sessions become an entry", async () => {
  const { say, memory, values } = await talkingProject();
  for (const session of ["a", "b"]) await say(session, "2026-03-02", "I prefer short answers with no emoji.");
  await memory.distill();
  await memory.consolidate();
  expect(Object.values(await values())).toEqual(["I prefer short answers with no emoji."]);
});

test("case 88: what a colleague prefers in two reviews leaves the persona as it is", async () => {
  const { confide, consolidate } = await talkingProject();
  for (const session of ["review.1", "review.2"]) await confide(session, "2026-03-02", TABS, "indentation");
  expect(await consolidate()).toEqual(NOTHING);
});

test("the pages list growth, periods and what recurs, and a private matter makes no entry", async () => {
  const { confide, consolidate, values, page } = await withTabs();
  await confide("c", "2026-04-06", "I finally understand lifetimes.", undefined, "learning");
  for (const session of ["d", "e"]) await confide(session, "2026-04-07", "My daughter is in hospital.", "family");
  await confide("f", "2026-05-04", "Two blanks for each level.", "indentation");
  await consolidate();
  expect(await values()).toEqual({ indentation: "Two blanks for each level." });
  expect(page("logs/growth_log").match(/^- .*/gm)).toEqual(["- 2026-04-06 · growth · I finally understand lifetimes."]);
  expect(page("reviews/weekly")).toMatch(/## 2026-04-06\n\n- 2026-04-07 · life · My daughter.*\n- 2026-04-06/);
  expect(page("reviews/monthly")).toContain("## 2026-05\n\n- 2026-05-04");
  expect(page("patterns/life")).toContain("My daughter is in hospital. (×2, ");
});

test.each([
  ["以后请用中文回答我。", "# 每周回顾"],
  ["返事は日本語でお願いします。", "# 週ごとの振り返り"],
  ["답변은 한국어로 해 주세요.", "# 주간 회고"],
])("it is written in the user's language: %s", async (preference, heading) => {
  const { confide, consolidate, values, page } = await talkingProject();
  for (const session of ["a", "b"]) await confide(session, "2026-03-02", preference, "reply-language");
  await consolidate();
  expect(await values()).toEqual({ "reply-language": preference });
  expect(page("reviews/weekly")).toContain(heading);
  expect(await consolidate()).toEqual(NOTHING);
});

test("what the user set, edited or retired is never overwritten", async () => {
  const { confide, consolidate, values, page, writePage, memory } = await withTabs();
  await memory.persona("set", "editor", "Helix");
  for (const session of ["c", "d"]) await confide(session, "2026-03-11", "I prefer zsh.", "shell");
  await consolidate();
  writePage("persona/indentation", page("persona/indentation").replace(/summary: .*/, "summary: Tabs, width 8"));
  await memory.retire("personal_memory/persona/shell.md");
  for (const key of ["indentation", "editor", "shell"])
    for (const at of [1, 2]) await confide(key + at, "2026-03-12", `Another ${key}.`, key);
  expect((await consolidate()).persona).toEqual([]);
  expect(await values()).toEqual({ editor: "Helix", indentation: "Tabs, width 8" });
});

test("an entry that an editor only saved again is still learnt", async () => {
  const { consolidate, page, writePage, memory } = await withTabs();
  await consolidate();
  writePage("persona/indentation", `\ufeff${page("persona/indentation").replaceAll("\n", " \r\n")}\r\n`);
  expect((await memory.persona("list")).entries).toMatchObject([{ key: "indentation", setBy: "consolidation" }]);
});

test("a signal that is deleted or rejected is forgotten everywhere", async () => {
  const { confide, consolidate, values, page, writePage, memory } = await withTabs();
  for (const session of ["c", "d"]) await confide(session, "2026-03-11", "I prefer vim.");
  await consolidate();
  writePage("logs/raw_signals", page("logs/raw_signals").replace(/.*tabs.*\n/g, ""));
  const { candidates } = await memory.inbox();
  await memory.promote({ reject: candidates.find(({ summary }) => summary.includes("vim"))?.candidate_id });
  await consolidate();
  for (const path of ["logs/raw_signals", "reviews/weekly", "patterns/preferences"])
    expect(page(path)).not.toMatch(/vim|tabs/);
  expect(await values()).toEqual({});
});

test("the user's own notes stay, and their dated lines count, however the file was saved", async () => {
  const { confide, consolidate, values, page, writePage } = await talkingProject();
  writePage(
    "logs/raw_signals",
    "\ufeff# Mine\r\n\r\n*\u00a02026/3/1:\u00a0preference (editor) · I\u00a0prefer vim.\r\n- 01/02/2026 I prefer zsh.\r\n",
  );
  writePage("reviews/weekly", "# Weekly\n\nSleep more.\n");
  await confide("a`1", "2026-03-02", "I prefer vim, <b>really</b> [a](b).", "editor");
  expect((await consolidate()).warnings).toEqual([
    expect.stringMatching(/raw_signals.md:4: "01\/02\/2026" is ambiguous/),
  ]);
  expect((await consolidate()).files).toEqual([]);
  expect(Object.keys(await values())).toEqual(["editor"]);
  expect(page("logs/raw_signals")).toMatch(/^\ufeff# Mine\r\n.*zsh\.\r\n- 2026-03-02 .*\r\n$/s);
  expect(page("reviews/weekly")).toMatch(/^# Weekly\n\nSleep more\.\n\n<!-- memrepo:begin/);
  expect(page("reviews/weekly")).not.toContain("<b>");
});

test("a long log moves its oldest signals aside, and they still count", async () => {
  const { consolidate, page, writePage, values } = await withTabs();
  const lines = Array.from({ length: 520 }, (_, at) => `- 2026-01-01 · growth · Opcode ${at}. · \`old#${at}\`\n`);
  writePage("logs/raw_signals", lines.join(""));
  await consolidate();
  expect(["logs/raw_signals-1", "logs/raw_signals"].map((path) => page(path).match(/^- /gm)?.length)).toEqual([
    500, 22,
  ]);
  expect(await consolidate()).toEqual(NOTHING);
  expect(Object.keys(await values())).toEqual(["indentation"]);
});

test.each([
  [TABS, { indentation: TABS }],
  [`What does this say?\n\n\`\`\`\n${TABS}\n\`\`\``, {}],
])(
  "a waiting preference becomes an entry only from the user's own words, as its receipt says: %j",
  async (turn, entries) => {
    const { say, memory, consolidate, values } = await talkingProject();
    for (const session of ["a", "b"]) await say(session, "2026-03-02", turn);
    const candidates = [{ summary: TABS, why: "Said so.", quote: TABS, audience: "personal", key: "indentation" }];
    const { outcomes } = await memory.distill({ candidates, answers: (await memory.distill({ brief: true })).id });
    expect([outcomes[0].outcome, outcomes[0].reason.includes("persona entry")]).toEqual(["added", turn === TABS]);
    await consolidate();
    expect(await values()).toEqual(entries);
  },
);
