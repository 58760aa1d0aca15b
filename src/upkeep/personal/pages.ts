import { LOGS_FOLDER, PATTERNS_FOLDER, REVIEWS_FOLDER } from "../../store/personal-paths.js";
import type { Stage } from "../../store/plan.js";
import { MemrepoError } from "../../text/errors.js";
import { escapeMarkdown } from "../../text/markdown/write.js";
import { writePage } from "./page-files.js";
import { latestOf, type Pattern, settledBy } from "./patterns.js";
import { briefOfReview } from "./prose.js";
import { describeEvent, type Event, type PeriodReview } from "./reviews.js";
import type { Kind } from "./signal.js";
import type { Page, Wording } from "./wording.js";

const MOST_ENTRIES = 500;

export interface Track {
  events: readonly Event[];
  weeks: readonly PeriodReview[];
  months: readonly PeriodReview[];
  /** The patterns that hold, each in its best wording. */
  values: ReadonlyMap<Pattern, string>;
  prose: ReadonlyMap<string, string>;
}

/** Stages the growth log, the reviews and the files of stable patterns. Returns warnings. */
export function writePages(stage: Stage, { events, weeks, months, values, prose }: Track, wording: Wording): string[] {
  const bullet = (text: string): string => `- ${escapeMarkdown(text)}`;
  const list = (texts: readonly string[]): string[] => {
    const more = texts.length > MOST_ENTRIES ? [`(${wording.more(texts.length - MOST_ENTRIES)})`] : [];
    return [...new Set(texts.slice(0, MOST_ENTRIES)), ...more].map(bullet);
  };
  const sections = (reviews: readonly PeriodReview[]): string[] =>
    reviews
      .flatMap((review) => {
        const summary = prose.get(briefOfReview(review).id);
        return [
          "",
          `## ${review.heading}`,
          "",
          ...(summary ? [escapeMarkdown(summary), ""] : []),
          ...list(review.lines),
        ];
      })
      .slice(1);
  const stable = (kind: Kind): string[] =>
    [...values]
      .filter(([pattern]) => pattern.kind === kind && settledBy(pattern))
      .sort(([first], [second]) => second.signals.length - first.signals.length)
      .map(([pattern, value]) => {
        const { signals } = pattern;
        return `${value} (${wording.seen(signals.length, signals[0].day, latestOf(pattern).day)})`;
      });
  // A private matter that recurs is a pattern, but hardly growth.
  const growth = events.filter(({ what, pattern }) => what !== "new" && what !== "again" && pattern.kind !== "life");

  const pages: Array<[path: string, page: Page, lines: string[]]> = [
    [
      `${LOGS_FOLDER}/growth_log.md`,
      "growth_log",
      list(growth.map((event) => `${event.day} · ${describeEvent(event, wording)}`)),
    ],
    [`${REVIEWS_FOLDER}/weekly.md`, "weekly", sections(weeks)],
    [`${REVIEWS_FOLDER}/monthly.md`, "monthly", sections(months)],
    [`${PATTERNS_FOLDER}/preferences.md`, "preference", list(stable("preference"))],
    [`${PATTERNS_FOLDER}/growth.md`, "growth", list(stable("growth"))],
    [`${PATTERNS_FOLDER}/life.md`, "life", list(stable("life"))],
  ];
  return pages.flatMap(([path, page, lines]) => {
    try {
      writePage(stage, path, wording.titles[page], lines, wording);
      return [];
    } catch (error) {
      if (!(error instanceof MemrepoError)) throw error;
      return `Not updated: ${error.message}`;
    }
  });
}
