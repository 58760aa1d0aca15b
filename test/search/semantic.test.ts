import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { serveEmbeddings } from "../../bench/support/embedding-server.js";
import { standInModel } from "../support/model.js";
import { folder, note, privateOf } from "../support/project.js";
import { hitIds, projectWith } from "./support.js";

afterEach(() => vi.unstubAllEnvs());

const NOTES = {
  cars: "The automobile fleet is serviced in March.",
  money: "Refunds go through the ledger.",
  deploys: "Releases wait for a green build.",
};
const TOPICS = [/automobile|vehicle/i, /refund|reimburse/i, /release/i];

/** One dimension for each topic, and one for all else. */
function vectors({ body }, topics = TOPICS) {
  const data = body.input.map((text, index) => {
    const held = topics.map((topic) => Number(topic.test(text)));
    return { index, embedding: [...held, Number(!held.includes(1))] };
  });
  return { status: 200, body: { data: data.reverse() } };
}

async function endpoint(answer: (request, count) => unknown = (request) => vectors(request)) {
  const server = await standInModel(answer);
  vi.stubEnv("MEMREPO_EMBEDDINGS_ENDPOINT", server.url);
  /** The texts sent since the last look. */
  return { ...server, sent: () => server.requests.splice(0).flatMap(({ body }) => body.input) };
}

function manyNotes(count) {
  return Object.fromEntries(Array.from({ length: count }, (_, at) => [`n${at}`, `Filler number ${at}.`]));
}

async function captureTurns({ memory, dir, write }, texts) {
  write({ "talk.jsonl": texts.map((content) => `${JSON.stringify({ role: "user", content })}\n`).join("") });
  await memory.capture(join(dir, "talk.jsonl"), { session: "talk" });
}

test("a real model finds a memory, an anchor and a turn that share no word with the question", async () => {
  const say = (summary, fields = {}) => ({ title: summary, summary, ...fields });
  const repo = await projectWith({
    a: say("Customers get their money back within five days."),
    b: say("Two friends started the company in a garage.", { type: "anchor" }),
    c: say("Indent source files with tabs."),
    d: say("The database is backed up every night."),
  });
  await captureTurns(repo, ["My puppy was sick, so we went to the vet.", "Please rename that variable."]);
  const questions = ["refund policy for purchases", "who founded this business", "ill dog"];
  for (const question of questions) expect(await hitIds(repo.memory, question, { layer: "all" })).toEqual([]);

  const server = await serveEmbeddings();
  try {
    vi.stubEnv("MEMREPO_EMBEDDINGS_ENDPOINT", server.url);
    vi.stubEnv("MEMREPO_EMBEDDINGS_TIMEOUT_SECONDS", "100");
    expect((await hitIds(repo.memory, questions[0]))[0]).toBe("a");
    expect((await repo.memory.recall(questions[1])).text).toMatch(/Anchors\n.*Two friends/s);
    expect((await repo.memory.recall(questions[2])).text).toMatch(/What was said\n.*My puppy/s);
  } finally {
    server.close();
  }
});

describe("the score", () => {
  test("is the weighted sum of words and meaning, and leaves out what is unrelated", async () => {
    const { memory } = await projectWith(NOTES);
    await endpoint();
    const { hits, warnings } = await memory.search("vehicle ledger", { explain: true });
    expect(warnings).toEqual([]);
    expect(hits.map(({ id, score, explanation }) => [id, score, explanation?.semantic])).toEqual([
      ["money", expect.closeTo(0.7), { words: expect.closeTo(0.7), meaning: 0, similarity: 0 }],
      ["cars", 0.3, { words: 0, meaning: 0.3, similarity: 1 }],
    ]);
    expect(await hitIds(memory, "zebra")).toEqual([]);
    vi.stubEnv("MEMREPO_EMBEDDINGS_WEIGHT", "80");
    expect(await hitIds(memory, "vehicle ledger")).toEqual(["cars", "money"]);
  });

  test("keeps to filters and to quoted phrases", async () => {
    const { memory } = await projectWith({ ...NOTES, old: { body: "Sell the automobile.", status: "deprecated" } });
    await endpoint();
    expect(await hitIds(memory, "vehicle")).toEqual(["cars"]);
    expect(await hitIds(memory, "vehicle", { status: "deprecated" })).toEqual(["old"]);
    expect(await hitIds(memory, '"vehicle"')).toEqual([]);
  });
});

describe("what is sent", () => {
  test("nothing, when only the repository names an endpoint", async () => {
    const { memory, root } = await projectWith(NOTES);
    const { url, requests } = await standInModel((request) => vectors(request));
    folder(root).write({ "config.yaml": `embeddings:\n  endpoint: ${url}\n  weight: 50\n` });
    expect(await hitIds(memory, "vehicle ledger")).toEqual(["money"]);
    await memory.recall("vehicle");
    await expect(memory.embed()).rejects.toMatchObject({ code: "no-endpoint" });
    expect(requests).toEqual([]);
  });

  test("nothing from hooks or load, or at weight 0", async () => {
    const { memory, dir } = await projectWith(NOTES);
    const { requests } = await endpoint();
    const prompt = "Do refunds go through the ledger?";
    const event = { agent: "claude-code", session: "s", cwd: dir } as const;
    await memory.hook({ ...event, kind: "start" });
    expect(JSON.stringify(await memory.hook({ ...event, kind: "prompt", prompt }))).toContain("money");
    await memory.load({ task: prompt });
    vi.stubEnv("MEMREPO_EMBEDDINGS_WEIGHT", "0");
    await memory.search(prompt);
    expect(requests).toEqual([]);
  });

  test("no secret, and the embeddings key only as a header", async () => {
    const token = `ghp_${"a1B2c3".repeat(6)}`;
    const { memory } = await projectWith({ leak: `Push with ${token} or sesame-open-1.` });
    const { requests, sent } = await endpoint();
    vi.stubEnv("MEMREPO_EMBEDDINGS_API_KEY", "sesame-open-1");
    vi.stubEnv("MEMREPO_EMBEDDINGS_MODEL", "small");
    await memory.search(`push ${token}`);
    expect(requests[0]).toMatchObject({
      url: "/v1/embeddings",
      headers: { authorization: "Bearer sesame-open-1" },
      body: { model: "small" },
    });
    const texts = sent().join("\n");
    expect(texts).toContain("Push with [REDACTED");
    expect(texts).not.toMatch(/a1B2c3|sesame/);
  });

  test("personal memory only when it is searched", async () => {
    const { memory, root } = await projectWith(NOTES);
    folder(privateOf(root)).write({ "personal_memory/car.md": note({ id: "mine" }, "My own automobile is pink.") });
    const { sent } = await endpoint();
    await memory.search("vehicle");
    await memory.recall("vehicle");
    await memory.embed();
    expect(sent().join()).not.toContain("pink");
    expect(await hitIds(memory, "vehicle", { layer: "personal" })).toEqual(["mine"]);
  });
});

describe("the cache", () => {
  test("spares all but changed texts, and is ignored by git", async () => {
    const { memory, writeMemories, git } = await projectWith(NOTES);
    const { sent } = await endpoint();
    await memory.search("vehicle");
    expect(sent()).toHaveLength(5);
    expect(git("status", "--porcelain")).toBe("");
    await memory.search("vehicle");
    expect(sent()).toEqual(["vehicle", "memory"]);
    writeMemories({ "learnings/deploys.md": note({ id: "deploys" }, "Ship by automobile.") });
    expect(await hitIds(memory, "vehicle")).toEqual(["cars", "deploys"]);
    expect(sent().slice(2)).toEqual([expect.stringContaining("Ship by automobile.")]);
  });

  test("never mixes models, even under one name", async () => {
    const { memory } = await projectWith(NOTES);
    let topics = TOPICS;
    const { sent } = await endpoint((request) => vectors(request, topics));
    await memory.embed();
    vi.stubEnv("MEMREPO_EMBEDDINGS_MODEL", "other");
    expect(await memory.embed()).toEqual({ texts: 3, added: 3, warnings: [] });
    sent();
    topics = [/memory/, /refund/i, /automobile|vehicle/];
    expect(await hitIds(memory, "vehicle")).toEqual(["cars"]);
    expect(sent()).toHaveLength(5);
  });

  test("is refilled when damaged, and done without when it cannot be written", async () => {
    const { memory, root } = await projectWith(NOTES);
    await endpoint();
    const expected = await memory.search("vehicle");
    const dir = join(privateOf(root), "memory-sidecar/cache/vectors");
    writeFileSync(join(dir, readdirSync(dir)[0]), "junk".repeat(50));
    expect(await memory.search("vehicle")).toEqual(expected);
    rmSync(dir, { recursive: true });
    writeFileSync(dir, "");
    expect(await memory.search("vehicle")).toEqual({ ...expected, warnings: [expect.stringMatching(/be stored/)] });
    await expect(memory.embed()).rejects.toThrow(/be stored/);
  });
});

describe("a failing endpoint", () => {
  const reply = (...embeddings) => ({ status: 200, body: { data: embeddings.map((embedding) => ({ embedding })) } });

  test("leaves the hits by words, and one notice of the cause", async () => {
    const { memory } = await projectWith(NOTES);
    const byWords = await memory.search("vehicle ledger");
    const recalled = await memory.recall("vehicle ledger");
    const cases: Array<[object, RegExp]> = [
      [{ status: 401 }, /401; check embeddings.apiKey/],
      [{ status: 404, body: { error: "no such model" } }, /no such model.*embeddings.model/],
      [{ status: 307, headers: { location: "/elsewhere" } }, /redirect/],
      [{ status: 200, body: "<html>" }, /holds no embeddings/],
      [{ status: 200, body: { data: [null, null] } }, /missing/],
      [reply([1, 0]), /1 vector for 2 texts/],
      [reply([1, 0], [1, null]), /not all numbers/],
      [reply([1, 0], [0, 0]), /all zeros/],
      [reply([1, 0], [1, 0, 0]), /both 2 and 3 dimensions/],
    ];
    for (const [answer, cause] of cases) {
      await endpoint(() => answer);
      const warnings = [expect.stringMatching(cause)];
      expect(await memory.search("vehicle ledger")).toEqual({ ...byWords, warnings });
    }
    expect(await memory.recall("vehicle ledger")).toEqual({ ...recalled, warnings: [expect.stringMatching(/fell/)] });
  });

  test("is named when it is gone or silent", async () => {
    const { memory } = await projectWith(NOTES);
    await endpoint(() => undefined);
    vi.stubEnv("MEMREPO_EMBEDDINGS_TIMEOUT_SECONDS", "1");
    expect(await memory.search("ledger")).toMatchObject({
      hits: [{ id: "money" }],
      warnings: [expect.stringMatching(/fell back to words: .* within 1 s; see embeddings.timeoutSeconds/)],
    });
    const gone = await serveEmbeddings();
    gone.close();
    vi.stubEnv("MEMREPO_EMBEDDINGS_ENDPOINT", gone.url);
    expect((await memory.search("ledger")).warnings).toEqual([expect.stringMatching(/cannot be reached/)]);
  });

  test("gets smaller batches and shorter texts when it refuses their size", async () => {
    const { memory } = await projectWith({ ...NOTES, long: `Reimburse guests. ${"More words. ".repeat(300)}` });
    await endpoint((request) =>
      request.body.input.length > 1 || request.body.input[0].length > 600 ? { status: 413 } : vectors(request),
    );
    expect((await hitIds(memory, "refunds")).sort()).toEqual(["long", "money"]);
  });
});

describe("a large store", () => {
  test("is embedded only as far as time allows, and embed does the rest", async () => {
    const { memory } = await projectWith({ ...NOTES, ...manyNotes(37) });
    await endpoint((request, count) => (count === 4 ? undefined : vectors(request)));
    vi.stubEnv("MEMREPO_EMBEDDINGS_TIMEOUT_SECONDS", "2");
    expect(await memory.search("vehicle ledger")).toMatchObject({
      hits: [{ id: "money" }],
      warnings: [expect.stringMatching(/6 of 40 texts have a vector.*"memrepo embed"/)],
    });
    expect(await memory.embed()).toEqual({ texts: 40, added: 34, warnings: [] });
    expect(await hitIds(memory, "vehicle ledger")).toEqual(["money", "cars"]);
  });

  test("embed waits out a rate limit, and keeps its work when it is refused", async () => {
    const { memory } = await projectWith(manyNotes(10));
    await endpoint((request, count) => ({ 2: { status: 429 }, 4: { status: 401 } })[count] ?? vectors(request));
    await expect(memory.embed()).rejects.toThrow(/answered 401.* 2 of 10 texts have a vector; run it again/);
    expect(await memory.embed()).toMatchObject({ texts: 10, added: 8 });
  });

  test("above 20,000 texts, only the best hits by words are sent", async () => {
    const repo = await projectWith({});
    await captureTurns(repo, [...Array.from({ length: 20_000 }, (_, at) => `ok ${at}`), "Book the automobile"]);
    const { sent } = await endpoint();
    const { hits, warnings } = await repo.memory.search("book vehicle", { layer: "evidence", explain: true });
    expect(hits[0]).toMatchObject({ id: "talk#20001", explanation: { semantic: { similarity: 1 } } });
    expect(warnings).toEqual([expect.stringMatching(/^There are 20001 evidence texts/)]);
    expect(sent().length).toBeLessThan(10);
  });
});
