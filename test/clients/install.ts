import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const VERSIONS = {
  "@anthropic-ai/claude-code": "2.1.358",
  "@openai/codex": "0.177.3",
  "@google/gemini-cli": "0.72.0",
  "@github/copilot": "1.0.102",
  "opencode-ai": "1.19.5",
};

/** Git ignores it, and it is kept between runs. */
const FOLDER = fileURLToPath(new URL("../../.clients", import.meta.url));

export const installedPath = (path) => join(FOLDER, "node_modules", path);

function installedVersion(name) {
  const manifest = installedPath(`${name}/package.json`);
  return existsSync(manifest) ? JSON.parse(readFileSync(manifest, "utf8")).version : undefined;
}

/** No install script runs: it would be a client's code outside the sandbox. */
export function installClients() {
  const wanted = Object.entries(VERSIONS);
  if (wanted.every(([name, version]) => installedVersion(name) === version)) return;
  mkdirSync(FOLDER, { recursive: true });
  const flags = ["--prefix", FOLDER, "--ignore-scripts", "--save-exact", "--no-audit", "--no-fund"];
  execFileSync("npm", ["install", ...flags, ...wanted.map((pair) => pair.join("@"))], { stdio: "inherit" });
}
