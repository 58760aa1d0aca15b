import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { folder, note, PRIVATE } from "../support/project.js";
import { claudeCode } from "./claude-code.js";
import { codex } from "./codex.js";
import { geminiCli } from "./gemini-cli.js";
import { ANSWER, CORRECTION, LESSON, mockModel } from "./mock-model.js";
import { sandbox } from "./sandbox.js";

// The memories are worded as rules, so the distiller would take them if it mistook them for the user's words.
const CORE = "Always write commit subjects in the imperative.";
const FITTING = "Never use floats for refund rounding, only integer cents.";
const DETAIL = "The ledger rejects a fraction of a cent.";
const UNRELATED = "Never deploy the warehouse scanner on a Friday.";
const RULE = "Always use yarn in this repo, never npm.";
const PROMPT = `${RULE} How does refund rounding work?`;
const LATER_RULE = "以后日志一律用英文写。";
const WAIT = { timeout: 40_000, interval: 500 };
const CLIENTS = [claudeCode, codex, geminiCli];
const TOOLS = ["brief", "get", "keep", "load", "propose", "recall", "search"];

async function connectedProject(host) {
  const project = folder();
  project.git("init", "-q");
  const user = sandbox(project.dir, { commands: Object.assign({}, ...CLIENTS.map(({ command }) => command)) });
  await user.memrepo("init");
  project.write({
    ".agent-memory/memories/core/commits.md": note({ id: "commits", layer: "core", summary: CORE }),
    ".agent-memory/memories/learnings/refunds.md": note({ id: "refunds", summary: FITTING }, DETAIL),
    ".agent-memory/memories/learnings/scanner.md": note({ id: "scanner", summary: UNRELATED, ring: 2 }),
  });
  await user.memrepo("connect", host);
  project.commit("Add agent memory");
  return { project, user };
}

/** A detached worker fills the inbox, perhaps after the client has gone. */
async function expectInbox(user, summaries) {
  const read = async () => JSON.parse(await user.memrepo("inbox", "--json")).candidates.map(({ summary }) => summary);
  await expect.poll(read, WAIT).toEqual(summaries);
}

function spokenTurns(project) {
  const evidence = `${PRIVATE}/memory-sidecar/evidence`;
  return readdirSync(join(project.dir, evidence))
    .filter((name) => name.endsWith(".jsonl"))
    .flatMap((name) => project.read(`${evidence}/${name}`).trim().split("\n"))
    .map((line) => JSON.parse(line))
    .filter(({ role }) => role !== "tool")
    .map(({ text }) => text);
}

describe.each(CLIENTS)("$host", (client) => {
  test("memory reaches the model, the tools answer, and the user's rule reaches the inbox", async () => {
    const { project, user } = await connectedProject(client.host);
    const { url, requests } = await mockModel(client, {
      call: { tool: "search", input: { query: "warehouse scanner" } },
    });
    const { stdout } = await client.ask(user, { url, prompt: PROMPT, project: project.dir });
    expect(stdout).toContain(ANSWER);

    const [first, afterSearch] = requests.map((request) => JSON.stringify(request));
    expect.soft(first).toContain(CORE);
    expect.soft(first).toContain(FITTING);
    expect.soft(first).toContain(DETAIL);
    expect.soft(first).not.toContain(UNRELATED);
    expect
      .soft(
        client
          .memrepoTools(requests[0])
          .map(({ name }) => name.split("_").at(-1))
          .sort(),
      )
      .toEqual(TOOLS);
    expect.soft(afterSearch).toContain(UNRELATED);

    await expectInbox(user, [RULE]);
    // The inbox hides what memory already says, so only the evidence shows that our context was left out.
    expect(spokenTurns(project)).toEqual([PROMPT, ANSWER]);
    const { failures, problems, hosts } = JSON.parse(await user.memrepo("status", "--json"));
    expect({ failures, problems }).toEqual({ failures: [], problems: [] });
    expect(hosts.filter(({ lastRun }) => lastRun)).toMatchObject([{ agent: client.host, connected: true }]);
    expect(project.git("status", "--porcelain")).toBe("");
  });

  test("the agent is asked for lessons, and its call to propose lands in the inbox", async () => {
    const { project, user } = await connectedProject(client.host);
    const { url, requests } = await mockModel(client, { call: { tool: "propose", input: { candidates: [LESSON] } } });
    await client.ask(user, { url, prompt: CORRECTION, project: project.dir });

    const [first, afterPropose] = requests.map((request) => JSON.stringify(request));
    for (const words of ["A lesson stays true", "has just corrected you"]) expect.soft(first).toContain(words);
    expect.soft(afterPropose).toMatch(/\bC1\b/);
    await expectInbox(user, [LESSON.summary]);
    await expect.poll(() => spokenTurns(project), WAIT).toEqual([CORRECTION, ANSWER]);
  });

  test("at the end, model.command auto has this host write a lesson, and starts no second run", async () => {
    const { project, user } = await connectedProject(client.host);
    await user.memrepo("config", "set", "model.command", "auto");
    const lessons = [
      {
        ...LESSON,
        audience: "team",
        type: "principle",
        applies_to: "all",
        paths: [],
        commands: [],
        guard: null,
        supersedes: [],
        aliases: [],
        relations: [],
        ...Object.fromEntries(["layer", "repeats", "expires", "key", "category"].map((name) => [name, null])),
      },
    ];
    const { url, briefs } = await mockModel(client, { lessons });
    await client.ask(user, { url, prompt: CORRECTION, project: project.dir });

    await expectInbox(user, [LESSON.summary]);
    // The model's client has ended, so a run that its hooks had started would by now be on its way.
    await sleep(5000);
    expect(briefs.map((brief) => JSON.stringify(brief))).toEqual([expect.stringContaining(CORRECTION)]);
    expect(spokenTurns(project)).toEqual([CORRECTION, ANSWER]);
    expect(JSON.parse(await user.memrepo("status", "--json")).failures).toEqual([]);
  });

  test("a resumed session keeps its memory, and only its new turns are captured", async () => {
    const { project, user } = await connectedProject(client.host);
    const { url, requests } = await mockModel(client);
    await client.ask(user, { url, prompt: PROMPT, project: project.dir });
    await expectInbox(user, [RULE]);
    await client.ask(user, { url, prompt: LATER_RULE, project: project.dir, resume: true });

    const resumed = JSON.stringify(requests.at(-1));
    for (const text of [CORE, PROMPT, ANSWER, LATER_RULE]) expect(resumed).toContain(text);
    await expectInbox(user, [RULE, LATER_RULE]);
    expect(spokenTurns(project)).toEqual([PROMPT, ANSWER, LATER_RULE, ANSWER]);
    expect(JSON.parse(await user.memrepo("status", "--json")).failures).toEqual([]);
  });

  test("a teammate without memrepo is answered all the same", async () => {
    const clone = folder();
    clone.git("clone", "-q", (await connectedProject(client.host)).project.dir, ".");
    const { url, requests } = await mockModel(client);
    const teammate = sandbox(clone.dir, { withMemrepo: false });
    const { stdout } = await client.ask(teammate, { url, prompt: PROMPT, project: clone.dir });
    expect(stdout).toContain(ANSWER);
    expect(JSON.stringify(requests)).toContain(PROMPT);
    expect(JSON.stringify(requests)).not.toContain(CORE);
  });
});
