import type { Agent } from "../../store/layout.js";

/** What a host is known to load by itself. Paths are relative to the project. */
export interface ProvenLoads {
  /** When a session starts. */
  start: string[];
  /** AGENTS.md is not read when one of these is in the project's folder or above it. */
  agentsMdHiddenBy?: string[];
  /** It reads no further in a file. */
  mostBytes?: number;
  /** A line `@path` brings that file too. */
  followsImports?: boolean;
  /** When its read tool opens a file: the file of this name in each folder on the way. */
  nested?: string;
  /** When its read tool opens a file: the rule files whose header names it under `key`. */
  rules?: { folder: string; suffix: string; key: string; startsWithoutKey?: boolean };
  /** A setting that changes all this, in the host's folder of the project or the user, which `variable` can move. */
  unless?: { setting: RegExp; folder: string; variable: string; files: string[] };
}

/** Each cell is a case in test/clients/held-back.test.ts. Cursor and VS Code cannot run there, so they have no row. */
export const PROVEN_LOADS: Partial<Record<Agent, ProvenLoads>> = {
  "claude-code": {
    start: ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"],
    agentsMdHiddenBy: ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"],
    followsImports: true,
    nested: "CLAUDE.md",
    rules: { folder: ".claude/rules", suffix: ".md", key: "paths", startsWithoutKey: true },
    unless: {
      setting: /claudeMdExcludes/,
      folder: ".claude",
      variable: "CLAUDE_CONFIG_DIR",
      files: ["settings.json", "settings.local.json"],
    },
  },
  codex: {
    start: ["AGENTS.md"],
    agentsMdHiddenBy: ["AGENTS.override.md"],
    mostBytes: 32 * 1024,
    unless: { setting: /project_doc_max_bytes/, folder: ".codex", variable: "CODEX_HOME", files: ["config.toml"] },
  },
  "gemini-cli": {
    start: ["GEMINI.md"],
    followsImports: true,
    nested: "GEMINI.md",
    unless: {
      setting: /"(?:fileName|contextFileName|jitContext)"/,
      folder: ".gemini",
      variable: "GEMINI_CLI_HOME",
      files: ["settings.json", ".gemini/settings.json"],
    },
  },
  copilot: {
    start: ["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"],
    nested: "AGENTS.md",
    rules: { folder: ".github/instructions", suffix: ".instructions.md", key: "applyTo" },
  },
  opencode: { start: ["AGENTS.md"], nested: "AGENTS.md" },
};
