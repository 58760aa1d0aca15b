import { askModel, hasModel } from "../../language/model/ask.js";
import { ModelError } from "../../language/model/request.js";
import type { Root } from "../../store/root.js";
import { shortHash } from "../../text/hash.js";
import { count, oneLine } from "../../text/lines.js";
import { readPackageFile } from "../../text/package-files.js";
import { fillTemplate } from "../../text/template.js";
import { findUnsafe } from "./entries.js";
import type { Pattern } from "./patterns.js";
import type { PeriodReview } from "./reviews.js";
import type { Wording } from "./wording.js";

const PER_REQUEST = 12;
const MOST_REQUESTS = 4;
const MOST_QUOTES = 5;
const LONGEST = { pattern: 300, review: 800 };

const TEXT = { type: "string" };
const strictObject = (properties: object): object => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const REPLY_SCHEMA = strictObject({ texts: { type: "array", items: strictObject({ id: TEXT, text: TEXT }) } });

/** Something that a model can word better than a list does. */
export interface Brief {
  /** The hash of the rest, so that prose is asked for once, and dropped when its grounds change. */
  id: string;
  kind: keyof typeof LONGEST;
  lines: readonly string[];
}

export function briefOfPattern({ signals }: Pattern): Brief {
  return toBrief("pattern", [...new Set(signals.map(({ text }) => text))].slice(-MOST_QUOTES));
}

export function briefOfReview({ heading, lines }: PeriodReview): Brief {
  return toBrief("review", [heading, ...lines]);
}

function toBrief(kind: Brief["kind"], lines: readonly string[]): Brief {
  return { id: shortHash(JSON.stringify([kind, lines]), 12), kind, lines };
}

/** Adds to `prose` what the user's model writes for the briefs that have none. Returns warnings. */
export async function writeProse(
  root: Root,
  briefs: readonly Brief[],
  prose: Map<string, string>,
  { language }: Wording,
): Promise<string[]> {
  const { settings, project, onProgress } = root;
  const open = [...new Map(briefs.map((brief) => [brief.id, brief])).values()].filter(({ id }) => !prose.has(id));
  if (!hasModel(settings) || open.length === 0) return [];
  const system = fillTemplate(readPackageFile("templates/personal-prompt.md"), { language });
  let unusable = 0;
  try {
    for (let request = 1; request <= MOST_REQUESTS && open.length > 0; request++) {
      const batch = open.splice(0, PER_REQUEST);
      onProgress?.(`Asking the model about personal memory (request ${request})…`);
      const { texts } = await askModel<{ texts: Array<{ id: string; text: string }> }>(settings, {
        system,
        prompt: JSON.stringify(batch),
        schema: REPLY_SCHEMA,
        project,
      });
      for (const { id, kind } of batch) {
        const text = oneLine(texts.find((reply) => reply.id === id)?.text ?? "");
        const isUsable = text !== "" && text.length <= LONGEST[kind] && !findUnsafe(root, text);
        if (!isUsable) unusable++;
        // An empty text records the try, so that the next run does not ask again.
        prose.set(id, isUsable ? text : "");
      }
    }
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    return [`The model failed, so personal memory is written from your own words: ${error.message}`];
  } finally {
    onProgress?.("");
  }
  return [
    ...(unusable > 0 ? [`Your own words stand for ${count(unusable, "text")} that the model left out or spoilt.`] : []),
    ...(open.length > 0 ? [`The model will word ${count(open.length, "more personal text")} in later runs.`] : []),
  ];
}
