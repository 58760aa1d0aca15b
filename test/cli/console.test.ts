import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import stringWidth from "string-width";
import { expect, onTestFinished, test, vi } from "vitest";
import { pressKey } from "../../src/cli/console/keys.js";
import { render } from "../../src/cli/console/render.js";
import { perform, readTab } from "../../src/cli/console/run.js";
import { INITIAL_STATE, TABS } from "../../src/cli/console/state.js";
import { CLI, folder, note, PRIVATE, project } from "../support/project.js";

const SCREEN = { columns: 80, rows: 24 };
const HAS_PTY = /util-linux/.test(spawnSync("script", ["--version"], { encoding: "utf8" }).stdout ?? "");
const MEMORIES = {
  "core/a.md": note({ id: "a", layer: "core", title: "Keep logs clean" }),
  "learnings/b.md": note({ id: "b", title: `退款原路退回 👩‍👩‍👧 ${"한국어とても長い".repeat(9)}` }),
  "learnings/c.md": note({ id: "c", title: '"Red \\e[31m\\x9b2J\\u202e alert"', summary: '"\\e]0;x\\a"' }),
};
const CANDIDATES = ["Always send refunds through the ledger service.", "Never deploy the API on a Friday."].map(
  (summary) => ({ summary, why: "The user said so." }),
);

/** The console's loop, with no terminal. */
async function drive(memory, edit = (_file) => {}) {
  const edited = [];
  const programs = {
    async edit(file) {
      edited.push(file);
      edit(file);
      return true;
    },
    open: async () => false,
  };
  let state = await readTab(memory, INITIAL_STATE);
  return {
    edited,
    lines: (screen = SCREEN, hasColour = false) => render(state, screen, hasColour),
    /** Presses keys by name, or types a character, and gives the screen. */
    async press(...names) {
      for (const name of names) {
        const key = name === "ctrl+o" ? { name: "o", ctrl: true } : { name, sequence: name.length === 1 ? name : "" };
        const { state: next, action } = pressKey(state, key, SCREEN);
        if (action?.kind === "close") return "closed";
        state = await readTab(memory, action ? await perform(memory, programs, next, action) : next);
      }
      return render(state, SCREEN, false).join("\n");
    },
  };
}

test("every tab fits every screen, and memory text brings no control character", async () => {
  const { memory } = await project(MEMORIES);
  await memory.distill({ candidates: CANDIDATES });
  const { press, lines } = await drive(memory);
  await press("down", "down");
  for (const tab of TABS) {
    expect(lines()[0]).toContain(`[${tab}]`);
    for (const columns of [1, 9, 41, 80]) {
      for (const rows of [1, 2, 5, 12]) {
        const plain = lines({ columns, rows });
        expect(plain).toHaveLength(rows);
        expect(plain.filter((line) => stringWidth(line) > columns || /[\p{Cc}\u202e]/u.test(line))).toEqual([]);
        expect(lines({ columns, rows }, true).map((line) => stripVTControlCharacters(line))).toEqual(plain);
      }
    }
    await press("right");
  }
  expect(
    lines()
      .slice(2, 5)
      .map((line) => stringWidth(line)),
  ).toEqual([80, 80, 80]);
});

test("a long list scrolls and filters, and Esc clears the filter before it closes", async () => {
  const many = Array.from({ length: 60 }, (_, index) => [`learnings/n${index}.md`, note({ id: `n${index}` })]);
  const { memory, root } = await project({ ...MEMORIES, ...Object.fromEntries(many) });
  const { press } = await drive(memory);
  expect(await press("end")).toMatch(/ > setup +\S+\.(?:md|yaml)/);
  expect(await press()).not.toContain("Keep logs clean");
  expect(await press("退", "款")).toMatch(/ > learnings +退款原路退回[\s\S]* 1\/1 /);
  expect(await press("ctrl+o")).toContain(join(root, "memories/learnings/b.md").slice(-50));
  expect(await press("x")).toContain("No file matches.");
  expect(await press("escape", "ctrl+o")).toContain("Keep logs clean");
  expect(await press("escape")).toBe("closed");
});

test("editing shows that file's findings, and keeps a broken file in the list", async () => {
  const { memory, root } = await project(MEMORIES);
  const { press, edited } = await drive(memory, (file) => appendFileSync(file, "\nSee [[nowhere]].\n"));
  expect(await press("return")).toMatch(/1 finding in memories\/core\/a\.md[\s\S]*nowhere/);
  expect(edited).toEqual([join(root, "memories/core/a.md")]);
  folder(root).write({ "memories/core/a.md": "---\nid: [\n---\n" });
  expect(await press("return")).toMatch(/ > core +a\.md +unreadable/);
});

test("generated files and files that have left the root are not opened", async () => {
  const { memory, root, write, dir } = await project(MEMORIES);
  write({ [`${PRIVATE}/memory-sidecar/sessions/day.md`]: "# Yesterday\n", "outside.md": "x" });
  const { press, edited } = await drive(memory);
  rmSync(join(root, "memories/core/a.md"));
  symlinkSync(join(dir, "outside.md"), join(root, "memories/core/a.md"));
  expect(await press("return")).toContain("no longer a file inside the root");
  expect(await press(..."yesterday", "return")).toMatch(/ > sessions[\s\S]*so it is read-only/);
  expect(edited).toEqual([]);
});

test("a switch is flipped for the user alone, in general or for one agent", async () => {
  const { memory, git } = await project();
  const { press } = await drive(memory);
  expect(await press("right", "right", "down", "return")).toMatch(/ > +○ off {2}Proactive recall/);
  await press("down", "down", "down", "down", "return");
  const switches = await memory.switches();
  expect([switches.all.recall, switches["claude-code"].recall, switches.codex.recall]).toEqual([false, true, false]);
  expect(git("status", "--porcelain")).toBe("");
});

test("with no opener, a folder's path is shown", async () => {
  const { memory, root } = await project();
  const screen = await (await drive(memory)).press("left", "left", "down", "return");
  expect(screen.replace(/\s/g, "")).toContain(`Thefolderis${join(root, "memories/core")}`);
});

test("the inbox promotes only after a yes, and only what it has shown", async () => {
  const { memory, git } = await project();
  await memory.distill({ candidates: CANDIDATES });
  const { press } = await drive(memory);
  expect(await press("left", "down", "return", "down", "return")).toContain("Promote 1 candidate and reject 1? (y/n)");
  await press("return");
  expect(git("branch", "--list", "memory/*")).toBe("");
  await memory.distill({ candidates: [{ summary: "Use pnpm for every install in this repository.", why: "Said." }] });
  expect(await press("return", "y")).toMatch(/Accepted: C1\s+Rejected: C2\s+Committed to memory\//);
  expect((await memory.status()).waiting).toEqual(["C3"]);
});

test("the inbox edits and rejects a candidate, and makes no branch for that", async () => {
  const { memory, git } = await project();
  await memory.distill({ candidates: CANDIDATES });
  const { press } = await drive(memory, (file) => appendFileSync(file, "\nIt keeps the books.\n"));
  expect(await press("left", "e")).toContain("Edited: C1");
  expect((await memory.show("C1")).body).toBe("It keeps the books.");
  expect(await press("down", "r")).toContain("Reject C2? (y/n)");
  expect(await press("y")).toContain("Rejected: C2");
  expect(await press("home", "return", "down", "return", "y")).toContain("Rejected: C1");
  expect(git("branch", "--list", "memory/*")).toBe("");
});

test("without a terminal it points to status", async () => {
  const { status, stderr } = (await project()).run(["console"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("memrepo status")]);
});

test.skipIf(!HAS_PTY)("in a real terminal, the editor gets its arguments and the terminal is restored", async () => {
  const name = "-a $(touch made) 'b'.md";
  const { dir, root } = await project({ [`core/${name}`]: note({ id: "a", layer: "core" }) });
  const editor = folder();
  editor.write({
    "my editor.sh": 'printf "%s\\n" "$@" > "$NOTES/args"; stty -g > "$NOTES/editing"; echo typing; read line',
  });
  const line =
    'trap : INT; stty -g > "$NOTES/before"; "$NODE" "$CLI" console; code=$?; stty -g > "$NOTES/after"; exit $code';
  const VISUAL = `sh "${editor.dir}/my editor.sh" --wait`;
  const env = {
    ...process.env,
    VISUAL,
    CLI,
    NODE: process.execPath,
    NOTES: editor.dir,
    SHELL: "/bin/sh",
    TERM: "xterm",
  };
  const child = spawn("script", ["-qec", line, "/dev/null"], { cwd: dir, env });
  onTestFinished(() => void child.kill());
  let output = "";
  child.stdout.on("data", (bytes) => (output += bytes));
  const seen = (text) => vi.waitFor(() => expect(output).toMatch(text), { timeout: 20_000 });

  await seen("[edit]");
  child.stdin.write("\r");
  await seen("typing");
  // This Ctrl+C ends the editor alone.
  child.stdin.write("\u0003");
  await seen(/ended with an error[\s\S]*findings? in memories/);
  child.stdin.write("\u001b[C");
  await seen("Ring 0");
  child.stdin.write("\u0003");
  expect(await once(child, "close")).toEqual([0, null]);
  expect(editor.read("args")).toBe(`--wait\n${join(root, "memories/core", name)}\n`);
  expect([editor.read("editing"), editor.read("after")]).toEqual([editor.read("before"), editor.read("before")]);
  expect(output.match(/\?1049[hl]/g)).toEqual(["?1049h", "?1049l", "?1049h", "?1049l"]);
});
