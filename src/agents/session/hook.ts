import { existsSync } from "node:fs";
import { join } from "node:path";
import { noteFailure, noteRun } from "../../store/hook-log.js";
import { MEMORIES } from "../../store/layout.js";
import { assertUsableSettings, projectPath, type Root } from "../../store/root.js";
import { isSwitchedOn } from "../../store/settings/switches.js";
import { explainSystemError, ifPossible } from "../../text/errors.js";
import { findHost } from "../hosts/index.js";
import { DeliveryLog } from "./delivery-log.js";
import type { HookResult, SessionEvent } from "./event.js";
import { NOTHING } from "./event.js";
import { onToolCall } from "./tool.js";

/** Does what a moment in a session calls for. It touches no tracked file, and logs a failure instead of throwing it. */
export async function hook(root: Root, event: SessionEvent): Promise<HookResult> {
  try {
    if (event.kind === "before-tool" || event.kind === "after-tool") return await onToolCall(root, event);
    assertUsableSettings(root);
    if (event.kind === "unreadable") throw new Error("The payload is not a JSON object from a known host.");
    if (!isSwitchedOn(root, "memory", event.agent)) return NOTHING;
    if (event.kind === "collect") return await (await import("./collect.js")).collect(root, event);
    // Where the records cannot be written, as on a read-only root, context still flows.
    ifPossible(() => noteRun(root, event));
    if (event.kind === "stop" || event.kind === "end") return await finish(root, event);
    const { answerStart, answerPrompt } = await import("./context.js");
    return await (event.kind === "prompt" ? answerPrompt : answerStart)(root, event, new DeliveryLog(root, event));
  } catch (error) {
    await noteFailure(root, event, String((explainSystemError(error) as Error).message));
    return NOTHING;
  }
}

async function finish(root: Root, event: SessionEvent): Promise<HookResult> {
  const { agent, session, kind } = event;
  if (session && event.source === "compact") ifPossible(() => new DeliveryLog(root, event).noteCompaction());
  if (!isSwitchedOn(await withBaseSettings(root), "capture", agent)) return NOTHING;
  const transcript =
    event.transcript ?? (agent && session && (await findHost(agent).sessions?.())?.findTranscript?.(session));
  if (transcript && existsSync(transcript)) {
    const isEnd = kind === "end" && (!session || ifPossible(() => new DeliveryLog(root, event).claimEnd()) !== false);
    return {
      context: "",
      collect: { kind: "collect", agent, session, transcript, rules: !isEnd, root: lastingRoot(root) },
    };
  }
  if (kind === "end" && new DeliveryLog(root, event).isUnused()) return NOTHING;
  throw new Error(
    `Nothing was captured: the transcript ${transcript ? `${transcript} is missing` : "is missing from the payload"}.`,
  );
}

/** A branch from before `init` may be checked out by the session's end. Then the base says whether to capture. */
async function withBaseSettings(root: Root): Promise<Root> {
  if (existsSync(join(root.dir, MEMORIES))) return root;
  const { findReviewedBase, settingsAt } = await import("../../store/reviewed.js");
  return { ...root, settings: (await settingsAt(root, findReviewedBase(root))) ?? root.settings };
}

/** A linked worktree is often removed as soon as its session ends. The main one shares its private state. */
function lastingRoot(root: Root): string {
  const inMain = join(root.mainProject, projectPath(root, ""));
  return existsSync(inMain) && existsSync(join(root.mainProject, ".git")) ? inMain : root.dir;
}
