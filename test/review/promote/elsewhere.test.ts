import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { folder, project } from "../../support/project.js";

const LEDGER = { summary: "Refunds go through the ledger.", why: "A double payment.", quote: "it paid twice, argh" };
const PERSONAL = { summary: "I like terse answers.", why: "Said so.", audience: "personal" };

afterEach(() => vi.unstubAllEnvs());

test.each([
  ["CLAUDE_CODE_REMOTE", "true"],
  ["COPILOT_AGENT_PROMPT", "Fix the refunds"],
  ["MEMREPO_PROPOSE_TO", "tree"],
])("with %s, a team lesson goes into the tree, and nothing personal and no quote does", async (name, value) => {
  const { memory, git } = await project();
  await memory.distill({ candidates: [{ summary: "The walrus job runs at midnight.", why: "A log." }] });
  vi.stubEnv(name, value);
  await memory.distill({ candidates: [LEDGER], dryRun: true });
  expect(git("status", "--porcelain")).toBe("");
  const { candidates } = await memory.distill({ candidates: [LEDGER, PERSONAL] });
  expect(candidates.map(({ candidate_id }) => candidate_id)).toEqual(["C1", "C3"]);
  git("add", "-A");
  expect(git("status", "--porcelain")).toMatch(/^A {2}\S+learnings\/refunds\S+$/);
  expect(git("diff", "--staged")).not.toMatch(/argh|terse|walrus/);
});

test("a project can keep a cloud agent's lessons in the inbox", async () => {
  const { memory } = await project();
  await memory.config("set", "propose.to", "inbox");
  vi.stubEnv("CLAUDE_CODE_REMOTE", "true");
  expect((await memory.distill({ candidates: [LEDGER] })).candidates).toHaveLength(1);
});

test("a lesson sent to the user's own root, which is made for it, loads in another project", async () => {
  const home = folder();
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, home.dir);
  const { memory, git } = await project();
  await memory.distill({ candidates: [{ ...LEDGER, layer: "core" }] });
  expect((await memory.promote({ to: "~/.agent-memory", dryRun: true })).diff).toContain(LEDGER.summary);
  expect(existsSync(join(home.dir, ".agent-memory"))).toBe(false);
  expect(await memory.promote("C1", { to: "~/.agent-memory" })).toMatchObject({ accepted: ["C1"], branch: null });
  expect(git("status", "--porcelain")).toBe("");
  expect((await (await project()).memory.load()).text).toContain(LEDGER.summary);
});

test("an organisation's root gets a lesson with its paths and without its citations, and nothing personal", async () => {
  const [{ memory, write }, org] = [await project(), await project()];
  write({ "pay.ts": "export const pay = 1;\n" });
  await memory.distill({ candidates: [{ ...LEDGER, paths: ["**/*.ts"], cites: ["pay.ts"] }, PERSONAL] });
  await expect(memory.promote({ to: join(org.dir, "typo") })).rejects.toThrow(/typo/);
  await expect(memory.promote({ to: org.dir, pr: true })).rejects.toThrow(/exclude each other/);
  const { files, warnings } = await memory.promote({ to: org.dir });
  expect(org.git("status", "--porcelain", "-uall")).toBe(`?? .agent-memory/${files[0]}`);
  expect(org.read(`.agent-memory/${files[0]}`)).toContain("**/*.ts");
  expect(org.read(`.agent-memory/${files[0]}`)).not.toContain("pay.ts");
  expect(warnings.join("\n")).toMatch(/without its citations.*keeps its paths.*C2 is personal/s);
});

test("many candidates in the working tree get a short account", async () => {
  const { memory, run } = await project();
  const topics = ["Seats lock", "Invoices print", "Queues drain", "Caches expire", "Backups run", "Logs rotate"];
  await memory.distill({ candidates: topics.map((topic, at) => ({ summary: `${topic} at ${at}:00.`, why: "Seen." })) });
  expect(run(["promote", "--here", "--dry-run"]).stdout).toContain("+summary:");
  expect(run(["promote", "--here"]).stdout).toBe("Changed 7 files.\n");
});
