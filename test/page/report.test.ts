import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, expect, test } from "vitest";
import { note, project } from "../support/project.js";

const executablePath = execFileSync(
  "sh",
  ["-c", "command -v chromium || command -v chromium-browser || command -v google-chrome"],
  { encoding: "utf8" },
).trim();
const browser = await chromium.launch({ executablePath });
afterAll(() => browser.close());

const MARKUP = [
  '</script><script>document.title = "run"</script> <img src="http://127.0.0.1:9/a.png" onerror="alert(1)">',
  "![remote](http://127.0.0.1:9/b.png) [click](javascript:alert(1)) **bold** [[cents]] {{script}}",
  "| a |\n|:-:|\n| b |",
].join("\n\n");

async function open(memories, width = 1100) {
  const made = await project(memories);
  const url = pathToFileURL(made.json(["report"]).path).href;
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  const trouble = [];
  page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("dialog", (dialog) => trouble.push(dialog.message()));
  page.on("request", (request) => request.url().startsWith(url) || trouble.push(request.url()));
  await page.goto(url);
  return { page, url, trouble, titles: () => page.locator(".rows a").allTextContents() };
}

const MEMORIES = {
  "core/commits.md": note({ id: "commits", layer: "core", title: "Commits" }),
  "learnings/cents.md": note({ id: "cents", title: "Refund rounding", supersedes: "[floats]", cites: "[src/gone.ts]" }),
  "learnings/floats.md": note({ id: "floats", title: "Floats", status: "superseded" }),
  "learnings/对账.md": note({ id: "对账", title: "对账文件", summary: "对账文件必须用 GBK 编码导出。" }),
  "learnings/markup.md": note({ id: "markup", title: '"<b>Markup</b>"' }, MARKUP),
};

test("search, a filter, a memory's link and Back work by keyboard", async () => {
  const { page, url, trouble, titles } = await open(MEMORIES);
  expect(await page.locator("main").textContent()).toMatch(
    /Stale \(1\).*src\/gone.ts is gone.*memrepo revalidate cents/,
  );
  await page.keyboard.press("/");
  await page.getByRole("searchbox").waitFor();
  await page.keyboard.type("refunds roun");
  expect(await titles()).toEqual(["Refund rounding"]);
  await page.getByRole("searchbox").fill("编码");
  await page.getByRole("link", { name: "对账文件" }).press("Enter");
  await page.getByRole("heading", { name: "对账文件" }).waitFor();
  const link = page.url();
  await page.goBack();
  expect([await page.getByRole("searchbox").inputValue(), await titles()]).toEqual(["编码", ["对账文件"]]);
  await page.getByRole("searchbox").fill("");
  await page.getByLabel("layer").selectOption("core");
  expect(await titles()).toEqual(["Commits"]);
  await page.goto(`${url}#relations`);
  expect(await page.locator(".graph").textContent()).toContain("supersedes “Floats”");
  await page.goto(link);
  await page.reload();
  expect([await page.locator("h1").textContent(), trouble]).toEqual(["对账文件", []]);
});

test("markup in a memory stays text, on a phone's width too", async () => {
  const { page, url, trouble } = await open(MEMORIES, 360);
  await page.goto(`${url}#memory/markup`);
  expect(await page.locator("h1").textContent()).toBe("<b>Markup</b>");
  expect(await page.locator("article").textContent()).toContain('<script>document.title = "run"</script>');
  expect(await page.locator("main img, main script, main [href^=javascript]").count()).toBe(0);
  expect(await page.locator('article strong, article td, article [href="#memory/cents"]').count()).toBe(3);
  expect([await page.evaluate("document.documentElement.scrollWidth"), trouble]).toEqual([360, []]);
});

test("an empty store says what to do first", async () => {
  const { page } = await open({});
  expect(await page.locator("main").textContent()).toContain("memrepo import");
});
