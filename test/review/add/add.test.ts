import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { localInstant } from "../../../src/text/dates.js";
import { note, project } from "../../support/project.js";

const PORT = {
  "learnings/port.md": note({ id: "port", summary: "The API listens on port 3000.", last_reviewed: "2020-01-01" }),
};

test("a new statement becomes a valid memory that show and list find", async () => {
  const { memory } = await project();
  const text = "Amounts are integers in cents, never floats.\n\nA rounding error doubled a refund.";
  const added = await memory.add(text, { tag: ["money"], path: ["./src/billing/**"] });
  expect(added).toMatchObject({
    decision: "add",
    written: true,
    path: `memories/learnings/${added.id}.md`,
    target: null,
  });
  expect(added.id).toMatch(/^amounts-are-integers-in-cents-never-floats-[0-9a-f]{6}$/);
  expect(await memory.show(added.id)).toMatchObject({
    summary: "Amounts are integers in cents, never floats.",
    body: "A rounding error doubled a refund.",
    fields: { paths: ["src/billing/**"] },
    reviewed: false,
  });
  expect((await memory.list({ tag: "money" })).memories.map(({ id }) => id)).toEqual([added.id]);
  expect((await memory.list({ tag: "other" })).memories).toEqual([]);
  expect((await memory.validate()).findings).toEqual([]);
});

test("a dry run shows a patch that git applies, and writes nothing", async () => {
  const { memory, git, write } = await project(PORT);
  const { written, diff } = await memory.add("接口改为监听 4100 端口。", { supersedes: ["port"], dryRun: true });
  expect([written, git("status", "--porcelain")]).toEqual([false, ""]);
  write({ "change.patch": diff });
  git("apply", "change.patch");
  expect((await memory.list()).memories.map(({ summary }) => summary)).toEqual(["接口改为监听 4100 端口。"]);
});

test("a repeat confirms the existing memory, and new detail is merged into it", async () => {
  const { memory } = await project(PORT);
  expect(await memory.add("the api listens on port 3000")).toMatchObject({ decision: "revalidate", target: "port" });
  expect((await memory.show("port")).date).not.toBe("2020-01-01");
  expect(await memory.add("The API listens on port 3000.\n\nThe proxy expects it.")).toMatchObject({
    decision: "merge",
  });
  expect((await memory.show("port")).body).toBe("The proxy expects it.");
  expect((await memory.list()).memories).toHaveLength(1);
});

test("a similar statement is written and pointed out, and only supersedes replaces a memory", async () => {
  const { json, run, memory } = await project(PORT);
  expect(json(["add", "The API listens on port 4100.", "--dry-run"])).toMatchObject({
    exit: 0,
    decision: "add",
    similar: ["port"],
    reasons: ['It is similar to port ("The API listens on port 3000."): you decide whether both hold.'],
  });
  expect(run(["add", "The API never listens on port 3000."]).stdout).toContain("memrepo retire port");
  expect((await memory.show("port")).fields).toMatchObject({ status: "active", last_reviewed: "2020-01-01" });

  expect(json(["add", "The API listens on port 4100.", "--supersedes", "port"])).toMatchObject({ decision: "upgrade" });
  expect((await memory.show("port")).fields.status).toBe("superseded");
  expect(json(["add", "The API listens on port 5200.", "--supersedes", "port"]).decision).toBe("conflict");
  expect(json(["add", "The API listens on port 5200.", "--keep-both"])).toMatchObject({ exit: 0, written: true });
  expect((await memory.list()).memories).toHaveLength(3);
});

test("the same rule for other files is kept beside it, linked", async () => {
  const { memory } = await project(PORT);
  const { decision, id } = await memory.add("The API listens on port 3000.", { path: "legacy/**" });
  expect([decision, (await memory.show(id)).fields.relations]).toEqual([
    "split",
    [{ type: "differs_from", to: "port" }],
  ]);
});

test.each([
  [`Deploy with ${"ghp_"}${"a1B2c3D4e5".repeat(4).slice(0, 36)}`, {}, /secret/],
  ["ok", {}, /says nothing/],
  ["The fixtures are in /home/someone/fixtures/", {}, /home folder/],
  ["Ask before the sandbox is widened.", { layer: "platform" }, /--applies-to/],
  ["Ring the bell after builds.\n\nLike so: \u0007", {}, /control/i],
])("the gates refuse %j", async (text, options, reason) => {
  const { memory, git } = await project();
  const result = await memory.add(text, options);
  expect(result).toMatchObject({
    decision: "discard",
    written: false,
    id: null,
    reasons: [expect.stringMatching(reason)],
  });
  expect(JSON.stringify(result)).not.toContain("a1B2c3");
  expect(git("status", "--porcelain")).toBe("");
});

test("personal memory stays out of git", async () => {
  const { memory, git } = await project({}, { profile: "minimal" });
  expect(await memory.add("I read diffs best in the morning.", { layer: "personal" })).toMatchObject({
    written: true,
    diff: "",
  });
  expect(git("status", "--porcelain")).toBe("");
  expect((await memory.list()).memories).toEqual([]);
  expect((await memory.list({ layer: "personal" })).memories).toHaveLength(1);
});

test("case 6: the day is the user's, and instants carry an offset", async () => {
  const { memory } = await project();
  vi.stubEnv("TZ", "Pacific/Auckland");
  vi.useFakeTimers({ toFake: ["Date"], now: new Date("2031-01-09T20:00Z") });
  try {
    const { id } = await memory.add("Builds run on two cores.");
    expect((await memory.show(id)).fields.last_reviewed).toBe("2031-01-10");
    expect(localInstant()).toBe("2031-01-10T09:00:00+13:00");
    vi.stubEnv("TZ", "America/Los_Angeles");
    expect((await memory.validate()).findings).toEqual([]);
  } finally {
    vi.useRealTimers();
    vi.unstubAllEnvs();
  }
});

test("case 6: whether a memory has expired is the same in every zone", async () => {
  const { memory } = await project({
    "core/ended.md": note({ id: "ended", layer: "core", last_reviewed: "2031-01-01", expires: "2031-01-08" }),
    "core/last-day.md": note({ id: "last-day", layer: "core", last_reviewed: "2031-01-01", expires: "2031-01-09" }),
  });
  vi.useFakeTimers({ toFake: ["Date"], now: new Date("2031-01-09T20:00Z") });
  try {
    for (const zone of ["Pacific/Auckland", "UTC", "Pacific/Honolulu"]) {
      vi.stubEnv("TZ", zone);
      expect((await memory.validate()).findings).toMatchObject([{ rule: "expired", path: "memories/core/ended.md" }]);
      expect((await memory.load()).items).toMatchObject([{ id: "last-day" }, { id: "memory_index" }]);
    }
  } finally {
    vi.useRealTimers();
    vi.unstubAllEnvs();
  }
});

test("case 7: any text gives a distinct name that is safe on Windows", async () => {
  const { memory, root } = await project();
  const ids = [];
  for (const text of ["缓存规则", "发布流程", "🧪", "con"]) ids.push((await memory.add(text)).id);
  expect(readdirSync(join(root, "memories/learnings"))).toEqual(expect.arrayContaining(ids.map((id) => `${id}.md`)));
  expect(ids.map((id) => id.replace(/-[0-9a-f]{6}$/, "-hash"))).toEqual([
    "缓存规则-hash",
    "发布流程-hash",
    "memory-hash",
    "con-hash",
  ]);
});
