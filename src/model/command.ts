import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, isAbsolute, join } from "node:path";
import { readIfPresent } from "../paths.js";
import type { Settings } from "../store/settings/definitions.js";
import { expandHome } from "../store/settings/resolve.js";
import { parseJson } from "./json.js";
import { type Exit, findProgram, type Program, runProgram } from "./program.js";
import { ModelError, type ModelRequest } from "./request.js";

type Start = (args: string[], input: string) => Promise<Exit>;

interface ClaudeResult {
  is_error?: boolean;
  subtype?: string;
  result?: string;
  structured_output?: unknown;
}

/** In the order in which `auto` looks for them. A host's name starts with its command. */
const CLIENTS = { claude: askClaude, codex: askCodex };
type Client = keyof typeof CLIENTS;
const NAMES = Object.keys(CLIENTS) as Client[];

/** One reply from the user's own agent, run in an empty folder so that it loads nothing of the project. */
export async function askCommand(settings: Settings, request: ModelRequest, timeoutMs: number): Promise<string> {
  const command = expandHome(settings["model.command"]);
  const [client, program] = command === "auto" ? findAnyClient(request) : findClient(command, request);
  const modelArgs = settings["model.name"] ? ["--model", settings["model.name"]] : [];
  const scratch = mkdtempSync(join(tmpdir(), "memrepo-model-"));
  try {
    const cwd = join(scratch, "empty");
    mkdirSync(cwd);
    const start: Start = (args, input) => runProgram(program, { args: [...args, ...modelArgs], input, cwd, timeoutMs });
    return await CLIENTS[client](start, request, scratch);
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

async function askClaude(start: Start, { system, prompt, schema }: ModelRequest): Promise<string> {
  const isolation = ["--safe-mode", "--tools", "", "--no-session-persistence"];
  const output = ["--output-format", "json", "--json-schema", JSON.stringify(schema)];
  const exit = await start(["-p", ...isolation, "--system-prompt", system, ...output], prompt);
  const { is_error, subtype, result, structured_output } = parseJson<ClaudeResult>(exit.stdout) ?? {};
  if (!exit.hasSucceeded || is_error || subtype !== "success") {
    throw new ModelError(`claude failed: ${result || subtype || lastLine(exit)}`);
  }
  return structured_output ? JSON.stringify(structured_output) : String(result);
}

async function askCodex(start: Start, { system, prompt, schema }: ModelRequest, scratch: string): Promise<string> {
  const [schemaFile, replyFile] = [join(scratch, "schema.json"), join(scratch, "reply.json")];
  writeFileSync(schemaFile, JSON.stringify(schema));
  const isolation = ["--ephemeral", "--disable", "hooks", "--disable", "shell_tool", "-s", "read-only"];
  const output = ["--output-schema", schemaFile, "-o", replyFile];
  const exit = await start(["exec", "--skip-git-repo-check", ...isolation, ...output, "-"], `${system}\n\n${prompt}`);
  if (!exit.hasSucceeded) throw new ModelError(`codex failed: ${lastLine(exit)}`);
  return readIfPresent(replyFile)?.toString() ?? exit.stdout;
}

function lastLine({ stderr }: Exit): string {
  return stderr.trim().split("\n").at(-1) || "it gave no reason";
}
