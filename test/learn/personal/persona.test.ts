import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { privateOf } from "../../support/project.js";
import { talkingProject } from "./support.js";

test("keys are exact, in any script, and never leave the folder", async () => {
  const { memory, values, root, git } = await talkingProject();
  const keys = ["editor", "Editor", "readme", "../../memories/core/x", "呼び方", "con", "no"];
  for (const key of keys) await memory.persona("set", key, `yes: # ${key}`);
  expect(await values()).toEqual(Object.fromEntries(keys.map((key) => [key, `yes: # ${key}`])));
  expect((await memory.persona("get", "edit")).value).toBeNull();
  expect(readdirSync(join(privateOf(root), "personal_memory/persona"))).toHaveLength(keys.length);
  expect(git("status", "--porcelain", "-uall")).toBe("");
});

test("the command prints the bare value, exits 1 without one, and refuses bad input", async () => {
  const { run, memory, values } = await talkingProject();
  run(["persona", "set", "editor", "Helix", "nightly"]);
  await memory.persona("set", "shell", "fish", { dryRun: true });
  expect(run(["persona", "get", "editor"])).toMatchObject({ stdout: "Helix nightly\n", status: 0 });
  expect(run(["persona", "get", "shell"])).toMatchObject({ stdout: "", status: 1 });
  await expect(memory.persona("set", "shell")).rejects.toThrow("The value is missing");
  await expect(memory.persona("set", "token", `ghp_${"aB3dE6gH9".repeat(4)}`)).rejects.toThrow("secret");
  expect(await values()).toEqual({ editor: "Helix nightly" });
});

test("recall gives what persona lists, only where allowed, and none of the logs", async () => {
  const { memory, confide, consolidate, writePage, page, values } = await talkingProject();
  for (const session of ["a", "b"]) await confide(session, "2026-03-02", "I prefer tabs.", "indentation");
  await consolidate();
  writePage("persona/shell", "fish\n");
  writePage("persona/editor", "---\nsummary: vim # for now\n---\nSince school.\n");
  await memory.persona("set", "editor", "Helix");
  expect(page("persona/editor")).toMatch(/Helix # for now.*Since school/s);
  expect(await values()).toEqual({ editor: "Helix", indentation: "I prefer tabs.", shell: "fish" });
  expect((await memory.recall()).text).not.toMatch(/Helix|tabs|fish/);
  await memory.config("set", "personal.share", true, { local: true });
  const { text, items } = await memory.recall("tabs");
  expect(text).toMatch(/indentation: I prefer tabs\..*editor: Helix.*shell: fish/s);
  expect(items.filter(({ path }) => /logs|reviews/.test(path))).toEqual([]);
});
