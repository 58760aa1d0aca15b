import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { initMemory } from "../../../src/index.js";
import { RECALL_CHECKS_FILE } from "../../../src/store/layout.js";
import { folder, note, project, tempDir } from "../../support/project.js";

const WORKFLOW = ".github/workflows/memrepo.yml";
const SOURCE = `example/memrepo@${"0123456789".repeat(4)}`;

/** Clones a branch as a runner does, and runs the action's own steps with the inputs that the workflow gives it. */
function runJob(origin, { workflow = WORKFLOW, branch = "main", base = "", depth = [] as string[] }) {
  const clone = folder();
  clone.git("clone", "-q", ...depth, "--branch", branch, pathToFileURL(origin.dir).href, ".");
  clone.git("checkout", "-q", "--detach");
  const { uses, with: given } = parse(clone.read(workflow)).jobs.memory.steps.at(-1);
  const actionPath = uses === SOURCE ? resolve(".") : join(clone.dir, uses);
  const { inputs, runs } = parse(readFileSync(join(actionPath, "action.yml"), "utf8"));
  for (const { run } of runs.steps) expect(run).not.toContain("${{");
  // This checkout is built already, and other tests are running what a new build would delete.
  const [step, ...others] = runs.steps.filter(({ name }) => name !== "Build memrepo");
  expect(others).toEqual([]);
  const fill = (value) => value.replace(/\$\{\{ inputs\.(\w+) }}/, (_, name) => given[name] ?? inputs[name].default);
  const summary = join(tempDir(), "summary.md");
  const env = {
    ...process.env,
    ...Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, fill(value)])),
    GITHUB_ACTION_PATH: actionPath,
    GITHUB_BASE_REF: base,
    GITHUB_STEP_SUMMARY: summary,
  };
  const job = spawnSync("bash", ["-eo", "pipefail", "-c", step.run], { cwd: clone.dir, env, encoding: "utf8" });
  expect(job.stderr).toBe("");
  return { ...job, summary: existsSync(summary) ? readFileSync(summary, "utf8") : "" };
}

async function withPullRequest(memories, options = {}) {
  const origin = await project();
  origin.write({ ".gitignore": "*.tgz\n" });
  await initMemory({ cwd: origin.dir, ci: true, ...options });
  origin.commit();
  origin.git("switch", "-qc", "topic");
  origin.writeMemories(memories);
  origin.commit();
  return origin;
}

test("with the copied memrepo, main passes and a pull request gets its summary", async () => {
  const origin = await withPullRequest({ "learnings/retries.md": note({ id: "retries" }) });
  expect(runJob(origin, {})).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Passed/), summary: "" });
  expect(runJob(origin, { branch: "topic", base: "main" })).toMatchObject({
    status: 0,
    summary: expect.stringContaining("retries"),
  });

  const shallow = runJob(origin, { branch: "topic", base: "main", depth: ["--depth", "1"] });
  expect(shallow.status).toBe(2);
  expect(shallow.stdout).toMatch(/^Passed.*fetch-depth: 0.*::stop-commands::.*git fetch /s);
});

test("with a named source, a faulty memory fails the job and the summary is still written", async () => {
  const memories = { "learnings/retries.md": note({ id: "retries", scope: "moon" }) };
  const origin = await withPullRequest(memories, { ciSource: SOURCE });
  expect(origin.git("ls-files", ".github")).toBe(WORKFLOW);
  expect(runJob(origin, { branch: "topic", base: "main" })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("::error file=.agent-memory/memories/learnings/retries.md,line=6,"),
    summary: expect.stringContaining("retries"),
  });
});

test("a broken recall check fails the job although every file is valid", async () => {
  const origin = await withPullRequest({}, { ciSource: SOURCE });
  origin.write({ [`.agent-memory/${RECALL_CHECKS_FILE}`]: "checks:\n  - task: add retries\n    loads: [retries]\n" });
  origin.commit();
  expect(runJob(origin, { branch: "topic", base: "main" })).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^Passed.*\nPassed.*\n::error .*recall check/),
    summary: expect.stringContaining("add retries"),
  });
});

test("case 80: the job lets an export be behind, and fails on a hand edit", async () => {
  const origin = await withPullRequest(
    { "core/a.md": note({ id: "a", layer: "core" }, "Skip gen/*.") },
    { ciSource: SOURCE },
  );
  await origin.memory.export();
  origin.writeMemories({ "core/b.md": note({ id: "b", layer: "core" }) });
  origin.commit();
  expect(runJob(origin, { branch: "topic" }).status).toBe(0);
  origin.write({ "AGENTS.md": origin.read("AGENTS.md").replace("gen/*", "gen/**") });
  origin.commit();
  expect(runJob(origin, { branch: "topic" })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("core/a.md"),
  });
});

test("a root in another folder, on another main branch", () => {
  const origin = folder();
  const workflow = ".github/workflows/memrepo-docs-our-记忆.yml";
  origin.git("init", "-qb", "trunk");
  expect(origin.run(["init", "docs/our $记忆", "--ci"]).stdout).toContain("/docs/our\\ $记忆/memories/core/ @OWNER");
  origin.commit();
  const { on, permissions, jobs } = parse(origin.read(workflow));
  expect(on).toMatchObject({ pull_request: null, merge_group: null, push: { branches: ["trunk"] } });
  expect(permissions).toEqual({ contents: "read" });
  expect(jobs.memory.steps[0].with).toEqual({ "fetch-depth": 0, "persist-credentials": false, submodules: true });
  expect(jobs.export.steps[0].with).toEqual({ submodules: true, token: expect.stringContaining("|| github.token") });
  expect(runJob(origin, { workflow, branch: "trunk" }).status).toBe(0);
});

test("a root that exists is found from within, and gets nothing but its workflow", async () => {
  const repo = await project({}, { profile: "minimal" });
  repo.git("mv", ".agent-memory", "notes");
  repo.git("rm", "-qf", "notes/config.yaml");
  repo.commit();
  await initMemory({ cwd: join(repo.dir, "notes/memories"), ciSource: SOURCE });
  expect(repo.git("status", "--porcelain", "-uall")).toBe("?? .github/workflows/memrepo-notes.yml");
});

test("it never overwrites, and a dry run writes nothing", async () => {
  const repo = await project();
  const init = (options = {}) => initMemory({ cwd: repo.dir, ci: true, ...options });
  expect((await init({ dryRun: true })).ci?.created).toContain(WORKFLOW);
  expect(repo.git("status", "--porcelain")).toBe("");
  repo.write({ [WORKFLOW]: "name: Ours\n" });
  expect(await init()).toMatchObject({
    written: false,
    ci: { created: [], kept: [WORKFLOW] },
    warnings: [expect.stringContaining("Move it aside")],
  });
  expect(repo.read(WORKFLOW)).toBe("name: Ours\n");
});

test("an unpinned source, an expression in a name and a folder outside git are refused", async () => {
  const repo = await project();
  await expect(initMemory({ cwd: repo.dir, ciSource: "example/memrepo@main" })).rejects.toThrow("not pinned");
  await expect(initMemory({ cwd: repo.dir, root: `$\{{ x }}`, ci: true })).rejects.toThrow("expression");
  expect(repo.git("status", "--porcelain")).toBe("");
  await expect(initMemory({ cwd: tempDir(), ci: true })).rejects.toThrow("git init");
});
