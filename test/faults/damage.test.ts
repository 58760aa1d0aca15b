import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { journalFile } from "../../src/store/private/places.js";
import { readRoot } from "../../src/store/root.js";
import { note, PRIVATE, privateOf, project } from "../support/project.js";
import { said } from "../support/transcript.js";
import { filesOf, GUARD_ANSWER, LOGS, propose, readState, restoreState, YARN } from "./support.js";

// The search index and the vectors have their own tests, in test/search.

const INBOX = `${PRIVATE}/memory-sidecar/sessions/inbox`;
const numbers = ({ candidates }) => candidates.map(({ candidate_id }) => candidate_id);

// Valid JSON of the wrong shape is what a later or earlier release may leave.
const withValues = (value) => (text) =>
  text.replace(/^\{.*\}$/gm, (line) =>
    JSON.stringify(JSON.parse(line), (key, own) => (key === "" || typeof own !== "object" ? own : value)),
  );
const DAMAGES = [(whole) => whole.slice(0, whole.length / 2), () => "{}", withValues(null), withValues(7)];

test("whichever private file is damaged, the commands go on and name what they skip", async () => {
  const { memory, root, dir, write } = await project(
    { "learnings/a.md": note({ id: "a" }, "mango") },
    { profile: "minimal" },
  );
  write({ "chat.jsonl": said(YARN, LOGS) });
  const chat = join(dir, "chat.jsonl");
  const prompt = { kind: "prompt", agent: "codex", session: "s", prompt: "mango" } as const;
  await memory.capture(chat);
  await memory.distill();
  await memory.hook(prompt);
  await memory.search("yarn", { layer: "all" });
  const sound = readState(privateOf(root));
  const files = Object.entries<string>(filesOf(sound, /^(?!memory-sidecar)/));
  expect(files.length).toBeGreaterThan(10);

  const damages = [
    (text) => text.slice(0, text.length / 2),
    (text) => "\0\xff".repeat(text.length / 2),
    () => "null\n",
  ];
  for (const [index, [path, text]] of files.entries()) {
    // Files that are read as data get every kind of damage; notes and index files get one each.
    for (const damage of /(?<!C2)\.jsonl?$/.test(path) ? damages : [damages[index % 3]]) {
      restoreState(privateOf(root), { ...sound, [path]: damage(text) });
      const { hits } = await memory.search("mango", { layer: "all" });
      expect(
        hits.map(({ id }) => id),
        path,
      ).toEqual(["a"]);
      await memory.capture(chat);
      const inbox = await memory.distill();
      const damaged = /inbox\/(C\d)/.exec(path)?.[1];
      expect(numbers(inbox), path).toEqual(["C1", "C2"].filter((id) => id !== damaged));
      if (damaged) expect(inbox.warnings).toEqual([expect.stringContaining(`${path}: it is damaged`)]);
      expect((await memory.search("yarn", { layer: "evidence" })).hits[0].snippet, path).toContain(YARN);
      if (path.includes("hooks/")) await memory.status();
    }
  }
});

test("a candidate's number is not used again when its file is deleted or damaged", async () => {
  const { memory, dir, write } = await project({}, { profile: "minimal" });
  await propose(memory, YARN, LOGS);
  rmSync(join(dir, INBOX, "C2.json"));
  expect(numbers(await propose(memory, "Never deploy on a Friday."))).toEqual(["C1", "C3"]);
  write({ [`${INBOX}/C3.json`]: "", [`${INBOX}/counter.json`]: "{" });
  expect(numbers(await propose(memory, "Always sign release tags."))).toEqual(["C1", "C4"]);
});

test("a candidate that was mended by hand is read as saved, or named as damaged", async () => {
  const { memory, read, write } = await project({}, { profile: "minimal" });
  await propose(memory, YARN);
  const path = `${INBOX}/C1.json`;
  const text = read(path);
  write({ [path]: `\uFEFF${text.replaceAll("\n", "\r\n")}` });
  expect(numbers(await memory.inbox())).toEqual(["C1"]);
  const stored = JSON.parse(text);
  for (const edit of [
    { state: "pendng" },
    { sightings: [null] },
    { promotion: {} },
    { draft: { ...stored.draft, confidence: null } },
    { draft: { ...stored.draft, tags: [1] } },
  ]) {
    write({ [path]: JSON.stringify({ ...stored, ...edit }) });
    expect(await memory.inbox()).toEqual({
      candidates: [],
      warnings: [expect.stringContaining("C1.json: it is damaged")],
    });
  }
});

test("a damaged line of evidence is named, and the turns after it are distilled", async () => {
  const { memory, dir, root, write } = await project({}, { profile: "minimal" });
  write({ "a.jsonl": said(YARN), "b.jsonl": said(YARN, LOGS) });
  await memory.capture(join(dir, "a.jsonl"), { session: "s" });
  appendFileSync(join(privateOf(root), "memory-sidecar/evidence/s.jsonl"), "\0\0\0");
  await memory.capture(join(dir, "b.jsonl"), { session: "s" });
  const result = await memory.distill();
  expect([numbers(result), result.warnings]).toEqual([
    ["C1", "C2"],
    [expect.stringMatching(/1 damaged line.*s\.jsonl/)],
  ]);
});

test.each(["{", "null", '{"changes":[{"place":"home","path":"a"}]}'])(
  "the damaged journal %s stops only writers",
  async (text) => {
    const { memory, root } = await project({ "learnings/a.md": note({ id: "a" }) }, { profile: "minimal" });
    writeFileSync(journalFile(await readRoot(root)), text);
    expect(await memory.list()).toMatchObject({
      memories: [{ id: "a" }],
      warnings: [expect.stringContaining("Delete it")],
    });
    await expect(memory.add(YARN)).rejects.toMatchObject({ code: "damaged-journal" });
  },
);

test("whichever file of the hooks' or of a brief is damaged, a guard still refuses and the counts still print", async () => {
  const guard = JSON.stringify({ command: "^npm", bad: ["npm i"], good: ["yarn"] });
  const { memory, root, dir, write } = await project(
    { "learnings/a.md": note({ id: "a", summary: YARN, guard, paths: '["db/**"]' }) },
    { profile: "minimal" },
  );
  const call = (tool, session = "s") => memory.hook({ kind: "before-tool", agent: "codex", session, cwd: dir, tool });
  write({ "chat.jsonl": said(YARN) });
  await call({ read: ["db/1.sql"] });
  await memory.capture(join(dir, "chat.jsonl"), { session: "s" });
  await memory.distill();
  await memory.distill({ brief: true });
  const sound = readState(privateOf(root));
  const files = Object.entries<string>(
    filesOf(sound, /^(?!memory-sidecar\/(?:cache\/triggers|indexes\/hooks\/|sessions\/).*\.jsonl?$)/),
  );
  expect(files.map(([path]) => path).join()).toMatch(/triggers-.*uses/);

  for (const [path, text] of files) {
    for (const damage of DAMAGES) {
      restoreState(privateOf(root), { ...sound, [path]: damage(text) });
      expect((await call({ command: "npm i" })).refusal, path).toContain(YARN);
      expect((await call({ read: ["db/1.sql"] }, "t")).context, path).toContain(YARN);
      await call({ read: ["db/1.sql"] });
      expect((await memory.stats()).memories, path).toMatchObject([{ id: "a" }]);
      expect((await memory.status()).failures, path).toEqual([]);
      expect((await memory.distill({ brief: true })).text, path).toContain(YARN);
    }
  }
});

test("whichever record of a turn, a waiting lesson or a stale line is damaged, sessions and briefs go on", async () => {
  const guard = JSON.stringify({ text: "eval", bad: ["eval"], good: ["a"] });
  const { memory, root, dir, write, commit, git } = await project(
    { "learnings/a.md": note({ id: "a", guard }), "learnings/ttl.md": note({ id: "ttl" }) },
    { profile: "minimal" },
  );
  write({ "AGENTS.md": "Read `src/old.ts` first.\n", "src/old.ts": "a\n", ".git/chat.jsonl": said(YARN) });
  commit();
  git("rm", "-q", "src/old.ts");
  commit();
  write({ "draft.txt": "a\n" });
  const send = (kind, session = "s") => memory.hook({ kind, agent: "claude-code", session, prompt: "Go on." });
  const answer = async (task, candidates) =>
    memory[task]({ candidates, answers: (await memory[task]({ brief: true })).id });
  await memory.capture(join(dir, ".git/chat.jsonl"));
  await answer("distill", [{ summary: YARN, why: "The user said so.", quote: YARN }]);
  await answer("check", GUARD_ANSWER);
  await answer("consolidate", []);
  await send("start");
  const sound = readState(privateOf(root));
  const files = Object.entries<string>(
    filesOf(sound, /^(?!.*(?:turn|waiting-1|stale-\w+|answered|consolidated|briefs)\.json$)/),
  );
  expect(files).toHaveLength(6);

  for (const [path, text] of files) {
    for (const damage of DAMAGES) {
      restoreState(privateOf(root), { ...sound, [path]: damage(text) });
      expect((await send("start", "t")).context, path).toContain(YARN);
      await send("prompt");
      write({ "new.txt": "eval\n" });
      expect((await send("stop")).refusal, path).toContain("new.txt:1");
      rmSync(join(dir, "new.txt"));
      expect((await memory.status()).failures, path).toEqual([]);
      for (const task of ["check", "consolidate"]) expect((await memory[task]({ brief: true })).task).toBe(task);
    }
  }
});
