import { join } from "node:path";
import { expect, test } from "vitest";
import { folder, note } from "../support/project.js";
import { claudeCode } from "./claude-code.js";
import { codex } from "./codex.js";
import { copilot } from "./copilot.js";
import { geminiCli } from "./gemini-cli.js";
import { installedPath } from "./install.js";
import { mockModel } from "./mock-model.js";
import { sandbox } from "./sandbox.js";

const OWN = "Always answer in short sentences.";
const TEAM = "Always write commit subjects in the imperative.";
const core = (id, summary) => ({ [`.agent-memory/memories/core/${id}.md`]: note({ id, layer: "core", summary }) });
const COPILOT = { copilot: [installedPath(`@github/copilot-linux-${process.arch}/copilot`)] };

test.each([claudeCode, codex, geminiCli, { ...copilot, command: COPILOT }])(
  "$host: the plugin brings the user's root to a subfolder, answers once beside a project's hooks, and is removed",
  async (client) => {
    const project = folder();
    project.git("init", "-q");
    project.write({ "src/a.txt": "a" });
    project.commit("Start");
    const user = sandbox(join(project.dir, "src"), { commands: client.command });
    const { url, requests } = await mockModel(client);
    const session = { url, prompt: "Hello", project: project.dir };
    // The client's settings are written once, since the plugin is registered in the same files.
    const write = (files) =>
      user.home.write(JSON.parse(JSON.stringify(files).replace("plugins = false", "plugins = true")));
    await client.ask({ home: { ...user.home, write }, run() {} }, session);
    async function timesHeard(cwd) {
      requests.length = 0;
      const run = (words, env) => user.run(["env", "-C", cwd, ...words], env);
      await client.ask({ home: { ...user.home, write() {} }, run }, session);
      return [OWN, TEAM].map((rule) => JSON.stringify(requests.at(-1)).split(rule).length - 1);
    }

    await user.memrepo("init", join(user.home.dir, ".agent-memory"));
    user.home.write(core("answers", OWN));
    await user.memrepo("connect", client.host, "--user");
    expect(await timesHeard(join(project.dir, "src"))).toEqual([1, 0]);
    expect(project.git("status", "--porcelain", "--ignored")).toBe("");

    await user.memrepo("init");
    project.write(core("commits", TEAM));
    await user.memrepo("connect", client.host);
    project.commit("Add agent memory");
    expect(await timesHeard(project.dir)).toEqual([1, 1]);

    await user.memrepo("connect", client.host, "--remove");
    await user.memrepo("connect", client.host, "--user", "--remove");
    expect(await timesHeard(project.dir)).toEqual([0, 0]);
  },
);
