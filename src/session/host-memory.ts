import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, posix, resolve } from "node:path";
import type { SessionEvent } from "../hosts/event.js";
import { type Flat, flatten, holds, projectTextReader } from "../hosts/loaded-rules.js";
import type { MemoryText } from "../read/load/item.js";
import { inProject } from "../read/load/named-files.js";
import type { Agent } from "../store/layout.js";
import { findFrontmatter } from "../store/memory/file.js";
import type { Root } from "../store/root.js";
import { folderTree } from "../store/tree.js";
import { toLf } from "../text/encoding.js";
import { ifPossible } from "../text/errors.js";
import { expandBraces, matchesGlob } from "../text/glob.js";
import { readIfPresent } from "../text/paths.js";
import type { SessionState } from "./delivery-log.js";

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

const MOST_RULE_FILES = 2000;
const UNSEEN = /<!--[\s\S]*?(?:-->|$)/g;
const FENCED = /^[ \t]*(```|~~~)[\s\S]*?(?:^[ \t]*\1|$(?![\s\S]))/gm;

/** When the host loads a memory's current text by itself. Undefined when it may not. */
export type WhenLoaded = (memory: MemoryText) => "start" | "read" | undefined;

/** Only a new main session, at the top of a repository and with the host's default settings, has been tried. */
export function whenLoaded(root: Root, event: SessionEvent, { startedAt, isNew }: SessionState): WhenLoaded {
  const loads = event.agent && PROVEN_LOADS[event.agent];
  const isTried = isNew && !event.subagent && !event.isUntried && event.kind !== "subagent";
  if (!loads || !isTried || (root.git && root.git.workTree !== root.project) || isSetOtherwise(root, loads))
    return () => undefined;
  const readText = projectTextReader(root);
  const read = (path: string): string => {
    const bytes = Buffer.from(readText(path) ?? "");
    // The host may still have the text that the file had when the session began.
    if (bytes.length === 0 || Math.floor(statSync(join(root.project, path)).mtimeMs) > startedAt) return "";
    return toLf(bytes.subarray(0, loads.mostBytes).toString());
  };
  let files: { start: Flat; read: Flat } | undefined;
  return (memory) => {
    files ??= readLoaded(root, event, loads, read);
    return holds(files.start, memory) ? "start" : holds(files.read, memory) ? "read" : undefined;
  };
}

function isSetOtherwise({ project }: Root, { unless }: ProvenLoads): boolean {
  if (!unless) return false;
  const folders = [join(project, unless.folder), process.env[unless.variable] || join(homedir(), unless.folder)];
  const paths = folders.flatMap((folder) => unless.files.map((file) => join(folder, file)));
  return paths.some((path) => unless.setting.test(String(ifPossible(() => readIfPresent(path)))));
}

function readLoaded(
  root: Root,
  { tool, cwd }: SessionEvent,
  { start, agentsMdHiddenBy = [], followsImports, nested, rules }: ProvenLoads,
  read: (path: string) => string,
): { start: Flat; read: Flat } {
  const isHidden = agentsMdHiddenBy.some((name) => isInOrAbove(root.project, name));
  const atStart = start.filter((path) => path !== "AGENTS.md" || !isHidden);
  const [file] = (tool?.read ?? []).flatMap((path) => inProject(root, cwd, path) ?? []);
  // Hosts differ on hidden folders, and a read that fails loads nothing.
  const opened = file && !/(?:^|\/)\./.test(file) && existsSync(join(root.project, file)) ? file : "";
  const atRead = nested ? [...opened.matchAll(/\//g)].map(({ index }) => opened.slice(0, index + 1) + nested) : [];
  const listed = rules && ifPossible(() => folderTree(root.project).list(rules.folder).files);
  for (const path of listed?.slice(0, MOST_RULE_FILES) ?? []) {
    if (!rules || !path.endsWith(rules.suffix)) continue;
    const text = read(path);
    const found = findFrontmatter(text);
    if (found.kind === "none" && rules.startsWithoutKey) atStart.push(path);
    const globs = found.kind === "closed" ? plainGlobs(text.slice(found.headerStart, found.headerEnd), rules.key) : [];
    if (opened && globs.some((glob) => matchesGlob(glob, opened))) atRead.push(path);
  }
  const withImports = (path: string): string[] => {
    const text = read(path).replace(UNSEEN, "");
    if (!followsImports) return [text];
    const targets = [...text.replace(FENCED, "").matchAll(/^@([\w./-]+\.md)[ \t]*$/gm)];
    const imported = targets.map(([, target = ""]) => read(posix.join(posix.dirname(path), target)));
    // Gemini CLI puts an error in the place of a word such as @types/node.
    return [text, ...imported].map((one) => one.replace(UNSEEN, "").replace(/(?<=^|\s)@/g, "\0"));
  };
  const flat = (paths: string[]): Flat => flatten(paths.flatMap(withImports).join("\n"));
  return { start: flat(atStart), read: flat(atRead) };
}

function isInOrAbove(folder: string, name: string): boolean {
  return existsSync(resolve(folder, name)) || (dirname(folder) !== folder && isInOrAbove(dirname(folder), name));
}

/** The quoted globs of a header that says nothing else. Hosts differ on brackets and negation, so those count for none. */
function plainGlobs(header: string, key: string): string[] {
  const quoted = new RegExp(`^${key}:(?:(?: |\\n +- )(["'])[\\w./*{},-]+\\1)+\\n$`);
  const isPlain = quoted.test(header.replace(/^description: [\w .,]*\n/m, ""));
  return isPlain ? (header.match(/(?<=["'])[\w./*{},-]+/g) ?? []).flatMap(expandBraces).join().split(",") : [];
}
