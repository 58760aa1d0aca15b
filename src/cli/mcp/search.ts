import { MemrepoError, type SearchResult } from "../../index.js";
import { SEARCH_LAYERS } from "../../store/layout.js";
import { oneLine } from "../../text/lines.js";
import { NOT_SHARED, OPEN_LAYERS } from "./personal.js";
import { TEXT, type Tool } from "./tool.js";

interface Input {
  query?: string;
  layer?: string[];
  since?: string;
  until?: string;
  limit?: number;
}

const DAY = { ...TEXT, description: "YYYY-MM-DD" };

export const search: Tool<Input> = {
  description: 'Find memories by words or a "phrase", best first. Dates without a query list past turns.',
  properties: {
    query: TEXT,
    layer: {
      type: "array",
      items: { ...TEXT, enum: [...SEARCH_LAYERS, "all"] },
      description: "Default: the first five",
    },
    since: DAY,
    until: DAY,
    limit: { type: "integer" },
  },
  async run({ query = "", layer, ...filters }, { memory, root }) {
    const isShared = root.settings["personal.share"];
    if (!isShared && layer?.includes("personal")) throw new MemrepoError("not-shared", NOT_SHARED);
    const isNarrowed = !isShared && layer?.includes("all");
    const { hits, warnings } = await memory.search(query, { ...filters, layer: isNarrowed ? OPEN_LAYERS : layer });
    return {
      text: hits.map(formatHit).join("\n") || "No hits.",
      warnings: isNarrowed ? [...warnings, NOT_SHARED] : warnings,
    };
  },
};

function formatHit({ id, path, line, layer, date, title, snippet, stale }: SearchResult["hits"][number]): string {
  // A turn's title holds its date already.
  const labels = layer === "evidence" || date === null ? layer : `${layer}, ${date}`;
  const isTitleNew = !snippet.includes(title.replace(/…$/, ""));
  return oneLine(
    `- ${line ? `${path}:${line}` : id} (${labels}${stale ? ", stale: check the cited code" : ""}) ${isTitleNew ? `${title}: ` : ""}${snippet}`,
  );
}
