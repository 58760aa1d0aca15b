import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { stripInjected } from "../../src/hosts/transcripts/injected.js";
import { readsAsCorrection } from "../../src/language/cues.js";
import { completion, standInModel } from "../support/model.js";
import { note, project } from "../support/project.js";
import { said } from "../support/transcript.js";

const RULE = "Always use yarn in this repo, never npm.";
const REMINDER = /corrected you.*"propose"/;

async function session(memories = {}) {
  const made = await project(memories);
  const tell = (kind, fields = {}) => made.memory.hook({ kind, agent: "claude-code", session: "s1", ...fields });
  return { ...made, tell, ask: async (prompt, fields = {}) => (await tell("prompt", { prompt, ...fields })).context };
}

test.each([
  "no, the fixtures live in test/data",
  "ok but don’t touch the generated client",
  "why did you edit the lock file?",
  "use vitest, not jest",
  "不对，迁移文件不能手改",
  "我說過要用整數",
  "いや、そのファイルは生成物です",
  "npm じゃなくて pnpm を使って",
  "아니, 그 파일은 자동 생성돼",
  "npm 말고 pnpm 써",
])("%s reads as a correction", (prompt) => expect(readsAsCorrection(prompt)).toBe(true));

test.each([
  "add a refund button",
  "no rush on this one",
  "I don't know where the config is",
  "fix this:\n```\nerror: do not call render twice\n```",
  "> Never reuse a nonce.\nwhere is that written?",
  "帮我加一个退款按钮",
  "動かないです",
  "환불 버튼을 추가해 줘",
])("%j does not", (prompt) => expect(readsAsCorrection(prompt)).toBe(false));

test("the start says what a lesson is and how to propose one, with an empty store and with a full one", async () => {
  expect((await (await session()).tell("start")).context).toMatch(/A lesson .*"propose".*distill --candidates -/s);
  const rules = Array.from({ length: 60 }, (_, n) => [
    `core/r${n}.md`,
    note({ id: `r${n}`, summary: `第${n}条${"规则".repeat(98)}。` }),
  ]);
  const { tell, write } = await session(Object.fromEntries(rules));
  write({ ".agent-memory/config.yaml": "budget:\n  ring0: 90000\n  load: 90000\n  bytes: 90000\n" });
  const { context } = await tell("start");
  expect(context).toContain('"propose"');
  expect(Buffer.byteLength(context)).toBeLessThan(10_000);
});

test("a correction gets a reminder: once if the hook fires twice, and three times a session", async () => {
  const { ask, tell, memory } = await session();
  expect(await ask("add a refund button")).toBe("");
  expect(await ask("no, use the ledger")).toMatch(REMINDER);
  expect(await ask("no, use the ledger")).toBe("");
  expect(await ask("不对，金额要用整数")).toMatch(REMINDER);
  await tell("start", { source: "compact" });
  await memory.config("set", "recall.enabled", false);
  expect(await ask("I told you to keep the old column")).toMatch(REMINDER);
  expect(await ask("stop renaming things")).toBe("");
  expect(await ask("stop renaming things", { session: "s2" })).toMatch(REMINDER);
});

test("these lines are not the user's words, however a host wraps them", async () => {
  const { ask, tell } = await session();
  const prompt = "no, use the ledger";
  for (const context of [(await tell("start")).context, await ask(prompt)]) {
    expect(context).toContain("propose");
    for (const stored of [context, `<hook_context>${context}</hook_context>`, context.replace(/[[\]]/g, "\\$&")]) {
      expect([`${stored}\n${prompt}`, `${prompt}\n${stored}`].map(stripInjected)).toEqual([prompt, prompt]);
    }
    expect(await ask(`${context}\nhello`, { session: "echo" })).toBe("");
  }
});

test("the model is asked when a session ends, once, and never after a reply", async () => {
  const { tell, memory, write, dir } = await session();
  const { url, requests } = await standInModel(() => completion('{"candidates":[]}'));
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("MEMREPO_MODEL_ENDPOINT", url);
  vi.stubEnv("MEMREPO_CAPTURE_ENABLED", "true");
  const transcript = join(dir, "chat.jsonl");
  write({ "chat.jsonl": said(RULE) });
  const finish = async (kind) => memory.hook((await tell(kind, { transcript })).collect);

  await finish("stop");
  expect(requests).toEqual([]);
  expect((await memory.inbox()).candidates).toHaveLength(1);
  write({ "chat.jsonl": said(RULE, "the refund came out a cent short") });
  await Promise.all([finish("end"), finish("end")]);
  expect(requests).toHaveLength(1);
  expect(JSON.stringify(requests)).toContain("a cent short");
});
