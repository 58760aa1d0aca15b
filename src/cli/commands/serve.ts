import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { eventName, type Payload, readToolCall, textIn } from "../../hosts/host.js";
import { HOSTS } from "../../hosts/index.js";
import { openMemory, type SessionEvent } from "../../index.js";
import { Memrepo } from "../../memory.js";
import { locateGit, locateSuperproject } from "../../store/git/locate.js";
import { DEFAULT_ROOT, SIDECAR } from "../../store/layout.js";
import { findExistingRoot, findRoot } from "../../store/root.js";
import { decodeText } from "../../text/encoding.js";
import { isInside, realPath } from "../../text/paths.js";
import type { CommandSpec } from "../command.js";
import { printResult } from "../output.js";

export const hookCommand: CommandSpec<{ worker?: string }> = {
  summary: "answer an agent host's hook payload on standard input; always exits with 0",
  examples: [`echo '{"hook_event_name":"SessionStart","session_id":"try"}' | memrepo hook`],
  declare: (command) =>
    command.option("--worker <event>", "for memrepo's own use: capture and distil in the background"),
  // The worker takes its root as it is given, since the branch that has its files may no longer be checked out.
  run: async ({ options }) =>
    options.worker
      ? new Memrepo(options.root ?? findRoot(undefined, process.cwd())).hook(JSON.parse(options.worker))
      : answerHook(readPayload(), options.root),
  format: (answer) => JSON.stringify(answer),
};

export const mcpCommand: CommandSpec<object> = {
  summary: "serve memory to an agent over MCP, on standard input and output",
  examples: ["memrepo mcp"],
  async run({ open }) {
    (await import("../../mcp/server.js")).serveMcp(open);
    // Standard output belongs to the protocol, so there is never a result. The process ends with its input.
    return new Promise(() => undefined);
  },
  format: () => "",
};

/** Set for whatever memrepo starts. A model's client runs hooks too, and they must not start it again. */
const CHILD_VARIABLE = "MEMREPO_CHILD";

export async function serveHook(): Promise<void> {
  printResult(JSON.stringify(await answerHook(readPayload(), undefined)));
}

function readPayload(): string {
  try {
    return decodeText(readFileSync(0), "The payload");
  } catch {
    return "";
  }
}

/** Answers a host's hook payload with the object to print. It never throws: a failure is logged for `status`. */
async function answerHook(input: string, root: string | undefined): Promise<object> {
  if (process.env[CHILD_VARIABLE]) return {};
  const payload = parsePayload(input);
  const host = HOSTS.find(({ recognises }) => recognises(payload));
  try {
    const cwd = findFolder(payload);
    const kind = host ? host.eventKind(payload) : "unreadable";
    if (kind === undefined) return {};
    const start = leaveSubmodules(cwd ?? process.cwd(), root);
    const absent = !root && (kind === "stop" || kind === "end") && findAbsentRoot(start);
    // The user's plugin brings their own root to a project that has none. Nothing there has turned capture on.
    const isOwnRoot = process.env.MEMREPO_PLUGIN && !absent && !findExistingRoot(root, start);
    // The hook command names an unusual root from the top of the work tree, wherever it had to find memrepo.
    const memory = absent
      ? new Memrepo(absent)
      : await openMemory({
          root: isOwnRoot ? join(homedir(), DEFAULT_ROOT) : root,
          cwd: (root && cwd && locateGit(start)?.workTree) || start,
        });
    const isCompaction =
      /^pre(?:compact|compress)$/i.test(eventName(payload)) || (kind === "stop" && "trigger" in payload);
    const subagent = textIn(payload, "agent_id", "agentId");
    const event: SessionEvent = {
      kind,
      agent: host?.agent,
      session: (host?.subagentIsSession && subagent) || textIn(payload, "conversation_id", "session_id", "sessionId"),
      subagent: subagent ?? (kind === "subagent" ? textIn(payload, "agent_type", "agentName") : undefined),
      isUntried: host?.isUntried?.(payload),
      source: isCompaction ? "compact" : textIn(payload, "source"),
      defersStart: host?.defersStart,
      defersToolContext: host?.defersToolContext,
      cwd,
      prompt: textIn(payload, "prompt"),
      isDelegated: "parent_session_id" in payload,
      isFinal: Boolean(payload.stop_hook_active || payload.loop_count) || /aborted|error/.test(`${payload.status}`),
      tool: readToolCall(payload),
      transcript: textIn(payload, "transcript_path", "transcriptPath"),
    };
    const { context, notice, refusal, collect } = await memory.hook(event);
    if (collect && !isOwnRoot) await (host?.collectsInPlace ? memory.hook(collect) : startWorker(memory, collect));
    if (host && refusal) return (kind === "stop" ? host.sendBack : host.refuse)?.(refusal, payload) ?? {};
    return { ...(context && host?.inject(context, payload)), ...(notice && { systemMessage: notice }) };
  } catch {
    // There is no root here, or it cannot be written, so there is nowhere to log to either.
    return {};
  }
}

/** A session that has moved into a submodule with no root of its own is still the project's. */
function leaveSubmodules(cwd: string, root: string | undefined): string {
  const git = locateGit(cwd);
  const outer = git && locateSuperproject(git);
  return outer && !findExistingRoot(root, root ? git.workTree : cwd)
    ? leaveSubmodules(dirname(git.workTree), root)
    : cwd;
}

/** A branch from before `init` has no root, but the clone's private state shows that the project has one. */
function findAbsentRoot(cwd: string): string | undefined {
  const git = locateGit(cwd);
  if (!git || process.env.MEMREPO_ROOT || findExistingRoot(undefined, cwd)) return undefined;
  return existsSync(join(git.commonDir, "memrepo", SIDECAR)) ? join(git.workTree, DEFAULT_ROOT) : undefined;
}

/** Cursor may have several roots open, and runs each one's hooks in that root. */
function findFolder(payload: Payload): string | undefined {
  const roots = [payload.workspace_roots].flat().filter((folder) => typeof folder === "string");
  const here = roots.find((folder) => isInside(realPath(folder) ?? folder, process.cwd()));
  const cwd = textIn(payload, "cwd");
  const isElsewhere = cwd && here && !isInside(here, cwd);
  return [isElsewhere ? here : cwd, here, ...roots].find((folder) => folder !== undefined && existsSync(folder));
}

/** `trim` also drops a second byte-order mark, which Cursor sends on Windows. */
function parsePayload(input: string): Payload {
  try {
    const payload: unknown = JSON.parse(input.trim());
    return typeof payload === "object" && payload !== null ? (payload as Payload) : {};
  } catch {
    return {};
  }
}

/** Hosts kill an end hook after about a second, so the work goes on in a process of its own. */
async function startWorker({ root }: Memrepo, event: SessionEvent): Promise<void> {
  const { spawn } = await import("node:child_process");
  const args = [process.argv[1] ?? "", "hook", "--root", event.root ?? root, "--worker", JSON.stringify(event)];
  const env = { ...process.env, [CHILD_VARIABLE]: "1" };
  spawn(process.execPath, args, {
    cwd: dirname(event.root ?? root),
    env,
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  })
    .on("error", () => undefined)
    .unref();
}
