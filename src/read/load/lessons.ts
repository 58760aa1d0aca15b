import type { Facts } from "../../search/search-index.js";
import { isPersonaEntry } from "../../store/private/places.js";
import type { Settings } from "../../store/settings/definitions.js";
import { isExcerpt } from "../../text/headline.js";
import { oneLine } from "../../text/lines.js";
import { type Item, type MemoryText, memoryItem, noticeItem } from "./item.js";
import { isLesson } from "./told.js";
import { isForAgent } from "./triggers.js";

/** The titles are a pointer, so they get little room. */
const MOST_TITLE_BYTES = 600;
const PERSONA_SHARE = 1 / 4;
/** Claude Code and Cursor cut context beyond 10,000 characters, and Codex beyond 10,000 bytes. */
const HOST_CAP_BYTES = 9800;
/** A smaller reply might hold no slice of a rule at all. */
const LEAST_BYTES = 2000;
/** For the frame, and the closing lines on what follows or is left out. */
export const FRAME_BYTES = 300;

export function replyBytes(settings: Settings): number {
  return Math.max(LEAST_BYTES, Math.min(HOST_CAP_BYTES, settings["budget.bytes"]));
}

export function lessonBytes(settings: Settings): number {
  return replyBytes(settings) - 2 * FRAME_BYTES;
}

/**
 * The persona, if the index has it, and each lesson's sentence while they fit in `bytes`; then the titles of the rest.
 * The choice does not depend on what a session has been given, so a later call can go on where the start stopped.
 */
export function chooseLessons<Lesson extends Facts>(
  lessons: readonly Lesson[],
  read: (lesson: Lesson) => Lesson & MemoryText,
  bytes: number,
  skips: (memory: Lesson & MemoryText) => boolean = () => false,
): { told: Item[]; titles: Item[] } {
  const told: Item[] = [];
  const titles: string[] = [];
  let [used, titleBytes, isFull] = [0, 0, false];
  for (const lesson of lessons) {
    const memory = read(lesson);
    if (skips(memory)) continue;
    const { layer, imported, title, summary, body, paths } = memory;
    const isSection = imported && body.length > 2 * summary.length && isExcerpt(summary, body);
    const item = lessonItem(memory);
    const size = Buffer.byteLength(item.full) + 1;
    if (!isSection && used + size <= (layer === "personal" ? bytes * PERSONA_SHARE : bytes)) {
      used += size;
      told.push(item);
    } else if (layer !== "personal") {
      // A title may be the whole rule, which must not be read without its scope.
      const entry = oneLine(title + (paths && summary.startsWith(title) ? ` (for ${paths.join(" ")})` : ""));
      titleBytes += Buffer.byteLength(`${entry}; `);
      if (titleBytes <= MOST_TITLE_BYTES) titles.push(entry);
      isFull ||= !isSection;
    }
    if (isFull && titleBytes > MOST_TITLE_BYTES) break;
  }
  if (titleBytes > MOST_TITLE_BYTES) titles.push('more in "memrepo list"');
  return {
    told,
    titles: titles.length > 0 ? [noticeItem(":titles", "Other memories, by title", titles.join("; "))] : [],
  };
}

/** The persona first, and then the lessons with no trigger, which nothing else brings. Ties go to the newest. */
export function byUsefulness<Lesson extends Facts>(
  newest: readonly Lesson[],
  agent: string | undefined,
  repeated = new Set<string>(),
): Lesson[] {
  const placeOf = ({ layer, paths, commands }: Facts): number => (layer === "personal" ? 0 : paths || commands ? 2 : 1);
  return newest
    .filter((facts) => facts.status === "active" && isForAgent(facts, agent))
    .filter((facts) => (facts.layer === "personal" ? isPersonaEntry(facts) : isLesson(facts)))
    .sort(
      (first, second) =>
        placeOf(first) - placeOf(second) ||
        (second.importance ?? 0.5) - (first.importance ?? 0.5) ||
        Number(repeated.has(second.id)) - Number(repeated.has(first.id)),
    );
}

/** A lesson that has a trigger, or more to say, gets a key of its own, so that it still comes in full. */
function lessonItem(memory: Facts & MemoryText): Item {
  const { id, layer, body, paths, commands = [], cites } = memory;
  const isScoped = paths !== undefined || commands.length > 0;
  const remark = commands.length > 0 ? `at ${commands.join(", ")}` : "";
  const item = memoryItem({ ...memory, body: isScoped ? "" : body }, 0, remark);
  const key = isScoped || cites || item.brief !== item.full ? `:told-${id}` : id;
  if (layer === "personal") return { ...item, full: item.brief, key: `:persona-${id}`, section: "About the user" };
  // A scoped lesson counts as used only where it applies, so that `stats` can tell which scopes never match.
  return { ...item, full: item.brief, key, section: "Lessons", trigger: isScoped ? undefined : "always" };
}
