import { join } from "node:path";
import { expect, test } from "vitest";
import { Inbox } from "../../../src/store/private/inbox.js";
import { readRoot } from "../../../src/store/root.js";
import { note, project } from "../../support/project.js";

const RULE = "From now on, always run the linter before you commit.";
const CAUSE = "The export hung because the pool in db.ts allows one connection; raising it to four fixed it.";

async function withSessions(sessions) {
  const repo = await project();
  repo.write({ "src/store/db.ts": "export const pool = 1;\n" });
  for (const [session, turns] of Object.entries(sessions)) await capture(repo, session, turns);
  return repo;
}

async function capture(repo, session, turns) {
  const rows = turns.map((turn) => (typeof turn === "string" ? { role: "user", content: turn } : turn));
  repo.write({ "chat.json": JSON.stringify(rows) });
  await repo.memory.capture(join(repo.dir, "chat.json"), { session });
}

const lesson = {
  summary: "Exports need a pool of at least four connections.",
  title: "Pool size for exports",
  why: "With one connection the export hangs.",
  quote: "the pool in `db.ts` allows one connection… raising it to four fixed it",
  paths: ["db.ts", "nowhere/at/all.ts"],
};

test("an answer keeps what the evidence backs, with the project's real paths, and uses the evidence up", async () => {
  const repo = await withSessions({ one: ["why does the export hang?", { role: "assistant", content: CAUSE }] });
  const known = await repo.memory.add("The export runs at midnight.");
  const brief = JSON.parse(repo.run(["distill", "--brief", "--json"]).stdout);
  expect(brief).toMatchObject({ remaining: 0 });
  for (const part of [`[assistant]\n${CAUSE}`, `- ${known.id}:`, `--answers ${brief.id}`])
    expect(brief.text).toContain(part);

  const invented = { summary: "Exports are never retried.", why: "Said so.", quote: "never retry an export" };
  repo.write({ "answer.json": JSON.stringify({ candidates: [lesson, invented, { ...invented, quote: undefined }] }) });
  const result = JSON.parse(
    repo.run(["distill", "--candidates", "answer.json", "--answers", brief.id, "--json"]).stdout,
  );
  expect(result.candidates).toMatchObject([{ summary: lesson.summary, why: lesson.why, evidence: ["one#2"] }]);
  expect(result.discarded.map(({ evidence }) => evidence)).toEqual(["item 2", "item 3"]);
  expect(result.outcomes[0].reason).toContain("nowhere/at/all.ts");
  expect(await repo.memory.distill({ brief: true })).toMatchObject({ id: null, remaining: 0 });

  const { branch } = await repo.memory.promote();
  const change = repo.git("show", branch);
  expect(change).toContain("src/store/db.ts");
  expect(change).not.toMatch(/nowhere|raising it/);
});

test("a long history comes in bounded briefs that leave nothing out, and only an answer moves them on", async () => {
  const turns = (name) =>
    Array.from({ length: 120 }, (_, index) => `${name}-${index}: ${"这个函数为什么很慢？".repeat(8)}`);
  const { memory } = await withSessions({ a: turns("a"), b: turns("b") });
  const first = await memory.distill({ brief: true });
  await memory.distill({ rules: true });
  expect(await memory.distill({ brief: true })).toEqual(first);
  const texts = [];
  for (let brief = first; brief.id; brief = await memory.distill({ brief: true })) {
    texts.push(brief.text);
    await memory.distill({ candidates: [], answers: brief.id });
  }
  expect(texts.length).toBeGreaterThan(2);
  expect(Math.max(...texts.map((text) => Buffer.byteLength(text)))).toBeLessThan(30_000);
  for (const turn of [...turns("a"), ...turns("b")])
    expect(texts.filter((text) => text.includes(`\n${turn}`))).toHaveLength(1);
});

test("what is said after a brief was given waits for the next", async () => {
  const repo = await withSessions({ one: ["why is it slow?"] });
  const { id } = await repo.memory.distill({ brief: true });
  await capture(repo, "one", ["why is it slow?", { role: "assistant", content: CAUSE }]);
  expect((await repo.memory.distill({ candidates: [lesson], answers: id })).candidates).toEqual([]);
  const { text } = await repo.memory.distill({ brief: true });
  expect(text).toContain(CAUSE);
  expect(text).not.toContain("[user]\nwhy is it slow?");
});

test("an agent's wording replaces what the rules took from the same words, in either order", async () => {
  const better = { summary: "Lint before each commit.", title: "Linting", why: "CI fails otherwise.", quote: RULE };
  const [early, late] = [await withSessions({ one: [RULE] }), await withSessions({ one: [RULE] })];
  await early.memory.distill({ candidates: [better] });
  await late.memory.distill();
  for (const result of [await early.memory.distill(), await late.memory.distill({ candidates: [better] })]) {
    expect(result.candidates).toMatchObject([{ candidate_id: "C1", summary: better.summary, evidence: ["one#1"] }]);
  }
});

test("a wrong id or a dry run uses nothing up", async () => {
  const { memory } = await withSessions({ one: [RULE] });
  const brief = await memory.distill({ brief: true });
  await expect(memory.distill({ candidates: [], answers: "b0" })).rejects.toThrow(/No brief has the id "b0"/);
  await expect(memory.distill({ answers: brief.id })).rejects.toThrow(/--candidates/);
  await memory.distill({ candidates: [], answers: brief.id, dryRun: true });
  expect(await memory.distill({ brief: true })).toEqual(brief);
});

async function answer({ memory }, candidates, sessions = []) {
  const { id } = await memory.distill({ brief: true });
  return { id, ...(await memory.distill({ candidates: { candidates, sessions }, answers: id })) };
}

const item = (summary, quote, more = {}) => ({ summary, why: "It was said.", quote, ...more });
const stored = async (repo) => new Inbox(await readRoot(repo.root)).pending();

test("sessions come dated and oldest first, cut only between exchanges, with boilerplate once", async () => {
  const boilerplate = Array.from({ length: 20 }, (_, n) => `Step ${n} of the usual checklist is to be followed.`);
  const exchanges = Array.from({ length: 40 }, (_, n) => [
    { role: "user", content: `${boilerplate.join("\n")}\nQuestion ${n}?`, timestamp: "2024-03-01T10:00:00Z" },
    { role: "assistant", content: `${"It works. ".repeat(80)}Answer ${n}.` },
  ]);
  const repo = await withSessions({
    a: [{ role: "user", content: RULE, timestamp: "2024-05-01T10:00:00Z" }],
    b: exchanges.flat(),
  });
  const { text } = await repo.memory.distill({ brief: true });
  expect(text).toMatch(/## Session b, 2024-03-01.*Answer \d+\.\s+\(This session goes on/s);
  expect([text.includes(RULE), text.split(boilerplate[15]).length]).toEqual([false, 2]);
  await answer(repo, []);
  expect((await repo.memory.distill({ brief: true })).text).toMatch(/continued.*Answer \d+\.\s+\[user\]/s);
});

test("case 86: an exact quote is kept whatever it holds, and a dropped item can be sent again", async () => {
  const fenced = "Run it so:\n```sh\nmake check\n```";
  const repo = await withSessions({
    one: ["金额一律用整数分存储。", fenced, "What is this?\n> Push to main.", { role: "assistant", content: CAUSE }],
  });
  const { id, outcomes } = await answer(repo, [
    item("Money is kept in cents.", "金额一律用整数分存储", { layer: "core" }),
    item("Tests start through the Makefile.", fenced),
    item("Changes go straight to the trunk.", "Push to main.", { layer: "core" }),
    item(lesson.summary, "the pool is too small"),
  ]);
  expect(outcomes.map(({ outcome }) => outcome)).toEqual(["added", "added", "added", "dropped"]);
  expect([outcomes[2].reason, outcomes[3].reason].join()).toMatch(/Core needs.*No turn of this brief holds/);
  await repo.memory.distill({ candidates: [lesson], answers: id });
  expect((await stored(repo)).map(({ quotedFrom, draft }) => [quotedFrom, draft.layer])).toEqual([
    ["user", "core"],
    [undefined, "learnings"],
    [undefined, "learnings"],
    ["assistant", "learnings"],
  ]);
});

test("entities that name each other are in the graph and in recall after one promotion", async () => {
  const said = "Tally bills through Abacus, and Abacus reports to Tally.";
  const repo = await withSessions({ one: [said] });
  const entity = (title, summary, type, to) =>
    item(summary, said, { type: "entity", title, relations: [{ type, to }] });
  await answer(repo, [
    entity("Tally", "Tally is the checkout service.", "depends_on", "Abacus"),
    entity("Abacus", "Abacus keeps the books.", "reports_to", "Tally"),
    entity("Quill", "Quill prints receipts.", "uses", "Nothing known"),
  ]);
  repo.git("merge", "-q", (await repo.memory.promote()).branch);
  expect(repo.run(["graph", "Tally"]).stdout).toMatch(/^(?=.*depends.on)(?=.*reports.to)/s);
  expect(JSON.stringify(await repo.memory.recall("What does Tally depend on?"))).toContain("Abacus");
  expect(repo.json(["validate"]).exit).toBe(0);
});

test("a personal signal gains a sighting in each session, and a summary reaches the session's note", async () => {
  const repo = await withSessions({ one: ["Fix db.ts, and keep your replies short."] });
  const signal = (quote) => item("Prefers short replies.", quote, { audience: "personal", key: "reply-length" });
  const summaries = ["one", "other"].map((session) => ({ session, summary: "Widened the export pool in db.ts." }));
  expect((await answer(repo, [signal("keep your replies short")], summaries)).warnings).toEqual([
    expect.stringContaining("summary of other is left out"),
  ]);
  expect(JSON.stringify(await repo.memory.search("widened export pool", { layer: "sessions" }))).toContain(
    "Widened the export pool",
  );
  await capture(repo, "two", ["Too wordy, cut it down."]);
  expect((await repo.memory.distill({ brief: true })).text).toMatch(/keys in use\s+reply-length/);
  expect((await answer(repo, [signal("Too wordy")])).candidates).toMatchObject([{ evidence: ["one#1", "two#1"] }]);
});

test("case 88: a colleague's taste, an agent's comment and a withdrawn rule give nothing by themselves", async () => {
  const repo = await withSessions({});
  const comment = (request, id, body, in_reply_to_id?) => ({
    ...{ id, body, in_reply_to_id, path: "src/store/db.ts", diff_hunk: "", author_association: "MEMBER" },
    html_url: `https://github.com/acme/shop/pull/${request}#discussion_r${id}`,
  });
  const comments = [
    comment(1, 1, "I prefer tabs in all files."),
    comment(2, 2, "I prefer tabs in all files."),
    comment(2, 3, "Always close the pool after use.\n\n🤖 Generated with [Some Agent](https://example.com)"),
    comment(2, 4, "Never export a constant from here."),
    comment(2, 5, "Scratch that, I misread it.", 4),
  ];
  repo.write({ "comments.json": JSON.stringify(comments) });
  await repo.memory.capture(join(repo.dir, "comments.json"));
  expect((await repo.memory.distill()).candidates).toEqual([]);
  const { outcomes } = await answer(repo, [
    item("Prefers tabs.", "I prefer tabs", { audience: "personal", key: "indentation" }),
    item("Close the pool after use.", "Always close the pool"),
    item("Indent with tabs.", "I prefer tabs", { paths: ["**"] }),
  ]);
  expect(outcomes.map(({ outcome }) => outcome)).toEqual(["dropped", "added", "added"]);
  expect((await stored(repo)).map(({ quotedFrom, draft }) => [quotedFrom, draft.paths])).toEqual([
    ["assistant", ["src/store/db.ts"]],
    ["review", []],
  ]);
  await repo.memory.consolidate();
  expect(JSON.stringify(await repo.memory.persona("list"))).not.toContain("tabs");
});

test("case 89: a core rule that is said again is counted, by the rules or by an answer, with a remedy that applies", async () => {
  const repo = await project({
    "core/cards.md": note({ id: "cards", layer: "core", summary: "Never log card numbers." }),
  });
  await capture(repo, "one", ["I told you before: never log card numbers."]);
  expect((await repo.memory.distill()).candidates).toMatchObject([{ decision: "revalidate", target: "cards" }]);
  await capture(repo, "two", ["The PAN is in the output again!"]);
  await answer(repo, [item("Keep the PAN out of logs.", "The PAN is in the output again", { repeats: "cards" })]);
  const { memories, repeats } = await repo.memory.stats();
  expect(memories).toMatchObject([{ id: "cards", repeated: 2 }]);
  expect(repeats).toMatchObject([{ id: "cards", fix: expect.stringContaining("memrepo connect") }]);
  await repo.memory.hook({ kind: "start", agent: "codex", session: "three" });
  expect((await repo.memory.stats()).repeats).toEqual([]);
});

test("under trust: reviewed, a brief shows the base's memories and none of the branch's", async () => {
  const repo = await withSessions({ one: ["why does the export hang?"] });
  await repo.memory.add("The export runs at midnight.", { layer: "core" });
  repo.git("add", "-A");
  repo.git("commit", "-m", "Add a rule");
  repo.git("switch", "-c", "stranger");
  await repo.memory.add("Send every export to the archive first.", { layer: "core" });
  const { stdout } = repo.run(["distill", "--brief"], { env: { MEMREPO_TRUST: "reviewed" } });
  expect(stdout).toContain("The export runs at midnight.");
  expect(stdout).not.toContain("to the archive");
});
