import { existsSync } from "node:fs";
import { join } from "node:path";
import { isObject } from "../transcripts/content.js";
import { hostFolder, type Survey } from "../transcripts/survey.js";

const SESSION_ID = /^[\w-]{1,200}$/;

function copilotSessionsFolder(): string {
  return join(hostFolder(".copilot", "COPILOT_HOME"), "session-state");
}

/** The transcript of a Copilot CLI session, whose end hook gives only the id. Undefined if there is none. */
export function findTranscript(sessionId: string): string | undefined {
  if (!SESSION_ID.test(sessionId)) return undefined;
  const file = join(copilotSessionsFolder(), sessionId, "events.jsonl");
  return existsSync(file) ? file : undefined;
}

export async function findSessions(survey: Survey): Promise<string[]> {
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
