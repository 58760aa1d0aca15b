import { expect, test } from "vitest";
import { project } from "../../support/project.js";

async function withGuide(more = "") {
  const repo = await project();
  repo.write({
    "AGENTS.md": `# Guide

- Use **pnpm** to install packages.
- The API listens on port 3000. Refunds round half to even.
- 金额一律用整数分存储。

Never:

- Commit the lock file by hand.
${more}`,
    "api/AGENTS.md": "Handlers validate their input with zod.\n",
  });
  repo.commit();
  return repo;
}

test("add writes nothing that an instruction file states, and names the line", async () => {
  const { memory, git, run } = await withGuide();
  for (const [text, target, path] of [
    ["Use `pnpm` to install packages", "AGENTS.md:3"],
    ["Refunds round half to even.", "AGENTS.md:4"],
    ["金额一律用整数分存储。", "AGENTS.md:5"],
    ["Handlers validate their input with zod.", "api/AGENTS.md:1", "api/v2/**"],
  ])
    expect(await memory.add(text, { path })).toMatchObject({ decision: "revalidate", written: false, target });
  expect(run(["add", "Refunds round half to even."])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Nothing written.\nAGENTS.md:4 says this already"),
  });
  expect(git("status", "--porcelain")).toBe("");
});

test.each([
  ["The API listens on port 4100.", {}, "It is similar to AGENTS.md:4"],
  ["Handlers validate their input with zod.", {}, "api/AGENTS.md:1 says the same for api/**"],
  ["Commit the lock file by hand.", {}, '"Never: Commit the lock file by hand."'],
  ["Use pnpm to install packages.", { keepBoth: true }, "AGENTS.md:3"],
  ["Use pnpm to install packages.", { command: "npm install" }, "AGENTS.md:3"],
  ["Use pnpm to install packages.\n\nThe mirror refuses npm.", {}, "AGENTS.md:3"],
])("add keeps %j %j, which is no plain repeat, and names the line", async (text, options, reason) => {
  const { memory } = await withGuide();
  expect(await memory.add(text, options)).toMatchObject({ written: true, reasons: [expect.stringContaining(reason)] });
});

test("the inbox names the line, judges again when the file changes, and promotes no repeat", async () => {
  const { memory, write } = await withGuide();
  const candidates = ["Refunds round half to even.", "The API listens on port 4100."].map((summary) => ({
    summary,
    why: "Agreed with finance",
  }));
  expect((await memory.distill({ candidates })).candidates).toMatchObject([
    { decision: "revalidate", target: "AGENTS.md:4" },
    { decision: "add", reasons: [expect.stringContaining("It is similar to AGENTS.md:4")] },
  ]);
  write({ "AGENTS.md": "Refunds round half to even.\n" });
  expect((await memory.inbox()).candidates).toMatchObject([{ target: "AGENTS.md:1" }, { reasons: [] }]);
  await memory.promote({ here: true });
  expect((await memory.list()).memories.filter(({ layer }) => layer === "learnings")).toMatchObject([
    { summary: "The API listens on port 4100." },
  ]);
});

test("a brief lists the rules nearest to the session with their lines, within its budget", async () => {
  const filler = Array.from({ length: 300 }, (_, at) => `Service ${at} keeps its own queue of jobs.\n`);
  const { dir, memory, write } = await withGuide(`\n${filler.join("\n")}`);
  write({
    "talk.jsonl": `${JSON.stringify({ role: "user", content: "Why does this handler not validate with zod?" })}\n`,
  });
  await memory.capture(`${dir}/talk.jsonl`);
  const { text } = await memory.distill({ brief: true });
  const rules = text.slice(text.indexOf("# Known from"), text.indexOf("# Sessions"));
  expect(rules).toContain("- api/AGENTS.md:1: Handlers validate their input with zod.");
  expect(rules).toMatch(/\d+ more are not shown/);
  expect(rules.length).toBeLessThan(7000);
});
