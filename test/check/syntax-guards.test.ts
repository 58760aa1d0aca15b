import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runSearches } from "../../src/check/guards/syntax.js";
import { note, project, tempDir } from "../support/project.js";
import { session } from "../support/session.js";

const guarded = (id, guard, fields = {}) => ({
  [`learnings/${id}.md`]: note({ id, guard: JSON.stringify(guard), ...fields }),
});
const rule = { pattern: "eval($A)", not: { inside: { stopBy: "end", kind: "class_definition" } } };
const EVAL = guarded("no-eval", { syntax: { language: "python", rule }, bad: ["eval(a)"], good: ["int(a)"] });
const OLD = "import a\nx = eval(\n  old\n)\n\ndef f():\n  pass\n\nclass A:\n  y = 1\n  eval(b)\n";

async function branch(memories, files) {
  const made = await project(memories);
  made.write(files);
  made.commit();
  made.git("switch", "-qc", "work");
  const found = (...flags) =>
    JSON.parse(made.run(["check", "--json", ...flags]).stdout).findings.map(({ path, line }) => `${path}:${line}`);
  return { ...made, found };
}

test("each language finds code, in a fragment too, and passes over comments and strings", () => {
  const cases = [
    ["javascript", "a.jsx", "alert($A)", "// alert(1)\n} else { alert(<b/>)"],
    ["typescript", "a.tsx", "alert($A)", "'alert(1)';\nconst a = <b c={alert(1)} />;"],
    ["typescript", "a.ts", { kind: "method_definition" }, "// a() {}\nprivate a(b: any): void {}"],
    ["python", "a.py", "eval($A)", "    else: # eval(1)\n        return eval(x)"],
    ["go", "a.go", "fmt.Println($A)", 'package a // fmt.Println(1)\nfunc f() { fmt.Println("字") }'],
    ["go", "a.go", "fmt.Printf($$$A)", '// fmt.Printf(1)\nfmt.Printf("a", b)'],
    ["rust", "a.rs", "$A.unwrap()", "// a.unwrap()\nlet a = b.unwrap()"],
    ["java", "A.java", "System.exit($A)", "// System.exit(1)\nif (a) { System.exit(1);"],
  ];
  const searches = cases.map(([language, path, rule, text]) => ({
    syntax: { language, rule: typeof rule === "string" ? { pattern: rule } : rule },
    path,
    text,
  }));
  expect(runSearches(searches)).toEqual(cases.map(() => [expect.objectContaining({ line: 2 })]));
});

test("a rule that is endless, slow or huge is stopped, and the others still run", () => {
  const search = (syntax, text = "f(x)") => ({ syntax: { language: "javascript", ...syntax }, text });
  const endless = { rule: { kind: "identifier", matches: "a" }, utils: { a: { inside: { has: { matches: "a" } } } } };
  const sound = search({ rule: { pattern: "f($A)" } });
  expect(runSearches([sound, search(endless), search({ rule: { regex: "a".repeat(60_000) } }), { ...sound }])).toEqual([
    [expect.anything()],
    expect.stringContaining("without end"),
    expect.stringContaining("characters long"),
    [expect.anything()],
  ]);
  let slow = { kind: "class" };
  for (let depth = 0; depth < 6; depth++) slow = { inside: { stopBy: "end", has: { stopBy: "end", ...slow } } };
  const nested = search({ rule: { kind: "identifier", ...slow } }, "f(x);\n".repeat(500));
  expect(runSearches([nested], Date.now() + 500)).toEqual([expect.stringContaining("was stopped")]);
});

test("check counts only the matches that overlap an added line, however the file is saved", async () => {
  const { write, found } = await branch(EVAL, { "same.py": OLD, "inner.py": OLD, "twin.py": OLD });
  write({
    "same.py": `${OLD}z = (\n  1\n)\n# memrepo-allow no-eval\neval(c)\n`.replaceAll("\n", "\r\n"),
    "inner.py": OLD.replace("old", "new"),
    "twin.py": OLD.replace("pass", "eval(b)"),
    "wide.py": Buffer.from("\ufeff# 字\r\neval(a)\r\n", "utf16le"),
    "other.js": "eval(a)",
  });
  expect(found()).toEqual(["inner.py:2", "twin.py:7", "wide.py:2"]);
});

test("an edit or a patch is judged by the file that it would leave", async () => {
  const agent = session(await branch(EVAL, { "a.py": OLD }));
  const patch = (hunk) =>
    agent.use("apply_patch", {
      command: `*** Begin Patch\n*** Update File: a.py\n@@\n-import a\n+import b\n@@\n${hunk}\n*** End Patch`,
    });
  expect(agent.edit("a.py", "pass", "eval(c)")).toMatch(/^deny.*eval\(c\)/s);
  expect(patch("-  pass\n+  eval(c)")).toMatch(/^deny/);
  expect(agent.edit("a.py", "y = 1", "eval(c)")).not.toMatch(/^deny/);
  expect(patch("-  y = 1\n+  eval(c)")).not.toMatch(/^deny/);
});

test("without the engine, check fails and status says why", async () => {
  const made = await branch(EVAL, { "a.py": "" });
  made.write({ "a.py": "eval(a)" });
  const copy = tempDir();
  for (const path of ["package.json", "checks", "dist/cli", "dist/engine", "schemas", "templates"])
    cpSync(path, join(copy, path), { recursive: true });
  const run = (command) =>
    spawnSync(process.execPath, [join(copy, "dist/cli/memrepo.cjs"), command], {
      cwd: made.dir,
      env: { ...process.env, NODE_PATH: "" },
      encoding: "utf8",
    });
  expect(run("check")).toMatchObject({ status: 1, stdout: expect.stringContaining("does not load") });
  expect(run("status").stdout).toContain("does not load");
});

test("a change, a deletion too, must come with the other", async () => {
  const memory = guarded("migrate", { with: ["migrations/**"] }, { paths: '["db/**"]' });
  const { write, git, found } = await branch(memory, { "db/a.sql": "a\n" });
  write({ "notes.txt": "a" });
  expect(found()).toEqual([]);
  write({ "db/a.sql": "a -- memrepo-allow migrate\n" });
  expect(found()).toEqual([]);
  git("rm", "-qf", "db/a.sql");
  expect(found()).toEqual(["db/a.sql:1"]);
  write({ "migrations/2.sql": "drop" });
  expect([found(), found("--staged")]).toEqual([[], ["db/a.sql:1"]]);
});

test("the flags write a guard whose examples hold, and an edit keeps what it does not name", async () => {
  const { run } = await project({});
  const add = (...flags) => run(["add", "Handlers never evaluate text.", "--guard-syntax", "eval($A)", ...flags]);
  const examples = ["--bad", "eval(a)", "--good", "int(a)"];
  expect(add(...examples).stdout).toContain("--guard-language");
  expect(add("--guard-language", "python", "--bad", "'eval(a)'", "--good", "a").stdout).toContain("does not refuse");
  const [id] = /handlers[\w-]+/.exec(add("--guard-language", "Python", ...examples).stdout);
  const syntax = '{rule: {pattern: "$F($A)"}, constraints: {F: {regex: ^eval$}}}';
  expect(run(["edit", id, "--guard-syntax", syntax, "--guard-with", "docs/**"]).status).toBe(0);
  expect(JSON.parse(run(["show", id, "--json"]).stdout).fields.guard).toMatchObject({
    syntax: { language: "python", rule: { pattern: "$F($A)" }, constraints: { F: { regex: "^eval$" } } },
    with: ["docs/**"],
  });
});
