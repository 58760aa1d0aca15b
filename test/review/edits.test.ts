import { expect, test } from "vitest";
import { localDay } from "../../src/text/dates.js";
import { note, PRIVATE, project } from "../support/project.js";

const MEMORIES = ".agent-memory/memories";

test("revalidate and retire keep every other byte, and a dry run writes nothing", async () => {
  const original = `\uFEFF${note({ id: "a", last_reviewed: "2020-01-01 # yearly" }, "Body").replaceAll("\n", "\r\n")}`;
  const { memory, read, git } = await project({ "learnings/a.md": original });
  expect((await memory.retire("a", { dryRun: true })).diff).toContain("+status: deprecated");
  expect(git("status", "--porcelain")).toBe("");
  await memory.revalidate("a");
  await memory.retire("a", { reason: "Gone: for good" });
  expect(read(`${MEMORIES}/learnings/a.md`)).toBe(
    original
      .replace("2020-01-01", localDay())
      .replace("active", `deprecated\r\nretired: ${localDay()}\r\nretired_reason: "Gone: for good"`),
  );
});

test("case 2: a broken file is refused with its line, and a secret is no reason", async () => {
  const { memory, json, git } = await project({
    "learnings/a.md": note({ id: "a", title: "Fix: retry loop" }),
    "learnings/b.md": note({ id: "b" }),
  });
  for (const call of [() => memory.retire("a"), () => memory.revalidate("a"), () => memory.move("a", "core")]) {
    await expect(call()).rejects.toThrow("memories/learnings/a.md:3:");
  }
  expect(json(["retire", "b", "--reason", `ghp_${"a1B2c3".repeat(6)}`])).toMatchObject({ exit: 1, written: false });
  expect(git("status", "--porcelain")).toBe("");
});

test("a memory moves through every layer, and the index follows", async () => {
  const { memory, read, git } = await project({
    "learnings/a.md": note({ id: "a" }),
    "learnings/b.md": note({ id: "b" }, "See [[a]]."),
    "memory_index.md": "- `core/`\r\n- [A](learnings/a.md) matters\r\n",
  });
  await expect(memory.move("a", "platform")).rejects.toThrow("--applies-to");
  await memory.move("a", "platform", { appliesTo: "codex" });
  expect((await memory.show("a")).fields).toMatchObject({ layer: "platform", scope: "runtime", applies_to: "codex" });
  await memory.move("a", "core");
  expect((await memory.show("a")).fields).toMatchObject({ layer: "core", scope: "repo", applies_to: "all" });
  expect(read(`${MEMORIES}/memory_index.md`)).toBe("- `core/`\r\n- [A](core/a.md) matters\r\n");
  await memory.move("a", "rollout_summaries");
  expect((await memory.move("a", "sessions")).warnings).toEqual([
    expect.stringContaining("b (memories/learnings/b.md)"),
  ]);
  expect(git("status", "--porcelain")).not.toContain("sessions");
  await memory.move("a", "learnings");
  expect(git("status", "--porcelain")).toBe(` M ${MEMORIES}/memory_index.md`);
  expect((await memory.validate()).ok).toBe(true);
});

test("a private note is completed and checked on its way up, and overwrites nothing", async () => {
  const { memory, write } = await project({ "core/taken.md": note({ id: "other", layer: "core" }) });
  write({
    [`${PRIVATE}/memory-sidecar/sessions/plain.md`]: "# Retries\n\nRetry three times.\n",
    [`${PRIVATE}/memory-sidecar/sessions/taken.md`]: "Retry twice.\n",
    [`${PRIVATE}/memory-sidecar/sessions/leak.md`]: `Use ghp_${"a1B2c3".repeat(6)}\n`,
  });
  expect(await memory.move("plain", "learnings")).toMatchObject({ id: "plain", written: true });
  expect(await memory.move("leak", "rollout_summaries")).toMatchObject({ written: false, diff: "" });
  await expect(memory.move("taken", "core")).rejects.toMatchObject({ code: "file-exists" });
  expect((await memory.validate()).ok).toBe(true);
});
