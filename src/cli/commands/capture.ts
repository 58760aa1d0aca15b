import type { CaptureOptions, CaptureResult } from "../../capture/capture.js";
import { count } from "../../text/lines.js";
import type { CommandSpec } from "../command.js";

export const command: CommandSpec<CaptureOptions, CaptureResult> = {
  summary: "store a transcript's new turns, redacted, as private evidence",
  writes: true,
  examples: [
    "memrepo capture transcript.jsonl",
    "memrepo capture --from claude-code",
    "memrepo capture - --session release-prep < chat.json",
  ],
  declare: (command) =>
    command
      .argument("[file]", "the transcript, or - for standard input; its format is detected")
      .option("--from <host>", "this project's past sessions in claude-code, codex, gemini-cli or cursor")
      .option("--session <id>", "the session to store it under (default: the transcript's own)")
      .option("--restore", "also store the turns that prune removed"),
  run: async ({ args: [file], options, open }) => (await open()).capture(file, options),
  format({ sessions, turns, redactions, transcripts }, { dryRun }) {
    if (transcripts === 0) return "Nothing captured.";
    if (turns === 0) return "Nothing new: every readable turn is captured already.";
    const outcome = `${count(turns, "turn")} in ${count(sessions, "session")}, with ${count(redactions, "redaction")}.`;
    return dryRun ? `Would capture ${outcome}` : `Captured ${outcome}\nNext: memrepo distill`;
  },
};
