import { expect, test } from "vitest";
import { note, project } from "../../support/project.js";

const PORT = { "learnings/port.md": note({ id: "port", summary: "The API listens on port 3000." }) };
const item = (summary, more = {}) => ({ summary, why: "The user said so", ...more });

test("similar proposals all wait, each naming the memories and candidates that it is like", async () => {
  const { memory } = await project(PORT);
  const { candidates, outcomes } = await memory.distill({
    candidates: [
      item("The API listens on port 4100."),
      item("缓存过期时间是 5 分钟"),
      item("缓存过期时间是 10 分钟"),
      item("缓存过期时间是10分钟。"),
    ],
  });
  expect(candidates.map(({ decision, similar }) => [decision, similar])).toEqual([
    ["add", ["port"]],
    ["add", []],
    ["add", ["C2"]],
  ]);
  expect(outcomes.map(({ outcome }) => outcome)).toEqual(["added", "added", "added", "repeat"]);
  expect(outcomes[2].reason).toContain("It is similar to C2: you decide");
  await memory.promote({ here: true });
  expect((await memory.list({ layer: "learnings" })).memories).toHaveLength(4);
});

test("repeats makes a proposal a repeat of the memory or the candidate that it names, and of nothing else", async () => {
  const { memory } = await project(PORT);
  await memory.distill({ candidates: [item("Refunds round half to even.")] });
  const { candidates, outcomes } = await memory.distill({
    candidates: [
      item("Use banker's rounding for money paid back.", { repeats: "C1" }),
      item("Reach the backend at :3000.", { repeats: "port" }),
      item("Builds run on two cores.", { repeats: "gone" }),
    ],
  });
  expect(outcomes.map(({ outcome }) => outcome)).toEqual(["repeat", "repeat", "added"]);
  expect(candidates).toMatchObject([
    { summary: "Refunds round half to even." },
    { decision: "revalidate", target: "port" },
    { decision: "add", reasons: [expect.stringContaining("gone")] },
  ]);
});
