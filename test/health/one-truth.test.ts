import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { whatIsTold } from "../../src/read/load/told.js";
import { note, PRIVATE, project } from "../support/project.js";
import { runs } from "../support/property.js";

const FILES = ["server/src/routes/a.ts", "server/db/b.sql", "web/c.ts"];

async function pageData(memory, options = {}) {
  const html = readFileSync((await memory.report(options)).path, "utf8");
  return JSON.parse(/id="data">(.*?)<\/script>/s.exec(html)[1]);
}

async function store(rules) {
  const made = await project();
  made.write(Object.fromEntries(FILES.map((file) => [file, "a\n"])));
  made.write({ ".agent-memory/config.yaml": "extends: [shared]\n", "shared/memories/core/README.md": "# Core\n" });
  for (const [at, { root = ".agent-memory", layer = "learnings", ...fields }] of rules.entries())
    made.write({ [`${root}/memories/${layer}/r${at}.md`]: note({ id: `r${at}`, layer, ...fields }, `Whole r${at}.`) });
  made.commit();
  return made;
}

/** What the hooks give in full, by the counts that they keep, at the start and at an edit. */
async function toldByHooks({ memory, dir, read }, agent, file) {
  const session = `${agent}-${FILES.indexOf(file)}`;
  await memory.hook({ kind: "start", agent, session, cwd: dir });
  await memory.hook({ kind: "before-tool", agent, session, cwd: dir, tool: { edits: [{ path: file, after: "b" }] } });
  const uses = read(`${PRIVATE}/memory-sidecar/indexes/hooks/uses.jsonl`)
    .trim()
    .split(/\n+/)
    .map((line) => JSON.parse(line));
  return [...new Set(uses.flatMap((use) => (use.session === session ? Object.keys(use.given) : [])))];
}

const rule = fc.record({
  root: fc.constantFrom(".agent-memory", ".agent-memory", "shared"),
  layer: fc.constantFrom("core", "platform", "learnings", "learnings", "learnings"),
  applies_to: fc.constantFrom("all", "all", "codex", "claude-code"),
  paths: fc.constantFrom(undefined, undefined, '["server/**", "!server/db"]', '["*.ts"]', "[web]", '["gone/**"]'),
  commands: fc.constantFrom(undefined, undefined, "[npm test]", "[deploy]"),
  cites: fc.constantFrom(undefined, undefined, `[{ path: ${FILES[1]} }]`),
  ring: fc.constantFrom(undefined, undefined, undefined, 1, 2),
  status: fc.constantFrom("active", "active", "active", "draft"),
  expires: fc.constantFrom(undefined, undefined, undefined, "2020-01-15"),
});

test("the hooks, list --path and the page name the same rules, and status and the page the same problems", async () => {
  const stores = fc.array(rule, { minLength: 20, maxLength: 30 });
  const property = fc.asyncProperty(stores, fc.constantFrom("codex", "claude-code"), async (rules, agent) => {
    const made = await store(rules);
    const page = await pageData(made.memory, { private: true });
    expect(page.problems).toEqual((await made.memory.status()).problems);
    const active = page.memories.filter(({ status }) => status === "active");
    for (const file of FILES) {
      const listed = (await made.memory.list({ path: file, agent })).memories.map(({ id, why }) => [id, why]);
      const onPage = whatIsTold(active, { agent, files: [file], isEdit: true });
      expect(onPage.map(({ rule, why }) => [rule.id, why])).toEqual(listed);
      expect((await toldByHooks(made, agent, file)).sort()).toEqual(listed.map(([id]) => id).sort());
    }
  });
  await fc.assert(property, { ...runs(3), endOnFailure: true });
});

test("row 109: list --path says in order what one agent is told, and why", async () => {
  const made = await store([
    { commands: "[npm test]" },
    { paths: '["server/**"]', root: "shared" },
    {},
    { layer: "core" },
    { layer: "platform", applies_to: "cursor" },
    { paths: '["web/**"]' },
  ]);
  made.write({ "AGENTS.md": "Use tabs.\n", "GEMINI.md": "Use spaces.\n" });
  made.commit();
  const { memories } = made.json(["list", "--path", FILES[0], "--agent", "codex"]);
  expect(memories).toMatchObject([
    { path: "AGENTS.md", why: "instructions" },
    { id: "r3", why: "always" },
    { id: "r2", why: "start" },
    { id: "r1", why: "path", origin: "shared" },
    { id: "r0", why: "edit" },
  ]);
  expect(await toldByHooks(made, "codex", FILES[0])).toEqual(["r3", "r2", "r1", "r0"]);
});

test("row 107: status, stats, the page and the CI summary name the same problems, less what is private", async () => {
  const summary = (at) => `Rule ${at} says ${"a great deal about very little, ".repeat(9)}and ends.`;
  const many = Array.from({ length: 33 }, (_, at) => ({
    layer: "platform",
    applies_to: "codex",
    summary: summary(at),
  }));
  const made = await store([{ expires: "2020-01-15" }, { paths: '["gone/**"]' }, ...many]);
  await made.memory.export("claude-code");
  made.writeMemories({ "core/new.md": note({ id: "new", layer: "core" }) });
  made.commit();
  expect((await made.memory.status()).problems.map(({ kind }) => kind)).toContain("drift");
  made.writeMemories({ "core/broken.md": "---\nid: [\n---\n" });
  made.commit();
  made.write({
    [`${PRIVATE}/memory-sidecar/sessions/inbox/C1.json`]: "{",
    [`${PRIVATE}/personal_memory/oolong.md`]: "---\nid: [\n---\n",
  });

  const { problems } = await made.memory.status();
  expect(problems.map(({ kind }) => kind)).toEqual(
    expect.arrayContaining(["unreadable", "inbox", "ring-zero", "dead-glob", "overdue"]),
  );
  expect((await made.memory.stats()).problems).toEqual(problems);
  const team = problems.filter(({ message }) => !/oolong|C1/.test(message));
  expect(team).toHaveLength(problems.length - 2);
  expect((await pageData(made.memory)).problems).toEqual(team);
  const rows = made.run(["status", "--team"]).stdout.trim().split("\n").slice(4);
  expect(rows.map((row) => /`([^`]+)` \|$/.exec(row)[1])).toEqual(team.map(({ fix }) => fix));

  made.writeMemories({ "learnings/unsaid.md": note({ id: "unsaid", paths: "[gone]" }) });
  expect(JSON.stringify((await pageData(made.memory)).problems)).not.toContain("unsaid");
});
