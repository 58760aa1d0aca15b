import { expect, test } from "vitest";
import { SeenStatements } from "../../../src/read/recall/allocate.js";
import { note, project } from "../../support/project.js";

test.each([
  ["Never deploy the shop on Fridays.", "Deploy the shop on Fridays.", false],
  ["Retry a failed payment webhook at once.", "Do not retry a failed payment webhook at once.", false],
  ["The upload limit in MB is 500.", "The upload limit in MB is 50.", false],
  ["The request timeout is 1.5 s.", "The request timeout is 15 s.", false],
  ["Staging: the database is reset nightly.", "Production: the database is reset nightly.", false],
  ["不要在周五发布支付服务。", "在周五发布支付服务。", false],
  ["- Decided: Drain the `jobs` queue first. [[drain]]", "drain the jobs queue first", true],
  ["- 决定：发布前先清空队列。", "发布前先清空队列", true],
])("after %j, %j has been said: %s", (earlier, later, expected) => {
  const said = new SeenStatements();
  said.add(earlier);
  expect(said.hasStatement(later)).toBe(expected);
});

test("a memory keeps the headings and steps that it shares with another", async () => {
  const body = (when) => `## When not to apply\n\n${when}\n\n- Run the smoke tests first.`;
  const { memory } = await project({
    "learnings/a.md": note({ id: "a", summary: "Deploy the shop with the script." }, body("During a sale.")),
    "learnings/b.md": note({ id: "b", summary: "Deploy the docs by hand." }, body("On a holiday.")),
  });
  const { text } = await memory.recall("deploy");
  expect(text.match(/When not to apply|smoke tests/g)).toHaveLength(4);
});

test("a digest is never a bare heading, links only what has more, and names what it leaves out", async () => {
  const facts = ["alpha", "beta", "gamma", "delta", "omega"].map((id) => [
    id,
    `The ${id} shard ${"is big and ".repeat(8)}old.`,
  ]);
  const { memory } = await project({
    ...Object.fromEntries(
      facts.map(([id, summary]) => [`learnings/${id}.md`, note({ id, summary }, id === "alpha" ? "Detail." : "")]),
    ),
    "rollout_summaries/c.md": note(
      { id: "c", type: "crystal" },
      facts.map(([id, summary]) => `- ${summary} [[${id}]]`).join("\n"),
    ),
  });
  expect((await memory.recall()).text.match(/\[\[.*\]\]/g)).toEqual(["[[alpha]]"]);
  expect((await memory.recall({ budget: 220 })).text).toMatch(/gamma shard.*\n {2}\(2 more in c\)/);
});

const team = await project();
const turns = [
  "Never use tabs in the YAML files of the deploy jobs.",
  "OK",
  "Always squash the commits of a deploy branch.",
  "好的。",
  "We decided to keep deploy logs in S3.",
  "Noted.",
  "My daughter is sick, so the deploy will have to wait.",
  "I hope she gets well soon.",
];
team.write({
  "t.json": JSON.stringify(turns.map((content, at) => ({ role: at % 2 ? "assistant" : "user", content }))),
});
await team.memory.capture(`${team.dir}/t.json`);
await team.memory.distill();
await team.memory.promote({ reject: "C1,C2", here: true });

test("what the user ruled on is not 'stated', and a rejected statement is marked wherever it is quoted", async () => {
  const { memory } = team;
  for (const { text } of [await memory.recall("deploy"), await memory.load({ ring: 3, task: "deploy YAML tabs" })]) {
    expect(text).not.toContain("not reviewed");
    const quoted = text.split("\n").filter((line) => /use tabs|squash/.test(line));
    expect(quoted.length).toBeGreaterThan(0);
    expect(quoted.filter((line) => !line.endsWith("rejected in review)"))).toEqual([]);
  }
});

test("a question about the work gets no bare 'OK' and no chat; one about the chat still finds it", async () => {
  expect((await team.memory.recall("deploy")).text).not.toMatch(/assistant:|daughter/);
  expect((await team.memory.recall("daughter")).text).toContain("is sick");
});

test("a round reads as its statements, and an open recall tells them before any crystal does", async () => {
  const { text } = await team.memory.load({ ring: 2 });
  expect(text).toMatch(/Promotion of [\d-]+\n {2}- We decided to keep deploy logs in S3\.\n\[memrepo:end/);
  expect((await team.memory.recall()).text).toMatch(
    /## Memories\n.*deploy logs in S3|Unreviewed.*\n.*deploy logs in S3/,
  );
  const fitting = await team.memory.load({ ring: 2, task: "where are the deploy logs kept in S3" });
  expect(fitting.text.split("deploy logs in S3.")).toHaveLength(2);
});

test("show opens a turn by the id that recall prints", async () => {
  const { memory, write, dir } = await project();
  const [session, id] = [crypto.randomUUID(), crypto.randomUUID()];
  write({ "t.json": JSON.stringify([{ session, id, role: "user", content: "The walrus job ran twice." }]) });
  await memory.capture(`${dir}/t.json`);
  const short = `${session.slice(0, 8)}#${id.slice(0, 8)}`;
  expect(await memory.show(short)).toMatchObject({ id: `${session}#${id}`, body: "The walrus job ran twice." });
  await expect(memory.show(`${session}#2`)).rejects.toThrow("has no turn");
});

test("options may follow whichever arguments a call has", async () => {
  const { memory } = team;
  expect((await memory.persona("list", {})).entries).toEqual([]);
  expect((await memory.persona("get", "editor", {})).key).toBe("editor");
  expect((await memory.recall(null)).items).not.toEqual([]);
});
