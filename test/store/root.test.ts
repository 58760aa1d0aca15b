import { existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { initMemory, openMemory } from "../../src/index.js";
import { folder, PRIVATE, project, tempDir } from "../support/project.js";
import { said } from "../support/transcript.js";

const RULE = said("Always run the migrations through make migrate, never by hand.");
const waiting = (place, options = {}) => place.json(["inbox"], options).candidates.length;

async function shopIn(parent) {
  const shop = folder(join(parent, "shop"));
  shop.write({ "src/main.ts": "" });
  shop.git("init", "-q");
  await initMemory({ cwd: shop.dir });
  shop.commit();
  return shop;
}

function learn(place, options = {}) {
  expect(place.run(["capture", "-"], { ...options, input: RULE }).status).toBe(0);
  expect(place.run(["distill"], options).status).toBe(0);
}

test("case 17: projects never mix, and a worktree shares private state that outlives it", async () => {
  const [first, second] = [await shopIn(tempDir()), await shopIn(tempDir())];
  const linked = join(tempDir(), "linked");
  first.git("worktree", "add", "-q", linked);
  learn(folder(join(linked, "src")));
  first.git("worktree", "remove", linked);
  expect([waiting(folder(join(first.dir, "src"))), waiting(second)]).toEqual([1, 0]);
});

test("the worktrees of a bare repository share private state", async () => {
  const bare = folder();
  bare.git("clone", "-q", "--bare", (await shopIn(tempDir())).dir, ".");
  const [one, two] = ["one", "two"].map((name) => join(tempDir(), name));
  for (const path of [one, two]) bare.git("worktree", "add", "-q", path);
  learn(folder(one));
  expect(waiting(folder(two))).toBe(1);
});

test("private state stays out of git on a branch from before init, and is the owner's alone", async () => {
  const repository = folder();
  repository.git("init", "-q");
  repository.commit();
  repository.git("branch", "old");
  await initMemory({ cwd: repository.dir });
  repository.commit();
  learn(repository);
  repository.git("switch", "-q", "old");
  expect(repository.git("status", "--porcelain")).toBe("");
  const candidate = join(repository.dir, `${PRIVATE}/memory-sidecar/sessions/inbox/C1.json`);
  expect(statSync(candidate).mode & 0o077).toBe(0);
});

test("privateDir keeps private state safe from git clean, one folder a project", async () => {
  const options = { env: { MEMREPO_PRIVATE_DIR: tempDir() } };
  const [first, second] = [await shopIn(tempDir()), await shopIn(tempDir())];
  learn(first, options);
  first.git("clean", "-xdfq");
  expect([waiting(first, options), waiting(second, options)]).toEqual([1, 0]);
});

test("the search for a root stops at the top of the work tree", async () => {
  const { dir } = await project();
  const inner = folder(join(dir, "vendor"));
  mkdirSync(inner.dir);
  inner.git("init", "-q");
  await expect(openMemory({ cwd: inner.dir })).rejects.toMatchObject({ code: "no-root" });
});

test.each(["minimal", "full"])("a %s scaffold is valid in a fresh clone", async (profile) => {
  const clone = folder();
  clone.git("clone", "-q", (await project({}, { profile })).dir, ".");
  expect(clone.json(["validate"])).toMatchObject({ ok: true, findings: [] });
  expect(clone.json(["config", "get", "profile"]).value).toBe(profile);
  expect(existsSync(join(clone.dir, ".agent-memory/memory-sidecar/policies"))).toBe(profile === "full");
});

test("init never overwrites, and a dry run writes nothing", async () => {
  const place = folder();
  expect(place.json(["init", "--dry-run"])).toMatchObject({ written: false, exit: 0 });
  expect(readdirSync(place.dir)).toEqual([]);
  place.write({ ".agent-memory/memories/memory_index.md": "# Ours\n" });
  expect(place.json(["init"])).toMatchObject({ written: true, kept: ["memories/memory_index.md"] });
  expect(place.read(".agent-memory/memories/memory_index.md")).toBe("# Ours\n");
});
