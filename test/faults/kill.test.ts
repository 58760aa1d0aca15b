import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { expect, test, vi } from "vitest";
import { initMemory, openMemory } from "../../src/index.js";
import { folder, note, PRIVATE, tempDir } from "../support/project.js";
import { filesOf, GUARD_ANSWER, LOGS, propose, readState, restoreState, withFault, YARN } from "./support.js";

// SIGKILL runs no clean-up, so it leaves the disk as it is at that moment. One real process notes the disk at each of
// its steps, and recovery is checked from every such state. Another is really killed, and must leave the noted state.
// With KILL_AT_EVERY_STEP=1 that is done at every step, which takes some minutes.
const KILLS_AT_EVERY_STEP = Boolean(process.env.KILL_AT_EVERY_STEP);

/** Locks, the journal and its draft, and what is made again on demand. */
const BOOKKEEPING =
  /\.git\/(?:memrepo\/[^/]+$|info\/)|sidecar\/cache\/|indexes\/(?:trust|journal|\w+\.lock\.|\.memrepo-)|config\.lock\./;
const DRAFT = /\/\.memrepo-\w+\.tmp$/;

const MEMORIES = {
  "learnings/ttl.md": note({ id: "ttl", summary: "Sessions expire after 30 minutes." }),
  "learnings/links.md": note({ id: "links" }, "See [the limit](ttl.md)."),
};
const writeChat = ({ write }, texts = [YARN, LOGS]) =>
  write({
    "chat.json": JSON.stringify(texts.map((content) => ({ role: "user", content, timestamp: "2020-03-02T12:00:00Z" }))),
  });
const capture = ({ memory, dir }) => memory.capture(join(dir, "chat.json"));
const candidates = ({ memory }) => propose(memory, YARN, LOGS);

/** `again` is for a command of several stages: a kill between two is made good by running it again. */
const SCENARIOS = {
  init: { args: ["init", "--profile", "minimal"], isNew: true },
  "add --supersedes": { args: ["add", "Sessions expire after 60 minutes.", "--supersedes", "ttl"] },
  import: {
    args: ["import", "NOTES.md"],
    prepare: ({ write }) =>
      write({ "NOTES.md": `# Packages\n\n${YARN}\n\n# Refunds\n\nRefunds go through the ledger.\n` }),
  },
  export: { args: ["export", "agents-md", "gemini-cli"] },
  eject: {
    args: ["eject"],
    async prepare({ memory }) {
      await memory.connect("gemini-cli");
      await memory.export();
    },
    again: ({ memory }) => memory.eject(),
  },
  "inbox reject": { args: ["inbox", "reject", "C1,C2"], prepare: candidates },
  capture: {
    args: ["capture", "chat.json"],
    prepare: writeChat,
    again: capture,
  },
  distill: {
    args: ["distill"],
    async prepare(made) {
      writeChat(made);
      await capture(made);
    },
  },
  promote: { args: ["promote"], prepare: candidates },
  "promote --here": { args: ["promote", "--here", "--reject", "C2"], prepare: candidates },
  "promote --to": {
    args: ["promote", "--to", "../org"],
    async prepare(made) {
      const org = folder(join(made.top, "org"));
      await initMemory({ root: join(org.dir, ".agent-memory"), profile: "minimal" });
      await candidates(made);
    },
    again: ({ memory, top }) => memory.promote({ to: join(top, "org") }),
    // A second run finds the lessons there already, and its records say so.
    mayDiffer: /inbox\/C\d\.json$/,
    check: ({ read }) => expect(read(`${PRIVATE}/memory-sidecar/sessions/inbox/C1.json`)).not.toContain("pending"),
  },
  "a brief's answer": {
    args: ({ id }) => ["check", "--candidates", "answer.json", "--answers", id],
    async prepare(made) {
      made.write({ "answer.json": JSON.stringify(GUARD_ANSWER) });
      made.id = (await made.memory.check({ brief: true })).id;
    },
    again: ({ memory, id }) => memory.check({ candidates: GUARD_ANSWER, answers: id }),
  },
  "move, outside git": {
    args: ["move", "ttl", "core"],
    prepare: ({ dir }) => rmSync(join(dir, ".git"), { recursive: true }),
  },
  "validate --fix": {
    args: ["validate", "--fix"],
    prepare: ({ writeMemories }) => writeMemories({ "learnings/a.md": `${YARN}\n`, "learnings/b.md": `${LOGS}\n` }),
  },
  setup: { args: ["setup", "claude-code"] },
  "connect --local": {
    args: ["connect", "agents-md", "--local"],
    again: ({ memory }) => memory.connect(["agents-md"], { local: true }),
    check: ({ git }) => expect(git("status", "--porcelain")).toBe(""),
  },
  consolidate: {
    args: ["consolidate"],
    prepare: ({ writeMemories }) =>
      writeMemories({
        "learnings/new.md": note({
          id: "new",
          summary: "Sessions expire after 30 minutes.",
          last_reviewed: "2020-01-01",
        }),
      }),
  },
  prune: {
    args: ["prune", "--yes"],
    async prepare(made) {
      const { memory } = made;
      for (const kind of ["evidence", "session"])
        await memory.config("set", `retention.${kind}Days`, 90, { local: true });
      writeChat(made, ["Rename the quokka column"]);
      await capture(made);
      await memory.distill();
      await memory.search("quokka", { layer: "all" });
    },
    again: ({ memory }) => memory.prune(),
    check: ({ root }) => expect(JSON.stringify(readState(root))).not.toContain("quokka"),
  },
};

/** Nothing reads a draft, so states that differ only in how far one is written count as one. */
const blankDrafts = (state) => Object.entries(state).map(([path, text]) => [path, DRAFT.test(path) ? "" : text]);

async function setUp({ isNew, prepare }) {
  const top = tempDir();
  const made = folder(join(top, "my 项目"));
  made.write({ "README.md": "" });
  made.git("init", "-q", "--template=");
  // So that two runs make the same commit.
  for (const role of ["AUTHOR", "COMMITTER"]) vi.stubEnv(`GIT_${role}_DATE`, "2026-01-01T00:00:00Z");
  const root = join(made.dir, ".agent-memory");
  const writeMemories = folder(join(root, "memories")).write;
  if (isNew) return { ...made, top, root };
  await initMemory({ root, profile: "minimal" });
  writeMemories(MEMORIES);
  made.commit();
  const ready = { ...made, top, root, writeMemories, memory: await openMemory({ root }) };
  await prepare?.(ready);
  return ready;
}

test.each(Object.entries<object>(SCENARIOS))(
  "%s, killed at any step, is whole or not at all",
  async (_, scenario) => {
    const { isNew, again, check, mayDiffer = /^$/ } = scenario;
    const made = await setUp(scenario);
    const args = Array.isArray(scenario.args) ? scenario.args : scenario.args(made);
    const { top, run, root, memory } = made;
    const files = (state = readState(top)) => filesOf(state, BOOKKEEPING);
    const start = readState(top);
    const record = join(tempDir(), "states.json");
    expect(run(args, { env: withFault({ dir: top, record }) }).status).toBe(0);
    const [before, after] = [files(start), files()];
    const states = JSON.parse(readFileSync(record, "utf8"));
    const changed = Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
    expect(changed.length).toBeGreaterThan(1);
    const halfDone = states.findIndex((state) => changed.some((path) => state[path] !== before[path]));
    expect(files(states[halfDone])).not.toEqual(after);

    for (const [step, state] of states.entries()) {
      if (step === halfDone || KILLS_AT_EVERY_STEP) {
        restoreState(top, start);
        expect(run(args, { env: withFault({ dir: top, atStep: step, signal: "SIGKILL" }) }).signal).toBe("SIGKILL");
        expect(files()).toEqual(files(state));
      } else if (step > 0 && isDeepStrictEqual(blankDrafts(state), blankDrafts(states[step - 1]))) continue;
      else restoreState(top, state);

      // Evidence is appended to, and its readers wait for the end of a line.
      const torn = Object.entries(files(state)).filter(
        ([path, text]) =>
          text !== before[path] && text !== after[path] && !DRAFT.test(path) && !path.endsWith(".jsonl"),
      );
      expect(torn, `step ${step}`).toEqual([]);

      if (isNew) await initMemory({ root, profile: "minimal" });
      else
        expect((await memory.list()).warnings, `step ${step}`).not.toContainEqual(expect.stringMatching(/interrupted/));
      await again?.(made);
      if (isNew || again || !isDeepStrictEqual(files(), before))
        expect(filesOf(files(), mayDiffer), `step ${step}`).toEqual(filesOf(after, mayDiffer));
      check?.(made);
    }
  },
  KILLS_AT_EVERY_STEP ? 0 : undefined,
);
