import { type Item, renderItems, UNREVIEWED_HEADING } from "../read/load/item.js";
import { FRAME_BYTES } from "../read/load/lessons.js";
import { shortHash } from "../text/hash.js";
import { oneLine } from "../text/lines.js";

/** Ends at a line's end where it can, else at a space. */
const SLICE = /[\s\S]{1,300}(?:\n|$)|[\s\S]{1,300}\s|[\s\S]{1,300}/gu;

/** What the delivery log notes as given, under `key`: an item, or a slice of one that no reply could hold. */
export interface Portion extends Item {
  key: string;
  /** The key of the slice before it. */
  follows?: string | undefined;
}

/** The last slice has the memory's id as its key. The others name the text, so a memory that is edited meanwhile starts again. */
export function toPortions(item: Item, bytes: number): Portion[] {
  if (Buffer.byteLength(item.section + item.full) + FRAME_BYTES + 10 <= bytes) return [{ key: item.id, ...item }];
  const [slices, version] = [item.full.match(SLICE) ?? [], shortHash(item.id + item.full, 8)];
  const keyAt = (at: number): string => (at === slices.length - 1 ? item.id : `:${version}-${at}`);
  return slices.map((full, at) => ({ ...item, full, key: keyAt(at), follows: at > 0 ? keyAt(at - 1) : undefined }));
}

/**
 * Chooses what one reply holds. Rules come whole and in order, until one does not fit. Extras never wait for a later
 * reply, so each has room kept for its brief form, and gets its full one if the rules leave enough. Lessons take the rest.
 */
export function fillReply(
  rules: readonly Portion[],
  extras: readonly Portion[],
  lessons: readonly Portion[],
  bytes: number,
  ruleBytes: number,
): Portion[] {
  const sections = new Set<string>();
  let used = FRAME_BYTES;
  function spend({ section }: Portion, text: string, limit: number, freed = ""): boolean {
    const cost =
      Buffer.byteLength((sections.has(section) ? "" : `\n## ${section}\n`) + text) - Buffer.byteLength(freed);
    if (used + cost + 1 > limit) return false;
    used += cost + 1;
    sections.add(section);
    return true;
  }
  const kept = extras.filter((extra) => extra.brief === "" || spend(extra, extra.brief, bytes));
  const end = rules.findIndex((rule, at) => !spend(rule, textAfter(rules[at - 1], rule), ruleBytes));
  const grown = kept.map((extra) =>
    spend(extra, extra.full, bytes, extra.brief) ? extra : { ...extra, full: extra.brief },
  );
  const limit = used > bytes ? ruleBytes : bytes;
  const told = end === -1 ? lessons.findIndex((lesson) => !spend(lesson, lesson.full, limit)) : 0;
  return [
    ...(end === -1 ? rules : rules.slice(0, end)),
    ...(told === -1 ? lessons : lessons.slice(0, told)),
    ...grown.filter(({ full }) => full !== ""),
  ];
}

export function renderReply(portions: readonly Portion[], closing: string): string {
  const placeOf = ({ section, path, ring }: Portion): number => (section === UNREVIEWED_HEADING ? 4 : path ? ring : 5);
  const entries: Array<{ section: string; text: string }> = [];
  for (const portion of portions.toSorted((first, second) => placeOf(first) - placeOf(second))) {
    const last = entries.at(-1);
    const before = portions[portions.indexOf(portion) - 1];
    if (last && portion.follows && portion.follows === before?.key) last.text += portion.full;
    else entries.push({ section: portion.section, text: textAfter(undefined, portion) });
  }
  return entries.length === 0 ? "" : renderItems(entries, closing);
}

function textAfter(before: Portion | undefined, { id, full, follows }: Portion): string {
  if (follows === undefined || follows === before?.key) return full;
  return `- (${oneLine(id)}, continued)\n${full.replace(/^(?=\S)/, "  ")}`;
}
