import { execFileSync, spawn, spawnSync } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { initMemory, openMemory } from "../../src/index.js";

export const CLI = fileURLToPath(new URL("../../dist/cli/memrepo.cjs", import.meta.url));

// A short process never repays the optimising compiler, which would take its time from the other tests.
export const NODE_CLI = ["--no-opt", "--single-threaded-gc", CLI];
/** The private folder of the usual root, relative to a git project. */
export const PRIVATE = ".git/memrepo";
const FIRST_COMMIT = "Add agent memory";

/** The private folder of a root that lies in the usual place of a git project. */
export function privateOf(root) {
  return join(root, "..", PRIVATE);
}

export function tempDir() {
  return mkdtempSync(join(tmpdir(), "t-"));
}

/** Helpers for a real folder. Paths are relative to it. */
export function folder(dir = tempDir()) {
  const environment = (env) => ({ ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...env });
  const git = (...args) => execFileSync("git", args, { cwd: dir, encoding: "utf8", stdio: "pipe" }).trimEnd();
  const run = (args, { env = {}, ...options } = {}) =>
    spawnSync(process.execPath, [...NODE_CLI, ...args], {
      cwd: dir,
      encoding: "utf8",
      env: environment(env),
      ...options,
    });
  return {
    dir,
    git,
    /** Where the private state of the usual root lies. */
    privateDir: join(dir, PRIVATE),
    /** Runs the built CLI. */
    run,
    /** Runs the built CLI with `--json`, and gives its object with the exit code as `exit`. */
    json(args, options = {}) {
      const { stdout, status } = run([...args, "--json"], options);
      return { ...JSON.parse(stdout), exit: status };
    },
    /** Starts the built CLI, and resolves to its exit code. */
    start: (args, input = "") =>
      new Promise((resolve) => {
        const stdio = ["pipe", "ignore", "ignore"] as const;
        const child = spawn(process.execPath, [...NODE_CLI, ...args], {
          cwd: dir,
          env: environment({}),
          stdio: [...stdio],
        });
        child.on("exit", resolve).stdin.end(input);
      }),
    read: (path) => readFileSync(join(dir, path), "utf8"),
    write(files) {
      for (const [path, content] of Object.entries(files)) {
        mkdirSync(dirname(join(dir, path)), { recursive: true });
        writeFileSync(join(dir, path), content as string);
      }
    },
    commit(message = "Change") {
      git("add", "-A");
      git("commit", "-q", "--allow-empty", "-m", message);
    },
  };
}

const scaffolds = new Map<string, Promise<Array<[path: string, content: Buffer | undefined]>>>();

/** The folders and files of a repository with a new, committed root. Writing them again is far quicker than git. */
async function readScaffold(profile) {
  const { dir, git, commit } = folder();
  git("init", "-q");
  await initMemory({ cwd: dir, profile });
  commit(FIRST_COMMIT);
  return readdirSync(dir, { recursive: true, encoding: "utf8" })
    .filter((path) => !path.endsWith(".sample"))
    .sort()
    .map((path) => [path, statSync(join(dir, path)).isFile() ? readFileSync(join(dir, path)) : undefined]);
}

/** A git repository with a committed memory root. `memories` maps paths below `memories/` to their content. */
export async function project(memories = {}, { profile = "full" as "full" | "minimal" } = {}) {
  const base = folder();
  if (!scaffolds.has(profile)) scaffolds.set(profile, readScaffold(profile));
  for (const [path, content] of await scaffolds.get(profile)) {
    if (content) writeFileSync(join(base.dir, path), content);
    else mkdirSync(join(base.dir, path));
  }
  const root = join(base.dir, ".agent-memory");
  const writeMemories = (files) => folder(join(root, "memories")).write(files);
  writeMemories(memories);
  if (Object.keys(memories).length > 0) {
    base.git("add", "-A");
    base.git("commit", "-q", "--amend", "-m", FIRST_COMMIT);
  }
  return { ...base, root, writeMemories, memory: await openMemory({ root }) };
}

/** A valid memory file. Values are raw YAML; undefined leaves a field out. */
export function note(fields, body = "") {
  const header = {
    id: undefined,
    title: `About ${fields.id}`,
    summary: `What we know of ${fields.id}.`,
    layer: "learnings",
    scope: "repo",
    applies_to: "all",
    type: "fact",
    stability: "medium",
    source: "[test]",
    evidence: "[test]",
    regression_risk: "low",
    supersedes: "[]",
    last_reviewed: new Date().toISOString().slice(0, 10),
    owner: "team",
    status: "active",
    ...fields,
  };
  const lines = Object.entries(header).flatMap(([name, value]) => (value === undefined ? [] : `${name}: ${value}`));
  return `---\n${lines.join("\n")}\n---\n${body && `\n${body}\n`}`;
}

/** A git repository with a copy of a project that a release wrote. `privateState` is what its `.git/memrepo` held. */
export async function storedProject(source, privateState = undefined) {
  const made = folder();
  cpSync(source, made.dir, { recursive: true });
  // Under its real name it would keep the private files out of this repository too.
  renameSync(join(made.dir, ".agent-memory/gitignore"), join(made.dir, ".agent-memory/.gitignore"));
  made.git("init", "-q");
  made.commit();
  if (privateState) cpSync(privateState, made.privateDir, { recursive: true });
  return { ...made, memory: await openMemory({ cwd: made.dir }) };
}
