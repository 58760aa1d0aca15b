import { existsSync } from "node:fs";
import { join } from "node:path";
import { hostFolder } from "../../transcripts/survey.js";

const SESSION_ID = /^[\w-]{1,200}$/;

export function copilotSessionsFolder(): string {
  return join(hostFolder(".copilot", "COPILOT_HOME"), "session-state");
}

/** The transcript of a Copilot CLI session, whose end hook gives only the id. Undefined if there is none. */
export function findCopilotTranscript(sessionId: string): string | undefined {
  if (!SESSION_ID.test(sessionId)) return undefined;
  const file = join(copilotSessionsFolder(), sessionId, "events.jsonl");
  return existsSync(file) ? file : undefined;
}
