import { join } from "node:path";
import { expect, test } from "vitest";
import { openMemory } from "../../src/index.js";
import { note, project, tempDir } from "../support/project.js";

const PRINT = { text: "\\bprint\\(", bad: ["print(1)"], good: ["log(1)"] };
const LESSON = { summary: "Handlers log through the logger.", why: "Output is lost.", paths: ["api/**"] };
const guarded = (id, guard) => ({
  [`learnings/${id}.md`]: note({ id, guard: JSON.stringify(guard), paths: '["api/**"]' }),
});

/** Each of the last commits adds one print. */
async function withPrints(commits, memories = {}) {
  const made = await project(memories);
  made.commit();
  for (let at = 0; at < commits; at++) {
    made.write({ [`api/f${at}.py`]: `import os\nprint(${at})\n` });
    made.commit();
  }
  return made;
}

test("history counts the commits that each kind of guard would have refused, and never fails", async () => {
  const syntax = { syntax: { language: "python", rule: { pattern: "print(1)" } } };
  const made = await withPrints(2, {
    ...guarded("text", PRINT),
    ...guarded("syntax", syntax),
    ...guarded("with", { with: ["NEWS"] }),
  });
  made.git("mv", "api/f0.py", "api/moved.py");
  made.write({ NEWS: "Moved.\n" });
  made.commit();
  const { guards } = made.json(["check", "--history", "3"]);
  expect(Object.fromEntries(guards.map(({ id, commits }) => [id, commits]))).toEqual({ text: 2, syntax: 1, with: 2 });
  expect(guards[0]).toMatchObject({ checked: 3, lines: [{ path: "api/f1.py", line: 2, excerpt: "print(1)" }] });
  await expect(made.memory.check({ history: 0 })).rejects.toThrow("number of commits");
});

test.each([
  ["--depth=2", "shallow"],
  ["--filter=blob:none", "missing"],
])("history says what a clone made with %s lacks", async (flag, word) => {
  const made = await withPrints(2, guarded("text", PRINT));
  made.write({ "api/f0.py": "log(0)\n" });
  made.commit();
  made.git("config", "uploadpack.allowFilter", "true");
  const clone = join(tempDir(), "clone");
  made.git("clone", "-q", flag, `file://${made.dir}`, clone);
  const { warnings } = await (await openMemory({ cwd: clone })).check({ history: 200 });
  expect(warnings.join()).toContain(word);
});

test("a brief lists no line that only heads a list or a table, and a guard is not similar to its own line", async () => {
  const { write, commit, memory } = await project();
  write({
    "AGENTS.md":
      "**Style**\n\n- Never call `print` in handlers.\n\nAvoid:\n\n- sleep\n\n| Use | Not |\n|-|-|\n| a | b |\n\n**Be kind.**\n",
  });
  commit();
  const { id, text } = await memory.check({ brief: true });
  expect(text.match(/(?<=^\[AGENTS.md:\d+\] ).*/gm)).toEqual([
    "(Style) Never call `print` in handlers.",
    "(Avoid:) sleep",
    "| a | b |",
    "Be kind.",
  ]);
  const item = {
    summary: "Never call print in the handlers.",
    why: "It is lost.",
    guard: PRINT,
    repeats: "AGENTS.md:3",
  };
  expect((await memory.check({ candidates: [item], answers: id })).candidates).toMatchObject([{ similar: [] }]);
});

test("the brief's answer guards a memory, a candidate and a line, which is not told again", async () => {
  const made = await withPrints(1, { "learnings/quiet.md": note({ id: "quiet", summary: "Keep handlers quiet." }) });
  made.write({ "AGENTS.md": "# Rules\n\n- Never call `print` here.\n- Be kind.\n", "ruff.toml": "" });
  made.commit();
  await made.memory.distill({ candidates: [LESSON] });
  const { id, text } = await made.memory.check({ brief: true });
  for (const part of ["[quiet]", "[C1]", "[AGENTS.md:3]", "api/f0.py: print(0)", "ruff.toml"])
    expect(text).toContain(part);
  const item = { summary: "Write nothing to standard output.", why: "It is lost.", paths: ["api/**"], guard: PRINT };
  const candidates = ["quiet", "C1", "AGENTS.md:3"].map((repeats) => ({ ...item, repeats }));
  const { outcomes } = await made.memory.check({ candidates, answers: id });
  for (const { reason } of outcomes) expect(reason).toMatch(/would have refused 1 of the last.*\n.*f0.py:2: print/);
  expect((await made.memory.inbox()).candidates.map(({ proof }) => proof?.includes("refused 1"))).toEqual([
    true,
    true,
    true,
  ]);

  await made.memory.promote({ here: true });
  expect((await made.memory.check({ history: 9 })).guards.map(({ commits }) => commits)).toEqual([1, 1, 1]);
  expect(JSON.stringify(await made.memory.load({ path: ["api/f0.py", "AGENTS.md"] }))).not.toContain(item.summary);
  expect((await made.memory.check({ brief: true })).id).toBeNull();
  made.write({ "AGENTS.md": "# Rules\n\n- Be brief.\n- Never call `print` here.\n- Be kind.\n" });
  expect((await made.memory.check({ brief: true })).text.match(/^\[AGENTS.*/gm)).toEqual(["[AGENTS.md:3] Be brief."]);
});

test("a guard that fails its examples or refuses much goes back, and its lesson stays", async () => {
  const { memory } = await withPrints(3);
  const send = (guard) => memory.distill({ candidates: [{ ...LESSON, guard }] });
  for (const [guard, words] of [
    [{ ...PRINT, good: ["print(2)"] }, "refuses its good example"],
    [PRINT, "refuses much"],
  ]) {
    const { outcomes, candidates } = await send(guard);
    expect(outcomes[0].reason).toContain(words);
    expect(candidates).toMatchObject([{ summary: LESSON.summary, guard: null }]);
  }
  expect((await send(PRINT)).candidates).toMatchObject([{ guard: PRINT, proof: expect.stringContaining("refused 3") }]);
});

test("a guard that misses the hunk that it came from goes back with that hunk", async () => {
  const made = await withPrints(1);
  const paths = ["**", "!**/test_*.py"];
  const quote = "Please use the logger in handlers";
  const comment = {
    id: 1,
    path: "api/f0.py",
    diff_hunk: "@@ -1 +1,2 @@\n print(0)\n+pprint(order)",
    body: quote,
    user: { login: "ana", type: "User" },
    author_association: "MEMBER",
    html_url: "https://github.com/acme/shop/pull/1#discussion_r1",
  };
  made.write({ "comments.json": JSON.stringify([comment]) });
  await made.memory.capture(join(made.dir, "comments.json"));
  const { id } = await made.memory.distill({ brief: true });
  const send = (guard) => made.memory.distill({ candidates: [{ ...LESSON, paths, quote, guard }], answers: id });
  expect((await send(PRINT)).outcomes[0].reason).toMatch(/misses the hunk[\s\S]*\+pprint/);
  expect((await made.memory.check({ brief: true })).text).toContain("+pprint(order)");
  expect((await send({ ...PRINT, text: "print\\(" })).candidates).toMatchObject([
    { paths, guard: { text: "print\\(" } },
  ]);
});
