import { type Host, injectAsHookOutput, kindByName } from "./host.js";

export const geminiCli: Host = {
  agent: "gemini-cli",
  recognises: (payload) =>
    ("timestamp" in payload && "transcript_path" in payload) ||
    /^(?:BeforeAgent|AfterAgent|PreCompress)$/.test(String(payload.hook_event_name)),
  // An automatic PreCompress fires before every model request, whether or not anything is compressed.
  eventKind: (payload) =>
    kindByName(payload, {
      beforeagent: "prompt",
      afteragent: "stop",
      ...(payload.trigger === "manual" && { precompress: "stop" }),
    }),
  inject: injectAsHookOutput,
};
