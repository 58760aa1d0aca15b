import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { CLI, folder, project } from "./support/project.js";

const NEXT_BLOCK = "<<next block>>";
const blocksOf = (page) =>
  [...readFileSync(page, "utf8").matchAll(/^```(\w*)\r?\n(.*?)^```/gms)].map(([, kind, text]) => ({ kind, text }));

/** Runs shell blocks in one shell. The lines of a text block must be in the output of the block before it, in order. */
function follow(blocks, cwd) {
  const commands = blocks.map(({ kind, text }) => (kind === "sh" ? text : "")).join(`echo "${NEXT_BLOCK}"\n`);
  const env = { ...process.env, NODE: process.execPath, CLI, NODE_EXTRA_CA_CERTS: undefined };
  // Under -e, a failure before && would go unnoticed.
  const script = `exec 2>&1\nmemrepo() { "$NODE" "$CLI" "$@" || exit; }\n${commands}`;
  const { status, stdout } = spawnSync("sh", ["-ec", script], { cwd, env, encoding: "utf8" });
  expect(status, stdout).toBe(0);
  const outputs = stdout.split(NEXT_BLOCK);
  for (const [at, { kind, text }] of blocks.entries()) {
    let rest = outputs[at - 1];
    for (const line of kind === "text" ? text.trimEnd().split(/\r?\n/) : []) {
      expect(rest).toContain(line);
      rest = rest.slice(rest.indexOf(line) + line.length);
    }
  }
  return stdout;
}

describe.skipIf(process.platform === "win32")("the manual's commands work as printed", () => {
  test("the start page, which also gives the README's diff", () => {
    const output = follow(blocksOf("docs/start.md"), folder().dir);
    const diff = blocksOf("README.md").find(({ kind }) => kind === "diff");
    for (const line of diff.text.trimEnd().split(/\r?\n/)) expect(output).toContain(line);
  });

  test("the lifecycle's worked case", async () => {
    const blocks = blocksOf("docs/lifecycle.md");
    expect(follow(blocks, (await project()).dir)).toContain("Fast-forward");
  });

  test("the README's steps in a project that has no legacy files", () => {
    const empty = folder();
    empty.git("init", "-q");
    follow(
      blocksOf("README.md").filter(({ text }) => text.startsWith("memrepo setup")),
      empty.dir,
    );
    expect(empty.json(["validate"])).toMatchObject({ ok: true, findings: [] });
  });
});

test("every link between pages leads to a page and a heading, and the READMEs list every page", () => {
  const manual = readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`);
  const anchorsOf = (page) =>
    readFileSync(page, "utf8")
      .match(/(?<=^#+ ).*/gm)
      .map((heading) =>
        heading
          .toLowerCase()
          .replace(/[^\p{L}\p{N} _-]/gu, "")
          .replaceAll(" ", "-"),
      );
  const broken = ["README.md", "README.zh-CN.md", "CONTRIBUTING.md", ...manual].flatMap((page) => {
    const prose = readFileSync(page, "utf8").replace(/^(`{3,}).*?^\1|`[^`\n]*`/gms, "");
    return [...prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page}: ${link}`;
    });
  });
  expect(broken).toEqual([]);
  for (const readme of ["README.md", "README.zh-CN.md"])
    expect(manual.filter((page) => !readFileSync(readme, "utf8").includes(`(${page})`))).toEqual([]);
});
