import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { SETTINGS, type Setting } from "../../../src/store/settings/definitions.js";

const TYPES = {
  text: { type: "string" },
  integer: { type: "integer", minimum: 0 },
  boolean: { type: "boolean" },
  list: { type: ["array", "string"], items: { type: "string" } },
};

const section = () => ({ type: "object", additionalProperties: false, properties: {} });

function configSchema() {
  const schema = {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "memrepo settings",
    description: "A root's config.yaml.",
    $comment: "Generated from src/store/settings/definitions.ts by: npx vitest run config-schema --update",
    ...section(),
  };
  for (const [name, setting] of Object.entries<Setting>(SETTINGS)) {
    if (setting.only === "user") continue;
    const steps = name.split(".");
    let parent = schema.properties;
    for (const step of steps.slice(0, -1)) {
      parent[step] ??= section();
      parent = parent[step].properties;
    }
    const { description, kind, choices } = setting;
    parent[steps.at(-1) as string] = { description, ...TYPES[kind], enum: choices, default: setting.default };
  }
  const format = ["node_modules/@biomejs/biome/bin/biome", "format", "--stdin-file-path=config.schema.json"];
  return execFileSync(process.execPath, format, { input: JSON.stringify(schema, undefined, 2), encoding: "utf8" });
}

const schema = configSchema();

test("schemas/config.schema.json is current", async () => {
  await expect(schema).toMatchFileSnapshot("../../../schemas/config.schema.json");
});

test.each([
  [readFileSync("templates/root/config.yaml", "utf8"), true],
  ["base: trunk\nbudget:\n  ring0: 1500\n", true],
  ["profile: huge\n", false],
  ["budget:\n  ring0: many\n", false],
  ["budget:\n  ringo: 1500\n", false],
  ["privateDir: /elsewhere\n", false],
])("an editor's verdict on %j is %s", (config, verdict) => {
  expect(new Ajv({ allowUnionTypes: true }).validate(JSON.parse(schema), parse(config))).toBe(verdict);
});
