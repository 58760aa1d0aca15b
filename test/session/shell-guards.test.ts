import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { readToolCall } from "../../src/hosts/host.js";
import { folder, note, project, tempDir } from "../support/project.js";
import { session } from "../support/session.js";

const guarded = (id, guard, fields = {}) => ({
  [`learnings/${id}.md`]: note({ id, guard: JSON.stringify(guard), ...fields }),
});
const manual = readFileSync(new URL("../../docs/guards.md", import.meta.url), "utf8");
const recipe = (start) => manual.match(new RegExp(`--guard-command '(\\^${start}[^']*)'`))?.[1];
const GUARDS = {
  ...guarded("gen", { edit: ["gen/**"] }),
  ...guarded("no-print", { text: "\\bprint\\(" }, { summary: "Use the logger.", paths: '["api/**"]' }),
  ...guarded("pnpm", { command: recipe("npm") }),
  ...guarded("hooks", { command: recipe("git commit") }),
  ...guarded("uv", { command: "^pip install", good: ["uv pip install x"] }),
  ...guarded("runner", { command: "^mypy", good: ["cd api && uv run mypy ."] }),
  ...guarded("wrapper", { command: "^\\./gradlew publish" }),
  "learnings/slow.md": note({ id: "slow", summary: "Tests need the database.", commands: "[pytest]" }),
};
const patch = (file, line) => `*** Begin Patch\n*** Add File: ${file}\n+${line}\n*** End Patch`;

async function shop(memories = GUARDS) {
  const made = await project(memories);
  made.write({ "gen/a.ts": "a\n", "api/old.py": "print('old')\n" });
  made.commit();
  return made;
}

let calls = 0;
const call = ({ memory, dir }, tool_name, tool_input) =>
  memory.hook({ kind: "before-tool", session: `s${calls++}`, cwd: dir, tool: readToolCall({ tool_name, tool_input }) });

describe("a shell line", () => {
  let made: Awaited<ReturnType<typeof shop>>;
  beforeAll(async () => {
    made = await shop();
  });
  async function expectVerdicts(refused, passed, tool = "Bash") {
    for (const command of [...refused, ...passed])
      expect((await call(made, tool, { command })).refusal !== undefined, command).toBe(refused.includes(command));
  }

  test("row 98: a here-document is judged as the file's content", () =>
    expectVerdicts(
      [
        "cat > api/a.py <<'EOF'\nprint(1)\nEOF",
        "cd api && cat <<EOF >> old.py\nprint('old')\nEOF",
        "tee api/a.py >/dev/null <<EOF\nprint(1)\nEOF",
      ],
      [
        "cat > api/old.py <<'EOF'\nprint('old')\nlog(1)\nEOF",
        "python3 - > api/a.py <<'EOF'\nprint(1)\nEOF",
        "cat 2> api/a.py <<'EOF'\nprint(1)\nEOF",
        "cat > api/a.py <<EOF\n$(python3 -c 'print(1)')\nEOF",
      ],
    ));

  test("row 99: programs that write to their arguments and patches in any wrapping are refused", async () => {
    await expectVerdicts(
      [
        "sed -i s/a/b/ gen/a.ts",
        "sed -i '' -e s/a/b/ gen/*.ts",
        "perl -pi -e s/a/b/ gen/a.ts",
        "echo x | tee -a gen/a.ts",
        "cp a.ts gen",
        "mv -t gen a.ts",
        `bash -lc "cd api && apply_patch <<'EOF'\n${patch("b.py", "print(1)")}\nEOF"`,
        ["apply_patch", patch("gen/b.ts", "x")],
      ],
      [
        "sed -n 1p gen/a.ts",
        "rm -r gen && make gen",
        "cp gen/a.ts b.ts",
        "cd gen && sed -i s/a/b/ ../b.ts",
        "sed -i -f gen/fix.sed b.ts",
        `cat > notes.md <<'EOF'\napply_patch\n${patch("gen/b.ts", "x")}\nEOF`,
      ],
    );
    expect((await call(made, "Edit", patch("gen/b.ts", "x"))).refusal).toContain("writing to gen/b.ts");
  });

  test("row 100: only what is certain is refused", () =>
    expectVerdicts(
      [
        "cd gen || exit 1; echo x > n.txt",
        "cd api && cd - && echo x > gen/n.txt",
        `cd /elsewhere && cd ${made.dir} && npm install`,
        "git commit -anm x",
      ],
      [
        "cd gen && wc -l a.ts > ~/n.txt",
        "cd gen && cd - && echo x > n.txt",
        "pushd gen; popd; echo x > n.txt",
        "cd gen && echo x > $TMPDIR/n.txt",
        "cd gen || echo x > n.txt",
        "cd gen > n.txt",
        "if false; then cd gen; fi; echo x > n.txt",
        "sh -c 'cd gen'; cd gen | cat; echo x > n.txt",
        "cd /elsewhere && npm install",
        'cd "$(mktemp -d)" && npm install',
        "npm --prefix /elsewhere install",
        "git commit -uno",
      ],
    ));

  test("row 101: a program is known by its name and through its runner, unless the guard is about the runner", async () => {
    await expectVerdicts(
      [
        ".venv/bin/pip install x",
        "python3 -m pip install x",
        "npm --prefix web install x",
        "npm --silent i x",
        "mypy .",
        "./gradlew publish",
      ],
      ["uv pip install x", "uv run mypy api", "npm run install"],
    );
    for (const command of ["uv run pytest", "python -m pytest -q", "uv run --frozen python -m pytest"])
      expect((await call(made, "Bash", { command })).context, command).toContain("Tests need the database.");
  });

  test("row 102: PowerShell's plain forms are read as PowerShell", () =>
    expectVerdicts(
      [
        "cd .\\web\\; npm install",
        "& npm install",
        "npm.cmd install",
        '& "C:\\Program Files\\nodejs\\npm.cmd" install',
        "Set-Location web; if ($?) { npm install }",
        "'x' | Out-File -Encoding utf8 .\\gen\\a.ts",
        "Copy-Item a.ts -Destination gen\\b.ts",
      ],
      [
        "@'\nIt's done.\nnpm install\n'@ | Set-Content notes.md",
        'git commit -m "a `"b`"; npm install"',
        "<#\nnpm install\n#>\nGet-Content gen\\a.ts > n.txt",
        "cd C:\\elsewhere; npm install",
      ],
      "PowerShell",
    ));

  test("row 106: a write of 20 MB is judged, as many lines or as one", async () => {
    for (const content of [`print("${"x".repeat(90)}")\n`.repeat(200_000), `print(1);${"x".repeat(20_000_000)}`])
      expect((await call(made, "Write", { file_path: "api/big.py", content })).refusal).toContain("no-print");
  });
});

test("row 103: guards, rules and capture hold in another worktree and inside a submodule", async () => {
  const made = await shop();
  for (const other of [join(tempDir(), "other"), join(made.dir, ".claude/worktrees/inner")]) {
    made.git("worktree", "add", "-q", "--detach", other);
    const write = (path, content) => call(made, "Write", { file_path: join(other, path), content });
    expect((await write("gen/a.ts", "x")).refusal).toContain("writing to gen/a.ts");
    expect((await call(made, "Bash", { command: `cd ${other} && npm i` })).refusal).toContain("pnpm");
    expect((await write("api/old.py", "print('old')\nlog(1)\n")).context).toContain("Use the logger.");
  }
  made.run(["config", "set", "capture.enabled", "true"]);
  const library = folder();
  library.git("init", "-q");
  library.commit();
  made.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.dir, "api/lib");
  const cwd = join(made.dir, "api/lib");
  const agent = session(made, { cwd });
  expect(agent.shell("echo x > ../../gen/a.ts")).toMatch(/^deny/);
  expect(agent.use("Write", { file_path: "a.py", content: "log(1)" })).toContain("Use the logger.");
  const said = {
    type: "user",
    cwd,
    sessionId: agent.id,
    message: { role: "user", content: "From now on, always use pnpm instead of npm for deploys on Fridays." },
  };
  library.write({ "t.jsonl": `${JSON.stringify(said)}\n` });
  agent.send("SessionEnd", { transcript_path: join(library.dir, "t.jsonl") });
  await expect.poll(() => made.run(["inbox"]).stdout, { timeout: 60_000, interval: 500 }).toContain("Fridays");

  made.git("clone", "-q", library.dir, "stranger");
  expect(session(made, { cwd: join(made.dir, "stranger") }).shell("npm i")).toBe("");
});

test("row 104: merged guards refuse on trunk and ahead of the local branch, and status says when there is no base", async () => {
  const made = await shop();
  const refusal = async () => (await call(made, "Bash", { command: "npm i" })).refusal;
  const problems = async () => JSON.stringify((await made.memory.status()).problems);
  made.git("branch", "-m", "trunk");
  expect(await refusal()).toContain("pnpm");
  expect(await problems()).not.toContain("only warn");
  made.git("branch", "-m", "work");
  expect(await refusal()).toBeUndefined();
  expect(await problems()).toContain("Guards only warn");

  made.git("update-ref", "refs/remotes/origin/main", "HEAD");
  made.git("switch", "-q", "--orphan", "main");
  made.commit("A local commit without the guards");
  made.git("switch", "-q", "work");
  expect(await refusal()).toContain("pnpm");
});

test("row 105: a guard's own rule in an export or an instruction file is no breach", async () => {
  const made = await shop({
    ...guarded("log", { text: "console\\.log" }, { summary: "Never call console.log.", commands: "[node]" }),
    ...guarded(
      "word",
      { text: "whitelist" },
      { title: "No whitelist", summary: "Never write whitelist.", paths: '["**/*.md"]' },
    ),
  });
  made.git("switch", "-qc", "work");
  made.write({ "web/AGENTS.md": "Use the logger, not console.log.\n" });
  expect(made.run(["export", "agents-md", "cursor", "claude-code"]).stderr).toBe("");
  expect(made.read("AGENTS.md")).toContain("whitelist");
  expect((await made.memory.check({})).findings).toEqual([]);
  made.write({ "a.js": "console.log(1)\n", "web/AGENTS.md": "Add it to the whitelist.\n" });
  expect((await made.memory.check({})).findings.map(({ path }) => path).sort()).toEqual(["a.js", "web/AGENTS.md"]);
});
