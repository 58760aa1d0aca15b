import { expect, test } from "vitest";
import { graphMermaid, graphText } from "../../../src/cli/commands/graph.js";
import { note, PRIVATE, project } from "../../support/project.js";

const entity = (id, title, category, fields = {}) =>
  note({ id, title, type: "entity", category, created: "2025-01-01", ...fields });
const files = (notes) => Object.fromEntries(notes.map((text) => [`learnings/${/id: (.*)/.exec(text)[1]}.md`, text]));
const turns = (...said) =>
  said
    .map(([day, content]) => `${JSON.stringify({ role: "user", content, timestamp: `${day}T12:00:00Z` })}\n`)
    .join("");

const shop = await project(
  files([
    entity("eu", "eu-west-1", "region"),
    entity("us", "us-east-1", "region"),
    entity("billing-1", "billing", "service", {
      status: "superseded",
      attributes: "{ port: 3000 }",
      relations: "[{ type: located_in, to: eu }]",
    }),
    entity("ledger-1", "ledger", "service", {
      summary: "Keeps the books.",
      created: "2025-06-10",
      supersedes: "[billing-1]",
      aliases: "[账本]",
      attributes: "{ port: 8080 }",
      relations: "[{ type: located_in, to: us, since: 2025-06-01 }]",
    }),
    entity("checkout-1", "checkout", "service", {
      relations: "[{ type: depends_on, to: billing-1, since: 2025-02-01 }, { type: located_in, to: eu }]",
    }),
    note({ id: "redis", type: "decision", summary: "Holds live in Redis.", created: "2025-02-01" }),
    note(
      {
        id: "rows",
        type: "decision",
        summary: "Holds are rows.",
        created: "2025-08-01",
        supersedes: "[redis]",
        cites: '["src/hold.ts#hold"]',
      },
      "See [[checkout]], but not `[[eu]]`.",
    ),
    note({ id: "cents", summary: "Billing counts in cents.", created: "2025-03-01" }),
    note({ id: "unrelated", summary: "The ledger-ui is blue.", created: "2025-03-01" }),
    note({ id: "dropped", status: "deprecated", summary: "ledger depends on `mainframe`." }),
    note({ id: "unfinished", status: "draft", summary: "ledger depends on `quantum`." }),
  ]),
);
shop.write({
  [`${PRIVATE}/personal_memory/diary.md`]: note({ id: "diary", summary: "The ledger work wears me out." }),
  "talk.jsonl": turns(
    ["2025-03-01", "billing runs in eu-west-1. The mailer service depends on `smtp-relay`."],
    ["2025-04-01", "Alice maintains the mailer service."],
    ["2025-05-01", "The mailer service was renamed to notifier."],
    ["2025-07-01", "The notifier service no longer depends on smtp-relay. The notifier service calls ledger."],
  ),
});
await shop.memory.capture(`${shop.dir}/talk.jsonl`, { session: "s" });

/** A question mark stands for "found automatically". */
function stated({ nodes, facts }) {
  const nameOf = (id) => nodes.find((node) => node.id === id).name.replace("About ", "");
  return facts.map(({ from, type, to, automatic }) => `${nameOf(from)} ${type} ${nameOf(to)}${automatic ? "?" : ""}`);
}
const ask = async (name, options = {}) => stated(await shop.memory.graph(name, options));

test.each(["ledger", "billing", "billing-1", "The Ledger service", "账本"])("%s is today's ledger", async (name) => {
  const result = await shop.memory.graph(name);
  expect(result.subject).toMatchObject({ id: "ledger-1", attributes: { port: "8080" } });
  expect(stated(result)).toEqual([
    "ledger supersedes billing",
    "ledger located_in us-east-1",
    "checkout depends_on ledger",
    "cents mentions ledger?",
  ]);
});

test("an earlier day has the earlier name, attributes and place", async () => {
  const result = await shop.memory.graph("ledger", { asOf: "2025-01-15" });
  expect(result.subject).toMatchObject({ id: "billing-1", status: "active", attributes: { port: "3000" } });
  expect(stated(result)).toEqual(["billing located_in eu-west-1"]);
});

test("a place lists what is in it, and a move counts from its own day", async () => {
  expect(await ask("eu-west-1", { asOf: "2025-05-31" })).toEqual([
    "billing located_in eu-west-1",
    "checkout located_in eu-west-1",
  ]);
  expect(await ask("eu-west-1", { asOf: "2025-06-01" })).toEqual(["checkout located_in eu-west-1"]);
});

test.each(["redis", "rows"])("a changed decision, asked for as %s, has the value of the day", async (id) => {
  const today = await shop.memory.graph(id);
  expect(today.subject.summary).toBe("Holds are rows.");
  expect(stated(today)).toEqual(["rows cites src/hold.ts", "rows supersedes redis", "rows links_to checkout"]);
  const before = graphText(await shop.memory.graph(id, { asOf: "2025-07-31" }));
  expect(before).toContain("Holds live in Redis.");
  expect(before).not.toContain("rows");
});

test("depth follows relations in both directions, and a limit says what it cut", async () => {
  expect(await ask("us-east-1")).toEqual(["ledger located_in us-east-1"]);
  expect(await ask("us-east-1", { depth: 2 })).toContain("checkout depends_on ledger");
  expect(await ask("us-east-1", { depth: 2 })).not.toContain("checkout located_in eu-west-1");
  expect(await ask("us-east-1", { depth: 3 })).toContain("checkout located_in eu-west-1");
  expect((await shop.memory.graph("ledger", { limit: 2 })).warnings).toEqual([expect.stringContaining("2 more facts")]);
});

test("what prose alone says makes no entity and no relation, but its turns are counted", async () => {
  await expect(shop.memory.graph("mailer")).rejects.toThrow(/^Nothing has the id/);
  expect((await shop.memory.graph("ledger")).turns.count).toBe(2);
});

test("the command prints facts, a timeline, and all entities", async () => {
  expect(shop.run(["graph", "ledger"]).stdout).toMatchSnapshot();
  expect(graphText(await shop.memory.graph("ledger", { timeline: true }))).toMatchSnapshot();
  expect(shop.run(["graph", "--format", "mermaid"]).stdout).toMatchSnapshot();
});

test("personal memory stays out unless it is asked for", async () => {
  expect(JSON.stringify(await shop.memory.graph("ledger", { depth: 5, timeline: true }))).not.toContain("diary");
  await expect(shop.memory.graph("diary")).rejects.toThrow(/^Nothing has the id/);
  expect(await ask("ledger", { layer: "all" })).toContain("diary mentions ledger?");
});

test.each([
  ["legder", {}, 'Did you mean "ledger"'],
  ["zzz", {}, '"memrepo graph" lists the entities'],
  ["ledger", { asOf: "01/02/2025" }, "is ambiguous"],
  ["ledger", { depth: 0 }, "The depth must be a whole number"],
  ["ledger", { layer: "secret" }, 'Unknown layer "secret"'],
])("%s with %o is refused", async (name, options, message) => {
  await expect(shop.memory.graph(name, options)).rejects.toThrow(message);
});

test("faulty headers are named, and circles end", async () => {
  const { memory } = await project(
    files([
      entity("a", "twin", "room", { relations: "[{ type: in, to: gone }, { type: in, to: b, until: soon }]" }),
      entity("b", "Twin", "room", { summary: "Upstairs." }),
      note({ id: "x", supersedes: "[y]" }),
      note({ id: "y", supersedes: "[x]" }),
    ]),
  );
  await expect(memory.graph("twin")).rejects.toThrow('"twin" is the name of a and b');
  const { nodes, warnings } = await memory.graph("a");
  expect(nodes.map(({ id, status }) => `${id} ${status}`)).toEqual(["a active", "gone missing"]);
  expect(warnings).toEqual([expect.stringContaining('learnings/a.md: "soon" is not a date')]);
  expect((await memory.graph("x", { depth: 9 })).subject.status).toBe("superseded");
});

test("memory text stays text in Mermaid", () => {
  const name = '"]\nclick n0 href "x" %%{init}%% <b>`_a_`</b> fa:fa-x $$ #35; | 账本';
  const node = { id: "end", name, type: "entity", status: "active" };
  const chart = graphMermaid({ nodes: [node], facts: [{ from: "end", to: "end", type: name }] } as never);
  const [, label = ""] = /^flowchart LR\n {2}n0\["([^"]*) \(entity\)"\]\n {2}n0 -->\|"\1"\| n0$/.exec(chart) ?? [];
  expect(label.replace(/#\d+;/g, "")).toMatch(/^[\p{L}\d /-]+$/u);
  expect(label.replace(/#(\d+);/g, (_, code) => String.fromCodePoint(code))).toBe(name.replace("\n", " "));
});

test("a retired memory states its facts until the day of its retirement", async () => {
  const retired = { status: "deprecated", retired: "2025-05-01", relations: "[{ type: located_in, to: eu }]" };
  const { memory } = await project(files([entity("eu", "eu", "region"), entity("fax", "fax", "service", retired)]));
  const factsOn = async (asOf) => (await memory.graph("eu", { asOf })).facts;
  expect(await factsOn("2025-04-30")).toMatchObject([{ from: "fax", until: "2025-05-01" }]);
  expect(await factsOn("2025-05-01")).toEqual([]);
});

test("a diagram is the same with and without private evidence", async () => {
  const repo = await project(files([entity("eu", "eu", "region"), entity("fax", "fax", "service")]));
  const draw = async () => [graphMermaid(await repo.memory.graph()), graphMermaid(await repo.memory.graph("fax"))];
  const before = await draw();
  repo.write({ "chat.jsonl": turns(["2025-03-01", "fax depends on eu, says my doctor."]) });
  await repo.memory.capture(`${repo.dir}/chat.jsonl`);
  expect((await repo.memory.graph("fax")).turns.count).toBe(1);
  expect(await draw()).toEqual(before);
});
