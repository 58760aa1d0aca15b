import { expect, test } from "vitest";
import { readIntent } from "../../../src/read/recall/recall.js";
import { note, PRIVATE, project } from "../../support/project.js";
import { said } from "../../support/transcript.js";

const RULE = "Always drain the job queue before a deploy.";
const crystal = (n) => [
  `rollout_summaries/crystal-${n}.md`,
  note({ id: `crystal-${n}`, type: "crystal", last_reviewed: `2026-0${n}-01` }),
];

const shop = await project({
  "learnings/old.md": note({
    id: "old",
    summary: "The job queue runs on RabbitMQ.",
    created: "2026-01-10",
    status: "superseded",
  }),
  "learnings/new.md": note({
    id: "new",
    summary: "Background work goes through SQS.",
    created: "2026-06-01",
    supersedes: "[old]",
  }),
  "learnings/retry.md": note({
    id: "retry",
    summary: "The job queue retries a message three times.",
    created: "2026-01-10",
  }),
  "learnings/digest.md": note(
    { id: "digest", type: "scenario", summary: "How the job queue works.", created: "2026-07-01" },
    "- The job queue retries a message three times. [[retry]]",
  ),
  "learnings/founding.md": note({ id: "founding", type: "anchor", summary: "We started as a shop for one bakery." }),
  "learnings/draft.md": note({ id: "draft", status: "draft", summary: "The job queue might go away." }),
  ...Object.fromEntries([1, 2, 3, 4, 5].map(crystal)),
});
shop.write({
  "docs/progress.md": "## Next\n- ship the ledger export\n",
  [`${PRIVATE}/personal_memory/persona/editor.md`]: note({
    id: "editor",
    type: "persona",
    summary: "Edits in Helix.",
  }),
});
shop.commit();
shop.run(["capture", "-", "--session", "s"], {
  input: said("the job queue is stuck again, have a look", RULE, "now rename the export button"),
});
await shop.memory.distill();

const ids = ({ items }) => items.map(({ id }) => id);

test.each([
  ["", "current", ""],
  ["Where were we?", "current", "?"],
  ["我们上次做到哪了", "current", ""],
  ["why did we choose SQS", "history", "SQS"],
  ["上次缓存怎么修的", "history", "缓存怎么修的"],
  ["为什么不用 Redis 了", "history", "不用 Redis 了"],
  ["why do we use SQS", "history", "use SQS"],
  ["job queue", "topic", "job queue"],
])("%j asks for %s", (query, intent, subject) => {
  expect(readIntent(query)).toEqual({ intent, subject });
});

test("with no query it tells where work stands, with the newest four crystals", async () => {
  const result = await shop.memory.recall();
  expect(ids(result)).toEqual(expect.arrayContaining(["founding", "handoff", "crystal-5", "crystal-2", "C1"]));
  expect(result.text).toMatch(/ship the ledger export.*rename the export button/s);
  expect(result.text).not.toMatch(/crystal-1|Helix/);
  expect((await shop.memory.recall("我们做到哪了？")).text).toBe(result.text);
});

test("a subject gets its scenario first, with sources and dates, and nothing twice", async () => {
  const { text, items, omitted } = await shop.memory.recall("job queue");
  expect(items[0].id).toBe("digest");
  expect(text).toMatch(/\(\d{4}-\d\d-\d\d, digest\)/);
  for (const statement of ["retries a message", "drain the job queue"]) expect(text.split(statement)).toHaveLength(2);
  expect(omitted).toContainEqual({ id: "retry", reason: "said already" });
  expect(text).not.toMatch(/RabbitMQ|might go away|ledger/);
});

test("a changed decision is answered with its new value, its old one as history, and the old alone as of before", async () => {
  expect((await shop.memory.recall("RabbitMQ")).text).toContain("SQS");
  expect((await shop.memory.recall("why did we drop RabbitMQ")).text).toMatch(
    /SQS.*No longer in force\n.*superseded.*RabbitMQ/s,
  );
  expect(ids(await shop.memory.recall("RabbitMQ or SQS", { asOf: "2026-03-01" }))).toEqual(["old"]);
});

test("persona comes first, and only where the user allowed it", () => {
  const { items } = shop.json(["recall", "job", "queue"], { env: { MEMREPO_PERSONAL_SHARE: "true" } });
  expect(ids({ items }).slice(0, 2)).toEqual(["editor", "digest"]);
});

test("any budget holds, and what one layer leaves the next gets", async () => {
  const { run, memory } = await project();
  run(["capture", "-"], {
    input: said(...Array.from({ length: 80 }, (_, n) => `the cache missed on shard number ${n * 101} again`)),
  });
  for (const budget of [30, 200, 800]) {
    const { tokens, omitted } = await memory.recall("cache missed", { budget });
    expect(tokens).toBeLessThanOrEqual(budget);
    expect(tokens).toBeGreaterThan(budget * 0.8 - 30);
    expect(omitted.length).toBeGreaterThan(0);
  }
});

test("a rejected statement does not come back through its session's note", async () => {
  const { run, memory } = await project();
  run(["capture", "-"], { input: said("the deploy failed twice this morning, please find out why", RULE) });
  await memory.distill();
  await memory.promote({ reject: "C1" });
  expect((await memory.recall()).text).not.toContain("not reviewed");
});
