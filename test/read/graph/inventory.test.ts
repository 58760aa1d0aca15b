import { expect, test } from "vitest";
import { note, project } from "../../support/project.js";

const { memory, run, json, commit } = await project();
const region = await memory.add("eu-west-1: Ireland.", { category: "region" });
await memory.add("us-east-1: Virginia.", { category: "region" });
const billing = json([
  ...["add", "The billing service keeps the books.", "--category", "service", "--alias", "账本"],
  ...["--attribute", "port=8080", "--relation", "located in=EU West 1,since=2025-03-01"],
]);
await memory.add("The checkout service keeps the books.", { category: "service", relation: "depends_on=billing" });
commit();

const factsIn = async (query, options = {}, from = memory) =>
  /## Facts\n((?:- .*\n)+)/
    .exec((await from.recall(query, options)).text)?.[1]
    ?.replace(/^- \(.*?\) |since 20(?!25-).*/gm, "");

test("entities are listed by category, and shown by name or alias", async () => {
  const { memories } = await memory.list({ type: "entity", category: "Service" });
  expect(memories.map(({ title }) => title)).toEqual(["billing service", "checkout service"]);
  expect(run(["list", "--category", "service"]).stdout).toContain("also called 账本\n  port: 8080");
  for (const name of ["billing", "账本"]) {
    expect(await memory.show(name)).toMatchObject({
      id: billing.id,
      attributes: { port: "8080" },
      relations: [{ type: "located_in", to: region.id, since: "2025-03-01" }],
    });
  }
  await expect(memory.show("biling")).rejects.toThrow('Did you mean "billing service"');
  expect((await memory.validate()).findings).toEqual([]);
});

test.each([
  [{ attribute: "port" }, "is not key=value"],
  [{ attribute: ["a=1", "a=2"] }, 'gives "a" twice'],
  [{ relation: "calls=biling" }, 'Did you mean "billing service"'],
  [{ relation: "calls=billing,since=2025-02-01,until=2025-01-01" }, "ends before it begins"],
  [{ type: "fact" }, "Use --type entity"],
])("add refuses %o", async (options, message) => {
  await expect(memory.add("mailer: sends mail.", { category: "service", ...options })).rejects.toThrow(message);
});

test("an attribute goes through the gates, and is never changed on a guess", async () => {
  const secret = `token=ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  expect(await memory.add("mailer", { category: "service", attribute: secret })).toMatchObject({ written: false });
  expect(await memory.add("billing", { type: "entity", attribute: "port=9" })).toMatchObject({ decision: "conflict" });
});

test("recall has the facts of the entities that it names, in both directions", async () => {
  expect(await factsIn("账本在哪个端口")).toBe(
    "billing service (service) also called 账本; port=8080; located_in eu-west-1 since 2025-03-01\n" +
      "checkout service (service) depends_on billing service \n",
  );
  expect(await factsIn("what is in eu-west-1?")).toBe(
    "billing service (service) located_in eu-west-1 since 2025-03-01\n",
  );
  expect(await factsIn("the billing-ui service")).toBeUndefined();
});

test("a move and a rename keep the rest, and the old name still leads there", async () => {
  const relation = ["located_in=eu-west-1,until=2025-09-01", "located_in=us-east-1,since=2025-09-01"];
  expect(await memory.add("billing", { type: "entity", relation })).toMatchObject({ decision: "merge" });
  const { id } = await memory.add("ledger: keeps the books.", { type: "entity", supersedes: billing.id });
  expect((await memory.show("billing")).id).toBe(id);
  expect((await memory.recall("billing")).text).toMatch(/## Unreviewed[^#]*formerly billing/);
  commit();
  expect(await factsIn("where is billing")).toBe(
    "ledger (service) also called 账本; formerly billing service; port=8080; located_in us-east-1 since 2025-09-01\n" +
      "checkout service (service) depends_on ledger \n",
  );
  const before = await memory.graph("ledger", { asOf: "2025-08-31" });
  expect(before.facts.map(({ to }) => to)).toEqual([region.id]);
  expect(await factsIn("where is ledger", { asOf: "2025-08-31" })).toContain("located_in eu-west-1");
});

test("among very many entities recall finds the named one, and says that it did not read all", async () => {
  const host = (n) => note({ id: `h${n}`, title: `host-${n}`, type: "entity", attributes: `{ rack: r${n} }` });
  const many = await project(Object.fromEntries([...Array(210).keys()].map((n) => [`learnings/h${n}.md`, host(n)])));
  expect(await factsIn("host-99", {}, many.memory)).toBe("host-99 rack=r99\n");
  expect((await many.memory.recall("host-99")).warnings).toContainEqual(expect.stringContaining("200 of 210 entities"));
});
