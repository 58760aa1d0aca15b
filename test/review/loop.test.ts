import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { CLI, folder, project } from "../support/project.js";
import { session } from "../support/session.js";

const QUOTE = "send it through the ledger, the direct write paid twice";
const LESSON = { summary: "Refunds go through the ledger service.", why: "A double payment.", quote: QUOTE };

test("a correction costs its author no step, and a teammate gets it for one yes and the usual pull request", async () => {
  const remote = folder();
  remote.git("clone", "-q", "--bare", (await project()).dir, ".");
  const [author, mate] = [folder(), folder()];
  for (const clone of [author, mate]) clone.git("clone", "-q", remote.dir, ".");
  const agent = new Client({ name: "claude-code", version: "1" });
  const env = process.env as Record<string, string>;
  await agent.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], cwd: author.dir, env }),
  );
  onTestFinished(() => agent.close());
  const teammateIsTold = () => {
    mate.git("pull", "-q");
    return session(mate).start();
  };
  /** All that the author does after the correction goes through here. */
  const steps = [];
  const step = (name, action) => {
    steps.push(name);
    return action();
  };

  author.git("switch", "-qc", "refunds");
  author.write({ "refund.ts": "ledger.refund();\n" });
  session(author).ask(`No, ${QUOTE}.`);
  await agent.callTool({ name: "propose", arguments: { candidates: [LESSON] } });
  expect([steps, session(author).start()]).toEqual([[], expect.stringContaining(LESSON.summary)]);
  expect(teammateIsTold()).not.toContain(LESSON.summary);

  await step("yes", () => agent.callTool({ name: "keep", arguments: { ids: ["C1"] } }));
  expect(session(author).start().split(LESSON.summary)).toHaveLength(2);
  step("the usual pull request", () => {
    author.commit("Refund through the ledger");
    author.git("push", "-q", "origin", "refunds");
  });
  expect(remote.git("diff", "--name-only", "main", "refunds")).toMatch(/^\.agent-memory\S+\.md\nrefund\.ts$/);
  expect(remote.git("log", "-p", "refunds")).not.toContain(QUOTE);
  expect(teammateIsTold()).not.toContain(LESSON.summary);

  // The reviewer merges it.
  remote.git("update-ref", "refs/heads/main", "refunds");
  expect([steps, teammateIsTold()]).toEqual([
    ["yes", "the usual pull request"],
    expect.stringContaining(LESSON.summary),
  ]);
});
