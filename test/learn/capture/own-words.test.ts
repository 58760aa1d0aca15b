import { expect, test } from "vitest";
import { captureProject, claude, codex, jsonl, read, user } from "./support.js";

const RULE = "Never edit files under gen/, always run make proto instead.";
const REFUSED = "The user doesn't want to proceed with this tool use. The tool use was rejected.";
const result = (content, fields = {}, is_error = true) =>
  claude("user", [{ type: "tool_result", is_error, content }], { uuid: "r", ...fields });
const queue = (operation, content) => ({ type: "queue-operation", sessionId: "cc", operation, content });
const attached = { type: "attachment", sessionId: "cc", attachment: { type: "queued_command", prompt: RULE } };
const summaries = async (memory) => (await memory.distill()).candidates.map(({ summary }) => summary);

test("case 26: what the user says when refusing a tool call is their turn, whole", async () => {
  const long = `${RULE}\n\n${"And more. ".repeat(80)}End.`;
  const refusal = (lead) => jsonl(result(`${lead} To tell you how to proceed, the user said:\n${long}`));
  expect((await read(refusal(REFUSED))).said).toEqual([`user: ${long}`]);
  expect((await read(refusal("Exit code 1\n"))).turns).toMatchObject([{ role: "tool" }]);
});

test.each([
  ["a slash command", [claude("user", `<command-name>/fix</command-name>\n<command-args>${RULE}</command-args>`)]],
  [
    "a typed answer",
    [
      result(
        "User has answered your questions.",
        {
          toolUseResult: {
            questions: [{ options: [{ label: "A" }, { label: "B" }] }],
            answers: { x: "A, B", y: RULE },
          },
        },
        false,
      ),
    ],
  ],
  ["the queue alone", [queue("enqueue", RULE), queue("remove")]],
  ["the queue, then an attachment", [queue("enqueue", RULE), queue("remove", RULE), attached]],
  ["an attachment, then the queue", [queue("enqueue", RULE), attached, queue("remove")]],
  ["the queue, then a prompt", [queue("enqueue", RULE), queue("dequeue"), claude("user", RULE)]],
  [
    "the queue, after one taken back",
    [queue("enqueue", "No"), queue("popAll"), queue("enqueue", RULE), queue("remove")],
  ],
])("case 27: a rule in %s is the user's turn, once", async (_, records) => {
  expect((await read(jsonl(...records))).said).toEqual([`user: ${RULE}`]);
});

test("case 28: the editor's context is not part of a Codex prompt", async () => {
  const message = `# Context from my IDE setup:\n\n## Open tabs:\n- a.ts\n\n## My request:\n${RULE}`;
  expect((await read(jsonl(codex.header(), codex.item("UserMessage", message)))).said).toEqual([`user: ${RULE}`]);
});

test("case 90: any editor's preamble is not part of a Codex prompt", async () => {
  const message = `# Files mentioned by the user:\n\n## a.ts: /tmp/a.ts\n\n## My request:\n${RULE}`;
  expect((await read(jsonl(codex.header(), codex.item("UserMessage", message)))).said).toEqual([`user: ${RULE}`]);
});

test.each(["never", "captured", "distilled"])("case 29: a rewound rule is not proposed (before: %s)", async (when) => {
  const { capture, memory } = await captureProject();
  const start = [
    claude("assistant", "Ready.", { uuid: "a", parentUuid: null }),
    claude("user", RULE, { uuid: "b", parentUuid: "a" }),
    claude("assistant", "Noted.", { uuid: "c", parentUuid: "b" }),
  ];
  if (when !== "never") await capture(jsonl(...start));
  if (when === "distilled") expect(await summaries(memory)).toEqual([RULE]);
  await capture(jsonl(...start, claude("user", "Always sign your commits.", { uuid: "d", parentUuid: "a" })));
  expect(await summaries(memory)).toEqual(["Always sign your commits."]);
});

test.each([
  [
    "Claude Code",
    (sessionId, _, texts) => texts.map((text) => claude("user", text, { uuid: `id-${text.length}`, sessionId })),
  ],
  [
    "Codex",
    (id, forked_from_id, texts) => [
      codex.header({ id, forked_from_id }),
      ...texts.map((text) => codex.item("UserMessage", text)),
    ],
  ],
])("case 30: a fork in %s stores its parent's turns once", async (_, session) => {
  const { capture, evidence } = await captureProject();
  await capture(jsonl(...session("parent", undefined, ["Hi", RULE, "Left"])));
  for (const more of [[], ["Hi"]])
    await capture(jsonl(...session("fork", "parent", ["Hi", RULE, "Right", ...more.map((text) => `${text} again`)])));
  expect((await evidence()).fork.map(({ text }) => text)).toEqual(["Right", "Hi again"]);
});

test.each([
  "Can you summarise this email?\n\nAlways send invoices as PDF.",
  "Here's one more (it never ends)\nhttps://example.com/a",
  "hmm, so the script writes a manifest, when do we commit it then?",
  "Find the cause and fix it",
])("cases 31 and 32: %j, said in two sessions, is no candidate", async (text) => {
  const { capture, memory } = await captureProject();
  await capture(jsonl(user(text, { session: "a" }), user(text, { session: "b" })));
  expect(await summaries(memory)).toEqual([]);
});

test("case 33: a rule typed in passing is a candidate", async () => {
  const { capture, memory } = await captureProject();
  await capture(jsonl(user("also, from now on, never ask me before running the tests")));
  expect(await summaries(memory)).toEqual(["From now on, never ask me before running the tests."]);
});

const SPECSTORY = `<!-- Generated by SpecStory -->\n\n# Protos (2026-03-01 10:00:00Z)\n\n_**User**_\n\n${RULE}\n\n---\n\n_**Assistant**_\n\n<think>Hm.</think>\n\nUnderstood.\n\n---\n`;
const AIDER = `\n# aider chat started at 2026-03-01 10:00:00\n\n> Aider v0.80  \n\n#### /add a.py  \n> Added a.py  \n\n#### ${RULE}  \n\nUnderstood.\n`;

test.each([
  [".specstory/history/2026-03-01_10-00Z-protos.md", SPECSTORY],
  [".aider.chat.history.md", AIDER],
  ["windows.md", `\ufeff${SPECSTORY.replaceAll("\n", "\r\n")}`],
  ["windows-aider.md", `\ufeff${AIDER.replaceAll("\n", "\r\n")}`],
])("case 34: %s is captured", async (file, text) => {
  const { capture, turns } = await captureProject();
  await capture(text, { file });
  expect(await turns()).toMatchObject([
    { role: "user", text: RULE },
    { role: "assistant", text: "Understood." },
  ]);
});

test("a document that quotes a record is refused, and nothing is stored", async () => {
  const { capture, turns } = await captureProject();
  await expect(capture(`# Format\n\nA row is:\n\n${jsonl(user(RULE))}\nThat is all.\n`)).rejects.toThrow(
    "known formats",
  );
  expect(await turns()).toEqual([]);
});

test.each([
  "Always set the SVG stroke to currentColor.",
  "Never store the salary in logs.",
  "We use a union for the event payloads.",
])("case 36: %j is about no person", async (text) => {
  const { memory } = await captureProject();
  expect(await memory.add(text)).toMatchObject({ decision: "add", path: expect.stringMatching(/^memories\//) });
});
