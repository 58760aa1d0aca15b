import type { CaptureOptions, CaptureResult } from "../../learn/capture/capture.js";
import { count } from "../../text/lines.js";
import type { CommandSpec } from "../command.js";

export const command: CommandSpec<CaptureOptions, CaptureResult> = {
  summary: "store a transcript's new turns, redacted, as private evidence",
  writes: true,
  examples: [
    "memrepo capture transcript.jsonl",
    "memrepo capture .specstory/history",
    "memrepo capture --from claude-code",
    "memrepo capture --from github --since 2031-01-01",
    "memrepo capture - --session release-prep < chat.json",
  ],
  declare: (command) =>
    command
      .argument("[file]", "a transcript, a folder of them, or - for standard input; the format is detected")
      .argument("[more...]", "further transcripts or folders")
      .option(
        "--from <host>",
        "this project's past sessions in claude-code, codex, gemini-cli, cursor or copilot; or its review comments on github or gitlab",
      )
      .option("--since <day>", "with a forge: only the pull requests merged from this day on")
      .option("--session <id>", "the session to store it under (default: the transcript's own)")
      .option("--restore", "also store the turns that prune removed"),
  run: async ({ args, options, open }) => (await open()).capture(args, options),
  format({ sessions, turns, redactions, transcripts }, { dryRun }) {
    if (transcripts === 0) return "Nothing captured.";
    if (turns === 0) return "Nothing new: every readable turn is captured already.";
    const outcome = `${count(turns, "turn")} in ${count(sessions, "session")}, with ${count(redactions, "redaction")}.`;
    return dryRun ? `Would capture ${outcome}` : `Captured ${outcome}\nNext: memrepo distill`;
  },
};
