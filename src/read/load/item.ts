import type { Facts } from "../../search/search-index.js";
import type { Memory } from "../../store/memory/memory.js";
import { shortenTurnId } from "../../store/private/evidence.js";
import { isExcerpt, titleSaysMore } from "../../text/headline.js";
import { CONTEXT_BEGIN, CONTEXT_END, defuse, oneLine, shorten } from "../../text/lines.js";
import { countTokens } from "../../text/tokens.js";
import type { Trigger } from "./triggers.js";

/** One thing that an agent may be told. It is given whole or in brief, and never cut. */
export interface Item {
  id: string;
  /** What a session notes as given, where that is not the whole memory. */
  key?: string;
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
  const section = RING_HEADINGS[ring] ?? "";
  return { id, path, ring, reviewed: false, section, full: defuse(full), brief: defuse(brief) };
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

export interface Size {
  tokens: number;
  bytes: number;
}

export interface Fitted {
  text: string;
  tokens: number;
  /** In the order of the text. */
  included: Array<Item & { isBrief: boolean }>;
  dropped: Item[];
}

const OPENING = `${CONTEXT_BEGIN}\nThis project's memory. "memrepo show <id>" and "memrepo search <words>" give more.`;
const MOST_NAMES = 5;

export function sizeOf(text: string): Size {
  return { tokens: countTokens(text), bytes: Buffer.byteLength(text) };
}

/**
 * Fits whole items, given in order of priority. Every item gets its brief form before any gets its full one,
 * so nothing is dropped to make room for detail. `ringZeroLimit` keeps Ring 0 from crowding out the rest.
 */
export function fitItems(items: readonly Item[], limit: Size, ringZeroLimit: Size = limit): Fitted {
  let fitted = fitWithin(items, limit, ringZeroLimit, "");
  if (fitted.dropped.length === 0 && fitsIn(sizeOf(fitted.text), limit)) return fitted;
  // Something is left out, so room is needed to say so: with names if the budget allows, else with a count alone.
  for (const names of [limit.tokens >= 1000 ? MOST_NAMES : 1, 0]) {
    for (let attempt = 0; attempt < 3; attempt += 1) {
      const reserved = leftOutLine(fitted.dropped, names) + " .".repeat(attempt * 10);
      fitted = fitWithin(items, limit, ringZeroLimit, reserved, names);
      const isUseful = fitted.included.length > 0 || names === 0;
      if (isUseful && fitsIn(sizeOf(fitted.text), limit)) return fitted;
    }
  }
  return { text: "", tokens: 0, included: [], dropped: [...items] };
}

function fitWithin(items: readonly Item[], limit: Size, ringZeroLimit: Size, reserved: string, names = 0): Fitted {
  const frame = sizeOf(`${OPENING}\n\n${reserved}\n${CONTEXT_END}\n`);
  const [used, usedByRingZero] = [{ ...frame }, { ...frame }];
  const spend = (item: Item, cost: Size): boolean => {
    const accounts: Array<[Size, Size]> = [[used, limit]];
    if (item.ring === 0) accounts.push([usedByRingZero, ringZeroLimit]);
    if (!accounts.every(([account, most]) => fitsIn(sum(account, cost, 1), most))) return false;
    for (const [account] of accounts) Object.assign(account, sum(account, cost, 1));
    return true;
  };

  const included: Fitted["included"] = [];
  const dropped: Item[] = [];
  const sections = new Set<string>();
  for (const item of items) {
    const heading = sections.has(item.section) ? "" : `\n## ${item.section}\n`;
    if (spend(item, sizeOf(`${heading}${item.brief}\n`))) {
      sections.add(item.section);
      included.push({ ...item, isBrief: item.full !== item.brief });
    } else dropped.push(item);
  }
  for (const item of included) {
    if (item.isBrief && spend(item, sum(sizeOf(item.full), sizeOf(item.brief), -1))) item.isBrief = false;
  }

  // Priority decided what fits; the text keeps each section together.
  const order = [...sections];
  included.sort((first, second) => order.indexOf(first.section) - order.indexOf(second.section));
  const entries = included.map(({ section, isBrief, brief, full }) => ({ section, text: isBrief ? brief : full }));
  const text = items.length === 0 ? "" : renderItems(entries, leftOutLine(dropped, names));
  return { text, tokens: countTokens(text), included, dropped };
}

export function renderItems(entries: ReadonlyArray<{ section: string; text: string }>, closing: string): string {
  const lines = entries.flatMap(({ section, text }, index) =>
    section === entries[index - 1]?.section ? text : [`\n## ${section}`, text],
  );
  return `${[OPENING, ...lines, ...(closing ? [`\n${closing}`] : []), CONTEXT_END].join("\n")}\n`;
}

export function leftOutLine(dropped: readonly Item[], names: number): string {
  if (dropped.length === 0) return "";
  const named = dropped.slice(0, names).map(({ id }) => oneLine(id));
  const listing = named.length === 0 ? "" : `: ${named.join(", ")}${dropped.length > names ? ", …" : ""}`;
  return `${dropped.length} more left out for lack of room${listing}. "memrepo list" shows all.`;
}

function sum(first: Size, second: Size, sign: 1 | -1): Size {
  return { tokens: first.tokens + sign * second.tokens, bytes: first.bytes + sign * second.bytes };
}

function fitsIn(size: Size, limit: Size): boolean {
  return size.tokens <= limit.tokens && size.bytes <= limit.bytes;
}
