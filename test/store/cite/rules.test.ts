import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder, note, project } from "../../support/project.js";

const PAY = "export function pay() {\n  return 1;\n}\n";
const REST = "export const a = 1;\nexport const b = 2;\nexport const c = 3;\n";

async function citing() {
  const repo = await project();
  repo.write({ "src/pay.ts": PAY + REST });
  const { id, path } = await repo.memory.add("Payments round half to even.", { cite: "src/pay.ts#pay" });
  repo.commit();
  const messages = async () => (await repo.memory.validate()).findings.map(({ message }) => message);
  return { ...repo, id: id as string, file: `.agent-memory/${path}`, messages };
}

test("changed code warns until the memory is revalidated or retired", async () => {
  const { write, memory, id, messages } = await citing();
  expect(await messages()).toEqual([]);
  write({ "src/pay.ts": PAY.replace("1", "2") });
  expect(await messages()).toEqual([expect.stringMatching(/has changed.*revalidate.*retire.*move/)]);
  await memory.revalidate(id);
  expect(await messages()).toEqual([]);
  write({ "src/pay.ts": "" });
  await memory.retire(id);
  expect(await messages()).toEqual([]);
});

test("committed and staged renames are followed", async () => {
  const { git, commit, memory, id, messages } = await citing();
  git("mv", "src/pay.ts", "src/b.ts");
  commit();
  git("mv", "src/b.ts", "src/c.ts");
  commit();
  git("mv", "src/c.ts", "src/支付 d.ts");
  expect(await messages()).toEqual([expect.stringContaining('is now "src/支付 d.ts#pay"')]);
  expect((await memory.revalidate(id)).citations).toEqual([
    { cite: "src/支付 d.ts#pay", state: "moved", from: "src/pay.ts#pay" },
  ]);
  expect(await messages()).toEqual([]);
});

test("a function is found in the file that it moved to", async () => {
  const { write, commit, messages } = await citing();
  write({ "src/pay.ts": REST, "src/new.ts": `// New\n${PAY}` });
  expect(await messages()).toEqual([expect.stringContaining('is now "src/new.ts#pay"')]);
  commit();
  expect(await messages()).toEqual([expect.stringContaining('is now "src/new.ts#pay"')]);
});

test("gone code warns without git too, and revalidate wants new citations", async () => {
  const { write, dir, memory, id, messages, json } = await citing();
  write({ "src/pay.ts": REST });
  await expect(memory.revalidate(id)).rejects.toMatchObject({ code: "citation-gone" });
  expect(json(["revalidate", id], { env: { PATH: "" } }).error.code).toBe("citation-gone");
  rmSync(join(dir, ".git"), { recursive: true });
  expect(await messages()).toEqual([expect.stringContaining("no such definition")]);
  expect(json(["revalidate", id, "--cite", "src/pay.ts:1-2"])).toMatchObject({ exit: 0, written: true });
  expect(await messages()).toEqual([]);
});

test("a mention warns only if git once tracked the path", async () => {
  const body = "见src/old.ts文件, `lib/util.ts`, try/finally, src/kept.ts, dist/out.js and @scope/pkg.";
  const { write, git, commit, memory } = await project();
  write({ ".agent-memory/memories/learnings/a.md": note({ id: "a" }, body) });
  write({ "src/old.ts": PAY, "src/kept.ts": REST, "dist/out.js": "built" });
  commit();
  git("rm", "-q", "src/old.ts", "dist/out.js");
  write({ ".gitignore": "dist/\n" });
  commit();
  expect((await memory.validate()).findings).toMatchObject([{ message: expect.stringContaining('"src/old.ts"') }]);
});

test("repeating a memory adds its citation once", async () => {
  const { memory, id } = await citing();
  await memory.add("Payments round half to even.", { cite: ["src/pay.ts#pay", "./src/pay.ts:4-5"] });
  expect((await memory.show(id)).fields.cites).toMatchObject([{ symbol: "pay" }, { path: "src/pay.ts", lines: "4-5" }]);
});

test("what cannot be cited is refused", async () => {
  const { memory, write, dir } = await project();
  const outside = folder();
  outside.write({ "a.ts": PAY });
  symlinkSync(outside.dir, join(dir, "link"));
  write({ "src/a.ts": "class A {\n  f() {}\n}\nclass B {\n  f() {}\n}\n" });
  const attempt = (cite) => memory.add("Payments round half to even.", { cite });
  for (const cite of [
    "no.ts",
    "src",
    "src/a.ts#g",
    "src/a.ts#",
    "src/a.ts#f",
    "src/a.ts:5-9",
    "src/a.ts:3-2",
    "src/a.ts:0",
  ]) {
    await expect(attempt(cite), cite).rejects.toMatchObject({ code: "invalid-citation" });
  }
  for (const cite of ["../a.ts", "link/a.ts", join(outside.dir, "a.ts")]) {
    await expect(attempt(cite), cite).rejects.toMatchObject({ code: "outside-project" });
  }
});
