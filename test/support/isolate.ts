import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, vi } from "vitest";

// Every test file gets its own HOME and temp folder, and none of the caller's git, agent or memrepo settings.
const original = { ...process.env };
const sandbox = realpathSync(mkdtempSync(join(tmpdir(), "memrepo-test-")));
const home = mkdtempSync(join(sandbox, "home-"));

for (const name of Object.keys(process.env)) {
  if (/^(GIT|GH|GITHUB|MEMREPO|XDG|CLAUDE|CODEX|COPILOT|GEMINI|CURSOR|OPENAI|ANTHROPIC)/.test(name))
    delete process.env[name];
}
Object.assign(process.env, { HOME: home, USERPROFILE: home, TMPDIR: sandbox, GIT_CONFIG_NOSYSTEM: "1" });
writeFileSync(
  join(home, ".gitconfig"),
  "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n[maintenance]\nauto = false\n",
);

afterAll(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  for (const name of Object.keys(process.env)) if (!(name in original)) delete process.env[name];
  Object.assign(process.env, original);
  // A hook's detached worker may still be writing.
  return vi.waitFor(() => rmSync(sandbox, { recursive: true, force: true }), 10_000);
});
