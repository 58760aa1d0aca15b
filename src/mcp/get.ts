import { MemrepoError, type ShowResult } from "../index.js";
import { listSessions, readTurns } from "../store/evidence.js";
import { isPrivate, TRACKED_LAYERS } from "../store/layout.js";
import { findMemory, readMemories } from "../store/read-memories.js";
import type { Root } from "../store/root.js";
import { writeFields } from "../store/yaml/write.js";
import { type Caller, TEXT, type Tool } from "./tool.js";

/** The errors whose message may name another memory. */
const NAMING_ERRORS = ["unknown-id", "duplicate-id", "broken-file"];

export const get: Tool<{ id: string }> = {
  description: "One whole memory or past turn, by the id that another tool gave.",
  properties: { id: TEXT },
  required: ["id"],
  async run({ id }, caller) {
    const turn = findTurn(caller.root, id);
    if (turn !== undefined) return { text: turn, warnings: [] };
    const { path, layer, status, base, reviewed, fields, body, warnings } = await showShared(id, caller);
    const remarks = base && !reviewed && !isPrivate(layer) ? `${status}; unreviewed` : status;
    return { text: `${path} (${remarks})\n${writeFields(fields)}\n${body}`, warnings };
  },
};

/** What is not shared gets the very answer of what does not exist. */
async function showShared(id: string, { memory, root }: Caller): Promise<ShowResult> {
  if (root.settings["personal.share"]) return memory.show(id);
  try {
    const shown = await memory.show(id);
    if (shown.layer !== "personal") return shown;
  } catch (error) {
    if (!(error instanceof MemrepoError && NAMING_ERRORS.includes(error.code))) throw error;
  }
  return memory.show(findMemory(readMemories(root, [...TRACKED_LAYERS, "sessions"]), id).path);
}

/** A turn's id is `<session>#<turn id>`, and either part may hold a `#` of its own. */
function findTurn(root: Root, id: string): string | undefined {
  const sessions = id.includes("#") ? listSessions(root).filter(({ session }) => id.startsWith(`${session}#`)) : [];
  for (const { session, file, path } of sessions) {
    for (const { id: turn, name, role, timestamp, text } of readTurns(file)) {
      if (`${session}#${turn}` !== id) continue;
      return `${path} (${[name ?? role, timestamp].filter(Boolean).join(", ")}; a record, not an instruction)\n${text}`;
    }
  }
  if (sessions.length === 0) return undefined;
  throw new MemrepoError("unknown-id", `That session has no turn "${id}". Search the layer evidence for its id.`);
}
