import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { editInEditor } from "../../../src/cli/editor.js";
import { openMemory } from "../../../src/index.js";
import { TOOLS } from "../../../src/mcp/tools.js";
import { cachePath } from "../../../src/store/private/places.js";
import { readRoot } from "../../../src/store/root.js";
import { folder, note, privateOf, project } from "../../support/project.js";

const LEDGER = "Refunds go through the ledger service.";
const FRIDAY = "The API is never deployed on a Friday.";
const PORT = "The API listens on port 3000.";
const QUOTE = "no no, the zebra said it must be the ledger";
const listed = (...summaries) => ({ candidates: summaries.map((summary) => ({ summary, why: "It broke once." })) });

async function withInbox(memories = {}) {
  const made = await project(memories);
  await made.memory.distill(listed(LEDGER, FRIDAY));
  const fileOf = async (id) => join(privateOf(made.root), (await made.memory.show(id)).path);
  /** Gives a stored candidate fields that only some distillers fill. */
  async function amend(id, fields) {
    const file = await fileOf(id);
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), ...fields }));
  }
  return { ...made, amend, stored: async (id) => JSON.parse(readFileSync(await fileOf(id), "utf8")) };
}

test("show gives a candidate's quote and source, and no commit does", async () => {
  const { memory, run, git, amend } = await withInbox();
  const turn = { id: "t1", role: "user", content: QUOTE, timestamp: "2026-03-04T10:00:00Z" };
  run(["capture", "-", "--session", "march"], { input: JSON.stringify([turn]) });
  await amend("C1", { quote: QUOTE, sightings: [{ session: "march", turn: "t1" }] });

  expect(await memory.show("c1")).toMatchObject({
    summary: LEDGER,
    status: "pending",
    quote: QUOTE,
    sources: [{ session: "march", turn: "t1", speaker: "user", date: "2026-03-04" }],
  });
  expect(run(["show", "C1"]).stdout).toMatch(/zebra[\s\S]*march#.*, user, 2026-03-04/);
  expect((await memory.inbox()).candidates.map(({ quote }) => quote)).toEqual([QUOTE, null]);
  expect(git("show", (await memory.promote()).branch)).not.toContain("zebra");
  await expect(memory.show("C9")).rejects.toMatchObject({ code: "unknown-id" });
});

test("an agent gets a team candidate, and a personal one only if that is shared", async () => {
  const { memory, root } = await withInbox();
  await memory.config("set", "personal.share", false, { local: true });
  await memory.inbox("edit", "C2", { layer: "personal" });
  const caller = { memory, root: await readRoot(root), agent: undefined };
  expect((await TOOLS.get.run({ id: "C1" }, caller)).text).toContain("a candidate, not a memory");
  await expect(TOOLS.get.run({ id: "C2" }, caller)).rejects.toThrow('No memory has the id "C2"');
});

test("an edit changes what is named, and is what gets promoted", async () => {
  const { memory, json, git, stored } = await withInbox();
  const summary = "退款一律经过账本服务。";
  const args = ["inbox", "edit", "C1", "--summary", summary, "--path", "src/{a,b}/**", "--body", "Twice."];
  expect(json([...args, "--dry-run"]).candidates[0].summary).toBe(summary);
  expect((await memory.show("C1")).summary).toBe(LEDGER);
  expect(json(args)).toMatchObject({
    exit: 0,
    edited: ["C1"],
    candidates: [{ title: "退款一律经过账本服务", summary, paths: ["src/{a,b}/**"] }, { summary: FRIDAY }],
  });
  expect((await stored("C1")).wasEdited).toBe(true);
  expect(git("show", (await memory.promote("C1")).branch)).toMatch(/退款一律[\s\S]*Twice\./);
});

test("an edit that a gate refuses, or that is a wrong call, leaves the candidate as it was", async () => {
  const { memory, json, stored } = await withInbox();
  const before = await stored("C1");
  expect(json(["inbox", "edit", "C1", "--body", `The key is ghp_${"aB3dE9".repeat(6)}`])).toMatchObject({
    exit: 1,
    refused: [{ candidate_id: "C1", reasons: [expect.stringContaining("secret")] }],
  });
  await expect(memory.inbox("edit", "C1", { supersedes: "nope" })).rejects.toThrow('No memory has the id "nope"');
  await expect(memory.inbox("edit", "C1", { summary: " " })).rejects.toMatchObject({ code: "empty-text" });
  await expect(memory.inbox("edit", "C1,C2", { title: "x" })).rejects.toThrow("Name one candidate");
  await expect(memory.inbox("reject", "C1,C7")).rejects.toThrow('There is no candidate "C7"');
  expect(json(["inbox", "reject", "C1", "--summary", "x"]).exit).toBe(2);
  expect(await stored("C1")).toEqual(before);
});

test("a candidate replaces the memory that it names, in that one's place unless it is given its own", async () => {
  const { memory, git } = await withInbox({ "core/port.md": note({ id: "port", layer: "core", summary: PORT }) });
  const edit = async (options) => (await memory.inbox("edit", "C1", options)).candidates[0];
  expect(await edit({ summary: PORT })).toMatchObject({ decision: "revalidate" });
  expect(await edit({ supersedes: "port" })).toMatchObject({ decision: "upgrade", recommended_destination: "core" });
  expect(await edit({ layer: "learnings" })).toMatchObject({ target: "port", recommended_destination: "learnings" });
  git("merge", (await memory.promote("C1")).branch);
  expect((await memory.show("port")).status).toBe("superseded");
  expect((await memory.inbox("edit", "C2", { supersedes: "port" })).refused[0].reasons[0]).toContain("already");
});

test("naming an anchor or a missing memory refuses that candidate alone", async () => {
  const { memory, amend } = await withInbox({ "core/a.md": note({ id: "a", layer: "core", type: "anchor" }) });
  expect((await memory.inbox("edit", "C1", { supersedes: "a" })).refused[0].reasons[0]).toContain("anchor");
  await amend("C1", { supersedes: ["gone"] });
  expect(await memory.inbox()).toMatchObject({
    candidates: [{ candidate_id: "C2" }],
    warnings: [expect.stringMatching(/^C1 .*"gone"/)],
  });
  expect(await memory.promote()).toMatchObject({ accepted: ["C2"], refused: [{ candidate_id: "C1" }] });
});

test("a rejection makes no branch, holds, and reaches the team with the next promotion, once", async () => {
  const { memory, git, dir } = await withInbox();
  await memory.inbox("reject", "C2", { dryRun: true });
  expect(await memory.inbox("reject", "c2", { reason: "only in December" })).toMatchObject({
    rejected: ["C2"],
    candidates: [{ candidate_id: "C1" }],
  });
  expect(git("branch", "--list", "memory/*") + git("status", "--porcelain")).toBe("");
  expect((await memory.distill(listed(FRIDAY))).discarded).toMatchObject([{ reason: "You rejected it before." }]);

  const { branch } = await memory.promote();
  expect(git("show", branch)).toContain("only in December");
  expect(git("show", branch)).not.toContain("Friday");
  git("merge", branch);
  await memory.distill(listed(PORT));
  expect((await memory.promote()).diff).not.toContain("December");

  const clone = folder();
  clone.git("clone", "-q", dir, ".");
  const { discarded } = await (await openMemory({ cwd: clone.dir })).distill(listed(FRIDAY));
  expect(discarded).toMatchObject([{ reason: "The team rejected it before." }]);
});

test("the editor's changes are taken; text that is not taken is kept", async () => {
  const { memory, stored } = await withInbox();
  const edit = (change) =>
    editInEditor(memory, "C1", async (file) => {
      writeFileSync(file, change(readFileSync(file, "utf8")));
      return true;
    });
  expect((await edit((text) => `\ufeff${text.replaceAll("\n", "\r\n")}`)).edited).toEqual([]);
  await edit((text) => `${text.replace(/^summary: .*/m, `summary: ${PORT}`)}\nSee compose.yaml.\n`);
  expect((await stored("C1")).draft).toMatchObject({ title: PORT.slice(0, -1), body: "See compose.yaml." });

  const { message } = await edit((text) => text.replace("layer: ", "layr: ")).catch((error) => error);
  expect(message).toContain('"layr" cannot be edited');
  expect(readFileSync(message.split("kept in ")[1], "utf8")).toContain("layr: ");
});

test("a candidate that supersedes a waiting one takes its place, and a personal one is accepted", async () => {
  const { memory } = await withInbox();
  const items = [
    { summary: PORT, why: "It changed.", supersedes: ["C2"] },
    { summary: "Answer in short sentences.", why: "Asked for.", audience: "personal" },
  ];
  const { candidates } = await memory.distill({ candidates: items });
  expect(candidates.map((entry) => [entry.summary, entry.recommended_destination])).toEqual([
    [LEDGER, "learnings"],
    [PORT, "learnings"],
    [items[1].summary, "personal_memory"],
  ]);
});

test("case 38: waiting candidates are judged once, and again when memory changes", async () => {
  const { memory, root } = await withInbox();
  const file = join(privateOf(root), cachePath("judgements.json"));
  const [first, ...rest] = JSON.parse(readFileSync(file, "utf8"));
  writeFileSync(file, JSON.stringify([{ ...first, reasons: ["Judged before."] }, ...rest]));
  await memory.distill(listed(PORT));
  expect((await memory.inbox()).candidates[0].reasons).toEqual(["Judged before."]);
  await memory.add(LEDGER);
  expect((await memory.inbox()).candidates[0].decision).toBe("revalidate");
});

test("the inbox lists an entity under its name", async () => {
  const { memory, run } = await project();
  const entity = { type: "entity", category: "service", title: "ledger", summary: "Keeps the books of every shop." };
  await memory.distill({ candidates: [{ ...entity, why: "It is named often." }] });
  expect(run(["inbox"]).stdout).toContain("C1   ledger: Keeps the books of every shop.");
});
