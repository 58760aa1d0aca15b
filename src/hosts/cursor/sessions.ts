import { existsSync } from "node:fs";
import { join } from "node:path";
import { findFoldersOfSlug, mayBeWithin } from "../transcripts/slugs.js";
import { hostFolder, JSON_LINES, type Survey } from "../transcripts/survey.js";

/** The records name no folder, so a slug counts only if every existing folder that has it is this project's. */
export async function findSessions(survey: Survey): Promise<string[]> {
  const { tops, includes } = survey.project;
  const projects = join(hostFolder(".cursor"), "projects");
  for (const slug of survey.listFolders(projects).filter((name) => mayBeWithin(name, tops))) {
    const transcripts = join(projects, slug, "agent-transcripts");
    const folders = findFoldersOfSlug(slug, tops);
    const foreign = folders.find((folder) => !includes(folder));
    if (folders.length > 0 && foreign === undefined) {
      const nested = survey.listFolders(transcripts).filter((name) => name !== "subagents");
      for (const name of ["", ...nested]) survey.files.push(...survey.listFiles(join(transcripts, name), JSON_LINES));
    } else if ((foreign === undefined || folders.some(includes)) && existsSync(transcripts)) {
      const owner = foreign ?? "another project";
      survey.warnings.push(`${transcripts} was left out: it may belong to ${owner}. Capture its files by name.`);
    }
  }
  return [projects];
}
