import fc from "fast-check";
import picomatch from "picomatch";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { printProgress } from "../../../src/cli/output.js";
import { withoutForgeCommands, withoutMentions } from "../../../src/review/promote/round.js";
import { expandBraces, matchesGlob } from "../../../src/text/glob.js";
import { escapeMarkdown } from "../../../src/text/markdown/write.js";
import { note } from "../../support/project.js";
import { runs } from "../../support/property.js";
import { cloneWith, ROOT } from "./support.js";

// Without its guard, each of these runs for hours.
describe("nothing hangs on", () => {
  test("a glob, a reference-like line or the base's name", async () => {
    const name = "a".repeat(60);
    const globs = [
      `${"*a".repeat(25)}*b`,
      "(a+)+b",
      `${"{a,a}".repeat(50)}b`,
      `${"{a,".repeat(2000)}b${"}".repeat(2000)}`,
    ];
    const { memory, write } = await cloneWith({
      [`${ROOT}/memories/learnings/globs.md`]: note({ id: "globs", paths: JSON.stringify(globs) }),
      [`${ROOT}/memories/learnings/line.md`]: note({ id: "line" }, `Zebra ${"(a-b-c-d)".repeat(40)} stripes`),
    });
    expect((await memory.load({ path: name })).text).not.toContain("globs");
    expect((await memory.load({ path: `${name}b` })).text).toContain("globs");
    expect((await memory.recall("zebra")).text).toContain("stripes");
    write({ [`${ROOT}/config.yaml`]: 'base: "HEAD^{/T.*s}"\n' });
    await expect(memory.diff()).rejects.toMatchObject({ code: "no-base" });
  });

  test("aliases in config.yaml", async () => {
    const levels = Array.from({ length: 30 }, (_, at) => `k${at + 1}: &a${at + 1} [*a${at}, *a${at}, *a${at}]`);
    const { memory } = await cloneWith({ [`${ROOT}/config.yaml`]: ["k0: &a0 [x]", ...levels].join("\n") });
    await expect(memory.list()).rejects.toThrow(/config\.yaml:2: .*alias/);
  });
});

describe("globs", () => {
  test("with too many choices to list are widened to their folder, never cut", () => {
    expect(expandBraces("src/*.{ts,tsx}")).toEqual(["src/*.ts", "src/*.tsx"]);
    expect(expandBraces(`src/x${"{a,b}".repeat(7)}.ts`)).toEqual(["src/**"]);
  });

  test("match as picomatch has them", () => {
    const path = (parts) =>
      fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 4 }).map((all) => all.join("/"));
    const globs = path([
      "a",
      "b",
      "*",
      "**",
      "?",
      "a*",
      "*.ts",
      "*b*",
      "{a,b}",
      "*.{ts,js}",
      "[a-b]",
      "[^a]",
      "{a/b,订单}",
    ]);
    const files = path(["a", "b", "c", "ab", "a.ts", ".b.js", "订单"]);
    fc.assert(
      fc.property(globs, files, (glob, file) => {
        // Whether a/** takes in a itself varies there with what comes before.
        fc.pre(!glob.endsWith("**"));
        expect(matchesGlob(glob, file)).toBe(picomatch.isMatch(file, glob, { dot: true }));
      }),
      runs(1000),
    );
  });

  test.each([
    ["src/**", "src/a/b.ts", true],
    ["src/**", "srcs/a.ts", false],
    ["{src/**,docs/**}", "docs/a/b.md", true],
    ["src/a**.ts", "src/a/b.ts", false],
    ["app/(shop)/[id]/*.tsx", "app/(shop)/[id]/page.tsx", true],
    ["app/\\[id\\]/*", "app/i/page.tsx", false],
    ["{{name}}/*.py", "{{name}}/a.py", true],
    ["v{1..3}/[!a].sql", "v2/b.sql", true],
    ["v{1..3}/[!a].sql", "v2/a.sql", false],
  ])("%s on %s: %s", (glob, file, matches) => {
    expect(matchesGlob(glob, file)).toBe(matches);
  });
});

describe("memory text stays text in", () => {
  test("a commit message", async () => {
    const { memory, git } = await cloneWith({});
    const title = "Put [skip ci] on what fixes #12\n\nSigned-off-by: A";
    await memory.distill({ candidates: [{ title, summary: "Always mark documentation commits.", why: "Agreed" }] });
    const { commit } = await memory.promote();
    const said = 'Put (skip ci) on what "fixes" #12 Signed-off-by: A';
    expect(git("log", "-1", "--format=%B", commit).split("\n\n")).toEqual([
      `memory: ${said}`,
      `- add: ${said}`,
      expect.stringMatching(/^Memory-Round: \S+$/),
    ]);
  });

  test.each([
    ["Closes: acme/shop#3 [ci skip]", '"Closes": acme/shop#3 (ci skip)'],
    ["resolved https://forge.example/a/b/issues/1", '"resolved" https://forge.example/a/b/issues/1'],
    ["Fix the [id] route, see #3", "Fix the [id] route, see #3"],
  ])("a pull request: %s", (text, written) => {
    expect(withoutForgeCommands(text)).toBe(written);
  });

  test("a pull request: a mention after a backtick", () => {
    expect(withoutMentions(`\`a/@b.md\` ${escapeMarkdown("Run `x`, ask @team")}`)).toBe(
      "`a/@b.md` Run \\`x\\`, ask @&#8203;team",
    );
  });

  test("an annotation", async () => {
    const { memory } = await cloneWith({
      [`${ROOT}/memories/core/a\n::add-mask::b,line=9.md`]: note({ id: "a", layer: '"x\\n::stop-commands::y"' }),
    });
    const { report, findings } = await memory.validate({ format: "github" });
    const lines = report.trimEnd().split(/[\r\n]/);
    expect(lines).toHaveLength(findings.length);
    for (const line of lines) expect(line).toMatch(/^::(?:error|warning) file=[^,:]+,line=\d+,col=\d+,title=[^,:]+::/);
  });

  test("a terminal's progress line", () => {
    const stderr = { isTTY: true, write: vi.fn() };
    const spy = vi.spyOn(process, "stderr", "get").mockReturnValue(stderr as never);
    onTestFinished(() => spy.mockRestore());
    printProgress("About \u001b]0;title\u0007");
    expect(stderr.write).toHaveBeenCalledWith("\r\u001b[KAbout \\u001b]0;title\\u0007");
  });
});
