import { PERSONAL } from "./layout.js";

export const PERSONA_FOLDER = `${PERSONAL}/persona`;
export const LOGS_FOLDER = `${PERSONAL}/logs`;
const REVIEWS_FOLDER = `${PERSONAL}/reviews`;
const PATTERNS_FOLDER = `${PERSONAL}/patterns`;

/** The track's pages are for the user to read. They repeat what was said, and are not statements of their own. */
export function isTrackPath(path: string): boolean {
  return [LOGS_FOLDER, REVIEWS_FOLDER, PATTERNS_FOLDER].some((folder) => path.startsWith(`${folder}/`));
}

/** For a file of personal memory. One that was typed into the folder needs no header. */
export function isPersonaEntry({ path, type }: { path: string; type?: string | undefined }): boolean {
  return type === "persona" || path.startsWith(`${PERSONA_FOLDER}/`);
}
