import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import puppeteer, { type Browser, type Page } from "puppeteer-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { folder, note, project, tempDir } from "../support/project.js";

const BROWSERS = {
  chrome: {
    names: "chromium chromium-browser google-chrome",
    args: process.getuid?.() === 0 ? ["--no-sandbox"] : [],
  },
  firefox: { names: "firefox-esr firefox", args: [] },
};

const MARKUP = [
  '</script><script>document.title = "run"</script> <img src="http://127.0.0.1:9/a.png" onerror="alert(1)">',
  "[click](javascript:alert(1)) __init__.py [[cents]] {{script}}",
  "```\n[[cents]]\n```",
].join("\n\n");
const GLOBS = "Leave __init__.py and src/**/gen/** alone.";
const LONG = "The ledger service that settles every refund of the shop at the end of each working day";

const rule = (id, fields = {}, body = "") => ({ [`learnings/${id}.md`]: note({ id, title: id, ...fields }, body) });

async function shop() {
  const made = await project({
    "core/commits.md": note({ id: "commits", layer: "core", title: "Commits" }),
    "core/moved.md": note({ id: "moved", layer: "core", title: "Moved", ring: 2, expires: "2999-01-01" }),
    ...rule("cents", { title: "Refund rounding", supersedes: "[floats]", cites: "[src/gone.ts]", tags: "[money]" }),
    ...rule("floats", { title: "Floats", status: "superseded" }),
    ...rule("对账", { title: "对账文件", summary: "对账文件必须用 GBK 编码导出。" }),
    ...rule("markup", { title: '"<b>Markup</b>"', summary: GLOBS }, MARKUP),
    ...rule("routes", { paths: "[server/routes/**]", summary: "Ask for a security review." }),
    ...rule("sandbox", { paths: "[server/**]", applies_to: "[codex]", evidence: "[It failed in CI]" }),
    ...rule("lint", { commands: "[npm run lint]", guard: "{command: --no-verify, bad: [git commit --no-verify]}" }),
    ...rule("ledger", { title: LONG, relations: "[{type: depends_on, to: cents, until: 2020-01-01}]" }),
    ...Object.assign({}, ...Array.from({ length: 40 }, (_, at) => rule(`web-${at}`, { paths: "[web/**]" }))),
  });
  folder(join(made.dir, "shared/memories")).write(rule("inherited", { paths: "[server/**]" }));
  made.write({
    ".agent-memory/config.yaml": `${made.read(".agent-memory/config.yaml")}\nextends: [shared]\n`,
    "AGENTS.md": "# Releases\n\nTag every release.\n",
    "web/page.ts": "",
  });
  made.commit();
  for (const text of ["1", "2"]) {
    made.write({ "server/routes/a.ts": text });
    made.commit();
  }
  made.git("mv", ".agent-memory/memories/core/moved.md", ".agent-memory/memories/platform/moved.md");
  made.commit("Move a rule");
  return made;
}

async function pageOf(made, options = {}) {
  return pathToFileURL((await made.memory.report({ out: join(tempDir(), "page.html"), ...options })).path).href;
}

let made: Awaited<ReturnType<typeof shop>>;
let url: string;
beforeAll(async () => {
  made = await shop();
  url = await pageOf(made);
});

describe.each(Object.entries(BROWSERS))("in %s", (name, { names, args }) => {
  let browser: Browser;
  let page: Page;
  const trouble = [];
  beforeAll(async () => {
    const find = `for name in ${names}; do command -v $name && break; done`;
    const executablePath = execFileSync("sh", ["-c", find], { encoding: "utf8" }).trim();
    // Firefox ESR lacks the commands with which Puppeteer sets a viewport.
    browser = await puppeteer.launch({ browser: name as "chrome", executablePath, args, defaultViewport: null });
    page = await browser.newPage();
    page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
    page.on("pageerror", (error) => trouble.push(error.message));
    page.on("request", (request) => /^(?:file|data):/.test(request.url()) || trouble.push(request.url()));
  }, 60_000);
  afterAll(async () => {
    await browser?.close();
    expect(trouble).toEqual([]);
  });

  const texts = (selector) => page.$$eval(selector, (all) => all.map(({ textContent }) => textContent));
  const text = async (selector = "main") => (await texts(selector)).join("\n");
  const shown = () => page.$$eval(".rows > li > a", (all) => all.map(({ hash }) => decodeURIComponent(hash.slice(8))));
  const soon = (read) => expect.poll(read, { timeout: 5000 });
  async function open(hash, address = url) {
    await page.goto("about:blank");
    await page.goto(address + hash);
  }
  async function follow(selector, heading) {
    await page.click(selector);
    await soon(() => text("h1")).toBe(heading);
  }
  async function back(heading) {
    await page.evaluate("history.back()");
    await soon(() => text("h1")).toBe(heading);
  }

  test("case 107: the page names the problems of status", async () => {
    await open("");
    const { problems } = await made.memory.status();
    expect(problems.length).toBeGreaterThan(0);
    expect(await texts(".rows > li > code")).toEqual(problems.map(({ fix }) => fix));
  });

  test("case 109: the lookup gives the rules of list --path, each with why, and Back returns to it", async () => {
    await open("#file");
    await page.keyboard.type("a.ts");
    await page.click(".offered a");
    await soon(() => page.$eval("input", ({ value }) => value)).toBe("server/routes/a.ts");
    for (const agent of ["claude-code", "codex"]) {
      await page.select("select", agent);
      const { memories } = await made.memory.list({ path: "server/routes/a.ts", agent });
      expect(await shown()).toEqual(memories.map(({ id, origin }) => (origin ? `${origin}/${id}` : id)));
      expect((await shown()).includes("sandbox")).toBe(agent === "codex");
    }
    const told = await text("ol");
    expect(told).toMatch(/an instruction file.*always.*for this file.*from shared.*at the first edit/);
    await follow('[href="#memory/routes"]', "routes");
    await back("What is an agent told here?");
    expect([await page.$eval("select", ({ value }) => value), await text("ol")]).toEqual(["codex", told]);
  });

  test("the tree opens on the busy folders, and stays as it was left", async () => {
    await open("");
    expect(await texts(".tree [open] > summary > :first-child")).toEqual(["server/", "routes/"]);
    await page.click(".tree details:not([open]) > summary > :first-child");
    const opened = async () => (await texts(".tree [open]")).length;
    await soon(() => page.evaluate("location.hash")).toContain("toggled");
    await follow('.tree [href*="a.ts"]', "What is an agent told here?");
    await back("Needs attention");
    expect(await opened()).toBe(3);
  });

  test.each([
    ["sandbox", /Tocodex.*EvidenceIt failed in CI/],
    ["moved", /on request \(ring: 2\).*2999-01-01.*moved from memories\/core\/moved.md.*Move a rule.*added/],
    ["ledger", /depends on “Refund rounding”, ended 2020-01-01/],
    ["floats", /^Not a current rule: superseded by Refund rounding/],
    ["lint", /It refusesgit commit --no-verify/],
  ])("case 110: the page of %s says what is special about it", async (id, said) => {
    await open(`#memory/${id}`);
    expect(await text()).toMatch(said);
  });

  test("case 111: text is shown as the agent gets it, and markup stays text", async () => {
    await open("#memory/markup");
    expect(await texts("h1, .lead, article")).toEqual(["<b>Markup</b>", GLOBS, MARKUP]);
    expect(await texts("main img, main script, main [href^=javascript]")).toEqual([]);
    expect(await texts('article [href="#memory/cents"]')).toEqual(["[[cents]]"]);
  });

  test("case 112: half a word, a tag and an id are found, and what filters hide is offered", async () => {
    await open("");
    await page.keyboard.press("/");
    await page.waitForSelector("input:focus");
    for (const letter of "security") {
      await page.keyboard.type(letter);
      expect(await shown()).toContain("routes");
    }
    for (const [query, id] of Object.entries({
      money: "cents",
      cents: "cents",
      "refunds roun": "cents",
      编码: "对账",
    })) {
      await open(`#memories?q=${query}`);
      expect((await shown())[0]).toBe(id);
    }
    await open("#memories?q=floats");
    expect(await shown()).toEqual([]);
    await page.click("[role=status] a");
    await soon(shown).toEqual(["floats"]);
    await open("#memories");
    await page.select("[aria-label=guard]", "with a guard");
    expect(await shown()).toEqual(["lint"]);
  });

  test("case 112: Back returns to the 31st row, and a folder filter can be seen and removed", async () => {
    await open("#memories?folder=web");
    expect(await text("[role=status]")).toContain("40 memories for web");
    const row = await page.$(".rows > li:nth-child(31) > a");
    await row.scrollIntoView();
    const place = () => page.evaluate("[Math.round(scrollY), document.activeElement.hash]");
    await row.focus();
    const [before, id] = [await place(), (await shown())[30]];
    expect(before[0]).toBeGreaterThan(1000);
    await page.keyboard.press("Enter");
    await soon(() => text("h1")).toBe(id);
    await back("Memories");
    await soon(place).toEqual(before);
    await page.click("[role=status] a");
    await soon(shown).toContain("commits");
  });

  test.runIf(name === "chrome")("on a phone nothing is cut off, and links can be tapped", async () => {
    await page.setViewport({ width: 360, height: 800 });
    for (const hash of ["", "#file", "#memory/markup", "#relations"]) {
      await open(hash);
      expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
      const heights = await page.$$eval("nav a, li > a, .entry a, .graph a", (all) => all.map((a) => a.offsetHeight));
      expect(Math.min(...heights)).toBeGreaterThanOrEqual(36);
    }
    await page.setViewport(null);
  });

  test("a private page says so, and gives the inbox's commands", async () => {
    const own = await project();
    await own.memory.distill({ candidates: [{ summary: "The waiting rule holds.", why: "It does." }] });
    await open("", await pageOf(own, { private: true }));
    expect(await text("body")).toMatch(/Do not publish it.*The waiting rule holds.*memrepo promote C1/s);
  });

  test("a project with only an AGENTS.md gets its sections, and the commands for a first memory", async () => {
    const bare = await project();
    bare.write({ "AGENTS.md": "# Releases\n\nTag every release.\n" });
    bare.commit();
    const address = await pageOf(bare);
    await open("", address);
    expect(await text()).toMatch(/AGENTS.md 1 section.*memrepo add/s);
    await open("#file?path=new.ts", address);
    expect(await text("ol")).toMatch(/Tag every release.*an instruction file/);
  });
});
