import { type Host, injectAsHookOutput, kindByName } from "./host.js";

export const claudeCode: Host = {
  agent: "claude-code",
  // The others copied its payload and added to it, so it is asked last.
  recognises: (payload) => "hook_event_name" in payload,
  eventKind: kindByName,
  inject: injectAsHookOutput,
};
