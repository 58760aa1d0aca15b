import { aider } from "./aider.js";
import { claudeCode } from "./claude-code.js";
import { codex } from "./codex.js";
import { copilot } from "./copilot.js";
import { cursor } from "./cursor.js";
import type { HistoryFormat, TranscriptFormat } from "./format.js";
import { geminiCli } from "./gemini-cli.js";
import { plain } from "./plain.js";
import { specStory } from "./specstory.js";

/** In order of detection. The plain format accepts the most, so it stays last. */
export const FORMATS: readonly TranscriptFormat[] = [claudeCode, codex, geminiCli, copilot, cursor, plain];

export const HISTORY_FORMATS: readonly HistoryFormat[] = [specStory, aider];
