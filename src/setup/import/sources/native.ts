import { createHash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { ProjectFolders } from "../../../agents/transcripts/project-folders.js";
import { findFoldersOfSlug } from "../../../agents/transcripts/slugs.js";
import { hostFolder } from "../../../agents/transcripts/survey.js";
import { isObject, parseJson } from "../../../learn/capture/formats/content.js";
import { isInside, readIfPresent, realPath } from "../../../text/paths.js";
import type { SourceFile } from "../piece.js";

type Host = NonNullable<SourceFile["host"]>;

/** A host's own memory of this project. */
export interface NativeMemory {
  path: string;
  /** Why it cannot be taken without asking. */
  doubt?: string;
}

/** Claude Code cuts a longer slug here and adds a hash. */
const SLUG_LENGTH = 200;

export const NATIVE_FINDERS: Record<Host, (project: ProjectFolders) => NativeMemory[]> = {
  "claude-code": findClaudeCode,
  codex: () => [{ path: join(homeOf("codex"), "memories", "MEMORY.md") }],
  "gemini-cli": findGeminiCli,
};

export function homeOf(host: Host): string {
  if (host === "gemini-cli") return hostFolder(".gemini");
  return host === "codex" ? hostFolder(".codex", "CODEX_HOME") : hostFolder(".claude", "CLAUDE_CONFIG_DIR");
}

export function hostOf(file: string): Host | undefined {
  return (Object.keys(NATIVE_FINDERS) as Host[]).find((host) => isInside(realPath(homeOf(host)) ?? homeOf(host), file));
}

function toSlug(folder: string): string {
  return folder.replace(/[^a-zA-Z\d]/g, "-");
}

/** The notes name no folder, so a slug counts only if no other existing folder has it. */
function findClaudeCode({ tops, includes }: ProjectFolders): NativeMemory[] {
  const projects = join(homeOf("claude-code"), "projects");
  const present = existsSync(projects) ? readdirSync(projects) : [];
  return [...new Set(tops.map(toSlug))].flatMap((slug) => {
    const isCut = slug.length > SLUG_LENGTH;
    const rival = (): string | undefined =>
      findFoldersOfSlug(slug, tops).find((folder) => toSlug(folder) === slug && !includes(folder));
    return present
      .filter((name) => (isCut ? name.startsWith(slug.slice(0, SLUG_LENGTH)) : name === slug))
      .map((name) => {
        const owner = isCut ? "another project" : rival();
        const doubt = owner && `it may belong to ${owner}; import it by name if it is this project's`;
        return { path: join(projects, name, "memory"), ...(doubt && { doubt }) };
      });
  });
}

/** A register maps each folder to a name. Older versions used the hash of its path. */
function findGeminiCli({ tops, includes }: ProjectFolders): NativeMemory[] {
  const home = homeOf("gemini-cli");
  const register = parseJson(readIfPresent(join(home, "projects.json"))?.toString().trim());
  const entries = isObject(register) && isObject(register.projects) ? Object.entries(register.projects) : [];
  const names = entries.flatMap(([folder, name]) =>
    includes(folder) && /^\w[\w.-]*$/.test(String(name)) ? String(name) : [],
  );
  const hashes = tops.map((top) => createHash("sha256").update(top).digest("hex"));
  return [...new Set([...names, ...hashes])].map((name) => ({ path: join(home, "tmp", name, "memory") }));
}
