import { textOf } from "../../../store/memory.js";
import { durableFields } from "../header.js";
import type { FileRule, Problem } from "../rule.js";

export const layerMismatch: FileRule = {
  id: "layer-mismatch",
  description: "A durable memory's `layer` is the folder that it lies in. The folder decides when it loads.",
  severity: "error",
  passing: { "memories/learnings/retries.md": { header: ["layer: learnings"] } },
  failing: { "memories/learnings/retries.md": { header: ["layer: core"] } },
  checkFile(file, policy): Problem[] {
    const layer = textOf(durableFields(file)?.layer).toLowerCase();
    const folder = file.memory?.layer;
    // An unknown layer is for the schema to report.
    if (layer === folder || !policy.allowed_layers.includes(layer)) return [];
    return [
      {
        at: ["layer"],
        message: `The layer is ${layer}, but the file lies in ${folder}/. Write layer: ${folder}, or move the file.`,
      },
    ];
  },
};
