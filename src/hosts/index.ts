import { claudeCode } from "./claude-code.js";
import { codex } from "./codex.js";
import { copilot } from "./copilot.js";
import { cursor } from "./cursor.js";
import { geminiCli } from "./gemini-cli.js";
import type { Host } from "./host.js";

/** In the order in which they are asked to recognise a payload. */
export const HOSTS: readonly Host[] = [cursor, copilot, geminiCli, codex, claudeCode];
