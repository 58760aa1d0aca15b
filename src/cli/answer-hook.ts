import { existsSync, readFileSync } from "node:fs";
import { type Payload, textIn } from "../agents/hosts/host.js";
import { HOSTS } from "../agents/hosts/index.js";
import type { SessionEvent } from "../agents/session/event.js";
import { type Memrepo, openMemory } from "../index.js";
import { decodeText } from "../text/encoding.js";
import { printResult } from "./output.js";

/** Set for whatever memrepo starts. A model's client runs hooks too, and they must not start it again. */
const CHILD_VARIABLE = "MEMREPO_CHILD";

export async function serveHook(): Promise<void> {
  printResult(JSON.stringify(await answerHook(readPayload(), undefined)));
}

export function readPayload(): string {
  try {
    return decodeText(readFileSync(0), "The payload");
  } catch {
    return "";
  }
}

/** Answers a host's hook payload with the object to print. It never throws: a failure is logged for `status`. */
export async function answerHook(input: string, root: string | undefined): Promise<object> {
  if (process.env[CHILD_VARIABLE]) return {};
  const payload = parsePayload(input);
  const host = HOSTS.find(({ recognises }) => recognises(payload));
  const [workspace] = Array.isArray(payload.workspace_roots) ? payload.workspace_roots : [];
  const cwd = [textIn(payload, "cwd"), workspace].find((folder) => typeof folder === "string" && existsSync(folder));
  try {
    const memory = await openMemory({ root, cwd });
    const kind = host ? host.eventKind(payload) : "unreadable";
    if (kind === undefined) return {};
    const event: SessionEvent = {
      kind,
      agent: host?.agent,
      session: textIn(payload, "conversation_id", "session_id", "sessionId"),
      source: textIn(payload, "source"),
      defersStart: host?.defersStart,
      prompt: textIn(payload, "prompt"),
      transcript: textIn(payload, "transcript_path", "transcriptPath"),
    };
    const { context, collect } = await memory.hook(event);
    if (collect) await startWorker(memory, collect);
    return host && context ? host.inject(context, payload) : {};
  } catch {
    // There is no root here, or it cannot be written, so there is nowhere to log to either.
    return {};
  }
}

function parsePayload(input: string): Payload {
  try {
    const payload: unknown = JSON.parse(input);
    return typeof payload === "object" && payload !== null ? (payload as Payload) : {};
  } catch {
    return {};
  }
}

/** Hosts kill an end hook after about a second, so the work goes on in a process of its own. */
async function startWorker({ root }: Memrepo, event: SessionEvent): Promise<void> {
  const { spawn } = await import("node:child_process");
  const args = [process.argv[1] ?? "", "hook", "--root", root, "--worker", JSON.stringify(event)];
  const env = { ...process.env, [CHILD_VARIABLE]: "1" };
  spawn(process.execPath, args, { env, detached: true, stdio: "ignore", windowsHide: true })
    .on("error", () => undefined)
    .unref();
}
