import { existsSync } from "node:fs";
import { basename, dirname, join, parse } from "node:path";
import {
  describeCall,
  FROM_SUBAGENT,
  isObject,
  type RawTurn,
  type Reading,
  readBlocks,
  readText,
  type TranscriptFormat,
  UNKNOWN_TYPE,
} from "../transcripts/format.js";
import type { JsonObject } from "../transcripts/input.js";
import { findFoldersOfSlug, hostFolder, JSON_LINES, mayBeWithin, type Survey } from "../transcripts/survey.js";

const [QUERY_OPEN, QUERY_CLOSE] = ["<user_query>", "</user_query>"];
const STARTS_WITH_TAG = /^\s*<[a-z_]+[ >]/;
/** Stands where Cursor left out the model's reasoning. */
const OMISSION = /\[REDACTED\]$/;

/** The records name no session and no subagent: only the file's place does. */
export const format: TranscriptFormat = {
  name: "Cursor",
  recognises: (record) => record.type === "turn_ended" || (record.type === undefined && isMessage(record)),
  createReader(file = "") {
    const { dir, name } = parse(file);
    const isInPlace = [dir, dirname(dir)].some((folder) => basename(folder) === "agent-transcripts");
    const session = isInPlace || (name !== "" && basename(dir) === name) ? name : undefined;
    const isSubagent = basename(dir) === "subagents";
    return { read: (record) => (isSubagent ? [FROM_SUBAGENT] : readRecord(record, session)) };
  },
};

function isMessage(record: JsonObject): record is JsonObject & { message: JsonObject } {
  return (record.role === "user" || record.role === "assistant") && !record.content && isObject(record.message);
}

function readRecord(record: JsonObject, session: string | undefined): Reading[] {
  if (!isMessage(record)) return record.type === "turn_ended" ? [] : [UNKNOWN_TYPE];
  const { content } = record.message;
  if (record.role === "user") return [{ role: "user", text: readQuery(readText(content)), session }];
  const notes = readBlocks(content, "tool_use").map(
    (call): RawTurn => ({ role: "tool", text: describeCall(call.name, call.input), session }),
  );
  return [{ role: "assistant", text: readText(content).trimEnd().replace(OMISSION, ""), session }, ...notes];
}

/** Attached files come first and may hold the tag themselves, so the last one counts. */
function readQuery(text: string): string {
  const start = text.lastIndexOf(QUERY_OPEN);
  if (start === -1) return STARTS_WITH_TAG.test(text) ? "" : text;
  return text.slice(start + QUERY_OPEN.length).split(QUERY_CLOSE, 1)[0] ?? "";
}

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
