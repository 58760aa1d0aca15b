import { cpSync, existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { initMemory, openMemory } from "../../src/index.js";
import { readRoot } from "../../src/store/root.js";
import { filesOf, propose, readState, restoreState, systemError, watchSteps, YARN } from "../faults/support.js";
import { folder, note, PRIVATE, project, tempDir } from "../support/project.js";

const STORED = ["format-1/project", "format-1-release-2"];
const EVIDENCE = "memory-sidecar/evidence/first.jsonl";
const INBOX = "memory-sidecar/sessions/inbox";

afterEach(() => vi.stubEnv("MEMREPO_PRIVATE_DIR", undefined));

function stored(name = STORED[0], { inGit = true } = {}) {
  const made = folder();
  cpSync(`test/promise/${name}`, made.dir, { recursive: true });
  const root = join(made.dir, ".agent-memory");
  renameSync(join(root, "gitignore"), join(root, ".gitignore"));
  if (inGit) {
    made.git("init", "-q");
    made.commit();
  }
  return { ...made, root };
}

async function waiting(root) {
  return (await (await openMemory({ root })).status()).waiting;
}

test.each(STORED)("%s is moved whole, at whichever step the migration is killed", async (name) => {
  const { dir, root, git, read } = stored(name);
  const before = filesOf(readState(root), /(?:distilled|sessions|judgements|state)\.json$/);
  const offsets = JSON.parse(read(`.agent-memory/${INBOX}/distilled.json`));
  const killed = [];
  const stop = watchSteps(dir, () => killed.push(readState(dir)));
  await readRoot(root).finally(stop);
  expect({ ...readState(root), ...readState(join(dir, PRIVATE)) }).toMatchObject(before);
  expect(JSON.parse(read(`${PRIVATE}/memory-sidecar/sessions/cursors.json`)).first.rules).toBe(offsets.first);
  expect(git("status", "--porcelain", "--ignored")).toBe("");

  const whole = filesOf(readState(dir), /^\.git\/index$/);
  expect(killed.length).toBeGreaterThan(20);
  for (const state of new Map(killed.map((each) => [JSON.stringify(filesOf(each, /\.lock\./)), each])).values()) {
    // The lock's ticket is this process's own, which a real kill would have made void.
    restoreState(dir, Object.fromEntries(Object.entries(state).filter(([path]) => !path.includes(".lock."))));
    await readRoot(root);
    expect(filesOf(readState(dir), /^\.git\/index$/)).toEqual(whole);
  }
});

test("a linked worktree migrates the main one's state, and privateDir takes it on and gives it back", async () => {
  const { git, root, dir } = stored();
  const linked = join(tempDir(), "linked");
  git("worktree", "add", "-q", linked);
  expect(await waiting(join(linked, ".agent-memory"))).toEqual(["C6", "C7", "C8"]);
  vi.stubEnv("MEMREPO_PRIVATE_DIR", join(dir, "mine"));
  expect(await waiting(root)).toEqual(["C6", "C7", "C8"]);
  expect([existsSync(join(dir, PRIVATE, EVIDENCE)), git("status", "--porcelain")]).toEqual([false, ""]);
  vi.stubEnv("MEMREPO_PRIVATE_DIR", "");
  expect(await waiting(root)).toEqual(["C6", "C7", "C8"]);
});

test("format 1 in a privateDir is converted where it lies", async () => {
  const { root } = stored();
  vi.stubEnv("MEMREPO_PRIVATE_DIR", tempDir());
  const { privateDir } = await readRoot(root);
  rmSync(privateDir, { recursive: true });
  cpSync(`test/promise/${STORED[1]}/.agent-memory/memory-sidecar`, join(privateDir, "memory-sidecar"), {
    recursive: true,
  });
  expect((await readRoot(root)).privateDir).toBe(privateDir);
  expect(JSON.parse(folder(privateDir).read("memory-sidecar/sessions/cursors.json")).first.notes.parts).toHaveLength(1);
});

test("outside git the state stays in the root, and git init takes it along", async () => {
  const { root, git, commit } = stored(STORED[0], { inGit: false });
  await (await openMemory({ root })).search("对账", { layer: "all" });
  expect(existsSync(join(root, EVIDENCE))).toBe(true);
  git("init", "-q");
  commit();
  expect(git("ls-files")).not.toContain("cache");
  expect([await waiting(root), existsSync(join(root, EVIDENCE))]).toEqual([["C6", "C7", "C8"], false]);
});

test("private files that came with a clone are not adopted", async () => {
  const { root, git, commit, write } = stored(STORED[0], { inGit: false });
  git("init", "-q");
  git("add", "-f", ".");
  commit();
  write({ ".agent-memory/personal_memory/mine.md": note({ id: "mine" }) });
  const { layers, waiting } = await (await openMemory({ root })).status();
  expect([layers.personal, layers.evidence, waiting, git("status", "--porcelain")]).toEqual([1, 0, [], ""]);
});

test("what an older memrepo writes later is taken along, or named, and overwrites nothing", async () => {
  const { root, write, read } = stored();
  const memory = await openMemory({ root });
  await memory.status();
  const first = read(`${PRIVATE}/${EVIDENCE}`);
  write({ [`.agent-memory/${EVIDENCE}`]: "{}\n", ".agent-memory/memory-sidecar/evidence/late.jsonl": first });
  const { layers, problems } = await memory.status();
  expect([layers.evidence, read(`${PRIVATE}/${EVIDENCE}`), read(`.agent-memory/${EVIDENCE}`)]).toEqual([
    3,
    first,
    "{}\n",
  ]);
  expect(problems).toContainEqual(
    expect.objectContaining({ kind: "left-behind", message: expect.stringContaining(EVIDENCE) }),
  );
});

test.each([false, true])(
  "with git's folder read-only, reading answers and a write names MCP (migrated: %s)",
  async (isMigrated) => {
    const { root, dir } = stored();
    if (isMigrated) await readRoot(root);
    const stop = watchSteps(join(dir, ".git"), (_, path) => {
      throw systemError("EROFS", path);
    });
    try {
      const memory = await openMemory({ root });
      expect((await memory.search("对账", { layer: "evidence" })).hits).not.toEqual([]);
      expect((await memory.hook({ kind: "start", agent: "codex", session: "s" })).context).toContain("guest's name");
      await expect(propose(memory, YARN)).rejects.toThrow("MCP tools");
    } finally {
      stop();
    }
    expect(await waiting(root)).toEqual(["C6", "C7", "C8"]);
  },
);

test("two roots of one repository keep their private state apart", async () => {
  const { memory, dir } = await project();
  const { root } = await initMemory({ root: join(dir, "app/.agent-memory") });
  await propose(memory, YARN);
  expect([await waiting(memory.root), await waiting(root)]).toEqual([["C1"], []]);
});

test("case 91: git clean and deleting every cache leave the inbox, evidence, personal memory and counts whole", async () => {
  const { root, git, dir } = stored(STORED[1]);
  const memory = await openMemory({ root });
  await memory.persona("set", "editor", "Helix");
  await memory.hook({
    kind: "before-tool",
    session: "s",
    tool: { edits: [{ path: "src/b.ts", after: "parseFloat(b)" }] },
  });
  const answers = async () => [
    (await memory.inbox()).candidates,
    (await memory.search("pay", { layer: "all" })).hits.map(({ id }) => id),
    (await memory.persona("list")).entries,
    (await memory.stats()).memories,
    Object.entries((await memory.status()).layers),
    [(await memory.load({ ring: 2 })).text],
  ];
  const before = await answers();
  for (const answer of before) expect(answer).not.toEqual([]);
  git("clean", "-fdxq");
  const cache = join(dir, PRIVATE, "memory-sidecar/cache");
  expect(readdirSync(cache)).toContain("search");
  rmSync(cache, { recursive: true });
  expect(await answers()).toEqual(before);
});
