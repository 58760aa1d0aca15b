import { HANDOFF_FILE } from "../../store/layout.js";
import { detectLineEnd } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";
import { byCodeUnit, oneLine } from "../../text/lines.js";
import { asList, type List } from "../../text/list.js";
import { escapeMarkdown } from "../../text/markdown/write.js";
import { type ProgressItem, readSections, SECTIONS, type SectionName } from "./sections.js";

const TITLES: Record<SectionName, string> = { done: "Done", next: "Next", blocked: "Blocked" };
const NEW_FILE = `# Progress\n${SECTIONS.map((name) => `\n## ${TITLES[name]}\n`).join("")}`;
const MOST_DONE = 20;
const DATED = / \((\d{4}-\d\d-\d\d)\)$/;

export interface ProgressChange {
  /** Appended with the date, and taken out of Next and Blocked. */
  done?: List;
  /** Replaces the list. An empty one clears it. */
  next?: List;
  blocked?: List;
}

export interface EditedProgress {
  text: string;
  /** The oldest items of Done, which made room. */
  dropped: string[];
}

/** Changes the three lists of a hand-off note, and no other byte. The caller checks that the items are safe to commit. */
export function editProgress(before: string, change: ProgressChange, day: string): EditedProgress {
  const done = toTexts(change.done);
  let text = before;
  for (const name of SECTIONS) {
    const texts = toTexts(change[name]);
    if (texts.length > 0 && text.trim() === "") text = NEW_FILE;
    const items = itemsOf(text, name);
    if (name === "done") {
      const known = new Set(items.map((item) => toKey(item.text)));
      const dated = done.map((item) => `${item} (${day})`).filter((item) => !known.has(toKey(item)));
      text = addItems(text, name, dated);
    } else if (change[name] === undefined) {
      const finished = items.filter((item) => done.some((other) => toKey(other) === toKey(item.text)));
      text = removeItems(text, finished);
    } else if (items.map((item) => item.text).join("\n") !== texts.join("\n")) {
      // The new items go in first, so that they take the place and the bullet of the old.
      text = removeItems(addItems(text, name, texts, 1), items);
    }
  }
  const dropped = done.length > 0 ? findSurplus(itemsOf(text, "done"), day) : [];
  return { text: removeItems(text, dropped), dropped: dropped.map((item) => item.text) };
}

function toTexts(list: List | undefined): string[] {
  return asList(asList(list).map((item) => oneLine(item.toWellFormed())));
}

function itemsOf(text: string, name: SectionName): ProgressItem[] {
  return readSections(text)[name]?.items ?? [];
}

function toKey(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s`]|[.。]$/g, "");
}

/** Only dated items of earlier days go, since git is likely to hold those. */
function findSurplus(items: ProgressItem[], day: string): ProgressItem[] {
  const dayOf = ({ text }: ProgressItem): string => DATED.exec(text)?.[1] ?? day;
  const earlier = items.filter((item) => dayOf(item) < day).sort((a, b) => byCodeUnit(dayOf(a), dayOf(b)));
  return earlier.slice(0, Math.max(0, items.length - MOST_DONE));
}

function addItems(before: string, name: SectionName, texts: string[], firstNumber?: number): string {
  if (texts.length === 0) return before;
  const lineEnd = detectLineEnd(before);
  const sections = readSections(before);
  const section = sections[name];
  const last = section?.items.at(-1);
  const lines = texts.map((text, index) => {
    const marker = last?.marker.replace(/\d+/, (number) => String((firstNumber ?? Number(number) + 1) + index));
    return `${marker ?? "-"} ${escapeMarkdown(text).replace(/^(\d+)([.)])(?= |$)/, "$1\\$2")}${lineEnd}`;
  });
  const at = last?.end ?? section?.end ?? before.length;
  const [head, tail] = [before.slice(0, at), before.slice(at)];
  const heading = `${"#".repeat(Object.values(sections)[0]?.depth ?? 2)} ${TITLES[name]}`;
  const after = [
    /[\r\n]$/.test(head) ? head : head + lineEnd,
    section ? "" : lineEnd + heading + lineEnd,
    last ? "" : lineEnd,
    ...lines,
    last || /^(?:[\r\n]|$)/.test(tail) ? tail : lineEnd + tail,
  ].join("");
  if (itemsOf(after, name).length === (section?.items.length ?? 0) + texts.length) return after;
  throw new MemrepoError(
    "unclosed-block",
    `${HANDOFF_FILE} has a code block or comment that is never closed, and would swallow the new items. Close it.`,
  );
}

function removeItems(before: string, items: ProgressItem[]): string {
  let text = before;
  for (const { start, end } of items.toSorted((a, b) => b.start - a.start)) {
    const [head, tail] = [text.slice(0, start), text.slice(end)];
    // An item between blank lines takes one of them along.
    const blank = /^(?:[\r\n]|$)/.test(tail) ? /(?:\n(\r?\n)|\r(\r))$/.exec(head.slice(-3)) : null;
    text = head.slice(0, head.length - (blank?.[1] ?? blank?.[2] ?? "").length) + tail;
  }
  return text;
}
