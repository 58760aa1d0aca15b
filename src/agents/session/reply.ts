import { renderItems } from "../../read/load/fit.js";
import { type Item, UNREVIEWED_HEADING } from "../../read/load/item.js";
import { shortHash } from "../../text/hash.js";
import { oneLine } from "../../text/lines.js";

/** For the frame, and the closing lines on what follows or is left out. */
const FRAME_BYTES = 300;
/** Ends at a line's end where it can, else at a space. */
const SLICE = /[\s\S]{1,300}(?:\n|$)|[\s\S]{1,300}\s|[\s\S]{1,300}/gu;

/** What the delivery log notes as given, under `key`: an item, or a slice of one that no reply could hold. */
export interface Piece extends Item {
  key: string;
  /** The key of the slice before it. */
  follows?: string | undefined;
}

/** The last slice has the memory's id as its key. The others name the text, so a memory that is edited meanwhile starts again. */
export function toPieces(item: Item, bytes: number): Piece[] {
  if (Buffer.byteLength(item.section + item.full) + FRAME_BYTES + 10 <= bytes) return [{ ...item, key: item.id }];
  const [slices, version] = [item.full.match(SLICE) ?? [], shortHash(item.id + item.full, 8)];
  const keyAt = (at: number): string => (at === slices.length - 1 ? item.id : `:${version}-${at}`);
  return slices.map((full, at) => ({ ...item, full, key: keyAt(at), follows: at > 0 ? keyAt(at - 1) : undefined }));
}

/**
 * Chooses what one reply holds. Rules come whole and in order, until one does not fit. Extras never wait for a later
 * reply, so each has room kept for its brief form, and gets its full one if the rules leave enough.
 */
export function fillReply(
  rules: readonly Piece[],
  extras: readonly Piece[],
  bytes: number,
  ruleBytes: number,
): Piece[] {
  const sections = new Set<string>();
  let used = FRAME_BYTES;
  function spend({ section }: Piece, text: string, limit: number, freed = ""): boolean {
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
  return [...(end === -1 ? rules : rules.slice(0, end)), ...grown.filter(({ full }) => full !== "")];
}

export function renderReply(pieces: readonly Piece[], closing: string): string {
  const placeOf = ({ section, path, ring }: Piece): number => (section === UNREVIEWED_HEADING ? 4 : path ? ring : 5);
  const entries: Array<{ section: string; text: string }> = [];
  for (const piece of pieces.toSorted((first, second) => placeOf(first) - placeOf(second))) {
    const last = entries.at(-1);
    const before = pieces[pieces.indexOf(piece) - 1];
    if (last && piece.follows && piece.follows === before?.key) last.text += piece.full;
    else entries.push({ section: piece.section, text: textAfter(undefined, piece) });
  }
  return entries.length === 0 ? "" : renderItems(entries, closing);
}

function textAfter(before: Piece | undefined, { id, full, follows }: Piece): string {
  if (follows === undefined || follows === before?.key) return full;
  return `- (${oneLine(id)}, continued)\n${full.replace(/^(?=\S)/, "  ")}`;
}
