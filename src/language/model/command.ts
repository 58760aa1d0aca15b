import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, isAbsolute, join } from "node:path";
import type { Settings } from "../../store/settings/definitions.js";
import { expandHome } from "../../store/settings/resolve.js";
import { CLIENTS, type Launcher } from "./clients.js";
import { findProgram, type Program, runProgram } from "./program.js";
import { ModelError, type ModelRequest } from "./request.js";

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
