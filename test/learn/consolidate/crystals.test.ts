import { expect, it } from "vitest";
import { note, project } from "../../support/project.js";

const FACTS = [
  "Fonts are self-hosted",
  "Logs keep no names",
  "Exports use tabs",
  "Seats lock in order",
  "Tests own a schema",
];

/** A round in a month of 2025 that added one memory. */
function month(number, fields = {}) {
  const [day, id] = [`2025-0${number}-10`, `m${number}`];
  return {
    [`learnings/${id}.md`]: note({
      id,
      title: FACTS[number - 1],
      summary: `${FACTS[number - 1]}.`,
      created: day,
      ...fields,
    }),
    [`rollout_summaries/${day}-r.md`]: `---\nid: round-${day}-r\ntype: episode\ncreated: ${day}\nadded: [{ id: ${id} }]\n---\n`,
  };
}

async function settle({ memory }) {
  await memory.consolidate();
  return (await memory.promote({ here: true })).diff;
}

it("says what changed and what was learned, with what people added by hand", async () => {
  const team = await project({
    ...month(1, { supersedes: "[cdn]" }),
    "learnings/cdn.md": note({ id: "cdn", title: "Fonts come from a CDN", status: "superseded" }),
    "learnings/hand.md": note({ id: "hand", summary: "Refunds need two people.", created: "2025-01-03" }),
    "learnings/old.md": note({ id: "old", created: "2024-06-01" }),
  });
  await team.memory.add("I like short answers with no emoji.", { layer: "personal" });
  const diff = await settle(team);
  expect(diff).toContain("+title: Work of 2025-01");
  expect(diff.match(/(?<=^\+)- .*\]\]$/gm)).toEqual([
    "- Fonts are self-hosted. (Before: Fonts come from a CDN) [[m1]]",
    "- Refunds need two people. [[hand]]",
  ]);
  expect(diff).not.toContain("emoji");
  expect((await team.memory.consolidate()).candidates).toEqual([]);
  expect((await team.memory.validate()).ok).toBe(true);
});

it("is worded in its memories' language", async () => {
  expect(await settle(await project(month(1, { summary: "字体自己托管。", type: "decision" })))).toContain(
    '+title: "2025-01 的工作"',
  );
});

it("keeps a window of four, and older ones fall to Ring 3", async () => {
  const team = await project();
  for (const number of [1, 2, 3, 4, 5]) {
    team.writeMemories(month(number));
    await settle(team);
  }
  const crystals = ({ items }) =>
    items.filter(({ id }) => id.startsWith("crystal-")).map(({ id, ring }) => [id.slice(8, 15), ring]);
  const window = ["2025-05", "2025-04", "2025-03", "2025-02"].map((name) => [name, 2]);
  expect(crystals(await team.memory.recall())).toEqual(window);
  expect(crystals(await team.memory.load({ ring: 2 }))).toEqual(window);
  expect(crystals(await team.memory.load({ ring: 3, task: "fonts self-hosted" }))).toContainEqual(["2025-01", 3]);
});

it("makes no more than the window from a long history", async () => {
  const team = await project(Object.assign({}, ...[1, 2, 3, 4, 5].map((number) => month(number))));
  expect((await team.memory.consolidate()).candidates).toHaveLength(4);
  await team.memory.promote({ here: true });
  expect((await team.memory.consolidate()).candidates).toEqual([]);
});

it("does not call a merged duplicate a change", async () => {
  const twin = note({ id: "twin", summary: "fonts are self-hosted", status: "superseded" });
  const team = await project({ ...month(1, { supersedes: "[twin]" }), "learnings/twin.md": twin });
  expect(await settle(team)).toContain("+- Fonts are self-hosted. [[m1]]");
});
