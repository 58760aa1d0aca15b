import fc from "fast-check";
import { expect, test } from "vitest";
import { note, project } from "../../support/project.js";
import { said } from "../../support/transcript.js";

const TOPICS = "invoices coupons webhooks avatars exports sitemaps receipts".split(" ");

test("twenty branches that add, promote or revalidate merge in any order with no conflict", async () => {
  const old = (n) => [`learnings/old-${n}.md`, note({ id: `old-${n}`, last_reviewed: "2020-01-01" })];
  const { memory, git, commit, write, dir } = await project(Object.fromEntries([0, 1, 2, 3, 4, 5].map(old)));
  const branches = [];
  async function onNewBranch(work) {
    branches.push(`branch-${branches.length}`);
    git("switch", "-qc", branches.at(-1), "main");
    await work();
    commit();
    git("switch", "-q", "main");
  }
  for (const topic of TOPICS) await onNewBranch(() => memory.add(`The ${topic} table is partitioned by month.`));
  for (let n = 0; n < 6; n += 1) await onNewBranch(() => memory.revalidate(`old-${n}`));
  for (const topic of TOPICS) {
    write({ [`.git/${topic}.jsonl`]: said(`Always render ${topic} in a background job, never in the request.`) });
    await memory.capture(`${dir}/.git/${topic}.jsonl`);
    await memory.distill();
    branches.push((await memory.promote()).branch);
  }
  expect(new Set(branches).size).toBe(20);

  const trees = fc.sample(fc.shuffledSubarray(branches, { minLength: 20 }), { seed: 1, numRuns: 3 }).map((order) => {
    git("switch", "-q", "--detach", "main");
    for (const branch of order) git("merge", "-q", "--no-edit", branch);
    return git("rev-parse", "HEAD^{tree}");
  });
  expect(new Set(trees).size).toBe(1);
  expect((await memory.list({ layer: ["core", "learnings"] })).memories).toHaveLength(20);
  expect((await memory.validate()).ok).toBe(true);
});

test("case 16: two branches add and one also deletes: a clean merge, and the deletion holds", async () => {
  const { memory, git, commit } = await project({ "learnings/doomed.md": note({ id: "doomed" }) });
  git("switch", "-qc", "one");
  const first = await memory.add("Exports are written as CSV.", { title: "Exports" });
  git("rm", "-q", ".agent-memory/memories/learnings/doomed.md");
  commit();
  git("switch", "-qc", "two", "main");
  const second = await memory.add("The nightly job mails a link to each owner.", { title: "Exports" });
  commit();
  git("merge", "-q", "--no-edit", "one");
  expect((await memory.list()).memories.map(({ id }) => id).sort()).toEqual([first.id, second.id].sort());
  expect(first.id).not.toBe(second.id);
});
