import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { CLI, folder, project } from "../support/project.js";

const SKILLS = new URL("../../skills/", import.meta.url);
const IN_ORDER_OF_USE = ["post-collaboration-distillation", "memory-commit", "memory-recall"];
const read = (name) => readFileSync(new URL(`${name}/SKILL.md`, SKILLS), "utf8").replaceAll("\r\n", "\n");

test("each skill is in the Agent Skills format, with a contract and an example", () => {
  expect(readdirSync(SKILLS).sort()).toEqual(IN_ORDER_OF_USE.toSorted());
  for (const name of IN_ORDER_OF_USE) {
    const [, header = "", body = ""] = /^---\n(.*?)\n---\n(.*)$/s.exec(read(name)) ?? [];
    expect(parse(header)).toEqual({ name, description: expect.stringMatching(/^.{1,1024}$/), license: "MIT" });
    expect(name).toMatch(/^(?=.{1,64}$)[a-z0-9]+(?:-[a-z0-9]+)*$/);
    expect(body).toMatch(/## Contract\n.*## Example\n.*```sh\n/s);
    expect(body.split("\n").length).toBeLessThan(60);
  }
});

test.skipIf(process.platform === "win32")("their commands take a lesson from a session to a branch", async () => {
  const repo = await project();
  const remote = folder();
  remote.git("init", "-q", "--bare");
  repo.git("remote", "add", "origin", remote.dir);
  repo.git("push", "-q", "origin", "HEAD");
  remote.write({ "chat.json": JSON.stringify([{ role: "user", content: "Why were two refunds paid yesterday?" }]) });
  await repo.memory.capture(`${remote.dir}/chat.json`);

  const [distilled, committed, recalled] = IN_ORDER_OF_USE.map((name) => {
    const commands = [...read(name).matchAll(/^```sh\n(.*?)^```/gms)].map(([, block]) => block).join("");
    const script = `memrepo() { "$NODE" "$CLI" "$@" 2>&1; }\n${commands}`;
    const env = { ...process.env, NODE: process.execPath, CLI };
    const { status, stdout } = spawnSync("sh", ["-ec", script], { cwd: repo.dir, env, encoding: "utf8" });
    expect(status, stdout).toBe(0);
    return stdout;
  });
  expect(distilled).toMatch(/Item 1, added: .*C1.*Item 2, added: .*C2/s);
  expect(committed).toMatch(/Accepted: C1\nRejected: C2/);
  const branch = remote.git("for-each-ref", "--format=%(refname)", "refs/heads/memory");
  expect(remote.git("grep", "ledger service", branch)).toContain("memories/learnings/");
  expect(recalled).toMatch(/Backfill the March refunds.*two refunds paid/s);
});
