import { basename, dirname, parse } from "node:path";
import { describeCall, isObject, readBlocks, readText } from "../transcripts/content.js";
import {
  FROM_SUBAGENT,
  type RawTurn,
  type Reading,
  type TranscriptFormat,
  UNKNOWN_TYPE,
} from "../transcripts/format.js";
import type { JsonObject } from "../transcripts/record-splitter.js";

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
