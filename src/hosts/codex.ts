import { type Host, injectAsHookOutput, kindByName, textIn } from "./host.js";

export const codex: Host = {
  agent: "codex",
  // An ephemeral session has a null path.
  recognises: (payload) =>
    "turn_id" in payload ||
    payload.transcript_path === null ||
    /(?:^|[\\/])rollout-[^\\/]*$/.test(textIn(payload, "transcript_path") ?? ""),
  eventKind: kindByName,
  inject: injectAsHookOutput,
};
