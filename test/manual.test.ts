import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { buildProgram } from "../src/cli/program.js";
import * as library from "../src/index.js";
import { Memrepo } from "../src/memory.js";
import { SETTINGS } from "../src/store/settings/definitions.js";
import { CLI, folder, project } from "./support/project.js";

const READMES = ["README.md", "README.zh-CN.md"];
const MANUAL = readdirSync("docs")
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);
const PAGES = [...READMES, "CONTRIBUTING.md", ...MANUAL];
const WRITTEN = PAGES.filter((page) => !["docs/commands.md", "docs/rules.md"].includes(page));
const NEXT_BLOCK = "<<next block>>";
const blocksOf = (page) =>
  [...readFileSync(page, "utf8").matchAll(/^```(\w*)\r?\n(.*?)^```/gms)].map(([, kind, text]) => ({ kind, text }));

/**
 * Runs the `sh` blocks in one shell. The lines of a `text` block must be in the output of the block before it, in order.
 * A block that needs a forge, a host or a placeholder filled in is marked `bash`, and only its names are checked.
 */
function follow(blocks, cwd, exit = 0) {
  const commands = blocks.map(({ kind, text }) => (kind === "sh" ? text : "")).join(`echo "${NEXT_BLOCK}"\n`);
  const env = { ...process.env, NODE: process.execPath, CLI, NODE_EXTRA_CA_CERTS: undefined };
  // Under -e, a failure before && would go unnoticed.
  const script = `exec 2>&1\nmemrepo() { "$NODE" "$CLI" "$@" || exit; }\n${commands}`;
  const { status, stdout } = spawnSync("sh", ["-ec", script], { cwd, env, encoding: "utf8" });
  expect(status, stdout).toBe(exit);
  const outputs = stdout.split(NEXT_BLOCK);
  for (const [at, { kind, text }] of blocks.entries()) {
    let rest = outputs[at - 1];
    for (const line of kind === "text" ? text.trimEnd().split(/\r?\n/) : []) {
      expect(rest).toContain(line);
      rest = rest.slice(rest.indexOf(line) + line.length);
    }
  }
}

describe.skipIf(process.platform === "win32")("the manual's sh blocks work as printed", () => {
  test("the start page", () => follow(blocksOf("docs/start.md"), folder().dir));

  test.each(["workflow", "guards", "ci", "search", "health"])("docs/%s.md", async (name) =>
    follow(blocksOf(`docs/${name}.md`), (await project()).dir),
  );

  test.each(READMES)("%s leads from an empty folder to a syntax guard that refuses", (readme) => {
    const empty = folder();
    follow(blocksOf(readme), empty.dir, 1);
    expect(empty.json(["validate"])).toMatchObject({ ok: true, findings: [] });
  });
});

test("every link between pages leads to a page and a heading, and the READMEs list every page", () => {
  const anchorsOf = (page) =>
    readFileSync(page, "utf8")
      .match(/(?<=^#+ ).*/gm)
      .map((heading) =>
        heading
          .toLowerCase()
          .replace(/[^\p{L}\p{N} _-]/gu, "")
          .replaceAll(" ", "-"),
      );
  const broken = PAGES.flatMap((page) => {
    const prose = readFileSync(page, "utf8").replace(/^(`{3,}).*?^\1|`[^`\n]*`/gms, "");
    return [...prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page}: ${link}`;
    });
  });
  expect(broken).toEqual([]);
  for (const readme of READMES)
    expect(MANUAL.filter((page) => !readFileSync(readme, "utf8").includes(`(${page})`))).toEqual([]);
});

describe("what the pages name exists", async () => {
  const program = await buildProgram();
  const flagsOf = (command) => [...command.options.map(({ long }) => long), "--help"];
  const commands = new Map(program.commands.map((command) => [command.name(), flagsOf(command)]));
  commands.set("help", ["--all"]);

  /** Each code span, and each command in a code block, of the pages that people write. */
  const snippets = WRITTEN.flatMap((page) => {
    const prose = readFileSync(page, "utf8").replace(/^```.*?^```/gms, "");
    const spans = [...prose.matchAll(/`([^`\n]+)`/g)].map(([, code]) => code);
    const blocks = blocksOf(page).filter(({ kind }) => ["sh", "bash", "ts"].includes(kind));
    const lines = blocks.flatMap(({ text }) => text.replace(/\\\r?\n/g, "").split(/\r?\n|&&| \| |\$\(/));
    return [...spans, ...lines].map((code) => ({ page, code: code.trim() }));
  });

  /** Fails on each match of `pattern` that `exists` denies, and when nothing matches at all. */
  function expectAll(pattern, exists) {
    const named = snippets.flatMap(({ page, code }) => [...code.matchAll(pattern)].map((match) => ({ page, match })));
    expect(named).not.toEqual([]);
    const missing = named.filter(({ match }) => !exists(...match.slice(1)));
    expect(missing.map(({ page, match }) => `${page}: ${match[0]}`)).toEqual([]);
  }

  test("commands and their flags", () => {
    const takes = (flags, rest) =>
      (rest.replace(/'[^']*'|"[^"]*"/g, "").match(/--[a-z-]+/g) ?? []).every((flag) => flags.includes(flag));
    const ofOtherPrograms = ["--skip-trust", "--allowed-mcp-server-names"];
    expectAll(/^memrepo ([a-z]+)(.*)/g, (name, rest) => commands.has(name) && takes(commands.get(name), rest));
    expectAll(/^(?!git |npm |npx |code |memrepo )([a-z]+)( (?:[a-z]+ )?--.*)/g, (name, rest) =>
      takes(commands.get(name) ?? [], rest),
    );
    expectAll(/^(--[a-z].*)/g, (rest) => takes([...[...commands.values()].flat(), ...ofOtherPrograms], rest));
  });

  test("settings, their variables, and the library's methods", () => {
    const keys = Object.keys(SETTINGS);
    const groups = new Set(keys.filter((key) => key.includes(".")).map((key) => key.split(".")[0]));
    const variables = keys.map((key) => key.replace(/\.|-|(?=[A-Z])/g, "_").toUpperCase());
    const workflow = readFileSync("templates/ci/workflow.yml", "utf8");
    const dotted = new RegExp(`^((?:${[...groups].join("|")})\\.[\\w.-]+)(?:$|:)`, "g");
    expectAll(dotted, (key) => keys.includes(key) || /\.(yaml|md|json|ts)$/.test(key));
    expectAll(/config [gs]et (?:--\w+ )?([\w.-]+)/g, (key) => keys.includes(key));
    expectAll(
      /MEMREPO_(\w+)/g,
      (name) => ["ROOT", ...variables].includes(name) || workflow.includes(`secrets.MEMREPO_${name}`),
    );
    expectAll(/\b([a-z]+(?:Memory|User))\(/g, (name) => name in library);
    expectAll(/memory\.(\w+)\(/g, (method) => method in Memrepo.prototype);
  });

  test("npm scripts and paths of this repository", () => {
    const { scripts } = JSON.parse(readFileSync("package.json", "utf8"));
    const folders = ["test", "bench", "schemas", "templates", "skills", "checks", "scripts", ".ci", "src", "docs"];
    const inSource = readdirSync("src").filter((name) => !name.includes("."));
    // These stand for files of the reader's project.
    const examples = /^(src\/(billing|money)|docs\/progress\.md)/;
    const path = new RegExp(`(?<![^ ])((?:${[...folders, ...inSource].join("|")})/[\\w./-]*)(?![^ ])`, "g");
    expectAll(/(?:npm run |^(?=bench:))([\w:]+)(?![^ ])/g, (script) => script in scripts);
    expectAll(path, (name) => examples.test(name) || existsSync(name) || existsSync(join("src", name)));
  });
});
