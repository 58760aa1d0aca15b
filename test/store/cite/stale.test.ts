import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { openMemory } from "../../../src/index.js";
import { folder, note, project } from "../../support/project.js";

const RULES =
  "# Rules\n\n## Paying\n\nCall `roundMoney()` of src/pay.ts, as in `src/example.ts`.\n\n```sh\nnpm run db:seed && make ship\n```\n";
const CODE = {
  "src/pay.ts": "export const a = 1;\n",
  "src/round.ts": "export function roundMoney() {}\n",
  "package.json": '{"scripts":{"db:seed":"x"}}',
  Makefile: "ship:\n\ttrue\n",
};

async function outgrown(memories = {}) {
  const repo = await project();
  for (const [path, text] of Object.entries(memories)) repo.write({ [`.agent-memory/memories/${path}`]: text });
  repo.write({ ...CODE, "AGENTS.md": RULES });
  repo.commit();
  repo.git("checkout", "-qb", "rename");
  repo.git("mv", "src/pay.ts", "src/billing.ts");
  repo.write({ "src/round.ts": "export function toCents() {}\n", "package.json": "{}", Makefile: "" });
  const stale = async () => (await repo.memory.validate()).findings.filter(({ rule }) => rule === "stale-mention");
  return { ...repo, stale };
}

test("a path, a name, a script and a target that are gone are stale, and an example is not", async () => {
  const { stale, commit, memory } = await outgrown();
  const expected = ['"roundMoney" is gone', 'is now "src/billing.ts"', '"db:seed" is gone', '"ship" is gone'].map(
    (words, at) => ({ path: "../AGENTS.md", line: at < 2 ? 5 : 8, message: expect.stringContaining(words) }),
  );
  expect(await stale()).toMatchObject(expected);
  commit();
  expect(await stale()).toMatchObject(expected);
  expect((await memory.diff({ base: "main" })).staleMentions).toHaveLength(4);
  expect((await memory.diff({ base: "HEAD" })).staleMentions).toEqual([]);
});

test("a line that was written with the removal, or that tells of it, is not stale", async () => {
  const { stale, commit, write } = await outgrown({ "core/a.md": note({ id: "a" }, "`roundMoney` is deprecated.") });
  write({ "AGENTS.md": "Do not bring back `roundMoney`.\n" });
  commit();
  expect(await stale()).toEqual([]);
});

test("a name that a sample of code declares is its own", async () => {
  const { stale } = await outgrown({ "core/a.md": note({ id: "a" }, "```js\nconst roundMoney = 1;\n```") });
  expect((await stale()).filter(({ path }) => path.startsWith("memories/"))).toEqual([]);
});

test("instruction files of one name are each checked", async () => {
  const { stale, write, commit, git } = await outgrown();
  write({ "web/AGENTS.md": "Read web/app.ts first.\n", "web/app.ts": "" });
  commit();
  git("rm", "-q", "web/app.ts");
  expect(new Set((await stale()).map(({ path }) => path))).toEqual(new Set(["../AGENTS.md", "../web/AGENTS.md"]));
});

test("each line is judged by its own commit", async () => {
  const { stale, commit, write, dir } = await outgrown();
  let text = "";
  for (const name of ["one", "two", "three"]) {
    text += `Read lib/one.ts, lib/two.ts and lib/three.ts for ${name}.\n`;
    write({ [`lib/${name}.ts`]: name, "AGENTS.md": text });
    commit();
  }
  rmSync(`${dir}/lib`, { recursive: true });
  expect((await stale()).map(({ line, message }) => [line, /lib.\w+/.exec(message)?.[0]])).toEqual([
    [1, "lib/one"],
    [2, "lib/two"],
    [3, "lib/three"],
  ]);
});

test("an imported memory is as old as its source", async () => {
  const { stale, commit, memory, dir } = await outgrown();
  commit();
  await memory.import([`${dir}/AGENTS.md`]);
  expect((await stale()).filter(({ path }) => path.startsWith("memories/"))).toHaveLength(4);
});

test("load and the consolidate brief tell of a stale memory until it is confirmed", async () => {
  const { stale, memory } = await outgrown({ "core/a.md": note({ id: "a", layer: "core" }, "Use `roundMoney`.") });
  expect(JSON.stringify(await memory.consolidate({ brief: true }))).toContain("Stale: the name roundMoney is gone");
  expect((await memory.load()).text).toContain("stale: the name roundMoney is gone");
  await memory.revalidate("a");
  expect((await memory.load()).text).not.toContain("stale");
  expect((await stale()).filter(({ path }) => path.startsWith("memories/"))).toEqual([]);
});

test("a shallow clone says what it could not check", async () => {
  const { commit, dir } = await outgrown();
  commit();
  const clone = folder();
  clone.git("clone", "-q", "--depth=1", `file://${dir}`, ".");
  expect((await (await openMemory({ cwd: clone.dir })).validate()).warnings.join()).toContain("shallow");
});

test("row 113: the agent is told that an exported rule, or a line of an instruction file, is stale", async () => {
  const { memory, write, commit, stale } = await outgrown();
  await memory.add("Amounts are whole cents.", { layer: "core", cite: "src/round.ts#toCents" });
  await memory.export("agents-md");
  commit();
  write({ "src/round.ts": "export function asCents() {}\n" });
  await stale();
  const { context } = await memory.hook({ kind: "start", agent: "codex", session: "s", source: "startup" });
  expect(context).toContain('"Amounts are whole cents.": src/round.ts#toCents is gone');
  expect(context).toContain("AGENTS.md:5: the path src/pay.ts is now src/billing.ts");
});
