import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { folder } from "./support/project.js";

test("the demo runs the whole loop and shows each command", () => {
  const { status, stdout, stderr } = spawnSync(process.execPath, ["--import", "tsx", "examples/demo.ts"], {
    encoding: "utf8",
  });
  expect(status, stderr).toBe(0);
  const commands = [...stdout.matchAll(/^\$ (git|memrepo \w+)/gm)].map(([, command]) => command.split(" ").at(-1));
  expect(commands).toEqual([
    "list",
    "capture",
    "distill",
    "distill",
    "show",
    "promote",
    "git",
    "validate",
    "search",
    "load",
    "distill",
    "promote",
  ]);
});

test("the example project is a valid root", () => {
  const copy = folder();
  cpSync("examples/project", copy.dir, { recursive: true });
  const { findings, exit } = copy.json(["validate"]);
  expect(findings.filter(({ severity }) => severity === "error")).toEqual([]);
  expect(exit).toBe(0);
  expect(copy.json(["list", "--status", "all"]).memories).toHaveLength(12);
});
