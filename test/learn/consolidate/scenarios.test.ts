import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { note, privateOf, project } from "../../support/project.js";

const billing = (id, summary, fields = {}) => ({
  [`learnings/${id}.md`]: note({ id, title: summary.slice(0, -1), summary, paths: '["src/billing/**"]', ...fields }),
});
const BILLING = {
  ...billing("cents", "Amounts are integers in cents.", { type: "decision" }),
  ...billing("webhooks", "The gateway resends webhooks."),
  ...billing("invoices", "Invoice numbers have no gaps."),
};

async function withScenario(memories = BILLING) {
  const team = await project(memories);
  await team.memory.consolidate();
  await team.memory.promote({ here: true });
  team.commit();
  const [{ id, path }] = (await team.memory.list({ type: "scenario" })).memories;
  const file = `.agent-memory/${path}`;
  return { ...team, id, file, lines: () => team.read(file).match(/^- .*/gm) };
}

describe("a scenario", () => {
  it("waits in the inbox, lands through a branch, and is proposed once", async () => {
    const team = await project({ ...BILLING, "learnings/fonts.md": note({ id: "fonts" }) });
    const first = team.json(["consolidate"]);
    expect(first.candidates).toMatchObject([{ candidate_id: "C1", type: "scenario", decision: "add" }]);
    expect(team.git("status", "--porcelain")).toBe("");
    expect((await team.memory.consolidate()).candidates).toEqual(first.candidates);

    const { branch, diff } = await team.memory.promote();
    expect(diff.match(/(?<=^\+)- .*\]\]$/gm)).toEqual([
      "- Amounts are integers in cents. [[cents]]",
      "- Invoice numbers have no gaps. [[invoices]]",
      "- The gateway resends webhooks. [[webhooks]]",
    ]);
    expect((await team.memory.consolidate()).candidates).toEqual([]);
    team.git("merge", branch);
    expect((await team.memory.consolidate()).candidates).toEqual([]);
    expect((await team.memory.validate()).findings).toEqual([]);
  });

  it("is not left in the inbox by a dry run", async () => {
    const { memory } = await project(BILLING);
    expect((await memory.consolidate({ dryRun: true })).candidates).toHaveLength(1);
    expect((await memory.inbox()).candidates).toEqual([]);
  });

  it.each([
    ["a tag", { tags: "[deploy]" }, ["Ship on Tuesdays.", "Canaries get one hour.", "Roll back first."], "deploy"],
    ["a Chinese tag", { tags: "[退款]" }, ["只退回原支付渠道。", "需要两人审批。", "记录保留七年。"], "关于“退款”"],
  ])("gathers memories by %s", async (_, fields, summaries, topic) => {
    const files = summaries.map((summary, at) => [
      `learnings/m${at}.md`,
      note({ id: `m${at}`, title: summary, summary, ...fields }),
    ]);
    const { memory } = await project(Object.fromEntries(files));
    expect((await memory.consolidate()).candidates.map(({ summary }) => summary)).toEqual([
      expect.stringContaining(topic),
    ]);
  });

  it("leaves out what is for one agent, a draft or moved outwards", async () => {
    const { lines } = await withScenario({
      ...BILLING,
      ...billing("codex", "Use the fake ledger.", { applies_to: "codex" }),
      ...billing("draft", "Taxes may move.", { status: "draft" }),
      ...billing("far", "Old exports were Latin-1.", { ring: 3 }),
    });
    expect(lines()).toHaveLength(3);
  });

  it("keeps its members' text as text", async () => {
    const { lines, memory } = await withScenario({
      ...BILLING,
      ...billing("tags", "Wrap `a<b>` in <b> & &lt; or *stars*."),
    });
    expect(lines()).toContain("- Wrap `a<b>` in \\<b\\> & \\&lt; or \\*stars\\*. [[tags]]");
    expect((await memory.recall("stars")).text).toContain("or \\*stars\\*.\n");
  });

  it("is refreshed in place, around a person's own lines", async () => {
    const team = await withScenario();
    team.write({ [team.file]: `${team.read(team.file)}\nAsk finance when in doubt.\n` });
    team.writeMemories({
      ...billing("cents", "Amounts are integers in mills."),
      ...billing("vat", "VAT is per line."),
    });
    await team.memory.retire("invoices");
    expect((await team.memory.consolidate()).candidates).toMatchObject([{ decision: "merge", target: team.id }]);
    await team.memory.promote({ here: true });
    expect(team.read(team.file).split("---\n\n")[1]).toBe(
      "- Amounts are integers in mills. [[cents]]\n- The gateway resends webhooks. [[webhooks]]\n- VAT is per line. [[vat]]\n\nAsk finance when in doubt.\n",
    );
    expect((await team.memory.consolidate()).candidates).toEqual([]);
  });

  it("never tells an agent a line that no longer holds, even before its refresh", async () => {
    const team = await withScenario();
    team.writeMemories(billing("cents", "Amounts are integers in mills."));
    await team.memory.retire("invoices");
    expect(JSON.stringify(await team.memory.search("cents gaps billing"))).not.toMatch(/in cents|no gaps/);
    const task = "billing gateway webhooks, invoice numbers, amounts";
    for (const { text } of [await team.memory.recall(task), await team.memory.load({ task })]) {
      expect(text).not.toMatch(/in cents|no gaps/);
      expect(text.match(/resends webhooks\./g)).toHaveLength(1);
    }
  });

  it("brings a match's neighbours into recall", async () => {
    const { text } = await (await withScenario()).memory.recall("webhooks");
    expect(text).toMatch(/## Scenarios\n.*src\/billing.*\n {2}- Amounts are integers in cents/);
  });

  it("is retired when its members are gone, and stays away once a person retires it", async () => {
    const emptied = await withScenario();
    for (const id of ["cents", "invoices"]) await emptied.memory.retire(id);
    await emptied.memory.consolidate();
    expect((await emptied.memory.promote({ here: true })).diff).toContain("+status: deprecated");

    const unwanted = await withScenario();
    await unwanted.memory.retire(unwanted.id);
    expect((await unwanted.memory.consolidate()).candidates).toEqual([]);
  });

  it("stays away from every teammate once rejected, whoever joins it", async () => {
    const team = await project(BILLING);
    await team.memory.consolidate();
    await team.memory.promote({ reject: "C1", here: true });
    rmSync(join(privateOf(team.root), "memory-sidecar/sessions/inbox"), { recursive: true });
    team.writeMemories(billing("vat", "VAT is per line."));
    expect((await team.memory.consolidate()).candidates).toEqual([]);
  });

  it("is withdrawn when the memories no longer call for it", async () => {
    const { memory } = await project(BILLING);
    await memory.consolidate();
    await memory.retire("cents");
    expect(await memory.consolidate()).toMatchObject({ candidates: [], warnings: [] });
    await expect(memory.promote("C1")).rejects.toThrow(/C1 is withdrawn/);
  });

  it("does not carry unmerged memories onto the base", async () => {
    const team = await project();
    team.writeMemories(BILLING);
    await team.memory.consolidate();
    const { accepted, refused } = await team.memory.promote();
    expect(accepted).toEqual([]);
    expect(refused[0].reasons[0]).toMatch(/not merged yet.*--here/);
  });

  it("comes ten at a time, and says how many wait", async () => {
    const files = Array.from({ length: 36 }, (_, at) => [
      `learnings/m${at}.md`,
      note({ id: `m${at}`, summary: `Item w${at}x holds.`, paths: `["area${at % 12}/f${at}.ts"]` }),
    ]);
    const { memory } = await project(Object.fromEntries(files));
    const first = await memory.consolidate();
    expect([first.candidates.length, first.deferred.scenarios]).toEqual([10, 2]);
    await memory.promote({ here: true });
    expect((await memory.consolidate()).candidates).toHaveLength(2);
  });
});

it("a member's successor takes its place in the scenario, even without its paths", async () => {
  const { memory, writeMemories, lines } = await withScenario();
  const summary = "Amounts are decimals with four places.";
  writeMemories({ "learnings/decimals.md": note({ id: "decimals", summary, supersedes: "[cents]" }) });
  await memory.consolidate();
  await memory.promote({ here: true });
  expect(lines().map((line) => /\[\[(.*)\]\]/.exec(line)[1])).toEqual(["invoices", "webhooks", "decimals"]);
});

it("what a scenario's line has told a session is not told again", async () => {
  const { memory } = await withScenario();
  const ask = async (prompt) => (await memory.hook({ kind: "prompt", agent: "codex", session: "s", prompt })).context;
  expect(await ask("in billing, the gateway resends webhooks")).toContain("no gaps");
  expect(await ask("do invoice numbers have gaps?")).toBeFalsy();
});
