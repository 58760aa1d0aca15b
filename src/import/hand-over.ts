import { editProgress } from "../handoff/edit-progress.js";
import { readSections, type SectionName } from "../handoff/sections.js";
import { HANDOFF_FILE } from "../store/layout.js";
import { readIfPresent, resolveInside } from "../store/paths.js";
import type { Plan } from "../store/plan.js";
import type { Root } from "../store/root.js";
import { localDay } from "../text/dates.js";
import { decodeText, detectFormat, encodeText } from "../text/encoding.js";
import { oneLine } from "../text/lines.js";
import type { Entry } from "./entry.js";

/** Agents read the hand-off whole, so an import fills no list beyond this. */
const MOST_ITEMS = 8;
const LONGEST_ITEM = 200;
/** By a section's title. The first that matches counts, since "not done" and "未完成" hold "done" and "完成". */
const TITLES: Array<[SectionName, RegExp]> = [
  ["blocked", /block|known (?:issue|bug|problem)|阻塞|已知问题|ブロック|既知の|차단|알려진/i],
  [
    "next",
    /next|left|remain|to.?do|in progress|not done|focus|下一步|待办|未完|进行中|次|残|다음|남은|할 ?일|진행 ?중/i,
  ],
  ["done", /done|complete|finished|what works|recent change|完成|完了|완료/i],
];
const BULLET = /^(?:[-*+]|\d+[.)]) +(?:\[([ xX])\] +)?(.+)/gm;
const CODE_BLOCK = /^(```|~~~)[\s\S]*?(?:^\1|$(?![\s\S]))/gm;

/** Adds the first items of progress notes to the hand-off, after what it holds. The entries have passed the gates. */
export function planHandoff(root: Root, entries: readonly Entry[]): { plan: Plan; items: string[] } {
  const offered = entries.filter(({ piece, hazard }) => piece.destination === "handoff" && !hazard).flatMap(listItems);
  if (offered.length === 0) return { plan: [], items: [] };
  const before = readIfPresent(resolveInside(root.project, HANDOFF_FILE));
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

function listItems({ draft: { title, summary, body } }: Entry): Array<[SectionName, string]> {
  const [byTitle] = TITLES.find(([, pattern]) => pattern.test(title)) ?? [];
  const bullets = [...body.replace(CODE_BLOCK, "").matchAll(BULLET)];
  const items =
    bullets.length > 0 ? bullets.map(([, box, text = ""]) => ({ box, text })) : [{ box: "", text: summary }];
  return items.flatMap(({ box, text }): Array<[SectionName, string]> => {
    const isTicked = box?.toLowerCase() === "x" || text.startsWith("✅");
    const list = isTicked ? "done" : box === " " && byTitle !== "blocked" ? "next" : byTitle;
    const plain = oneLine(text.replace(/\*\*|`|^✅/g, ""));
    // An item that ends in a colon says nothing without what is nested below it.
    return list && plain.length <= LONGEST_ITEM && !/[:：]$/.test(plain) ? [[list, plain]] : [];
  });
}
