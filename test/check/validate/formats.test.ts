import { expect, test } from "vitest";
import { note, project } from "../../support/project.js";

const repo = await project({ "learnings/重试 a,b%\n::c.md": note({ id: "a", status: '"[x](y) {0} 100%"' }) });
const run = (format) => repo.run(["validate", "--format", format]);

test("an annotation is one line, with a path from the top of the repository", () => {
  const { stdout, status } = run("github");
  const lines = stdout.trimEnd().split("\n");
  expect(lines).toContain(
    "::error file=.agent-memory/memories/learnings/重试 a%2Cb%25%0A%3A%3Ac.md,line=16,col=9,title=memrepo frontmatter-schema::" +
      '.agent-memory/memories/learnings/重试 a,b%25%0A::c.md:16: The field "status" is "[x](y) {0} 100%25"; use one of: active, draft, deprecated, superseded.',
  );
  expect(lines.filter((line) => !/^::(?:error|warning) file=/.test(line))).toEqual([expect.stringMatching(/^Failed/)]);
  expect(status).toBe(1);
});

test("SARIF has an encoded path, a described rule, and a message with no link or placeholder", () => {
  const { version, runs } = JSON.parse(run("sarif").stdout);
  const result = runs[0].results.find(({ ruleId }) => ruleId === "frontmatter-schema");
  expect(version).toBe("2.1.0");
  expect(result.level).toBe("error");
  expect(result.message.text).toContain('"\\[x\\](y) {{0}} 100%"');
  expect(result.locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: ".agent-memory/memories/learnings/%E9%87%8D%E8%AF%95%20a%2Cb%25%0A%3A%3Ac.md" },
    region: { startLine: 16, startColumn: 9 },
  });
  expect(runs[0].tool.driver.rules.map(({ id }) => id)).toContain(result.ruleId);
  for (const { fullDescription } of runs[0].tool.driver.rules) expect(fullDescription.text).toMatch(/^.{1,1024}$/s);
});

test("json is what --json prints, and an unknown format is a wrong call", () => {
  expect(run("json").stdout).toBe(repo.run(["validate", "--json"]).stdout);
  expect(run("xml")).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining("github, sarif") });
});
