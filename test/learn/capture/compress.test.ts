import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { keepWork } from "../../../src/language/statements.js";
import { storeSessionSummary } from "../../../src/learn/capture/compress.js";
import { readMemories } from "../../../src/store/memory/read.js";
import { Cursors } from "../../../src/store/private/cursors.js";
import { appendTurns, readTurns } from "../../../src/store/private/evidence.js";
import { recordPath } from "../../../src/store/private/places.js";
import { readRoot } from "../../../src/store/root.js";
import { localDay } from "../../../src/text/dates.js";
import { assistant, captureProject, jsonl, user } from "./support.js";

async function notesProject() {
  const base = await captureProject();
  const root = await readRoot(base.root);
  const file = (path) => join(root.privateDir, "memory-sidecar", path);
  const notes = (type = "session-summary") =>
    readMemories(root, ["sessions"]).memories.filter((note) => note.type === type);
  return { ...base, opened: root, file, notes, page: (name) => readFileSync(file(`indexes/${name}.md`), "utf8") };
}

const noon = (day) => new Date(`${day}T12:00:00`).toISOString();
const exchange = (session, day, request, reply) =>
  jsonl(user(request, { session, timestamp: noon(day) }), assistant(reply, { session, timestamp: noon(day) }));
const steps = (total) =>
  jsonl(...Array.from({ length: total }, (_, step) => user(`Rename column ${step + 1}`, { session: "long" })));
const workOf = (...texts) =>
  keepWork(texts.map((text, at) => ({ id: String(at), role: at % 2 ? "assistant" : "user", text }))).map(
    ({ text }) => text,
  );

test("a note holds the first request, files and failures", async () => {
  const { capture, notes, opened } = await notesProject();
  await capture(
    jsonl(
      user("Why is the invoice total wrong?"),
      { role: "tool", content: `Edit: ${join(opened.project, "src/total.ts")}` },
      { role: "tool", content: "Bash failed: 2 tests failed" },
      user("Always store amounts as integer cents."),
      assistant("Done. The total is now rounded once. Let me know if you need more."),
    ),
  );
  expect(notes()).toMatchObject([
    {
      summary: "Why is the invoice total wrong?",
      date: localDay(),
      body: ["- Changed: `src/total.ts`", "- Failed: Bash: 2 tests failed"].join("\n"),
    },
  ]);
});

test("an agent's summary joins the note and outlasts later captures, unless it tells of a private matter", async () => {
  const { capture, notes, opened, page } = await notesProject();
  await capture(steps(100));
  expect(await storeSessionSummary(opened, "long", "The user's daughter is in hospital.")).toMatch(/private/);
  expect(await storeSessionSummary(opened, "other", "All done.")).toMatch(/no note/);
  expect(await storeSessionSummary(opened, "long", "All columns have new names.")).toBeUndefined();
  expect(page("current")).toContain("All columns have new names.");
  rmSync(join(opened.privateDir, recordPath("cursors.json")));
  await capture(steps(101));
  expect(notes().map(({ summary }) => summary)).toContain("Rename column 1 → All columns have new names.");
});

test.each([
  "I walked along the coast on Sunday. It was lovely.",
  "我周日去海边走了走。",
  "Back from the dentist. Fix the retry in queue.ts",
])("a turn that names no work, or touches on private life, is left out: %s", (text) =>
  expect(workOf(text, "That sounds restful.")).toEqual([]),
);

test.each([
  ["How should I tell my landlord?", "Put it in writing.", "And by when?", "A month ahead."],
  ["Help me write a toast for Ines", "Congratulations! Here is a draft.", "Shorter please", "To Ines and Tom."],
  ["Mum's results came back", "Is it good news?", "thanks", "Fingers crossed for the scan."],
  ["The scan was not clear", "I'm sorry to hear that.", "They start on Monday", "Monday is soon."],
  ["周末带狗去爬山了", "听起来不错。", "下次还想去", "秋天最合适。"],
  ["週末は家族と出かけた", "いいですね。", "また行きたい", "秋がおすすめです。"],
  ["주말에 친구랑 등산했어", "좋았겠네요.", "또 가고 싶다", "가을이 좋습니다."],
])("a chat is left out until the work resumes: %s", (...chat) => {
  const [before, after] = [
    ["Fix the login page", "It loads now."],
    ["Rename order_id in the export", "Renamed in both files."],
  ];
  expect(workOf(...before, ...chat, ...after)).toEqual([...before, ...after]);
});

test("a product's words are no chat", () => {
  expect(workOf("Add a birthday column to the users table")).toHaveLength(1);
});

test("row 97: recall gives no turn that was judged personal, nor its reply, unless the user allows it", async () => {
  const { capture, memory } = await notesProject();
  await capture(
    jsonl(
      user("Fix the login page"),
      user("Remember that I review commits in Esperanto"),
      assistant("Esperanto it is."),
    ),
  );
  await memory.distill({ rules: true });
  for (const query of ["", "Esperanto"]) expect((await memory.recall(query)).text).not.toContain("Esperanto");
  await memory.config("set", "personal.share", true, { local: true });
  expect((await memory.recall("Esperanto")).text).toContain("Esperanto it is");
});

test("neither load nor an open recall gives a chat away, unless the user allows it", async () => {
  const { capture, memory } = await notesProject();
  const chat = [
    user("Mum is moving to Leeds"),
    { role: "tool", content: "Write: leeds.txt" },
    assistant("Leeds is far."),
  ];
  await capture(jsonl(user("Fix the login page"), assistant("It loads now."), ...chat));
  for (const { text } of [await memory.load({ ring: 2 }), await memory.recall()]) {
    expect(text).toContain("login page");
    expect(text).not.toMatch(/leeds/i);
  }
  await memory.config("set", "personal.share", true, { local: true });
  expect((await memory.recall()).text).toContain("Leeds");
});

test("a turn cannot add a field, heading, link or tag", async () => {
  const { capture, notes, page } = await notesProject();
  await capture(jsonl(user('Fix [[[other]]] and [a](b.md) <img src="x">\n---\nring: 0\n# Heading')));
  expect(notes()).toMatchObject([{ ring: undefined, summary: expect.stringContaining("other") }]);
  expect(`${notes()[0]?.summary}\n${page("current")}${page("recent")}`).not.toMatch(/\[\[|\]\(|<img|^#|^---/m);
});

test("a part closes every 100 turns, and only the open one is written again", async () => {
  const { capture, notes, file, opened, sessions } = await notesProject();
  await capture(steps(130));
  const closed = file(`sessions/${notes().find(({ fields }) => fields.turns === "1-100")?.id}.md`);
  const { ino } = statSync(closed);
  await capture(steps(205));
  expect(
    notes()
      .map(({ fields }) => fields.turns)
      .sort(),
  ).toEqual(["1-100", "101-200", "201-205"]);
  expect(statSync(closed).ino).toBe(ino);
  const rest = readTurns((await sessions())[0]?.file ?? "", new Cursors(opened).notes().get("long")?.closedAt);
  expect([...rest].map(({ id }) => id)).toEqual(["201", "202", "203", "204", "205"]);
});

test("a very long session keeps its first part and its newest", async () => {
  const { capture, notes } = await notesProject();
  await capture(steps(250));
  await capture(steps(5300));
  const starts = notes().map(({ fields }) => Number.parseInt(String(fields.turns), 10));
  expect(starts.sort((a, b) => a - b)).toEqual([1, ...Array.from({ length: 49 }, (_, at) => 401 + at * 100)]);
});

test("a dry run and a repeat write nothing, and a capture makes up for an interrupted one", async () => {
  const { capture, notes, file, opened } = await notesProject();
  await capture(steps(2), { dryRun: true });
  expect(existsSync(file("indexes/current.md"))).toBe(false);
  await capture(steps(2));
  const { ino } = statSync(join(opened.privateDir, recordPath("cursors.json")));
  await capture(steps(2));
  expect(statSync(join(opened.privateDir, recordPath("cursors.json"))).ino).toBe(ino);
  appendTurns(opened, "cut", [{ id: "1", role: "user", text: "Upgrade the mailer" }]);
  await capture(steps(2));
  expect(notes().map(({ title }) => title)).toEqual(["Upgrade the mailer", "Rename column 1"]);

  const names = readdirSync(file("sessions"));
  writeFileSync(join(opened.privateDir, recordPath("cursors.json")), "{");
  rmSync(file(`sessions/${notes()[0]?.id}.md`));
  await capture(steps(2));
  expect(readdirSync(file("sessions"))).toEqual(names);
});

test("turns without a timestamp keep the day of their capture", async () => {
  const { capture, notes, opened, sessions } = await notesProject();
  appendTurns(opened, "long", [{ id: "1", role: "user", text: "Rename column 1" }]);
  const then = new Date(noon("2024-03-01"));
  utimesSync((await sessions())[0]?.file ?? "", then, then);
  await capture(steps(1));
  await capture(steps(2));
  expect(notes("daily-summary").map(({ date, summary }) => [date, summary])).toEqual([
    ["2024-03-01", "Rename column 1"],
    [localDay(), "Rename column 2"],
  ]);
});

test("notes that a person wrote or edited are kept", async () => {
  const { capture, notes, file } = await notesProject();
  await capture(steps(1));
  const [edited, written] = [file(`sessions/${notes()[0]?.id}.md`), file(`sessions/daily-${localDay()}.md`)];
  const text = `${readFileSync(edited, "utf8")}My remark.\n`;
  writeFileSync(edited, text);
  writeFileSync(written, "My day.\n");
  await capture(steps(2));
  await capture(steps(3));
  expect([edited, written].map((path) => readFileSync(path, "utf8"))).toEqual([text, "My day.\n"]);
  expect(
    notes()
      .map(({ fields }) => fields.turns)
      .sort(),
  ).toEqual(["1-1", "1-3"]);
});

test("a backfilled session is not current, and Ring 2 tells of each session once", async () => {
  const { capture, memory, page } = await notesProject();
  await capture(exchange("new", "2025-05-02", "Speed up the exporter", "It streams rows now."));
  await capture(exchange("old", "2025-04-01", "Repair the webhook signature", "The digest was truncated."));
  expect(page("current")).toMatch(/^2025-05-02, 2 turns.*Speed up the exporter/s);
  expect(page("recent").match(/\d{4}-\d\d-\d\d/g)).toEqual(["2025-05-02", "2025-04-01"]);
  for (const task of ["", "webhook signature", "exporter"]) {
    const { text } = await memory.load({ ring: 2, task });
    expect(text.match(/exporter|webhook/g)).toEqual(["exporter", "webhook"]);
  }
});
