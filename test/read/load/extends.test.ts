import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder, note, project, tempDir } from "../../support/project.js";

const LOCAL = ["-c", "protocol.file.allow=always"];
const CONFIG = ".agent-memory/config.yaml";

const organisation = await project({
  "core/review.md": note({ id: "review", layer: "core", summary: "Every change needs one review." }),
  "core/node.md": note({ id: "node", layer: "core", summary: "Services run on Node 20." }),
  "learnings/vault.md": note({ id: "vault", summary: "Certificates rotate through the vault.", supersedes: "[own]" }),
});

async function member(config = "extends: [vendor/org]\n") {
  const made = await project({ "core/own.md": note({ id: "own", layer: "core" }) });
  made.git(...LOCAL, "submodule", "add", "-q", organisation.dir, "vendor/org");
  made.write({ [CONFIG]: config });
  made.commit();
  return made;
}

test("two projects share an organisation's memory as a submodule, and one supersedes a part of it", async () => {
  const [shop, ledger] = [await member(), await member("extends: [vendor/org, vendor/org/.agent-memory]\n")];
  expect(await shop.memory.add("Services run on Node 22.", { dryRun: true })).toMatchObject({ similar: ["node"] });
  expect(await shop.memory.add("Every change needs one review.")).toMatchObject({
    decision: "revalidate",
    written: false,
  });
  const { id } = await shop.memory.add("Services run on Node 22.", { layer: "core", supersedes: "node" });
  expect(folder(join(shop.dir, "vendor/org")).git("status", "--porcelain")).toBe("");
  expect((await shop.memory.validate()).findings).toEqual([]);
  await expect(shop.memory.retire("review")).rejects.toMatchObject({ code: "read-only" });

  const told = async ({ memory }) => (await memory.load()).items.map((item) => [item.id, item.origin, item.reviewed]);
  const [own, map] = [
    ["own", undefined, true],
    ["memory_index", undefined, true],
  ];
  expect(await told(shop)).toEqual([own, ["review", "vendor/org", true], map, [id, undefined, false]]);
  expect(await told(ledger)).toEqual([own, ["node", "vendor/org", true], ["review", "vendor/org", true], map]);
  expect((await ledger.memory.load({ task: "rotate the certificates" })).text).toContain(
    "(from vendor/org) About vault",
  );
  expect((await ledger.memory.search("vault")).hits).toMatchObject([{ id: "vault", origin: "vendor/org" }]);
  expect(await shop.memory.show("node")).toMatchObject({
    origin: "vendor/org",
    status: "superseded",
    supersededBy: [id],
  });
});

test("a submodule that is not initialised is named with its fix, and breaks no check", async () => {
  const shop = await member();
  await shop.memory.add("Services run on Node 22.", { supersedes: "node" });
  shop.commit();
  const clone = folder();
  clone.git("clone", "-q", shop.dir, ".");
  const fix = expect.stringMatching(/vendor\/org.*git submodule update --init/);
  for (const command of [["load"], ["search", "node"], ["list"]])
    expect(clone.json(command)).toMatchObject({ exit: 0, warnings: [fix] });
  expect(clone.json(["validate"])).toMatchObject({ ok: true, findings: [{ rule: "missing-extends", message: fix }] });
});

test("an edit in the submodule is unreviewed, and with trust: reviewed it does not load", async () => {
  const { write, json } = await member();
  write({ "vendor/org/.agent-memory/memories/core/planted.md": note({ id: "planted" }) });
  expect(json(["load"]).text).toMatch(/## Unreviewed.*planted/s);
  expect(json(["load"], { env: { MEMREPO_TRUST: "reviewed" } })).toMatchObject({
    text: expect.not.stringContaining("planted"),
    warnings: [expect.stringContaining("vendor/org is left out")],
  });
});

test("a package can be extended, and nothing outside the project", async () => {
  const { write, memory, dir } = await project();
  symlinkSync(organisation.dir, join(dir, "link"));
  write({
    "node_modules/@acme/memory/memories/core/a.md": note({ id: "packaged" }),
    [CONFIG]: `extends: ["@acme/memory", link, "${organisation.dir}", ../../..]\n`,
  });
  const { memories, warnings } = await memory.list();
  expect(memories).toMatchObject([{ id: "packaged", origin: "@acme/memory" }]);
  expect(warnings).toEqual(Array(3).fill(expect.stringContaining("outside the project")));
});

test("the user's own root loads last, is only read, and cannot supersede the project's", async () => {
  const home = folder(tempDir());
  home.write({ ".agent-memory/memories/core/mine.md": note({ id: "mine", importance: 1, supersedes: "[own]" }) });
  const { json } = await project({ "core/own.md": note({ id: "own" }) });
  const { items, text } = json(["load"], { env: { HOME: home.dir } });
  expect(items).toMatchObject([{ id: "own" }, { id: "mine", origin: "~/.agent-memory" }, { id: "memory_index" }]);
  expect(text).not.toContain("Unreviewed");
  expect(readdirSync(join(home.dir, ".agent-memory"))).toEqual(["memories"]);
});
