import { appendFileSync, chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { formatStatus } from "../../src/cli/commands/health.js";
import { folder, note, PRIVATE, privateOf, project } from "../support/project.js";

const CANDIDATES = [{ summary: "Always send refunds through the ledger service.", why: "The user said so." }];
const fixes = ({ problems }) => problems.map(({ kind, fix }) => [kind, fix]);

test("a healthy root gets a short report", async () => {
  const { memory, run, git } = await project({
    "core/a.md": note({ id: "a", layer: "core" }),
    "learnings/b.md": note({ id: "b" }),
    "learnings/c.md": note({ id: "c", status: "deprecated" }),
  });
  const { stdout, status } = run(["status"]);
  expect(status).toBe(0);
  expect(stdout.split("\n")).toEqual([
    "Memories  core 1, platform 0, learnings 1, rollout_summaries 0, inactive 1",
    expect.stringMatching(/^Private {3}nothing yet, in .*\.git.memrepo$/),
    expect.stringMatching(/^Ring 0 {4}█+░+ \d+ of \d+ (tokens|bytes)$/),
    "Inbox     empty",
    "Switches  memory on, recall on, capture off, redaction on",
    "Agents    none connected: memrepo connect <agent>",
    expect.stringMatching(/^Model {5}.*model.command auto$/),
    "",
    "All is well.",
    "",
  ]);
  expect(git("status", "--porcelain", "--ignored")).toBe("");
  expect((await memory.status()).ringZero[0].bytes).toBe(Buffer.byteLength((await memory.load()).text));
});

test("each problem comes with a command, and the commands mend them", async () => {
  const { memory, write, writeMemories, run, json } = await project({
    "learnings/old.md": note({ id: "old", last_reviewed: "2020-01-15" }),
    "learnings/freeze.md": note({ id: "freeze", expires: "2020-01-15" }),
  });
  write({ "retry.ts": "const LIMIT = 3;\n" });
  const { id } = await memory.add("Retry a failed payment at most three times.", { cite: ["retry.ts#LIMIT"] });
  write({ "retry.ts": "const LIMIT = 5;\n" });
  const before = json(["status"]);
  expect(before).toMatchObject({ exit: 0, ok: false });
  expect(fixes(before)).toEqual([
    ["stale", `memrepo revalidate ${id}`],
    ["overdue", "memrepo retire freeze"],
    ["overdue", "memrepo revalidate old"],
  ]);
  for (const { fix } of before.problems) expect(run(fix.split(" ").slice(1)).status).toBe(0);
  expect((await memory.status()).ok).toBe(true);

  writeMemories({ "core/broken.md": "---\nid: [\n---\n" });
  expect((await memory.status()).unreadable.map(({ path }) => path)).toEqual(["memories/core/broken.md"]);
});

test("Ring 0 over its budget names a rule to move", async () => {
  const { memory } = await project({ "core/a.md": note({ id: "a", layer: "core" }) });
  await memory.config("set", "budget.ring0", 50);
  expect(fixes(await memory.status())).toEqual([["ring-zero", "memrepo move a learnings"]]);
});

test("candidates are counted but not marked as shown, and a branch is listed until it lands", async () => {
  const { memory, read, write, git } = await project();
  await memory.distill({ candidates: CANDIDATES });
  const file = `${PRIVATE}/memory-sidecar/sessions/inbox/C1.json`;
  const unseen = JSON.stringify({ ...JSON.parse(read(file)), wasShown: false });
  write({ [file]: unseen });
  expect(await memory.status()).toMatchObject({ ok: true, waiting: ["C1"], branches: [] });
  expect(read(file)).toBe(unseen);

  const { branch } = await memory.promote();
  expect(await memory.status()).toMatchObject({ waiting: [], branches: [branch] });
  git("merge", "-q", branch);
  expect((await memory.status()).branches).toEqual([]);
});

test("a hook's missing transcript is shown once, however often it happened, and old failures drop out", async () => {
  const { memory, root, dir, write } = await project();
  write({ "node_modules/.bin/memrepo": "" });
  await memory.connect(["codex"]);
  for (const session of ["a", "b"])
    await memory.hook({ kind: "stop", agent: "codex", session, transcript: join(dir, `${session}.jsonl`) });
  const old = { at: "2020-01-15T09:00:00+00:00", event: "end", agent: "cursor", message: "Long ago." };
  appendFileSync(
    join(privateOf(root), "memory-sidecar/indexes/hooks/failures.jsonl"),
    `${JSON.stringify(old)}\n{}\n{"torn`,
  );

  const status = await memory.status();
  expect(status.failures).toMatchObject([{ agent: "codex", times: 2, message: expect.stringContaining("b.jsonl") }]);
  expect(fixes(status)).toEqual([
    ["hook", "memrepo capture --from codex && memrepo distill && memrepo status --dismiss"],
  ]);
  expect(formatStatus(status)).toMatch(/codex +connected, last hook just now/);
});

test("it works outside git, with a faulty config and policy, on a read-only root", () => {
  const { run, json, write, dir } = folder();
  run(["init"]);
  write({ ".agent-memory/config.yaml": "budget:\n  ring0: lots\n", ".agent-memory/policy.json": "{" });
  const indexes = join(dir, ".agent-memory/memory-sidecar/indexes");
  chmodSync(indexes, 0o555);
  const status = json(["status"]);
  chmodSync(indexes, 0o755);
  expect(status.exit).toBe(0);
  expect(fixes(status)).toEqual([
    ["settings", "memrepo config set budget.ring0 <value>"],
    ["unchecked", "<editor> <the file that is named>"],
  ]);
  expect(existsSync(join(indexes, "hooks"))).toBe(false);
});
