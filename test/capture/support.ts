import { join } from "node:path";
import { listSessions, readTurns } from "../../src/store/evidence.js";
import { readRoot } from "../../src/store/root.js";
import { project } from "../support/project.js";

export const jsonl = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
export const user = (content, fields = {}) => ({ role: "user", content, ...fields });
export const assistant = (content, fields = {}) => ({ role: "assistant", content, ...fields });

export async function captureProject() {
  const base = await project();
  const sessions = async () => listSessions(await readRoot(base.root));
  /** The stored turns of each session. */
  const evidence = async () =>
    Object.fromEntries((await sessions()).map(({ session, file }) => [session, [...readTurns(file)]]));
  return {
    ...base,
    sessions,
    evidence,
    turns: async () => Object.values(await evidence()).flat(),
    capture(content, { file = "chat.jsonl", ...options } = {}) {
      base.write({ [file]: content });
      return base.memory.capture(join(base.dir, file), options);
    },
  };
}
