import { capture } from "../../learn/capture/capture.js";
import { distill } from "../../learn/distill/distill.js";
import { noteFailure } from "../../store/hook-log.js";
import type { Root } from "../../store/root.js";
import { isSwitchedOn } from "../../store/settings/switches.js";
import { loadFormats } from "../transcripts/formats.js";
import type { HookResult, SessionEvent } from "./event.js";

/** Captures a session's transcript and distils it. Nobody is watching, so whatever goes wrong is logged. */
export async function collect(root: Root, event: SessionEvent): Promise<HookResult> {
  const settings = { ...root.settings, "redaction.enabled": isSwitchedOn(root, "redaction", event.agent) };
  await capture({ ...root, settings }, event.transcript ?? "", await loadFormats(), {});
  const { warnings } = await distill(root, {
    rules: event.rules ?? false,
    agent: event.agent,
    background: true,
  });
  for (const warning of warnings.slice(0, 3)) await noteFailure(root, event, warning);
  return { context: "" };
}
