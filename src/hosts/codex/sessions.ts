import { join } from "node:path";
import { count } from "../../text/lines.js";
import type { NativeMemory } from "../host.js";
import { isObject } from "../transcripts/content.js";
import { hostFolder, JSON_LINES, type Survey } from "../transcripts/survey.js";
import { isCodexSubagent } from "./transcript.js";

/** Year, month and day. */
const CODEX_DEPTH = 3;

export function findHome(): string {
  return hostFolder(".codex", "CODEX_HOME");
}

export function findNativeMemory(): NativeMemory[] {
  return [{ path: join(findHome(), "memories", "MEMORY.md") }];
}

export async function findSessions(survey: Survey): Promise<string[]> {
  const places = ["sessions", "archived_sessions"].map((name) => join(findHome(), name));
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
