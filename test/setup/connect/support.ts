import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";

export const ALL = ["claude-code", "codex", "gemini-cli", "cursor", "copilot", "agents-md"];

/** Every file's bytes and every folder, git's own aside. */
export function snapshot(dir) {
  const entries = readdirSync(dir, { recursive: true, withFileTypes: true }).map((entry) => {
    const file = join(entry.parentPath, entry.name);
    return [relative(dir, file), entry.isFile() ? readFileSync(file, "latin1") : "(no file)"];
  });
  return Object.fromEntries(entries.filter(([path]) => !/^\.git(?:\/|$)/.test(path)));
}
