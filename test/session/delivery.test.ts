import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { note, project } from "../support/project.js";
import { session } from "../support/session.js";

const ALWAYS = "Write commit subjects in the imperative.";
const SQL = "Migrations only ever go forwards.";
const RULE_FILES = {
  "AGENTS.md": `- ${ALWAYS}\n`,
  ".claude/rules/db.md": `---\npaths:\n  - "db/**"\n---\n- **About sql:** ${SQL}\n`,
  ".github/instructions/db.instructions.md": `---\napplyTo: "db/**"\n---\n- ${SQL}\n`,
};
const READ = { tool: { read: ["db/001.sql"] } };

async function shop(memories = {}, files = {}) {
  const made = await project({
    "core/rule.md": note({ id: "rule", layer: "core", summary: ALWAYS }),
    "learnings/sql.md": note({ id: "sql", summary: SQL, paths: '["db/**"]', commands: "[migrate]" }),
    ...memories,
  });
  made.write({ "db/001.sql": "select 1;\n", ...files });
  made.commit();
  let sessions = 0;
  function open(agent = "claude-code", always = {}) {
    const id = `s${sessions++}`;
    return async (kind, fields = {}) =>
      (await made.memory.hook({ kind, agent, session: id, ...always, ...fields })).context;
  }
  return { ...made, open };
}

const linesOf = (name, count) => Array.from({ length: count }, (_, at) => `${name}${at}号 ${"规则".repeat(20)}。`);
const namesIn = (text) => text.match(/[a-z]+\d+号/g);

/** The replies to idle prompts and calls that trigger nothing, for as long as more is said to follow. */
async function drain(tell, first) {
  const replies = [first];
  const calls = [["prompt", { prompt: "ok" }], ["before-tool", { tool: { command: "true" } }], ["before-tool"]];
  while (replies.at(-1).includes("More rules follow")) replies.push(await tell(...calls[(replies.length - 1) % 3]));
  for (const call of calls) expect(await tell(...call)).toBe("");
  expect(Math.max(...replies.map((reply) => Buffer.byteLength(reply)))).toBeLessThanOrEqual(9500);
  return replies;
}

test("all of Ring 0 comes whole and in order: to a session, to a subagent, and after compaction", async () => {
  const bodies = [linesOf("a", 40), linesOf("b", 40), linesOf("c", 150), [linesOf("d", 90).join(" ")]];
  const { open } = await shop(
    Object.fromEntries(bodies.map((lines, at) => [`core/r${at}.md`, note({ id: `r${at}` }, lines.join("\n"))])),
  );
  const tell = open();
  const below = open("claude-code", { subagent: "a1" });
  const afterCompaction = async () => (await tell("stop", { source: "compact" })) + (await tell("before-tool"));
  for (const [who, begin] of [
    [tell, () => tell("start")],
    [below, () => below("subagent")],
    [tell, afterCompaction],
  ]) {
    const replies = await drain(who, await begin());
    expect(namesIn(replies.join(""))).toEqual(namesIn(bodies.join()));
    expect(replies.some((reply) => bodies[1].every((line) => reply.includes(line)))).toBe(true);
    expect(replies.join("")).toMatch(/\(r2, continued\).*imperative/s);
    expect(replies.slice(1).join("")).not.toMatch(/propose|by title/);
  }
});

test("a start that fires twice is answered once, and the rest still follows", async () => {
  const lines = linesOf("a", 150);
  const tell = (await shop({ "core/long.md": note({ id: "long" }, lines.join("\n")) })).open("codex");
  const first = await tell("start", { source: "resume" });
  expect(await tell("start", { source: "compact" })).toBe("");
  expect(namesIn((await drain(tell, first)).join(""))).toEqual(namesIn(lines.join()));
});

test("a file's rules that do not fit their reply come with the next calls, unless they are retired meanwhile", async () => {
  const scoped = (id, more = {}) => note({ id, paths: '["db/**"]', ...more }, linesOf(id, 60).join("\n"));
  const { open, writeMemories } = await shop(
    Object.fromEntries(["a", "b", "c"].map((id) => [`learnings/${id}.md`, scoped(id)])),
  );
  const tell = open();
  const first = await tell("before-tool", READ);
  writeMemories({ "learnings/b.md": scoped("b", { status: "deprecated" }) });
  expect(namesIn((await drain(tell, first)).join(""))).toEqual(namesIn([linesOf("a", 60), linesOf("c", 60)].join()));
});

test("a memory that a prompt's words brought as a summary still comes whole at its file", async () => {
  const fields = { id: "long", summary: "Refund rounding uses integer cents.", paths: '["db/**"]' };
  const tell = (await shop({ "learnings/long.md": note(fields, linesOf("a", 60).join("\n")) })).open();
  expect(await tell("prompt", { prompt: "refund rounding" })).toContain("(more in long)");
  expect(namesIn(await tell("before-tool", READ))).toHaveLength(60);
});

test("with no session to go on in, what does not fit is counted", async () => {
  const { open } = await shop({ "core/z.md": note({ id: "z" }, linesOf("a", 150).join("\n")) });
  expect(await open("codex", { session: undefined })("start")).toMatch(/1 more left out/);
});

test("case 74: hooks never give a rule that loads only on request", async () => {
  const fields = { summary: "Refund rounding uses integer cents.", ring: 2 };
  const { open } = await shop({ "learnings/a.md": note({ id: "asked", paths: '["db/**"]', ...fields }) });
  const tell = open();
  const told = [
    await tell("start"),
    await tell("prompt", { prompt: "refund rounding" }),
    await tell("before-tool", READ),
  ];
  expect(told.join("")).not.toMatch(/cents|asked/);
});

test.each(["claude-code", "copilot"])(
  "case 85: %s gets a rule file's rule wherever it did not read a file",
  async (agent) => {
    const { open } = await shop({}, RULE_FILES);
    for (const [kind, fields] of [
      ["before-tool", { tool: { command: "migrate up" } }],
      ["before-tool", { tool: { command: "cat db/001.sql" } }],
      ["prompt", { prompt: "see db/001.sql" }],
    ]) {
      const tell = open(agent);
      expect(await tell("start")).not.toContain(ALWAYS);
      expect(await tell("before-tool", READ)).not.toMatch(/imperative|forwards/);
      expect(await tell(kind, fields)).toContain(SQL);
    }
    for (const tool of [{ edits: [{ path: "db/002.sql", after: "" }] }, { read: ["db/none.sql"] }])
      expect(await open(agent)("before-tool", { tool })).toContain(SQL);
  },
);

test.each([
  ["a CLAUDE.local.md", "claude-code", { "CLAUDE.local.md": "Mine.\n" }],
  ["claudeMdExcludes", "claude-code", { ".claude/settings.local.json": '{"claudeMdExcludes":["**/AGENTS.md"]}' }],
  ["an import in a code block", "claude-code", { "CLAUDE.md": "```\n@AGENTS.md\n```\n" }],
  ["a comment", "claude-code", { "AGENTS.md": `<!--\n${ALWAYS}\n-->\n` }],
  ["a file past 32 KiB", "codex", { "AGENTS.md": `${"Filler.\n".repeat(4096)}${ALWAYS}\n` }],
  ["a longer rule", "codex", { "AGENTS.md": `Never ${ALWAYS}\n` }],
  ["a host that was never tried", "cursor", {}],
])("case 85: Ring 0 is given in spite of AGENTS.md, with %s", async (_, agent, files) => {
  expect(await (await shop({}, { ...RULE_FILES, ...files })).open(agent)("start")).toContain(ALWAYS);
});

test("case 85: subagents, VS Code and a resumed session get what AGENTS.md says", async () => {
  const made = await shop({}, RULE_FILES);
  const { raw, start, send } = session(made);
  const told = [
    raw({ sessionId: "p", timestamp: 1, agentName: "explore", agentId: "a1" }).additionalContext,
    raw({ hookEventName: "SessionStart", sessionId: "v", timestamp: "t" }).additionalContext,
    send("SubagentStart", { agent_id: "a2", agent_type: "Plan" }),
    start("resume"),
  ];
  for (const context of told) expect(context).toContain(ALWAYS);
});

test("a rule is held back only while the host's file has its very text", async () => {
  const rule = (glob) => `Never edit ${glob} by hand.`;
  const made = await shop({ "core/gen.md": note({ id: "gen", summary: rule("gen/**") }) }, RULE_FILES);
  for (const glob of ["gen/**", "gen/*", "gen/"]) {
    made.write({ "AGENTS.md": `\uFEFF# Shop\r\n\r\n* ${rule(glob).replace(" by", "\r\n  by")}\r\n` });
    expect((await made.open("codex")("start")).includes("Never edit"), glob).toBe(glob !== "gen/**");
  }
  const tell = made.open();
  await tell("start");
  const later = new Date(Date.now() + 60_000);
  utimesSync(join(made.dir, ".claude/rules/db.md"), later, later);
  expect(await tell("before-tool", READ)).toContain(SQL);
});
