import type { HistoryFormat, TranscriptFormat } from "../../learn/capture/formats/format.js";
import { plain } from "../../learn/capture/formats/plain.js";
import { claudeCode } from "../hosts/claude-code/transcript.js";
import { codex } from "../hosts/codex/transcript.js";
import { copilot } from "../hosts/copilot/transcript.js";
import { cursor } from "../hosts/cursor/transcript.js";
import { geminiCli } from "../hosts/gemini-cli/transcript.js";
import { aider } from "./aider.js";
import { specStory } from "./specstory.js";

/** In order of detection. The plain format accepts the most, so it stays last. */
export const FORMATS: readonly TranscriptFormat[] = [claudeCode, codex, geminiCli, copilot, cursor, plain];

export const HISTORY_FORMATS: readonly HistoryFormat[] = [specStory, aider];
