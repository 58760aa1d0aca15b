import { expect, test } from "vitest";
import { project, tempDir } from "../support/project.js";

test("the environment beats the user's config, which beats the project's", async () => {
  const { json, read } = await project();
  const env = { XDG_CONFIG_HOME: tempDir() };
  const get = (more = {}) => json(["config", "get", "budget.ring0"], { env: { ...env, ...more } });
  expect(get()).toMatchObject({ value: 3000, source: "default" });
  json(["config", "set", "budget.ring0", "900"], { env });
  expect(get()).toMatchObject({ value: 900, source: "project" });
  expect(read(".agent-memory/config.yaml")).toMatch(/^# The team's settings.*budget:\n {2}ring0: 900\n$/s);
  json(["config", "set", "--user", "budget.ring0", "800"], { env });
  expect(get()).toMatchObject({ value: 800, source: "user" });
  json(["config", "set", "--local", "budget.ring0", "700"], { env });
  expect(get().value).toBe(700);
  expect((await project()).json(["config", "get", "budget.ring0"], { env }).value).toBe(800);
  expect(get({ MEMREPO_BUDGET_RING0: "600" })).toMatchObject({ value: 600, source: "environment" });
});

test("a repository cannot switch off the user's redaction", async () => {
  const { json, write } = await project();
  write({ ".agent-memory/config.yaml": "redaction:\n  enabled: false\n" });
  expect(json(["config", "get", "redaction.enabled"])).toMatchObject({
    value: true,
    warnings: [expect.stringContaining("cannot set")],
  });
});

test("a faulty value stops other commands until config mends it", async () => {
  const { json, write } = await project();
  write({ ".agent-memory/config.yaml": "budget:\r\n  ring0: lots\r\n" });
  expect(json(["load"])).toMatchObject({
    exit: 2,
    error: { message: expect.stringMatching(/budget.ring0.*whole number/) },
  });
  expect(json(["config", "set", "budget.ring0", "500"]).exit).toBe(0);
  expect(json(["load"]).exit).toBe(0);
});

test("a newer format is refused", async () => {
  const { json, write } = await project();
  write({ ".agent-memory/config.yaml": "format: 2\n" });
  expect(json(["list"])).toMatchObject({ exit: 2, error: { code: "newer-format" } });
});

test("case 120: a setting that follows from others is given with the value in force", async () => {
  const { json, write, privateDir } = await project();
  write({ ".agent-memory/config.yaml": "capture:\n  enabled: true\nagents:\n  codex:\n    recall: true\n" });
  const env = { MEMREPO_RECALL_ENABLED: "false" };
  const { settings } = json(["config", "list"], { env });
  expect(Object.fromEntries(settings.map(({ key, value, source }) => [key, [value, source]]))).toMatchObject({
    "agents.codex.recall": [false, "environment"],
    base: ["main", "default"],
    privateDir: [privateDir, "default"],
  });
  expect(json(["config", "get", "agents.claude-code.capture"])).toMatchObject({ value: true, source: "project" });
});
