import { join } from "node:path";
import { expect, test } from "vitest";
import { compilePolicyPattern } from "../../../src/check/validate/compile-policy.js";
import { checkFile } from "../../../src/check/validate/validate.js";
import { initMemory, openMemory } from "../../../src/index.js";
import { readRoot } from "../../../src/store/root.js";
import { folder, note } from "../../support/project.js";

async function rootWith(policy, fields = {}, files = {}) {
  const { root } = await initMemory({ cwd: folder().dir });
  folder(root).write({
    "policy.json": typeof policy === "string" ? policy : JSON.stringify(policy),
    "memories/learnings/a.md": note({ id: "a", ...fields }),
    ...files,
  });
  return openMemory({ root });
}

const rulesOf = ({ findings }) => findings.map(({ rule, severity }) => `${severity} ${rule}`);

test("a policy's keys replace the bundled ones, and --policy replaces the root's", async () => {
  const policy = { required_frontmatter_fields: ["id"], allowed_scopes: ["team"] };
  const memory = await rootWith(policy, { scope: "team", owner: undefined }, { "other.json": "\uFEFF{}" });
  expect(rulesOf(await memory.validate())).toEqual([]);
  expect(rulesOf(await memory.validate({ policy: join(memory.root, "other.json") }))).toEqual([
    "error frontmatter-schema",
    "error frontmatter-schema",
  ]);
  await expect(memory.validate({ policy: "absent.json" })).rejects.toThrow("no such file");
});

test("rules sets severities, for the write gate too", async () => {
  const fields = { layer: "core", status: "Active" };
  const memory = await rootWith({ rules: { "layer-mismatch": "off", "nonstandard-value": "error" } }, fields);
  const result = await memory.validate();
  expect(rulesOf(result)).toEqual(["error nonstandard-value"]);
  const bytes = Buffer.from(note({ id: "a", ...fields }));
  expect(checkFile(await readRoot(memory.root), "memories/learnings/a.md", bytes)).toEqual(result.findings);
});

test("whatever a policy asks for in vain is named", async () => {
  const schema = { requried: ["x"], properties: { owner: { format: "email" } } };
  const { warnings } = await (await rootWith({ allowed_scope: [], rules: { secrets: "off" }, schema })).validate();
  expect(warnings).toEqual(
    ["allowed_scope", "secrets", "email", "requried"].map((word) => expect.stringContaining(word)),
  );
});

test.each(["http://json-schema.org/draft-07/schema#", "https://json-schema.org/draft/2020-12/schema"])(
  "a team's schema file in %s sees numbers and booleans",
  async ($schema) => {
    const properties = {
      approved: { const: true },
      tier: { enum: [1, 2] },
      release: { type: "string", pattern: "^1\\.10$" },
    };
    const files = { "../team.json": JSON.stringify({ $schema, properties }) };
    const fields = { approved: "true", tier: "2", release: "1.10" };
    const good = await rootWith({ schema: "../team.json" }, fields, files);
    expect(await good.validate()).toMatchObject({ findings: [], warnings: [] });
    const bad = await rootWith({ schema: "../team.json" }, { ...fields, tier: "3" }, files);
    expect((await bad.validate()).findings).toMatchObject([{ rule: "team-schema", line: 18, column: 7 }]);
  },
);

test.each([
  ['{\n"rules": {},\n}', "not valid JSON"],
  [" \n", "The file is empty"],
  ["```json\n{}\n```", "inside a code fence"],
  ["null", "the policy must be object"],
  [{ allowed_scopes: "repo" }, "allowed_scopes must be array"],
  [{ rules: { secret: "warn" } }, "error, warning, off"],
  [{ secret_patterns: ["a", "("] }, "entry 2 of secret_patterns"],
  [{ schema: "absent.json" }, "not a file that holds a JSON Schema"],
  [{ schema: "../../outside.json" }, "does not lead to a place inside"],
  [{ schema: { type: "thing" } }, "schema cannot be used"],
  [{ schema: { $ref: "other.json" } }, "can't resolve reference"],
  [{ schema: { allOf: [{ $ref: "#" }] } }, "schema did not finish"],
])("the policy %j is refused", async (policy, words) => {
  await expect((await rootWith(policy)).validate()).rejects.toMatchObject({
    name: "MemrepoError",
    message: expect.stringContaining(words),
  });
});

test.each([
  ["secret_patterns", ["(a+)+b"]],
  ["schema", { properties: { title: { pattern: "^(a+)+b" } } }],
])(
  "a runaway expression in %s is stopped",
  async (key, value) => {
    const memory = await rootWith({ [key]: value }, { title: "a".repeat(60) });
    await expect(memory.validate()).rejects.toThrow(`${key} did not finish on memories/learnings/a.md`);
  },
  20_000,
);

test.each([
  ["(?i)shop-\\d+", "SHOP-12", "shop-"],
  ["(?im)^key$", "a\nKEY\nb", "a key"],
  ["(?P<q>['\"])k(?P=q)", "'k'", "'k\""],
  ["(?m)\\Akey\\Z", "key", "a\nkey\n"],
  ["^x{,2}y", "xxy", "xxxy"],
  ["k[]x]y", "k]y", "kay"],
  ["\\\\Akey", "\\Akey", "key"],
])("the Python pattern %s keeps its meaning", (pattern, hit, miss) => {
  expect([hit, miss].map((text) => compilePolicyPattern(pattern).test(text))).toEqual([true, false]);
});
