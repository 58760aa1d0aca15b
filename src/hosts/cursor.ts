import { type Host, kindByName } from "./host.js";

export const cursor: Host = {
  agent: "cursor",
  recognises: (payload) => "cursor_version" in payload || "conversation_id" in payload,
  eventKind: (payload) => kindByName(payload, { beforesubmitprompt: "prompt" }),
  inject: (context, payload) => ({ ...("prompt" in payload && { continue: true }), additional_context: context }),
};
