import { addDays } from "../../text/dates.js";
import { byCodeUnit } from "../../text/lines.js";
import { groupBy } from "../../text/list.js";
import { holds, latestOf, type Pattern, recurs, settledBy } from "./patterns.js";
import type { Signal } from "./signal.js";
import type { Wording } from "./wording.js";

const MOST_WEEKS = 104;
const MOST_MONTHS = 60;
const MOST_LINES = 12;
/** A stable pattern that has been silent for longer is no longer asked after. */
const MOST_QUIET_MONTHS = 3;

/** What one signal meant at its time. */
export interface Event {
  day: string;
  what: "changed" | "settled" | "growth" | "new" | "again";
  pattern: Pattern;
  text: string;
}

export interface PeriodReview {
  heading: string;
  /** Plain text, the weightiest first. */
  lines: string[];
}

const WEIGHTIEST_FIRST: ReadonlyArray<Event["what"]> = ["changed", "settled", "growth", "new", "again"];

/** Newest first. */
export function findEvents(patterns: readonly Pattern[]): Event[] {
  const events = patterns.flatMap((pattern) => {
    const settling = settledBy(pattern);
    return pattern.signals.map((signal, at): Event => {
      const { day, text, kind } = signal;
      const former = at === 1 ? findFormer(pattern, signal) : undefined;
      if (former) return { day, pattern, what: "changed", text: `${former.signals[0].text} → ${text}` };
      const first = kind === "growth" ? "growth" : "new";
      return { day, pattern, what: signal === settling ? "settled" : at === 0 ? first : "again", text };
    });
  });
  return events.sort((first, second) => byCodeUnit(second.day, first.day));
}

/** What had recurred before this pattern did, and contradicts it. */
function findFormer({ rivals }: Pattern, { day }: Signal): Pattern | undefined {
  const earlier = [...rivals].filter((rival) => recurs(rival) && (rival.signals[1]?.day ?? day) < day);
  return earlier.sort((first, second) => second.recency - first.recency)[0];
}

export function describeEvent({ what, text }: Event, { labels, kinds }: Wording): string {
  const label = what === "growth" ? kinds.growth.replace(/^./, (letter) => letter.toUpperCase()) : labels[what];
  return `${label}: ${text}`;
}

export function reviewWeeks(events: readonly Event[], wording: Wording): PeriodReview[] {
  const weeks = [...groupBy(events, ({ day }) => mondayOf(day))].slice(0, MOST_WEEKS);
  return weeks.map(([monday, within]) => ({
    heading: wording.week(monday),
    lines: limit(summarise(within, wording), wording),
  }));
}

/** A month leaves out what was said only once, and asks whether the stable patterns still hold. */
export function reviewMonths(events: readonly Event[], patterns: readonly Pattern[], wording: Wording): PeriodReview[] {
  const months = [...groupBy(events, ({ day }) => day.slice(0, 7))].slice(0, MOST_MONTHS);
  const stable = patterns.filter((pattern) => holds(pattern) && settledBy(pattern));
  return months.map(([month, within]) => {
    const lasting = within.filter(({ what, pattern }) => what === "growth" || recurs(pattern));
    const quiet = stable.filter((pattern) => {
      const silence = monthNumber(month) - monthNumber(latestOf(pattern).day);
      return silence > 0 && silence <= MOST_QUIET_MONTHS;
    });
    const lines = [
      ...summarise(lasting, wording),
      ...quiet.map((pattern) => `${wording.labels.quiet}: ${latestOf(pattern).text}`),
    ];
    return { heading: month, lines: limit([...new Set(lines)], wording, within.length - lasting.length) };
  });
}

/** One line for each pattern, with how often it came up. */
function summarise(events: readonly Event[], wording: Wording): string[] {
  const ranked = events.toSorted(
    (first, second) => WEIGHTIEST_FIRST.indexOf(first.what) - WEIGHTIEST_FIRST.indexOf(second.what),
  );
  const lines = [...groupBy(ranked, ({ pattern }) => pattern).values()].map(
    (same) => describeEvent(same[0] as Event, wording) + (same.length > 1 ? ` (×${same.length})` : ""),
  );
  return [...new Set(lines)];
}

function limit(lines: readonly string[], wording: Wording, leftOut = 0): string[] {
  const more = leftOut + Math.max(0, lines.length - MOST_LINES);
  return [...lines.slice(0, MOST_LINES), ...(more > 0 ? [`(${wording.more(more)})`] : [])];
}

function mondayOf(day: string): string {
  return addDays(day, -((new Date(day).getUTCDay() + 6) % 7));
}

function monthNumber(day: string): number {
  return Number(day.slice(0, 4)) * 12 + Number(day.slice(5, 7));
}
