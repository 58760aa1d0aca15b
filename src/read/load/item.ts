import type { Memory } from "../../store/memory.js";
import { shortenTurnId } from "../../store/turn.js";
import { defuse } from "../../text/context-frame.js";
import { isExcerpt } from "../../text/excerpt.js";
import { titleSaysMore } from "../../text/headline.js";
import { oneLine, shorten } from "../../text/lines.js";
import type { Facts } from "../search/search-index.js";
import type { Trigger } from "./triggers.js";

/** One thing that an agent may be told. It is given whole or in brief, and never cut. */
export interface Item {
  id: string;
  path: string;
  origin?: string | undefined;
  ring: number;
  reviewed: boolean;
  /** The heading that it stands under. */
  section: string;
  full: string;
  brief: string;
  /** The memories that a digest's full form tells entirely. */
  toldWhole?: string[] | undefined;
  trigger?: Trigger | undefined;
  cites?: Facts["cites"];
  stale?: boolean;
}

const MOST_GLOBS_SHOWN = 4;
const RING_HEADINGS = [
  "Ring 0: always",
  "Ring 1: for this task",
  "Ring 2: recent work",
  "Ring 3: history, not current rules",
];
export const UNREVIEWED_HEADING = "Unreviewed: differs from the reviewed branch";

export type MemoryText = Pick<Memory, "id" | "path" | "origin" | "title" | "summary" | "body"> &
  Pick<Facts, "paths" | "cites">;
type TurnFacts = Pick<Facts, "id" | "path" | "role" | "speaker" | "date">;
type Content = Pick<Item, "full" | "brief">;

function toItem(id: string, path: string, ring: number, { full, brief }: Content): Item {
  return {
    id,
    path,
    ring,
    reviewed: false,
    section: RING_HEADINGS[ring] ?? "",
    full: defuse(full),
    brief: defuse(brief),
  };
}

/** `remark` is for what the reader must know first, such as a date or "superseded". */
export function memoryItem(memory: MemoryText, ring: number, remark = ""): Item {
  const { id, path, origin, title, summary, body, paths = [], cites } = memory;
  const scope = paths.length > MOST_GLOBS_SHOWN ? [...paths.slice(0, MOST_GLOBS_SHOWN), "…"] : paths;
  const label = [origin && `from ${origin}`, remark, scope.length > 0 && `for ${scope.join(" ")}`]
    .filter(Boolean)
    .join(", ");
  const isTitleNew = titleSaysMore(title, summary);
  const lead = oneLine(`- ${label && `(${label})`} ${isTitleNew ? `${title}:` : ""} ${summary}`);
  const hasMore = body !== "" && oneLine(body) !== oneLine(summary);
  // A summary that only quotes a list would have it said twice.
  const isSaidBelow = hasMore && isTitleNew && isExcerpt(summary, body);
  const head = isSaidBelow ? oneLine(`- ${label && `(${label})`} ${title}:`) : lead;
  const content = hasMore
    ? { full: `${head}\n${indent(body)}`, brief: `${lead} (more in ${oneLine(id)})` }
    : { full: lead, brief: lead };
  return { ...toItem(id, path, ring, content), origin, cites };
}

/** A file that is read as it stands, such as the hand-off note. */
export function pageItem(id: string, path: string, ring: number, name: string, text: string): Item {
  const full = `- ${name}:\n${indent(text.trim().replace(/\n{2,}/g, "\n"))}`;
  return toItem(id, path, ring, { full, brief: `- ${name}` });
}

export function lineItem(id: string, path: string, ring: number, text: string): Item {
  const line = `- ${oneLine(text)}`;
  return toItem(id, path, ring, { full: line, brief: line });
}

/** A line of memrepo's own to the agent. */
export function noticeItem(id: string, section: string, full: string, brief = full): Item {
  return { ...toItem(id, "", 2, { full, brief }), section };
}

export function turnItem({ id, path, role, speaker, date }: TurnFacts, text: string): Item {
  const lead = oneLine(`- (${date ? `${date}, ` : ""}${shortenTurnId(id)}) ${speaker ?? role}:`);
  return toItem(id, path, 3, { full: `${lead} ${oneLine(text)}`, brief: `${lead} ${shorten(text, 200)}` });
}

// Indented, a body's own headings cannot pass for ours.
function indent(text: string): string {
  return text.replace(/^(?=.)/gm, "  ");
}
