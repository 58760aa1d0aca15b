import { existsSync } from "node:fs";
import { noteFailure, noteRun } from "../../store/hook-log.js";
import { assertUsableSettings, type Root } from "../../store/root.js";
import { isSwitchedOn } from "../../store/settings/switches.js";
import { explainSystemError, ifPossible } from "../../text/errors.js";
import { findHost } from "../hosts/index.js";
import { DeliveryLog } from "./delivery-log.js";
import type { HookResult, SessionEvent } from "./event.js";

const NOTHING: HookResult = { context: "" };
/** Stands for a deferred start among the ids that a session was given. No memory can have this id. */
const START_ID = ":start";

/** Does what a moment in a session calls for. It touches no tracked file, and logs a failure instead of throwing it. */
export async function hook(root: Root, event: SessionEvent): Promise<HookResult> {
  try {
    assertUsableSettings(root);
    if (event.kind === "unreadable") throw new Error("The payload is not a JSON object from a known host.");
    if (!isSwitchedOn(root, "memory", event.agent)) return NOTHING;
    if (event.kind === "collect") return await (await import("./collect.js")).collect(root, event);
    // Where the records cannot be written, as on a read-only root, context still flows.
    ifPossible(() => noteRun(root, event));
    if (event.kind === "start") return await start(root, event);
    return event.kind === "prompt" ? await prompt(root, event) : await finish(root, event);
  } catch (error) {
    await noteFailure(root, event, String((explainSystemError(error) as Error).message));
    return NOTHING;
  }
}

async function start(root: Root, event: SessionEvent): Promise<HookResult> {
  if (event.session && ifPossible(() => new DeliveryLog(root, event).claimStart(event.source)) === false)
    return NOTHING;
  return event.defersStart ? NOTHING : { context: await startText(root, event) };
}

async function startText(root: Root, event: SessionEvent): Promise<string> {
  const { text, warnings } = await (await import("./context.js")).contextAtStart(root, event);
  for (const warning of warnings.slice(0, 3)) await noteFailure(root, event, warning).catch(() => undefined);
  return text;
}

async function prompt(root: Root, event: SessionEvent): Promise<HookResult> {
  const given = new DeliveryLog(root, event);
  const opening = event.defersStart && !given.ids().has(START_ID) ? await startText(root, event) : "";
  const { text, ids } = await (await import("./context.js")).contextForPrompt(root, event, given);
  const isFirst = !event.session || ifPossible(() => given.claimPrompt(opening ? [START_ID, ...ids] : ids)) !== false;
  return isFirst ? { context: [opening, ids.length > 0 && text].filter(Boolean).join("\n") } : NOTHING;
}

async function finish(root: Root, event: SessionEvent): Promise<HookResult> {
  const { agent, session, kind } = event;
  if (!isSwitchedOn(root, "capture", agent)) return NOTHING;
  const transcript =
    event.transcript ?? (agent && session && (await findHost(agent).sessions()).findTranscript?.(session));
  if (transcript && existsSync(transcript)) {
    const isEnd = kind === "end" && (!session || ifPossible(() => new DeliveryLog(root, event).claimEnd()) !== false);
    return { context: "", collect: { kind: "collect", agent, session, transcript, rules: !isEnd } };
  }
  if (kind === "end" && new DeliveryLog(root, event).isUnused()) return NOTHING;
  throw new Error(
    `Nothing was captured: the transcript ${transcript ? `${transcript} is missing` : "is missing from the payload"}.`,
  );
}
