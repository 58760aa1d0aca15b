import { writeFileSync } from "node:fs";
import { generateMemories } from "./memories.js";

const TURNS_PER_SESSION = 200;
const SESSION_GAP_MS = 12 * 60 * 60 * 1000;

/** Writes a plain transcript of many sessions, in the words of the generated memories, and returns its path. */
export function writeTranscript(file: string, turns: number): string {
  const lines = Array.from(generateMemories(turns, 7), ({ summary }, turn) => {
    const session = Math.floor(turn / TURNS_PER_SESSION);
    const timestamp = new Date(Date.now() - (turns / TURNS_PER_SESSION - session) * SESSION_GAP_MS).toISOString();
    return JSON.stringify({
      session: `s${session}`,
      role: turn % 2 ? "assistant" : "user",
      content: summary,
      timestamp,
    });
  });
  writeFileSync(file, `${lines.join("\n")}\n`);
  return file;
}
