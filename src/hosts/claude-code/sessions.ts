import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { NativeMemory } from "../host.js";
import type { ProjectFolders } from "../transcripts/project-folders.js";
import { findFoldersOfSlug, mayBeWithin } from "../transcripts/slugs.js";
import { hostFolder, JSON_LINES, type Survey } from "../transcripts/survey.js";

/** Claude Code cuts a longer slug here and adds a hash. */
const SLUG_LENGTH = 200;

export function findHome(): string {
  return hostFolder(".claude", "CLAUDE_CONFIG_DIR");
}

export async function findSessions(survey: Survey): Promise<string[]> {
  const { tops, includes } = survey.project;
  const projects = join(findHome(), "projects");
  for (const slug of survey.listFolders(projects).filter((name) => mayBeWithin(name, tops))) {
    for (const file of survey.listFiles(join(projects, slug), JSON_LINES)) {
      await survey.consider(file, ({ cwd, isSidechain }) => (cwd ? includes(cwd) && isSidechain !== true : undefined));
    }
  }
  return [projects];
}

/** The notes name no folder, so a slug counts only if no other existing folder has it. */
export function findNativeMemory({ tops, includes }: ProjectFolders): NativeMemory[] {
  const projects = join(findHome(), "projects");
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

function toSlug(folder: string): string {
  return folder.replace(/[^a-zA-Z\d]/g, "-");
}
