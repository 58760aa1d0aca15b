import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { openMemory } from "../../src/index.js";
import { documentReader } from "../../src/search/documents.js";
import { readOptions } from "../../src/search/options.js";
import { parseQuery } from "../../src/search/query.js";
import { rank } from "../../src/search/rank.js";
import { buildSegment } from "../../src/search/storage/build-segment.js";
import { INDEX_VERSION, isIndexed } from "../../src/search/with-index.js";
import { currentStatus, supersededIds } from "../../src/store/memory/memory.js";
import { readRoot } from "../../src/store/root.js";
import { folderTree } from "../../src/store/tree.js";
import { shortHash } from "../../src/text/hash.js";
import { folder, note, privateOf, project } from "../support/project.js";
import { runs } from "../support/property.js";
import { buildIndex } from "../support/reference-index.js";
import { said } from "../support/transcript.js";

const INDEX = "memory-sidecar/cache/search";
const ids = ({ hits }) => hits.map(({ id }) => id);
const many = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) => [
      `learnings/n${n}.md`,
      note({ id: `n${n}` }, `${"cache ".repeat(n % 4)}port`),
    ]),
  );
const indexFiles = (root) =>
  readdirSync(join(privateOf(root), INDEX)).map((name) => join(privateOf(root), INDEX, name));
// Longer than a tick of the file system's clock, so that the stamps are trusted.
const settle = () => sleep(30);

async function freshRanking(dir, query) {
  const tree = folderTree(dir);
  const read = documentReader(await readRoot(dir), tree);
  const paths = ["core", "learnings"].flatMap((layer) => tree.list(`memories/${layer}`).files).filter(isIndexed);
  const documents = paths.flatMap((path) => read(path).documents);
  const superseded = supersededIds(documents.map(({ facts }) => facts));
  for (const { facts } of documents) facts.status = currentStatus(facts, superseded);
  return rank(buildIndex(documents), parseQuery(query), readOptions({ limit: 50 }));
}

test("after any run of adds, edits, deletes, renames and checkouts, results equal a fresh in-memory index", async () => {
  const words = fc
    .array(fc.constantFrom("cache", "缓存", "flushQueue", "queue", "port", "ports"), { minLength: 1, maxLength: 5 })
    .map((list) => list.join(" "));
  const path = fc
    .tuple(fc.constantFrom("core/", "learnings/", "learnings/deep/er/"), fc.nat(5))
    .map(([folder, n]) => `${folder}n${n}.md`);
  const action = fc.constantFrom(
    "write",
    "write",
    "write",
    "supersede",
    "break",
    "delete",
    "rename",
    "move folder",
    "commit",
    "checkout",
  );
  const step = fc.record({ action, path, other: path, text: words, query: words, pause: fc.boolean() });

  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 6, maxLength: 14 }), async (steps) => {
      const { memory, root, writeMemories, git, commit } = await project(many(16));
      const commits = [git("rev-parse", "HEAD")];
      const at = (relative) => join(root, "memories", relative);
      await settle();
      for (const [n, { action, path, other, text, query, pause }] of steps.entries()) {
        if (action === "write") writeMemories({ [path]: note({ id: `w${n}`, title: query }, text) });
        if (action === "supersede") writeMemories({ [path]: note({ id: `w${n}`, supersedes: `[n${n}]` }, text) });
        if (action === "break") writeMemories({ [path]: "---\ntags: [a\n---\n" });
        if (action === "delete") rmSync(at(path), { force: true });
        if (action === "rename" && existsSync(at(path))) {
          mkdirSync(join(at(other), ".."), { recursive: true });
          renameSync(at(path), at(other));
        }
        if (action === "move folder" && existsSync(at("learnings/deep")))
          renameSync(at("learnings/deep"), at(`core/moved${n}`));
        if (action === "commit") {
          commit();
          commits.unshift(git("rev-parse", "HEAD"));
        }
        // The base moves along, since a branch that is behind it also gets what the base has merged.
        if (action === "checkout") git("reset", "-q", "--hard", commits.at(-(n % 2)));
        if (pause) await settle();
        const { hits } = await memory.search(query, { limit: 50 });
        const expected = await freshRanking(root, query);
        expect(hits.map(({ path, score }) => [path, score])).toEqual(
          expected.map(({ facts, score }) => [facts.path, expect.closeTo(score, 3)]),
        );
      }
    }),
    { ...runs(10), endOnFailure: true },
  );
});

test("an unchanged root is not indexed again, and an edit that keeps size and mtime is seen", async () => {
  const { memory, root, writeMemories } = await project({ ...many(20), "learnings/a.md": note({ id: "a" }, "kiwis") });
  const file = join(root, "memories/learnings/a.md");
  utimesSync(file, 1000, 1000);
  await settle();
  await memory.search("kiwis");
  const inodes = () => indexFiles(root).map((path) => statSync(path).ino);
  const before = inodes();
  expect([ids(await memory.search("kiwis")), inodes()]).toEqual([["a"], before]);
  writeMemories({ "learnings/a.md": note({ id: "a" }, "mango") });
  utimesSync(file, 1000, 1000);
  expect([ids(await memory.search("kiwis")), ids(await memory.search("mango"))]).toEqual([[], ["a"]]);
});

test("many edits leave few files behind", async () => {
  const { memory, root, writeMemories } = await project();
  for (let n = 0; n < 150; n += 1) {
    writeMemories({ [`learnings/n${n}.md`]: note({ id: `n${n}` }, "cache") });
    await memory.search("cache");
  }
  expect((await memory.search("cache", { limit: 500 })).hits).toHaveLength(150);
  expect(indexFiles(root).length).toBeLessThan(14);
});

test("damage anywhere in the index changes no answer", async () => {
  const { memory, root } = await project(many(6));
  await settle();
  const expected = await memory.search("cache port");
  const damage = fc.record({
    file: fc.nat(1),
    at: fc.nat(),
    bit: fc.nat(7),
    kind: fc.constantFrom("flip", "flip", "flip", "cut", "delete"),
  });
  await fc.assert(
    fc.asyncProperty(damage, async ({ file, at, bit, kind }) => {
      rmSync(join(privateOf(root), INDEX), { recursive: true });
      await memory.search("cache");
      const path = indexFiles(root)[file];
      const bytes = readFileSync(path);
      bytes[at % bytes.length] ^= 1 << bit;
      if (kind === "delete") rmSync(path);
      else writeFileSync(path, kind === "cut" ? bytes.subarray(0, at % bytes.length) : bytes);
      expect(await memory.search("cache port")).toEqual(expected);
    }),
    runs(60),
  );
});

test("where the index cannot be written, search works from memory", async () => {
  const { memory, root } = await project(many(3));
  folder(privateOf(root)).write({ [INDEX]: "a file where the folder should be" });
  expect(ids(await memory.search("cache")).sort()).toEqual(["n1", "n2"]);
});

test("evidence is indexed only when it is searched, and grows with its session", async () => {
  const { memory, root, run } = await project(many(2));
  run(["capture", "-", "--session", "s"], { input: said("the cache is cold") });
  await memory.search("cache");
  expect(indexFiles(root).filter((path) => path.includes("evidence"))).toEqual([]);
  expect(ids(await memory.search("cold", { layer: "evidence" }))).toEqual(["s#1"]);
  appendFileSync(
    join(privateOf(root), "memory-sidecar/evidence/s.jsonl"),
    `${JSON.stringify({ id: "2", role: "user", text: "now warm" })}\n`,
  );
  expect(ids(await memory.search("warm", { layer: "evidence" }))[0]).toBe("s#2");
});

test("processes that index at once all answer rightly", async () => {
  const { start, memory, writeMemories } = await project(many(40));
  const searches = Array.from({ length: 4 }, () => start(["search", "cache"]));
  writeMemories({ "learnings/late.md": note({ id: "late" }, "mango") });
  expect(await Promise.all(searches)).toEqual([0, 0, 0, 0]);
  expect(ids(await memory.search("mango"))).toEqual(["late"]);
  expect((await memory.search("port", { limit: 100 })).hits).toHaveLength(40);
});

test("a slow first index reports its progress", async () => {
  const messages = [];
  const memory = await openMemory({
    root: (await project(many(3))).root,
    onProgress: (message) => messages.push(message),
  });
  let now = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 1000));
  await memory.search("cache").finally(() => clock.mockRestore());
  expect(messages.slice(0, 4)).toEqual([...[0, 1, 2].map((done) => `Indexing files: ${done} of 3`), ""]);
});

test("whatever changes the bytes of a segment raises INDEX_VERSION", async () => {
  const body =
    "Running flushQueue() went wrong: RETRY_MAX=5, `@acme/ui-kit` 4.2.1, Café, 清空缓存, キャッシュを消す, 캐시를 비운다";
  const { root } = await project({
    "learnings/a.md": note({ id: "a", last_reviewed: "2026-01-01", tags: "[x]" }, body),
  });
  const path = "memories/learnings/a.md";
  const read = documentReader(await readRoot(root), folderTree(root));
  const bytes = buildSegment([{ path, stamp: [1, 2, 3, 4], ...read(path) }]);
  expect([INDEX_VERSION, shortHash(bytes, 12)]).toMatchInlineSnapshot(`
    [
      9,
      "eadd7e0a2dda",
    ]
  `);
});
