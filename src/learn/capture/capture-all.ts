import { statSync } from "node:fs";
import { findHost } from "../../hosts/index.js";
import { loadFormats } from "../../hosts/transcripts/formats.js";
import { findProjectFolders } from "../../hosts/transcripts/project-folders.js";
import { Survey } from "../../hosts/transcripts/survey.js";
import { FORGES } from "../../review/forge/forge.js";
import { AGENTS, type Agent } from "../../store/layout.js";
import type { Root } from "../../store/root.js";
import { MemrepoError, oneOf } from "../../text/errors.js";
import { withProgress } from "../../text/progress.js";
import { type CaptureOptions, type CaptureResult, capture } from "./capture.js";
import { captureReviews } from "./capture-reviews.js";
import { Forks } from "./forks.js";

const TRANSCRIPT_NAME = /\.(?:md|jsonl?)$/i;

/** Captures one transcript, several, those in a folder, or all that a host has kept of this project. */
export async function captureAll(
  root: Root,
  sources: readonly string[],
  options: CaptureOptions,
): Promise<CaptureResult> {
  const [first] = sources;
  const forge = FORGES.find((name) => name === options.from);
  if (forge && first === undefined && options.session === undefined) return captureReviews(root, forge, options);
  if (options.since !== undefined)
    throw new MemrepoError("invalid-option", "--since is for --from github and --from gitlab. Leave it out.");
  const isFromHost = first === undefined || options.from !== undefined;
  if (!isFromHost && sources.length === 1 && !isFolder(first))
    return capture(root, first, await loadFormats(), options);

  const survey = new Survey(findProjectFolders(root));
  if (isFromHost) {
    const host = chooseHost(first, options);
    const places = (await (await findHost(host).sessions?.())?.findSessions(survey)) ?? [];
    if (survey.files.length === 0)
      survey.warnings.push(`Found no ${host} session of ${root.project} in ${places.join(" or ")}.`);
    return captureFiles(root, survey, options);
  }
  survey.files.push(...sources.flatMap((path) => (isFolder(path) ? survey.listFiles(path, TRANSCRIPT_NAME) : path)));
  const result = await captureFiles(root, survey, options);
  if (result.transcripts !== 0) return result;
  const reason = result.warnings[0] ?? `${first} is a folder with no .md, .jsonl or .json file in it.`;
  throw new MemrepoError("no-transcript", `Found no transcript. ${reason}`);
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
}

async function captureFiles(root: Root, survey: Survey, options: CaptureOptions): Promise<CaptureResult> {
  const { files, warnings } = survey;
  const total = { sessions: 0, turns: 0, skipped: 0, redactions: 0, transcripts: 0 };
  const formats = await loadFormats();
  const forks = new Forks(root);
  for (const file of withProgress(root, "Capturing transcripts", files)) {
    try {
      const result = await capture(root, file, formats, options, forks);
      for (const key of ["sessions", "turns", "skipped", "redactions"] as const) total[key] += result[key];
      total.transcripts++;
      warnings.push(...result.warnings.map((warning) => `${file}: ${warning}`));
    } catch (error) {
      if (!isFaultOf(file, error)) throw error;
      survey.passOver(file, error);
    }
  }
  return { ...total, warnings };
}

const KEEPING_SESSIONS = AGENTS.filter((agent) => findHost(agent).sessions);

function chooseHost(source: string | undefined, { from, session }: CaptureOptions): Agent {
  if (from === undefined) {
    const choices = `a transcript file, - for standard input, or --from with one of: ${[...KEEPING_SESSIONS, ...FORGES].join(", ")}`;
    throw new MemrepoError("invalid-option", `Nothing to capture. Give ${choices}.`);
  }
  if (source !== undefined || session !== undefined)
    throw new MemrepoError("invalid-option", "--from finds its own files and sessions. Omit the file and --session.");
  return oneOf("host", from, [...KEEPING_SESSIONS, ...FORGES]) as Agent;
}

/** A fault on our side, such as a full disk, would hit every file alike. */
function isFaultOf(file: string, error: unknown): boolean {
  const { code = "", path, syscall } = error as NodeJS.ErrnoException;
  return ["no-turns", "no-transcript"].includes(code) || path === file || syscall === "read";
}
