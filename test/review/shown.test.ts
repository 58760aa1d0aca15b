import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { editAsFile } from "../../src/cli/editor.js";
import { redact } from "../../src/safety/redact.js";
import { note, project } from "../support/project.js";

const PASSWORD = ["Tr0ub", "4dor", "!3"].join("");
const item = (summary, more = {}) => ({ summary, why: "It broke once.", ...more });
const PORT = "The API listens on port 3000.";

test.each([
  ["Priya", "Ask Priya before a deploy.", "Ask the owner before a deploy."],
  ["swordfish", "The staging door opens with swordfish.", "The staging door opens with a word from the vault."],
  ["48213", "Bill the cluster to 48213.", "Bill the cluster to the team."],
  ["张伟", "部署前先问张伟。", "部署前先问负责人。"],
])("case 92: %s, once edited out of the summary, is nowhere in the commit", async (word, first, summary) => {
  const { memory, git } = await project();
  const copies = { title: `Note on ${word}`, tags: [word, "ops"], body: `See ${word}.`, why: `It was ${word}.` };
  await memory.distill({ candidates: [item(first, copies)] });
  expect((await memory.inbox()).candidates[0].also_committed).toMatchObject({
    body: copies.body,
    tags: `${word}, ops`,
  });
  expect((await memory.inbox("edit", "C1", { summary })).refused[0].reasons[0]).toContain("--body and --why");
  await memory.inbox("edit", "C1", { summary, body: "", why: "It broke once." });
  const { branch } = await memory.promote();
  const commit = branch + git("-c", "core.quotepath=off", "show", branch);
  expect(commit).toContain("ops");
  expect(commit.toLowerCase()).not.toContain(word.toLowerCase());
});

test.each([
  "admin / §",
  "Use ann / §.",
  "creds: admin:§",
  "| user | Password |\n|---|---|\n| ann | `§` |\n\n| a | word |",
  "user,password,role\r\nann,§,admin\r\nbob,§,guest",
  "用户\t密码\nann\t§",
  "page.getByLabel('Password').fill('§')",
  "echo § | sudo -S ls",
  "sudo -S ls <<< '§'",
  "The Wi-Fi password at the Berlin office is §.",
])("case 93: the password in %j is redacted", (form) => {
  expect(redact(form.replaceAll("§", PASSWORD)).text).toBe(form.replaceAll("§", "[REDACTED:password]"));
});

test("case 93: what still looks like a credential waits for a person's word, and the rest goes on", async () => {
  const { memory } = await project();
  await memory.distill({ candidates: [item(`Staging takes ${PASSWORD} at the prompt.`), item(PORT)] });
  const { accepted, refused } = await memory.promote({ here: true });
  expect(accepted).toEqual(["C2"]);
  expect(refused[0].reasons[0]).toContain("--not-secret C1");
  expect(JSON.stringify(refused)).not.toContain(PASSWORD);
  expect((await memory.promote({ here: true, notSecret: "C1" })).accepted).toEqual(["C1"]);
});

test("under trust: reviewed, a receipt tells nothing of a memory that is not on the base", async () => {
  const { memory } = await project();
  await memory.config("set", "trust", "reviewed");
  await memory.add("The zebra API listens on port 3000.");
  const receipt = await memory.distill({ candidates: [item("The API listens on port 4100.")] });
  expect(JSON.stringify([receipt.outcomes, receipt.candidates])).not.toContain("zebra");
  expect((await memory.inbox()).candidates[0].reasons[0]).toContain("zebra");
});

test("edit changes a memory through the gates, and new triggers confirm guessed ones", async () => {
  const { memory, root, json } = await project({
    "learnings/port.md": note({ id: "port", summary: PORT, paths: ["api/**"], placed_by: "import" }),
    "learnings/cents.md": note({ id: "cents", summary: "Money is kept in cents." }),
  });
  const file = () => readFileSync(join(root, "memories/learnings/port.md"), "utf8");
  const before = file();
  expect(await memory.edit("port", { body: `ghp_${"aB3dE9".repeat(6)}` })).toMatchObject({ decision: "discard" });
  expect(await memory.edit("port", { summary: "Money is kept in cents.", path: "" })).toMatchObject({
    decision: "conflict",
    target: "cents",
  });
  expect(await memory.edit("port", {})).toMatchObject({ written: false });
  expect(file()).toBe(before);

  const editor = async (path) => {
    writeFileSync(path, readFileSync(path, "utf8").replace(/^summary: .*/m, "summary: The API listens on port 4100."));
    return true;
  };
  await editAsFile(
    memory,
    "port",
    editor,
    (options) => memory.edit("port", options),
    () => false,
  );
  expect(file()).toMatch(/4100[\s\S]*placed_by/);
  expect(json(["edit", "port", "--path", "src/**", "--tag", "api"])).toMatchObject({
    exit: 0,
    id: "port",
    written: true,
  });
  expect(file()).not.toContain("placed_by");

  await memory.edit("port", { layer: "core", path: "", supersedes: "cents" });
  expect(await memory.show("port")).toMatchObject({ layer: "core", tags: ["api"], fields: { supersedes: ["cents"] } });
  expect((await memory.show("cents")).status).toBe("superseded");
});
