import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { isObject, parseJson } from "../../learn/capture/formats/content.js";
import { count } from "../../text/lines.js";
import { readIfPresent } from "../../text/paths.js";
import { isCodexSubagent } from "../hosts/codex/transcript.js";
import { copilotSessionsFolder } from "../hosts/copilot/sessions.js";
import { findFoldersOfSlug, mayBeWithin } from "./slugs.js";
import { hostFolder, type Survey } from "./survey.js";

/** Adds this project's transcripts to the survey, and returns where it looked. */
type Finder = (survey: Survey) => Promise<string[]>;

const JSON_LINES = /\.jsonl$/;
/** Year, month and day. */
const CODEX_DEPTH = 3;

export const FINDERS = {
  "claude-code": findClaudeCode,
  codex: findCodex,
  "gemini-cli": findGeminiCli,
  cursor: findCursor,
  copilot: findCopilot,
} satisfies Record<string, Finder>;

async function findClaudeCode(survey: Survey): Promise<string[]> {
  const { tops, includes } = survey.project;
  const projects = join(hostFolder(".claude", "CLAUDE_CONFIG_DIR"), "projects");
  for (const slug of survey.listFolders(projects).filter((name) => mayBeWithin(name, tops))) {
    for (const file of survey.listFiles(join(projects, slug), JSON_LINES)) {
      await survey.consider(file, ({ cwd, isSidechain }) => (cwd ? includes(cwd) && isSidechain !== true : undefined));
    }
  }
  return [projects];
}

async function findCodex(survey: Survey): Promise<string[]> {
  const places = ["sessions", "archived_sessions"].map((name) => join(hostFolder(".codex", "CODEX_HOME"), name));
  const listBelow = (folder: string, depth: number): string[] => [
    ...survey.listFiles(folder, /\.jsonl(?:\.zst)?$/),
    ...(depth > 0 ? survey.listFolders(folder) : []).flatMap((name) => listBelow(join(folder, name), depth - 1)),
  ];
  const found = places.flatMap((place) => listBelow(place, CODEX_DEPTH));
  const readable = found.filter((file) => JSON_LINES.test(file));
  for (const file of readable) {
    await survey.consider(file, ({ payload }) =>
      isObject(payload) && payload.cwd ? survey.project.includes(payload.cwd) && !isCodexSubagent(payload) : undefined,
    );
  }
  if (found.length > readable.length) {
    const compressed = count(found.length - readable.length, "compressed session");
    survey.warnings.push(`Left out ${compressed} (.jsonl.zst). Read one with: zstd -dc <file> | memrepo capture -`);
  }
  return places;
}

/** A register maps each folder to a name. Older versions used the hash of its path, which the records still carry. */
async function findGeminiCli(survey: Survey): Promise<string[]> {
  const { tops, includes } = survey.project;
  const home = hostFolder(".gemini");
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

/** The records name no folder, so a slug counts only if every existing folder that has it is this project's. */
async function findCursor(survey: Survey): Promise<string[]> {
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

async function findCopilot(survey: Survey): Promise<string[]> {
  const sessions = copilotSessionsFolder();
  for (const name of survey.listFolders(sessions)) {
    for (const file of survey.listFiles(join(sessions, name), /^events\.jsonl$/)) {
      await survey.consider(file, ({ data }) =>
        isObject(data) && isObject(data.context) ? survey.project.includes(data.context.cwd) : undefined,
      );
    }
  }
  return [sessions];
}
