import { spawn } from "node:child_process";
import { accessSync, constants, mkdirSync, mkdtempSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { parse } from "smol-toml";
import { locateGit } from "../store/git/locate.js";
import type { Settings } from "../store/settings/definitions.js";
import { expandHome, userConfigFile } from "../store/settings/resolve.js";
import { decodeText } from "../text/encoding.js";
import { ifPossible, systemCode } from "../text/errors.js";
import { LIMITS } from "../text/limits.js";
import { isInside, readIfPresent } from "../text/paths.js";
import { ModelError, parseJson, timedOut } from "./request.js";

export interface ModelRequest {
  /** The instructions. They are our own words, and are sent as they are. */
  system: string;
  /** The material. It is redacted before it is sent. */
  prompt: string;
  /** The reply's JSON Schema. For strict servers, every object requires all its keys and allows no others. */
  schema: object;
  /** The host that ran the session, which `model.command: auto` stands for. */
  agent?: string | undefined;
  /** The project's folder, in which no command is looked up. */
  project?: string;
}

/** The instructions, for a model that cannot be held to the schema in another way. */
export function withSchema({ system, schema }: ModelRequest): string {
  return `${system}\nReply with one JSON object that fits this schema:\n${JSON.stringify(schema)}`;
}

interface Launcher {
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
const CLIENTS = { claude: askClaude, codex: askCodex, gemini: askGemini, copilot: askCopilot };

const GEMINI_SETTINGS = {
  // Google's API refuses the empty list that the client sends when it has no tool at all.
  tools: { core: ["list_directory"] },
  hooksConfig: { enabled: false },
  skills: { enabled: false },
};

type Client = keyof typeof CLIENTS;
const NAMES = Object.keys(CLIENTS) as Client[];

/** One reply from the user's own agent, run in an empty folder so that it loads nothing of the project. */
export async function askCommand(settings: Settings, request: ModelRequest, timeoutMs: number): Promise<string> {
  const command = expandHome(settings["model.command"]);
  const [client, program] = command === "auto" ? findAnyClient(request) : findClient(command, request);
  const modelArgs = settings["model.name"] ? ["--model", settings["model.name"]] : [];
  const scratch = mkdtempSync(join(tmpdir(), "memrepo-model-"));
  try {
    const empty = join(scratch, "empty");
    mkdirSync(empty);
    const start: Launcher["start"] = (args, input, place = { cwd: empty }) =>
      runProgram(program, { args: [...args, ...modelArgs], input, timeoutMs, ...place });
    return await CLIENTS[client](request, { start, empty, scratch });
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

function findClient(command: string, { project }: ModelRequest): [Client, Program] {
  const client = NAMES.find((name) =>
    isAbsolute(command) ? basename(command).toLowerCase().includes(name) : command === name,
  );
  if (!client) {
    throw new ModelError(`model.command must be auto, ${NAMES.join(", ")} or a full path to one, without arguments`);
  }
  const program = findProgram(command, project);
  if (program) return [client, program];
  const where = isAbsolute(command) ? "a program" : "on the PATH outside the project";
  throw new ModelError(`${command} is not ${where}; install it, or set model.command to its full path`);
}

/** The session's own host comes first, since its model has seen these words already. */
function findAnyClient({ agent, project }: ModelRequest): [Client, Program] {
  for (const client of [...NAMES.filter((name) => agent?.startsWith(name)), ...NAMES]) {
    const program = findProgram(client, project);
    if (program) return [client, program];
  }
  throw new ModelError(
    `none of ${NAMES.join(", ")} is on the PATH outside the project; install one, or set model.command to its full path`,
  );
}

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
  const features = ["hooks", "shell_tool", "plugins", "apps"].map((name) => `features.${name}=false`);
  const overrides = [...features, 'web_search="disabled"', turnOffCodexServers()].flatMap((line) => ["-c", line]);
  const isolation = ["--ephemeral", ...overrides, "-s", "read-only"];
  const output = ["--output-schema", schemaFile, "-o", replyFile];
  const exit = await start(["exec", "--skip-git-repo-check", ...isolation, ...output, "-"], `${system}\n\n${prompt}`);
  if (!exit.hasSucceeded) throw new ModelError(`codex failed: ${lastLine(exit)}`);
  return readIfPresent(replyFile)?.toString() ?? exit.stdout;
}

/** Each MCP server is named, since `--ignore-user-config` would also drop the provider that the user chose. */
function turnOffCodexServers(): string {
  const files = ["/etc/codex", process.env.CODEX_HOME || join(homedir(), ".codex")].map((dir) =>
    join(dir, "config.toml"),
  );
  const names = files.flatMap((file) => {
    try {
      return Object.keys(parse(decodeText(readIfPresent(file) ?? Buffer.alloc(0), file)).mcp_servers ?? {});
    } catch {
      throw new ModelError(`${file} cannot be read as TOML, so its MCP servers cannot be turned off; mend it`);
    }
  });
  return `mcp_servers={${[...new Set(names)].map((name) => `${JSON.stringify(name)}={enabled=false}`).join(",")}}`;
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

export interface Program {
  file: string;
  /** The PATH that it gets, since a script looks up its interpreter there. */
  path: string;
}

interface Run {
  args: string[];
  input: string;
  cwd: string;
  env?: NodeJS.ProcessEnv;
  timeoutMs: number;
}

interface Exit {
  hasSucceeded: boolean;
  stdout: string;
  stderr: string;
}

/** Finds a command outside the project: `npx` and `npm run` put the project's own programs first on the PATH. */
export function findProgram(command: string, project: string | undefined): Program | undefined {
  // Some people keep their home folder in git, and their own programs are inside it.
  const projects = [project, locateGit(process.cwd())?.workTree].flatMap((folder) =>
    folder === undefined || isInside(folder, homedir()) ? [] : folder,
  );
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isOutside(projects, folder));
  const name = process.platform === "win32" ? `${command}.exe` : command;
  const file = (isAbsolute(command) ? [command] : folders.map((folder) => join(folder, name))).find(isExecutable);
  return file ? { file, path: folders.join(delimiter) } : undefined;
}

function isOutside(projects: readonly string[], folder: string): boolean {
  const real = isAbsolute(folder) && ifPossible(() => realpathSync(folder));
  return !!real && !projects.some((project) => isInside(project, folder) || isInside(project, real));
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Runs it without a shell. MEMREPO_CHILD tells our own hooks to leave its session alone. */
function runProgram({ file, path }: Program, { args, input, cwd, env: own, timeoutMs }: Run): Promise<Exit> {
  const env = { ...process.env, ...own, PATH: path, PWD: cwd, MEMREPO_CHILD: "1", MEMREPO_MODEL_API_KEY: undefined };
  return new Promise((resolve, reject) => {
    const child = spawn(file, args, { cwd, env, windowsHide: true });
    const output = { stdout: "", stderr: "" };
    const abandon = (error: ModelError): void => {
      clearTimeout(timer);
      // A launcher script can pass SIGTERM on to the real client, but not SIGKILL.
      child.kill();
      setTimeout(() => child.kill("SIGKILL"), 1000).unref();
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
      reject(error);
    };
    const timer = setTimeout(() => abandon(timedOut(basename(file), timeoutMs)), timeoutMs);
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text: string) => {
        output[name] += text;
        if (output[name].length > LIMITS.replyBytes) abandon(new ModelError("its reply is too long"));
      });
    }
    child.on("error", (error) => abandon(new ModelError(`${file} cannot be started: ${systemCode(error)}`)));
    child.on("close", (code) => {
      clearTimeout(timer);
      resolve({ hasSucceeded: code === 0, ...output });
    });
    // A client that stops before it has read everything says why in its own output.
    child.stdin.on("error", () => undefined).end(input);
  });
}
