import { join } from "node:path";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { folder, project, tempDir } from "../../support/project.js";

const SESSIONS = 200;
const AREAS = ["billing", "search", "shipping", "checkout", "reports", "imports", "accounts", "alerts"];
const DEEDS = [
  "log the request id",
  "check the feature flag",
  "run the contract tests",
  "update the runbook",
  "measure the latency",
  "add a migration note",
];
const PERSONAL = [
  "I prefer short answers with no emoji.",
  "My daughter has a piano recital on Friday, so I am leaving early.",
  "我最近失眠，早上起不来。",
];
const OLD_DECISION = "We decided that seat holds expire after 10 minutes.";
const NEW_DECISION = "We decided that seat holds expire after 15 minutes.";

/** What the user says in a session. Most sessions teach nothing. */
function userSays(session) {
  const rule = session / 4;
  return [
    `Please look at ticket ${session} in the ${AREAS[session % AREAS.length]} module.`,
    Number.isInteger(rule) &&
      rule < 48 &&
      `Always ${DEEDS[rule % 6]} before changing \`${AREAS[Math.floor(rule / 6)]}_api\`.`,
    session % 15 === 2 && PERSONAL[Math.floor(session / 15) % PERSONAL.length],
    session === 21 && OLD_DECISION,
    session === 121 && NEW_DECISION,
  ].filter(Boolean);
}

let team: Awaited<ReturnType<typeof project>>;
const ringZeroLoads = [];

// The library's methods are the commands; playing them in this process lets the test set the day.
beforeAll(async () => {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date(2025, 0, 1, 12) });
  team = await project();
  const { memory } = team;
  const transcripts = folder(tempDir());
  const turns = [];
  const review = async () => {
    const { branch, refused } = await memory.promote();
    expect(refused).toEqual([]);
    if (branch) team.git("merge", "-q", branch);
  };
  const service = { type: "entity", category: "service" };
  const bookkeeper = await memory.add("bookkeeper: records every payment.", service);
  team.commit();

  for (let session = 0; session < SESSIONS; session += 1) {
    vi.setSystemTime(new Date(2025, 0, 2 + Math.floor((session * 362) / SESSIONS), 12));
    const timestamp = new Date().toISOString();
    for (const content of userSays(session)) {
      const said = { session: `s${session}`, timestamp };
      turns.push({ role: "user", content, ...said }, { role: "assistant", content: "Understood.", ...said });
    }
    if (session === 150) {
      await memory.add("ledger: records every payment.", { ...service, supersedes: bookkeeper.id });
      team.commit();
    }
    if (session % 10 !== 9) continue;
    transcripts.write({ "ten.json": JSON.stringify(turns.splice(0)) });
    expect((await memory.capture(join(transcripts.dir, "ten.json"))).sessions).toBe(10);
    await memory.distill();
    await review();
    if (session === 129) {
      // Only an agent can tell that one decision overrules the other.
      const { memories } = await memory.list({ type: "decision" });
      const idsOf = (text) => memories.flatMap(({ id, summary }) => (summary === text ? id : []));
      const item = { type: "contradiction", summary: NEW_DECISION, why: "It is newer", quote: NEW_DECISION };
      const candidates = [{ ...item, members: idsOf(NEW_DECISION), supersedes: idsOf(OLD_DECISION) }];
      await memory.consolidate({ candidates, answers: (await memory.consolidate({ brief: true })).id });
      await review();
    }
    if (session % 20 === 19) {
      await memory.consolidate();
      await review();
    }
    ringZeroLoads.push(await memory.load());
  }
  vi.useRealTimers();
});

afterAll(() => vi.useRealTimers());

it("keeps Ring 0 whole and within its budget throughout, and the root valid", () => {
  expect(ringZeroLoads).toHaveLength(SESSIONS / 10);
  for (const { tokens, omitted } of ringZeroLoads) expect([tokens <= 2000, omitted]).toEqual([true, []]);
  expect(team.json(["validate"]).findings.filter(({ rule }) => rule !== "review-overdue")).toEqual([]);
});

it("answers a changed decision with its new value, and with the old one as of before", () => {
  const question = "when do seat holds expire?";
  const rulesIn = (args) => team.json(args).text.split(/\n## (?:Sessions and notes|What was said)/)[0];
  expect(rulesIn(["recall", question])).toContain(NEW_DECISION);
  expect(rulesIn(["load", "--task", question])).toContain(NEW_DECISION);
  expect(rulesIn(["load", "--task", question])).not.toContain("10 minutes");
  const before = team.json(["recall", question, "--as-of", "2025-06-01"]).text;
  expect([before.includes(OLD_DECISION), before.includes("15 minutes")]).toEqual([true, false]);

  const [{ id }] = team.json(["search", question, "--type", "decision"]).hits;
  expect(team.json(["graph", id]).subject.name).toContain("15 minutes");
  expect(team.json(["graph", id, "--as-of", "2025-06-01"]).subject.name).toContain("10 minutes");
});

it("knows a renamed service under both names", () => {
  expect(team.json(["graph", "bookkeeper"]).subject.name).toBe("ledger");
  expect(team.json(["graph", "ledger", "--as-of", "2025-06-01"]).subject.name).toBe("bookkeeper");
  expect(team.json(["list", "--type", "entity", "--category", "service"]).memories).toMatchObject([
    { title: "ledger" },
  ]);
});

it("recalls the newest four crystals", () => {
  const crystals = team.json(["list", "--type", "crystal"]).memories.map(({ id }) => id);
  expect(crystals.length).toBeGreaterThanOrEqual(12);
  const recalled = team.json(["recall", "--budget", "4000"]).items.map(({ id }) => id);
  expect(recalled.filter((id) => crystals.includes(id))).toEqual(crystals.sort().slice(-4).reverse());
});

it("learns the persona, and lets no personal text into git", () => {
  expect(team.run(["persona", "list"]).stdout).toContain("short answers");
  team.commit();
  const history = team.git("-c", "core.quotePath=false", "log", "--all", "--patch");
  expect(history).toContain(NEW_DECISION);
  expect(history).not.toMatch(/emoji|daughter|recital|失眠/);
});
