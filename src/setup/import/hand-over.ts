import { editProgress } from "../../agents/handoff/edit-progress.js";
import { readSections, SECTIONS, type SectionName } from "../../agents/handoff/sections.js";
import { HANDOFF_FILE } from "../../store/layout.js";
import type { Plan } from "../../store/plan.js";
import type { Root } from "../../store/root.js";
import { folderTree } from "../../store/tree.js";
import { localDay } from "../../text/dates.js";
import { decodeText, detectFormat, encodeText } from "../../text/encoding.js";
import { oneLine } from "../../text/lines.js";
import type { Entry } from "./entry.js";

/** Agents read the hand-off whole, so an import fills no list beyond this. */
const MOST_ITEMS = 8;
const LONGEST_ITEM = 200;
const BULLET = /^- (.+)/gm;

/** Adds the first items of progress notes to the hand-off, after what it holds. The entries have passed the gates. */
export function planHandoff(root: Root, entries: readonly Entry[]): { plan: Plan; items: string[] } {
  const offered = entries.filter(({ piece, hazard }) => piece.destination === "handoff" && !hazard).flatMap(listItems);
  if (offered.length === 0) return { plan: [], items: [] };
  const before = folderTree(root.project).read(HANDOFF_FILE);
  const old = before ? decodeText(before, HANDOFF_FILE) : "";
  const sections = readSections(old);
  const held = (name: SectionName): string[] => sections[name]?.items.map(({ text }) => text) ?? [];
  const pick = (name: SectionName): string[] => {
    const texts = new Set(offered.flatMap(([list, text]) => (list === name ? text : [])));
    const fresh = [...texts].filter((text) => !held(name).some((item) => item.startsWith(text)));
    return fresh.slice(0, Math.max(0, MOST_ITEMS - held(name).length));
  };
  // An edit rewrites these two lists as plain text, so one that people keep already is left as it is.
  const pickIfEmpty = (name: SectionName): string[] | undefined => (held(name).length === 0 ? pick(name) : undefined);
  const change = { done: pick("done"), next: pickIfEmpty("next"), blocked: pickIfEmpty("blocked") };
  const { text } = editProgress(old, change, localDay());
  if (text === old) return { plan: [], items: [] };
  const after = encodeText(text, detectFormat(before ?? Buffer.alloc(0)));
  const items = Object.values(change).flatMap((list) => list ?? []);
  return { plan: [{ place: "project", path: HANDOFF_FILE, before, after }], items };
}

/** Such a piece is titled after its list, and has a bullet for each item. */
function listItems({ draft: { title, body } }: Entry): Array<[SectionName, string]> {
  const list = SECTIONS.find((name) => name === title.toLowerCase());
  return [...body.matchAll(BULLET)].flatMap(([, text = ""]): Array<[SectionName, string]> => {
    const plain = oneLine(text.replace(/\*\*|`/g, ""));
    // An item that ends in a colon says nothing without what is nested below it.
    return list && plain.length <= LONGEST_ITEM && !/[:：]$/.test(plain) ? [[list, plain]] : [];
  });
}
