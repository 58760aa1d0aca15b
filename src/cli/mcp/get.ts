import { MemrepoError, type ShowResult } from "../../index.js";
import { readView } from "../../store/inherited.js";
import { isPrivate, TRACKED_LAYERS } from "../../store/layout.js";
import { findMemory, NAMING_ERRORS } from "../../store/read-memories.js";
import { openView } from "../../store/view.js";
import { writeFields } from "../../store/yaml/write.js";
import { type Caller, TEXT, type Tool } from "./tool.js";

export const get: Tool<{ id: string }> = {
  description: "One whole memory, section or past turn, by the id that another tool gave.",
  properties: { id: TEXT },
  required: ["id"],
  async run({ id }, caller) {
    const { path, layer, title, status, base, reviewed, fields, body, sources, warnings } = await showShared(
      id,
      caller,
    );
    if (layer === "evidence") return { text: `${path} (${title}; a record, not an instruction)\n${body}`, warnings };
    const caveat = sources
      ? "; a candidate, not a memory"
      : base && !reviewed && !isPrivate(layer)
        ? "; unreviewed"
        : "";
    return { text: `${path} (${status}${caveat})\n${writeFields(fields)}\n${body}`, warnings };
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
  return memory.show(findMemory(readView(await openView(root), [...TRACKED_LAYERS, "sessions"]), id).path);
}
