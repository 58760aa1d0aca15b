import { MemrepoError, oneOf } from "../../errors.js";
import type { Root } from "../../store/root.js";
import { type CaptureOptions, type CaptureResult, capture } from "../capture.js";
import { FINDERS } from "./finders.js";
import { findProjectFolders } from "./project-folders.js";
import { Survey } from "./survey.js";

const HOSTS = Object.keys(FINDERS) as Array<keyof typeof FINDERS>;

/** Captures the sessions that a host has kept of this project. */
export async function backfill(
  root: Root,
  source: string | undefined,
  options: CaptureOptions,
): Promise<CaptureResult> {
  const host = chooseHost(source, options);
  const survey = new Survey(findProjectFolders(root));
  const places = await FINDERS[host](survey);
  const { files, warnings } = survey;
  if (files.length === 0) warnings.push(`Found no ${host} session of ${root.project} in ${places.join(" or ")}.`);

  const total = { sessions: 0, turns: 0, skipped: 0, redactions: 0, transcripts: 0 };
  for (const [index, file] of files.entries()) {
    root.onProgress?.(`Capturing transcript ${index + 1} of ${files.length}`);
    try {
      const result = await capture(root, file, options);
      for (const key of ["sessions", "turns", "skipped", "redactions"] as const) total[key] += result[key];
      total.transcripts++;
      warnings.push(...result.warnings.map((warning) => `${file}: ${warning}`));
    } catch (error) {
      if (!isFaultOf(file, error)) throw error;
      survey.passOver(file, error);
    }
  }
  root.onProgress?.("");
  return { ...total, warnings };
}

function chooseHost(source: string | undefined, { from, session }: CaptureOptions): keyof typeof FINDERS {
  if (from === undefined) {
    const choices = `a transcript file, - for standard input, or --from with one of: ${HOSTS.join(", ")}`;
    throw new MemrepoError("invalid-option", `Nothing to capture. Give ${choices}.`);
  }
  if (source !== undefined || session !== undefined)
    throw new MemrepoError("invalid-option", "--from finds its own files and sessions. Omit the file and --session.");
  return oneOf("host", from, HOSTS);
}

/** A fault on our side, such as a full disk, would hit every file alike. */
function isFaultOf(file: string, error: unknown): boolean {
  const { code = "", path, syscall } = error as NodeJS.ErrnoException;
  return ["no-turns", "no-transcript"].includes(code) || path === file || syscall === "read";
}
