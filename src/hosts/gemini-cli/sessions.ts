import { createHash } from "node:crypto";
import { join } from "node:path";
import { readIfPresent } from "../../text/paths.js";
import type { NativeMemory } from "../host.js";
import { isObject, parseJson } from "../transcripts/content.js";
import type { ProjectFolders } from "../transcripts/project-folders.js";
import { hostFolder, Survey } from "../transcripts/survey.js";

export function findHome(): string {
  return hostFolder(".gemini");
}

/** A register maps each folder to a name. Older versions used the hash of its path, which the records still carry. */
export async function findSessions(survey: Survey): Promise<string[]> {
  const { tops, includes } = survey.project;
  const home = findHome();
  const register = readGeminiRegister(survey, join(home, "projects.json"));
  const ours = register.filter(([folder]) => includes(folder));
  const foreign = new Set<unknown>(register.filter((entry) => !ours.includes(entry)).map(([folder]) => sha256(folder)));
  const names = new Set([...ours.flatMap(([folder, name]) => [name, sha256(folder)]), ...tops.map(sha256)]);
  const projects = join(home, "tmp");
  for (const name of survey.listFolders(projects).filter((folder) => names.has(folder))) {
    for (const file of survey.listFiles(join(projects, name, "chats"), /\.jsonl?$/)) {
      await survey.consider(file, ({ projectHash, kind }) => !foreign.has(projectHash) && kind !== "subagent");
    }
  }
  return [projects];
}

function readGeminiRegister(survey: Survey, file: string): Array<[string, unknown]> {
  try {
    const content = readIfPresent(file);
    const register = parseJson(content?.toString().trim());
    if (isObject(register) && isObject(register.projects)) return Object.entries(register.projects);
    if (content) survey.warnings.push(`${file} is not a list of projects, so only older sessions can be found.`);
  } catch (error) {
    survey.passOver(file, error);
  }
  return [];
}

function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

export function findNativeMemory(project: ProjectFolders): NativeMemory[] {
  const register = readGeminiRegister(new Survey(project), join(findHome(), "projects.json"));
  const names = register.flatMap(([folder, name]) =>
    project.includes(folder) && /^\w[\w.-]*$/.test(String(name)) ? String(name) : [],
  );
  return [...new Set([...names, ...project.tops.map(sha256)])].map((name) => ({
    path: join(findHome(), "tmp", name, "memory"),
  }));
}
