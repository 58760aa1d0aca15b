import { createHash } from "node:crypto";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { findTranscript } from "../../../src/hosts/copilot/sessions.js";
import { initMemory, openMemory } from "../../../src/index.js";
import { listSessions } from "../../../src/store/private/evidence.js";
import { readRoot } from "../../../src/store/root.js";
import { folder } from "../../support/project.js";
import { claude, codex, cursor, gemini, jsonl } from "./support.js";

afterEach(() => vi.unstubAllEnvs());

const FOLDERS = {
  top: "a/my-shop",
  subfolder: "a/my-shop/src",
  worktree: "trees/fix",
  namesake: "b/my-shop",
  longer: "a/my-shop-2",
  nested: "a/my-shop/vendor",
  collision: "a/my/shop",
};
const slug = (path) => path.replace(/[^A-Za-z0-9]/g, "-");
const sha256 = (text) => createHash("sha256").update(text).digest("hex");

async function setUp(without = "") {
  const home = folder();
  vi.stubEnv("HOME", home.dir);
  const places = Object.entries(FOLDERS)
    .filter(([name]) => name !== without)
    .map(([name, path]) => [name, join(home.dir, path)]);
  home.write({ ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n" });
  for (const [name] of places) if (name !== "worktree") home.write({ [`${FOLDERS[name]}/file`]: "" });
  const shop = folder(join(home.dir, FOLDERS.top));
  shop.git("init", "-q");
  const { root } = await initMemory({ cwd: shop.dir });
  shop.commit();
  shop.git("worktree", "add", "-q", join(home.dir, FOLDERS.worktree));
  shop.git("init", "-q", "vendor");
  const sessions = async () => listSessions(await readRoot(root)).map(({ session }) => session);
  return { home, shop, places, sessions, memory: await openMemory({ root }) };
}

test("a backfill says that it leaves pruned sessions out, and restores them when asked", async () => {
  const { home, shop, sessions, memory } = await setUp();
  const record = claude("user", "Hi", { cwd: shop.dir, sessionId: "old", timestamp: "2020-01-01T12:00:00Z" });
  home.write({ [`.claude/projects/${slug(shop.dir)}/old.jsonl`]: jsonl(record) });
  vi.stubEnv("MEMREPO_RETENTION_EVIDENCE_DAYS", "30");
  await memory.capture({ from: "claude-code" });
  await memory.distill();
  await memory.prune();
  const { warnings } = await memory.capture({ from: "claude-code" });
  expect([warnings, await sessions()]).toEqual([[expect.stringContaining("1 turn that prune removed")], []]);
  await memory.capture({ from: "claude-code", restore: true });
  expect(await sessions()).toEqual(["old"]);
});

test("Claude Code: this project's sessions alone, despite bad files", async () => {
  const { home, shop, places, sessions, memory } = await setUp();
  vi.stubEnv("CLAUDE_CONFIG_DIR", join(home.dir, "moved"));
  for (const [name, cwd] of [...places, ["deleted", join(shop.dir, "gone")]]) {
    const records = jsonl({ type: "mode", sessionId: name }, claude("user", "Hi", { cwd, sessionId: name }));
    home.write({ [`moved/projects/${slug(cwd)}/${name}.jsonl`]: records });
  }
  folder(join(home.dir, "moved/projects", slug(shop.dir))).write({
    "a.jsonl": "\0junk",
    "b.jsonl": jsonl({ type: "system", sessionId: "b", cwd: shop.dir }),
  });
  expect(await memory.capture({ from: "claude-code", dryRun: true })).toMatchObject({ turns: 4 });
  expect(await sessions()).toEqual([]);
  expect(await memory.capture({ from: "claude-code" })).toMatchObject({
    sessions: 4,
    warnings: [
      expect.stringContaining("a.jsonl was left out"),
      expect.stringContaining("b.jsonl holds no readable turn"),
    ],
  });
  expect(await sessions()).toEqual(["deleted", "subfolder", "top", "worktree"]);
  expect(shop.json(["capture", "--from", "claude-code"])).toMatchObject({ turns: 0, transcripts: 4, exit: 0 });
});

test("Codex: by the header's folder, archived sessions too, and no subagent", async () => {
  const { home, shop, places, sessions, memory } = await setUp();
  vi.stubEnv("CODEX_HOME", join(home.dir, "moved"));
  const rollout = (fields) => jsonl(codex.header(fields), codex.item("UserMessage", "Hi"));
  for (const [id, cwd] of places) home.write({ [`moved/sessions/2031/04/05/${id}.jsonl`]: rollout({ id, cwd }) });
  folder(join(home.dir, "moved/archived_sessions")).write({
    "a.jsonl": rollout({ id: "archived", cwd: shop.dir }),
    "b.jsonl": rollout({ id: "subagent", cwd: shop.dir, source: { subagent: "review" } }),
    "c.jsonl.zst": "",
  });
  expect((await memory.capture({ from: "codex" })).warnings).toEqual([expect.stringContaining("1 compressed session")]);
  expect(await sessions()).toEqual(["archived", "subfolder", "top", "worktree"]);
});

test("Gemini CLI: by its register, and by the hash of older versions", async () => {
  const { home, shop, places, sessions, memory } = await setUp();
  const projects = Object.fromEntries(places.map(([name, cwd]) => [cwd, name === "namesake" ? "top" : name]));
  const messages = [gemini.user("1", "Hi")];
  for (const [sessionId, cwd] of places) {
    const log = jsonl(gemini.header({ sessionId, projectHash: sha256(cwd) }), ...messages);
    home.write({ [`.gemini/tmp/${projects[cwd]}/chats/session-${sessionId}.jsonl`]: log });
  }
  home.write({
    ".gemini/projects.json": JSON.stringify({ projects }),
    [`.gemini/tmp/${sha256(shop.dir)}/chats/session.json`]: JSON.stringify(
      gemini.header({ sessionId: "old", messages }),
    ),
  });
  expect((await memory.capture({ from: "gemini-cli" })).warnings).toEqual([]);
  expect(await sessions()).toEqual(["old", "subfolder", "top", "worktree"]);
});

test.each([
  ["collision", ["subfolder", "top", "worktree"], []],
  ["nothing", ["subfolder", "worktree"], [expect.stringContaining(`${FOLDERS.collision}. Capture its files by name`)]],
])("Cursor: only slugs that no other folder has (without %s)", async (without, captured, warnings) => {
  const { home, places, sessions, memory } = await setUp(without);
  for (const [id, cwd] of places) {
    home.write({
      [`.cursor/projects/${slug(cwd).slice(1)}/agent-transcripts/${id}/${id}.jsonl`]: jsonl(cursor("user", "Hi")),
    });
  }
  expect((await memory.capture({ from: "cursor" })).warnings).toEqual(warnings);
  expect(await sessions()).toEqual(captured);
});

test("says where it looked, and refuses a wrong call", async () => {
  const { home, shop, memory } = await setUp();
  expect(shop.run(["capture", "--from", "codex"])).toMatchObject({
    status: 0,
    stdout: "Nothing captured.\n",
    stderr: expect.stringContaining(join(home.dir, ".codex/sessions")),
  });
  await expect(memory.capture({ from: "vim" })).rejects.toThrow("use one of: claude-code, codex, gemini-cli, cursor");
  await expect(memory.capture("chat.jsonl", { from: "codex" })).rejects.toThrow("Omit the file");
  await expect(memory.capture(undefined)).rejects.toThrow("Nothing to capture");
});

test("finds a Copilot session by its id, and never by a path", () => {
  const home = folder();
  vi.stubEnv("COPILOT_HOME", home.dir);
  home.write({ "session-state/a-1/events.jsonl": "", "events.jsonl": "" });
  const found = ["a-1", "a-2", ".."].map(findTranscript);
  expect(found).toEqual([join(home.dir, "session-state/a-1/events.jsonl"), undefined, undefined]);
});
