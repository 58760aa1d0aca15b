import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { userConfigFile } from "../../store/settings/resolve.js";
import { readIfPresent } from "../../text/paths.js";
import { parseJson } from "./json.js";
import type { Exit, Run } from "./program.js";
import { ModelError, type ModelRequest, withSchema } from "./request.js";

export interface Launcher {
  /** Runs the client, by default in `empty`. */
  start(args: string[], input: string, place?: Pick<Run, "cwd" | "env">): Promise<Exit>;
  /** Both folders are deleted afterwards. */
  empty: string;
  scratch: string;
}

interface ClaudeResult {
  is_error?: boolean;
  subtype?: string;
  result?: string;
  structured_output?: unknown;
}

interface GeminiResult {
  response?: string;
  error?: { message?: string };
}

/** How each agent's command gives one reply without hooks. A host's name starts with its command. */
export const CLIENTS = { claude: askClaude, codex: askCodex, gemini: askGemini, copilot: askCopilot };

const GEMINI_SETTINGS = {
  // Google's API refuses the empty list that the client sends when it has no tool at all.
  tools: { core: ["list_directory"] },
  hooksConfig: { enabled: false },
  skills: { enabled: false },
};

async function askClaude({ system, prompt, schema }: ModelRequest, { start }: Launcher): Promise<string> {
  const isolation = ["--safe-mode", "--tools", "", "--no-session-persistence"];
  const output = ["--output-format", "json", "--json-schema", JSON.stringify(schema)];
  const exit = await start(["-p", ...isolation, "--system-prompt", system, ...output], prompt);
  const { is_error, subtype, result, structured_output } = parseJson<ClaudeResult>(exit.stdout) ?? {};
  if (!exit.hasSucceeded || is_error || subtype !== "success") {
    throw new ModelError(`claude failed: ${result || subtype || lastLine(exit)}`);
  }
  return structured_output ? JSON.stringify(structured_output) : String(result);
}

async function askCodex({ system, prompt, schema }: ModelRequest, { start, scratch }: Launcher): Promise<string> {
  const [schemaFile, replyFile] = [join(scratch, "schema.json"), join(scratch, "reply.json")];
  writeFileSync(schemaFile, JSON.stringify(schema));
  const isolation = ["--ephemeral", "--disable", "hooks", "--disable", "shell_tool", "-s", "read-only"];
  const output = ["--output-schema", schemaFile, "-o", replyFile];
  const exit = await start(["exec", "--skip-git-repo-check", ...isolation, ...output, "-"], `${system}\n\n${prompt}`);
  if (!exit.hasSucceeded) throw new ModelError(`codex failed: ${lastLine(exit)}`);
  return readIfPresent(replyFile)?.toString() ?? exit.stdout;
}

async function askGemini(request: ModelRequest, { start, scratch }: Launcher): Promise<string> {
  // Not a temporary folder: the client registers each one for good, and reads the .env of any folder above it.
  const cwd = join(dirname(userConfigFile()), "gemini");
  writeSettings(join(cwd, ".gemini/settings.json"), GEMINI_SETTINGS);
  // In its input, the client would take every "@word" for a file or an agent, and change the text.
  const taskFile = join(scratch, "task.md");
  writeFileSync(taskFile, `${withSchema(request)}\n\n${request.prompt}`);
  const env = { GEMINI_CLI_TRUST_WORKSPACE: "true", GEMINI_SYSTEM_MD: taskFile };
  const isolation = ["--extensions", "none", "--allowed-mcp-server-names", "none"];
  const exit = await start([...isolation, "--output-format", "json"], "Reply with the JSON object.", { cwd, env });
  // A failure is the last thing on stderr, after any warnings.
  const report = exit.hasSucceeded ? exit.stdout : exit.stderr.slice(exit.stderr.lastIndexOf("\n{") + 1);
  const { response, error } = parseJson<GeminiResult>(report) ?? {};
  if (error || response === undefined) throw new ModelError(`gemini failed: ${error?.message ?? lastLine(exit)}`);
  return response;
}

async function askCopilot(request: ModelRequest, { start, empty }: Launcher): Promise<string> {
  writeSettings(join(empty, ".github/copilot/settings.json"), { disableAllHooks: true });
  const isolation = ["--available-tools", "none", "--disable-builtin-mcps", "--no-custom-instructions"];
  const exit = await start(
    ["--silent", "--trust-folder", ...isolation, "--no-remote-export", "--no-auto-update"],
    `${withSchema(request)}\n\n${request.prompt}`,
  );
  if (!exit.hasSucceeded) throw new ModelError(`copilot failed: ${exit.stderr.trim() || lastLine(exit)}`);
  return exit.stdout;
}

/** For a client that has no flag to turn hooks off, but heeds the settings of the folder in which it runs. */
function writeSettings(file: string, settings: object): void {
  const text = JSON.stringify(settings);
  // Another run may be reading it.
  if (readIfPresent(file)?.toString() === text) return;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

function lastLine({ stderr }: Exit): string {
  return stderr.trim().split("\n").at(-1) || "it gave no reason";
}
