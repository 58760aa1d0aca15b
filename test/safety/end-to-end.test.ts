import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { TOOLS } from "../../src/mcp/tools.js";
import { readRoot } from "../../src/store/root.js";
import { LIMITS } from "../../src/text/limits.js";
import { folder, note, project } from "../support/project.js";
import { said } from "../support/transcript.js";
import { PASTED } from "./forms.js";

const RULE = "From now on, always reach the staging database with";

const pastes = PASTED.map((form) => {
  const password = `Zq9${randomBytes(4).toString("hex")}W`;
  return { form, password, text: form.replaceAll("§", password) };
});

const leakedInto = (text) => pastes.filter(({ password }) => text.includes(password)).map(({ form }) => form);

/** Every file's name and content, private ones included. */
function everythingIn(dir) {
  return readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => `${name}\n${readFileSync(join(parentPath, name), "utf8")}`)
    .join("\n");
}

test("case 35: a pasted password reaches no file, commit or commit message", async () => {
  const { memory, dir, root, git } = await project();
  const elsewhere = folder();
  elsewhere.write({ "chat.jsonl": said(...pastes.map(({ text }) => `${RULE} ${text}`), `${RULE} a tunnel.`) });
  const { redactions } = await memory.capture(join(elsewhere.dir, "chat.jsonl"));
  expect(redactions).toBeGreaterThanOrEqual(pastes.length);
  await memory.distill();

  const context = { memory, root: await readRoot(root) };
  for (const { form, text } of pastes) {
    for (const added of [`${RULE} this:\n\n${text}`, `${RULE} ${text}`])
      expect((await memory.add(added)).reasons.join(), form).toContain("holds a secret");
  }
  const proposed = pastes.flatMap(({ text }) => [
    { summary: `${RULE} ${text}`, why: "It is the only way in." },
    { summary: `${RULE} a login.`, why: text },
    { summary: `${RULE} a login.`, why: "It is the only way in.", body: text },
  ]);
  while (proposed.length > 0)
    await TOOLS.propose.run({ candidates: proposed.splice(0, LIMITS.proposedCandidates) }, context);

  const { candidates } = await memory.distill({
    candidates: [{ summary: "Deploy on Mondays.", why: "Support is in." }],
  });
  const reason = stripVTControlCharacters(pastes.map(({ text }) => text).join("\n---\n"));
  const { branch } = await memory.promote({ reject: [candidates.at(-1).candidate_id], reason });
  const history = git("log", "--patch", "--format=%B", branch);
  expect(history).toContain(RULE);
  expect(leakedInto(history)).toEqual([]);
  expect(leakedInto(everythingIn(dir))).toEqual([]);
}, 60_000);

test("case 35: a password in a memory is an error in validate, which does not repeat it", async () => {
  const files = pastes.map(({ text }, index) => [`learnings/m${index}.md`, note({ id: `m${index}` }, text)]);
  const { memory } = await project(Object.fromEntries(files));
  const { findings } = await memory.validate();
  const errors = findings.filter(({ rule, severity }) => rule === "secret" && severity === "error");
  expect(PASTED.filter((_, index) => !errors.some(({ path }) => path.endsWith(`/m${index}.md`)))).toEqual([]);
  expect(leakedInto(JSON.stringify(findings))).toEqual([]);
});
