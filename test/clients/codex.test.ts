import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CLI, folder } from "../support/project.js";
import { codex, codexInCodeMode } from "./codex.js";
import { CORRECTION, LESSON, mockModel } from "./mock-model.js";
import { sandbox } from "./sandbox.js";

const tool = (name, input) => [{ namespace: "mcp__memrepo", name }, input];
// Its login shell has a PATH of its own.
const inShell = (words) => codex.shell(`"${process.execPath}" "${CLI}" ${words}`);
const lastResult = ({ input }) => JSON.stringify(input.findLast(({ output }) => output).output);

describe.each([codex, codexInCodeMode])("codex with the model $model", (client) => {
  /** A project in which the user corrected Codex once, before memrepo was set up. */
  async function withPastSession() {
    const project = folder();
    project.git("init", "-q");
    const user = sandbox(project.dir, { commands: codex.command });
    await client.ask(user, { url: (await mockModel(client)).url, prompt: CORRECTION, project: project.dir });
    const { prompt } = JSON.parse(await user.memrepo("setup", "codex", "--json"));
    project.commit();
    return { project, user, prompt };
  }

  test("case 115: under workspace-write, setup's sentence leads from a past session to a kept lesson", async () => {
    const { project, user, prompt } = await withPastSession();
    const [, name, input] = /tool "(\w+)" with (.*\])/.exec(prompt);
    const answer = (request) =>
      tool("propose", { answers: /\bb[\da-f]{8}\b/.exec(lastResult(request))?.[0], candidates: [LESSON] });
    const steps = [
      inShell("capture --from codex"),
      tool(name, JSON.parse(`{${input}}`)),
      answer,
      inShell("inbox"),
      tool("keep", { ids: ["C1"] }),
      inShell("search payouts"),
      inShell("recall ledger"),
    ];
    const { url, requests } = await mockModel(client, { steps });
    await client.ask(user, { url, prompt, project: project.dir });

    expect(requests.slice(1).map(lastResult)).toEqual(
      [
        "use memrepo's MCP tools",
        CORRECTION,
        "waits as C1",
        LESSON.summary,
        "Kept: C1",
        LESSON.summary,
        LESSON.summary,
      ].map((text) => expect.stringContaining(text)),
    );
    expect(project.read(project.git("status", "--porcelain", "-uall").slice(3))).toContain(LESSON.summary);
  });

  test("case 116: as model.command it starts none of the user's MCP servers, and has no web search", async () => {
    const { project, user } = await withPastSession();
    const { url, requests, briefs } = await mockModel(client, { lessons: [LESSON] });
    const mark = join(user.home.dir, "started");
    const more = `[mcp_servers.own]\ncommand = "touch"\nargs = ["${mark}"]\n`;
    client.configure(user, { url, project: project.dir, more });
    await user.memrepo("capture", "--from", "codex");
    await user.memrepo("config", "set", "model.command", "codex");
    await user.run([process.execPath, CLI, "distill"], { MOCK_KEY: "dummy" });

    expect(await user.memrepo("inbox")).toContain(LESSON.summary);
    const hasSearch = () => /"type":"web_search|web__run/.test(JSON.stringify([...requests, ...briefs]));
    expect([existsSync(mark), hasSearch()]).toEqual([false, false]);

    // The same settings start the server in a session of the user's own. Code mode has no search with a mock provider.
    await user.run([...codex.command.codex, "exec", "Go on."], { MOCK_KEY: "dummy" });
    expect([existsSync(mark), hasSearch()]).toEqual([true, client === codex]);
  });
});
