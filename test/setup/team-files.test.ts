import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { openMemory, setupMemory } from "../../src/index.js";
import { reachOf } from "../../src/store/instructions/reach.js";
import { folder } from "../support/project.js";
import { runs } from "../support/property.js";

/** Each kind of file, with its header and the reach that its host gives it. */
const KINDS = [
  { path: "AGENTS.md", reach: "always" },
  { path: "CLAUDE.md", reach: "always" },
  { path: "GEMINI.md", reach: "always" },
  { path: "api/AGENTS.md", reach: "api/**" },
  { path: "web/CLAUDE.md", reach: "web/**" },
  { path: ".claude/rules/db.md", header: 'paths: ["db/**/*.sql"]', reach: "db/**/*.sql" },
  { path: ".cursor/rules/all.mdc", header: "alwaysApply: true", reach: "always" },
  { path: ".cursor/rules/ui.mdc", header: "globs: ui/**\nalwaysApply: false", reach: "ui/**" },
  { path: ".cursor/rules/ask.mdc", header: "description: Releases\nalwaysApply: false", reach: "request" },
  { path: ".github/instructions/go.instructions.md", header: 'applyTo: "cmd/**"', reach: "cmd/**" },
];
const SHAPES = [
  (mark) => `## Scope ${mark}\n\nKeep ${mark} small, and see src/agent/ first.`,
  (mark) => `## 提交\n\n每次提交都必须：\n\n* 运行 ${mark}\n* 更新 \`@types/node\``,
  (mark) => `## Commands\n\nRun this before \`git commit\`:\n\n\`\`\`sh\nmake ${mark}\n\`\`\``,
  (mark) => `### Table\n\n| a | b |\n|---|---|\n| ${mark} | gen/* |`,
];
const FOREIGN = "<!-- BEGIN:other -->\nAnother tool wrote this.\n<!-- END:other -->";
const TARGETS = ["agents-md", "claude-code", "gemini-cli", "cursor", "copilot"];
const OUR_BLOCK = /(?:\r?\n)*<!-- memrepo:export:begin.*?<!-- memrepo:export:end -->(?:\r?\n)*/gs;

const style = fc.record({
  shapes: fc.array(fc.constantFrom(...SHAPES), { minLength: 1, maxLength: 3 }),
  hasForeign: fc.boolean(),
  lineEnd: fc.constantFrom("\n", "\r\n"),
  ending: fc.constantFrom("", "\n", "\n\n"),
});
const projects = fc.record({
  kinds: fc.subarray(KINDS, { minLength: 1 }),
  styles: fc.array(style, { minLength: KINDS.length, maxLength: KINDS.length }),
  targets: fc.subarray(TARGETS, { minLength: 1 }),
});

/** Every rule has a word of its own, by which it is found again. */
function makeProject({ kinds, styles }) {
  const project = folder();
  const rules = [];
  const files = {};
  for (const [at, { path, header, reach }] of kinds.entries()) {
    const { shapes, hasForeign, lineEnd, ending } = styles[at];
    const sections = shapes.map((shape, index) => {
      rules.push({ mark: `mark${at}x${index}`, reach });
      return shape(`mark${at}x${index}`);
    });
    const blocks = [...(header ? [`---\n${header}\n---`] : []), ...sections, ...(hasForeign ? [FOREIGN] : [])];
    files[path] = (blocks.join("\n\n") + ending).replaceAll("\n", lineEnd);
  }
  project.git("init", "-q");
  project.write({ ...files, "src/agent/a.ts": "" });
  project.commit();
  const now = (change = (text) => text) =>
    Object.fromEntries(Object.keys(files).map((path) => [path, change(project.read(path))]));
  return { ...project, rules, files, now };
}

/** How hosts load each file outside the root that holds this word. */
function reachesInFiles({ dir, read }, mark) {
  const reaches = readdirSync(dir, { recursive: true, encoding: "utf8" })
    .filter((path) => !/^\.(?:git|agent-memory)\//.test(path) && statSync(join(dir, path)).isFile())
    .filter((path) => read(path).includes(mark))
    .map((path) => reachOf(path, read(path).replaceAll("\r\n", "\n")))
    .map(({ when, paths }) => paths.join() || when);
  return [...new Set(reaches)];
}

test("setup, import, export and eject change no byte of the team's, and no rule's reach", async () => {
  await fc.assert(
    fc.asyncProperty(projects, fc.boolean(), async (input, deletesSources) => {
      const project = makeProject(input);
      const { dir, files, now, rules, commit, read } = project;
      await setupMemory(["claude-code", "gemini-cli"], { cwd: dir });
      const memory = await openMemory({ cwd: dir });
      const { imported, deletable } = await memory.import();
      commit();
      expect(now()).toEqual(files);
      for (const { mark, reach } of rules) {
        const holders = imported.filter(({ path }) => read(`.agent-memory/${path}`).includes(mark));
        const reaches = holders.map(
          ({ layer, paths, onRequest }) => paths.join() || (onRequest ? "request" : layer.replace("core", "always")),
        );
        expect([...new Set(reaches)], mark).toEqual([reach]);
      }

      await memory.export(input.targets);
      commit();
      const withoutOurs = (text) => text.replace(OUR_BLOCK, "").trimEnd();
      expect(Object.values(now(withoutOurs))).toEqual(Object.values(files).map(withoutOurs));

      if (deletesSources) {
        await memory.export({ remove: true });
        expect(now()).toEqual(files);
        for (const path of deletable) rmSync(join(dir, path));
        commit();
        await memory.export(input.targets);
        for (const { mark } of rules.filter(({ reach }) => reach === "request"))
          expect(reachesInFiles(project, mark).filter((reach) => reach !== "request")).toEqual([]);
        commit();
      }

      await memory.eject();
      if (!deletesSources) expect(now()).toEqual(files);
      expect(Object.keys(files).filter((path) => !existsSync(join(dir, path)))).toEqual([]);
      for (const { mark, reach } of rules) expect(reachesInFiles(project, mark), mark).toEqual([reach]);
    }),
    // Each run makes a repository, so shrinking a failure would take minutes.
    { ...runs(5), endOnFailure: true },
  );
});
