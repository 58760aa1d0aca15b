import { readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Example } from "../../../src/check/validate/rule.js";
import { RULES } from "../../../src/check/validate/rules/index.js";
import { initMemory, openMemory } from "../../../src/index.js";
import { folder, note } from "../../support/project.js";
import { renderReference } from "./reference.js";

async function findingsOf(example) {
  const root = folder();
  await initMemory(root.dir);
  for (const [path, content] of Object.entries<Example[string]>(example)) {
    if (content === null) rmSync(join(root.dir, path), { recursive: true });
    else if (typeof content === "string") root.write({ [path]: content });
    else if ("header" in content) root.write({ [path]: noteWith(path, content.header) + (content.body ?? "") });
    else if ("linkTo" in content) symlinkSync(content.linkTo, join(root.dir, path));
    else if ("deleted" in content) {
      root.write({ [path]: content.deleted });
      root.git("init", "-q");
      root.git("add", "-A");
      root.git("commit", "-qm", "Add");
      root.git("rm", "-q", path);
    } else {
      root.write({ [path]: content.tracked });
      root.git("init", "-q");
      root.git("add", "-f", path);
    }
  }
  const { findings } = await (await openMemory({ root: root.dir })).validate();
  return [...new Set(findings.map(({ rule, severity }) => `${severity} ${rule}`))];
}

function noteWith(path, header) {
  return note({ id: basename(path, ".md"), ...Object.fromEntries(header.map((line) => line.split(/: (.*)/))) });
}

describe.each(RULES)("$id", ({ id, severity, passing, failing }) => {
  test("its passing example has no finding", async () => {
    expect(await findingsOf(passing)).toEqual([]);
  });

  test("its failing example breaks this rule alone", async () => {
    expect(await findingsOf(failing)).toEqual([`${severity} ${id}`]);
  });
});

test("every rule that is written is listed, once", () => {
  const dir = "src/check/validate/rules";
  const written = readdirSync(dir).flatMap(
    (name) => readFileSync(join(dir, name), "utf8").match(/(?<=^ {2}id: ")[^"]+/gm) ?? [],
  );
  expect(RULES.map(({ id }) => id)).toEqual([...new Set(written)].sort());
});

test("the rule reference is current", async () => {
  await expect(renderReference(RULES)).toMatchFileSnapshot("../../../docs/rules.md");
});
