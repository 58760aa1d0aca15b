import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { findHost, HOSTS } from "../hosts/index.js";
import { findProjectFolders, Survey } from "../hosts/transcripts/survey.js";
import { findStaleMentions } from "../store/cite/stale.js";
import type { StaleMention } from "../store/cite/stale-notes.js";
import { findInstructionFiles } from "../store/instructions/files.js";
import { AGENTS, type Agent } from "../store/layout.js";
import { assertUsableSettings, findExistingRoot, projectPath, type Root, readRoot } from "../store/root.js";
import { finishInterruptedWrite } from "../store/write/lock.js";
import { oneOf } from "../text/errors.js";
import { asList, type List } from "../text/list.js";
import { type ConnectResult, connect } from "./connect/connect.js";
import { readReceipt } from "./connect/plan.js";
import { init } from "./scaffold/init.js";

export interface SetupOptions {
  /** The root, which is made if it is not there. Default: the nearest one, else `.agent-memory` at the top of the project. */
  root?: string;
  cwd?: string;
  dryRun?: boolean;
}

export interface SetupResult extends Pick<ConnectResult, "written" | "files" | "capture" | "trust" | "warnings"> {
  /** The absolute path of the root. */
  root: string;
  /** The hosts that were connected or upgraded. */
  hosts: Agent[];
  /** Hosts that the project or the `PATH` shows, and that are not connected. */
  otherHosts: Agent[];
  /** The team's instruction files, which are read where they are. */
  instructionFiles: string[];
  /** Lines that name something that is gone. */
  staleMentions: StaleMention[];
  /** How many past sessions of this project each host has kept. None of them is captured yet. */
  sessions: Array<{ host: Agent; count: number }>;
  /** What to tell the agent, for a first set of lessons. */
  prompt: string;
}

/** Makes the root if there is none, and connects the hosts. It changes no instruction file. */
export async function setup(hosts: List | undefined, options: SetupOptions): Promise<SetupResult> {
  const { dryRun } = options;
  const named = asList(hosts ?? []).map((host) => oneOf("host", host, AGENTS));
  const existing = findExistingRoot(options.root, options.cwd ?? process.cwd());
  const made = existing ? undefined : await init(options);
  const dir = existing ?? made?.root ?? "";
  if (!dryRun) await finishInterruptedWrite(await readRoot(dir));
  const root = await readRoot(dir);
  assertUsableSettings(root);

  const [shared, local] = [connectedIn(root, false), connectedIn(root, true)];
  const shown = AGENTS.filter((agent) => isShown(root, agent));
  // A second run upgrades what is connected, and does not bring back a host that the team left out.
  const forTeam = named.length > 0 ? named : shared.length + local.length > 0 ? shared : shown;
  const forUser = named.length > 0 ? [] : local;
  const connections = [
    ...(forTeam.length > 0 ? [await connect(root, forTeam, { dryRun })] : []),
    ...(forUser.length > 0 ? [await connect(await readRoot(dir), forUser, { dryRun, local: true })] : []),
  ];

  const created = (made?.created ?? []).map((path) => ({ path: projectPath(root, path), change: "created" as const }));
  const changed = connections.flatMap(({ files }) => files);
  const files = [...created, ...changed.filter(({ path }) => !created.some((file) => file.path === path))];
  const connected = [...new Set([...forTeam, ...forUser])];
  const sessions = await countSessions(root);
  const warnings = [...(made?.warnings ?? []), ...connections.flatMap((connection) => connection.warnings)];
  return {
    root: root.dir,
    hosts: connected,
    otherHosts: shown.filter((agent) => ![...connected, ...shared, ...local].includes(agent)),
    written: !dryRun && files.length > 0,
    files,
    ...(connections[0]?.capture && { capture: connections[0].capture }),
    trust: connections.flatMap(({ trust }) => trust),
    instructionFiles: findInstructionFiles(root.project).files,
    staleMentions: findStaleMentions(root, { warnings, dryRun }),
    sessions,
    prompt: firstPrompt(sessions.map(({ host }) => host)),
    warnings: [...new Set(warnings)],
  };
}

function connectedIn(root: Root, isLocal: boolean): Agent[] {
  const { hosts } = readReceipt(root, isLocal);
  return AGENTS.filter((agent) => hosts.includes(agent));
}

/** Whether the project has files of this host, or the `PATH` has its program. The program is never run. */
function isShown({ project }: Root, agent: Agent): boolean {
  const { files, programs } = findHost(agent).signs;
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  const names = programs.flatMap((name) => (process.platform === "win32" ? [`${name}.exe`, `${name}.cmd`] : name));
  const installs = folders.flatMap((folder) => names.map((name) => join(folder, name)));
  return [...files.map((path) => join(project, path)), ...installs].some(existsSync);
}

async function countSessions(root: Root): Promise<SetupResult["sessions"]> {
  const folders = findProjectFolders(root);
  const counts: SetupResult["sessions"] = [];
  for (const { agent, sessions } of HOSTS.toReversed()) {
    const survey = new Survey(folders);
    await (await sessions?.())?.findSessions(survey);
    if (survey.files.length > 0) counts.push({ host: agent, count: survey.files.length });
  }
  return counts;
}

function firstPrompt(hostsWithSessions: Agent[]): string {
  if (hostsWithSessions.length === 0)
    return "Read the fixes and reverts in this project's git log, and propose each lasting lesson to memrepo.";
  // A host's sandbox may keep the agent's shell commands from writing to the private folder.
  return `Call memrepo's tool "brief" with "from": ${JSON.stringify(hostsWithSessions)}, and do as it says.`;
}
