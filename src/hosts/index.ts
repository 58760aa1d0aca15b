import type { Agent } from "../store/layout.js";
import { claudeCode } from "./claude-code/host.js";
import { codex } from "./codex/host.js";
import { copilot } from "./copilot/host.js";
import { cursor } from "./cursor/host.js";
import { geminiCli } from "./gemini-cli/host.js";
import type { Host } from "./host.js";
import { opencode } from "./opencode/host.js";

/** In the order in which they are asked to recognise a payload. */
export const HOSTS: readonly Host[] = [opencode, cursor, copilot, geminiCli, codex, claudeCode];

export function findHost(agent: Agent): Host {
  return HOSTS.find((host) => host.agent === agent) as Host;
}
