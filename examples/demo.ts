// The whole loop, from a transcript to the next session's context. Each step checks its own result.
import assert from "node:assert/strict";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Terminal } from "./terminal.js";

const ENGLISH_RULE = /idempotency key/;
const CHINESE_RULE = /对账文件必须用 GBK 编码导出/;
const TRAP = /treats a retry after a timeout as a new refund/;
const BAD_RULE = /skip the browser tests/i;
const NEXT_TASK = ["--agent", "claude-code", "--task", "retry a failed refund request"];

function runLoop(terminal: Terminal): void {
  terminal.heading("A ticket shop keeps its agents' memory in git");
  terminal.run("git", "init", "--initial-branch", "main");
  terminal.run("git", "add", ".");
  terminal.run("git", "commit", "--message", "Add the ticket shop");
  assert.match(terminal.show("memrepo", "list", "--layer", "core"), /Log the booking id/);

  terminal.heading("Capture a conversation as private evidence");
  assert.match(terminal.show("memrepo", "capture", "../transcript.jsonl"), /Captured 9 turns/);

  terminal.heading("Take the rules that were said in so many words");
  const candidates = terminal.show("memrepo", "distill").match(/^C\d+ .*/gm) ?? [];
  const unwanted = candidates.find((line) => BAD_RULE.test(line))?.split(" ")[0];
  assert.equal(candidates.length, 3, "The conversation states three rules.");
  assert.ok(unwanted, "The rule about browser tests should be a candidate.");

  terminal.heading(
    "An agent reads the brief, and writes the lesson that nobody spelt out (its answer is prepared here)",
  );
  const brief = JSON.parse(terminal.run("memrepo", "distill", "--brief", "--json")) as { id: string };
  assert.match(terminal.show("memrepo", "distill", "--candidates", "../answer.json", "--answers", brief.id), /as C4/);
  const lesson = terminal.show("memrepo", "show", "C4");
  assert.match(lesson, TRAP);
  assert.match(lesson, /took the retry for a new refund/);

  terminal.heading("Reject one, and commit the others to a branch for review");
  const diff = terminal.show("memrepo", "promote", "--reject", unwanted, "--reason", "Not a rule for the team");
  assert.match(diff, ENGLISH_RULE);
  assert.match(diff, CHINESE_RULE);
  assert.doesNotMatch(diff, BAD_RULE);
  assert.equal(terminal.run("git", "status", "--porcelain"), "", "The working tree should be untouched.");
  const beforeReview = terminal.run("memrepo", "load", ...NEXT_TASK);
  assert.match(beforeReview, /not yet reviewed.*idempotency key/, "The user's own words should work at once.");
  assert.doesNotMatch(beforeReview, TRAP, "The assistant's words should wait for review.");

  terminal.heading("Merge the branch, as a pull request would");
  const branch = terminal.run("git", "branch", "--list", "memory/*").trim();
  assert.match(terminal.show("git", "-c", "core.quotePath=false", "merge", branch), /4 files changed/);

  terminal.heading("Validate, as CI would");
  terminal.show("memrepo", "validate");

  terminal.heading("Search in Chinese");
  assert.match(terminal.show("memrepo", "search", "对账编码", "--limit", "1"), CHINESE_RULE);

  terminal.heading("The next session gets the new rule, with what else its task needs");
  const context = terminal.show("memrepo", "load", ...NEXT_TASK);
  assert.match(context, ENGLISH_RULE);
  assert.match(context, TRAP);
  assert.match(context, /Log the booking id/);
  assert.doesNotMatch(context, BAD_RULE);
}

function runCorrection(terminal: Terminal): void {
  const hook = (event: object): string => terminal.showWithInput(JSON.stringify(event), "memrepo", "hook");
  const attempt = (session_id: string): string =>
    hook({
      hook_event_name: "PreToolUse",
      session_id,
      tool_name: "Bash",
      tool_input: { command: "cd web && npm install left-pad" },
    });

  terminal.heading("An agent runs npm, the user corrects it, and the agent proposes the rule with a guard");
  terminal.run("git", "switch", "--create", "seat-map");
  assert.doesNotMatch(attempt("monday"), /deny/);
  const prompt = "no, we use pnpm here, npm makes a second lock file";
  hook({ hook_event_name: "UserPromptSubmit", session_id: "monday", prompt });
  assert.match(terminal.show("memrepo", "distill", "--candidates", "../correction.json"), /ask whether to keep it/);

  terminal.heading("The user does nothing, and their next session is told");
  assert.match(hook({ hook_event_name: "SessionStart", session_id: "tuesday" }), /with pnpm, never with npm/);

  terminal.heading(
    'The user says "keep it", and the agent puts it into the working tree (one with MCP calls keep instead)',
  );
  assert.match(terminal.show("memrepo", "promote", "C5", "--here"), /with pnpm, never with npm/);

  terminal.heading("It is merged with the user's own work, and from then on the mistake is refused for everyone");
  terminal.run("git", "add", ".");
  terminal.run("git", "commit", "--message", "Add the seat map");
  terminal.run("git", "switch", "main");
  terminal.run("git", "merge", "seat-map");
  assert.match(attempt("wednesday"), /"deny".*with pnpm, never with npm/);
}

const sandbox = mkdtempSync(join(tmpdir(), "memrepo-demo-"));
try {
  for (const name of ["project", "transcript.jsonl", "answer.json", "correction.json"]) {
    cpSync(new URL(name, import.meta.url), join(sandbox, name), { recursive: true });
  }
  const terminal = new Terminal(join(sandbox, "project"), sandbox);
  runLoop(terminal);
  runCorrection(terminal);
  console.log("\nEvery step gave the expected result.");
} finally {
  rmSync(sandbox, { recursive: true, force: true });
}
