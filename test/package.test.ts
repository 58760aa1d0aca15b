import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { folder, tempDir } from "./support/project.js";

const consumer = folder();
const npm = (cwd, ...args) => execFileSync("npm", [...args, "--offline"], { cwd, encoding: "utf8", stdio: "pipe" });

function node(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: consumer.dir, encoding: "utf8" });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

const LOOP = `
import { initMemory, MemrepoError, openMemory, type PromoteResult, type SearchOptions } from "memrepo";

await initMemory();
const memory = await openMemory();
await memory.capture("transcript.jsonl");
await memory.distill();
const promoted: PromoteResult = await memory.promote({ here: true });
const options: SearchOptions = { limit: 1 };
const { hits } = await memory.search("对账", options);
const { ok } = await memory.validate();
// @ts-expect-error The types are real, not \`any\`.
const refused = await memory.search("refund", { limit: "many" }).catch((error) => error instanceof MemrepoError);
console.log(JSON.stringify({ accepted: promoted.accepted, found: hits[0]?.summary, ok, refused }));
`;

beforeAll(() => {
  const [{ filename }] = JSON.parse(npm(".", "pack", "--ignore-scripts", "--json", "--pack-destination", consumer.dir));
  // No registry is asked, so the dependencies are linked from this checkout.
  const linked = Object.keys(JSON.parse(readFileSync("package.json", "utf8")).dependencies);
  const dependencies = Object.fromEntries(linked.map((name) => [name, `file:${resolve("node_modules", name)}`]));
  consumer.write({ "package.json": JSON.stringify({ type: "module", dependencies }) });
  npm(consumer.dir, "install", "--no-audit", "--ignore-scripts", "--cache", tempDir(), `./${filename}`);
});

test("the installed library runs the loop, and its types need no other package", () => {
  consumer.git("init", "-q");
  consumer.write({ "loop.ts": LOOP, "transcript.jsonl": readFileSync("examples/transcript.jsonl") });
  const strict = ["--strict", "--skipLibCheck", "false", "--module", "nodenext", "--target", "es2022"];
  node(resolve("node_modules/typescript/bin/tsc"), ...strict, "loop.ts");
  expect(JSON.parse(node("loop.js"))).toEqual({
    accepted: ["C1", "C2", "C3"],
    found: expect.stringContaining("对账文件"),
    ok: true,
    refused: true,
  });
});

test("the installed command finds its templates and schemas", () => {
  const run = (...args) =>
    execFileSync(join(consumer.dir, "node_modules/.bin/memrepo"), args, { cwd, encoding: "utf8" });
  const cwd = tempDir();
  run("init");
  expect(JSON.parse(run("validate", "--json"))).toMatchObject({ ok: true, findings: [] });
});

test("the built command is executable before npm touches it", () => {
  expect(statSync("dist/cli/memrepo.cjs").mode & 0o111).toBe(0o111);
});

test("installing runs no script", () => {
  const { packages } = JSON.parse(consumer.read("package-lock.json"));
  expect(packages["node_modules/memrepo"].hasInstallScript).toBeUndefined();
});

test("the package carries the licences of what it bundles", () => {
  const notices = consumer.read("node_modules/memrepo/dist/THIRD-PARTY-NOTICES.md");
  for (const name of ["ajv", "commander", "minisearch", "yaml"]) {
    expect(notices).toContain(`## ${name} `);
  }
  expect(notices).toContain(readFileSync("node_modules/yaml/LICENSE", "utf8").trim());
});

test("the lock file names no registry, so it installs from the user's own", () => {
  expect(readFileSync("package-lock.json", "utf8")).not.toContain('"resolved"');
});

test("case 41: a library search leaves the current folder alone, and warns of nothing", () => {
  const script = `
    import { writeFileSync } from "node:fs";
    import { initMemory, openMemory } from "memrepo";
    process.chdir = () => console.log("chdir");
    await initMemory("embedded");
    const memory = await openMemory({ root: "embedded" });
    writeFileSync("embedded/memories/learnings/a.md", "Refunds are in cents.");
    for (const _ of [1, 2]) console.log((await memory.search("refunds")).hits.length);`;
  expect(node("--throw-deprecation", "--pending-deprecation", "--input-type=module", "-e", script)).toBe("1\n1\n");
});
