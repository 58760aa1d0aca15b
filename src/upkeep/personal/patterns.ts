import { findAlikePairs, firstsOfSame } from "../../language/compare/index.js";
import { daysBetween } from "../../text/dates.js";
import { shortHash } from "../../text/hash.js";
import { byCodeUnit } from "../../text/lines.js";
import { groupBy } from "../../text/list.js";
import { slugify } from "../../text/slug.js";
import { KINDS, type Kind, occasionOf, type Signal } from "./signal.js";
import { findStances } from "./topics.js";

const STABLE_OCCASIONS = 3;
const STABLE_DAYS = 7;
const KEY_WORDS = 5;
const LEAD_IN = /^(?:personally-)?(?:id?-(?:(?:really|personally|much|usually|generally|would)-)*)/;

/** One thing, and every time that it was said. */
export interface Pattern {
  key: string;
  kind: Kind;
  /** Oldest first, and one for each occasion. */
  signals: [Signal, ...Signal[]];
  /** The patterns that contradict it. */
  rivals: Set<Pattern>;
  /** Where its latest signal stands among all. */
  recency: number;
}

export function latestOf({ signals }: Pattern): Signal {
  return signals.at(-1) ?? signals[0];
}

export function recurs({ signals }: Pattern): boolean {
  return signals.length > 1;
}

/** It has recurred, and nothing that contradicts it has recurred and been said later. */
export function holds(pattern: Pattern): boolean {
  return recurs(pattern) && ![...pattern.rivals].some((rival) => recurs(rival) && rival.recency > pattern.recency);
}

/** The signal with which it became stable: its third, or one that came a week after the first. */
export function settledBy({ signals }: Pattern): Signal | undefined {
  return signals.find(({ day }, at) => at + 1 >= STABLE_OCCASIONS || daysBetween(signals[0].day, day) >= STABLE_DAYS);
}

/** Groups the signals that say the same. A signal that takes a stance on two known matters is in two patterns. */
export function findPatterns(unordered: readonly Signal[]): Pattern[] {
  const signals = unordered.toSorted((first, second) => byCodeUnit(first.day, second.day));
  const places = new Map(signals.map((signal, at) => [signal, at]));
  const toPattern = (key: string, said: readonly Signal[]): Pattern => {
    const occasions = new Map<string, Signal>();
    for (const signal of said) if (!occasions.has(occasionOf(signal))) occasions.set(occasionOf(signal), signal);
    const distinct = [...occasions.values()] as Pattern["signals"];
    const recency = places.get(said.at(-1) as Signal) ?? 0;
    return { key, kind: distinct[0].kind, signals: distinct, rivals: new Set(), recency };
  };

  const stances = signals.flatMap((signal) =>
    signal.kind === "preference" ? findStances(signal.text).map((stance) => ({ ...stance, signal })) : [],
  );
  const known = [...groupBy(stances, ({ key }) => key)].flatMap(([key, onTopic]) => {
    const choices = [...groupBy(onTopic, ({ choice }) => choice).values()];
    const patterns = choices.map((same) =>
      toPattern(
        key,
        same.map(({ signal }) => signal),
      ),
    );
    for (const pattern of patterns) pattern.rivals = new Set(patterns.filter((other) => other !== pattern));
    return patterns;
  });
  const placed = new Set(stances.map(({ signal }) => signal));
  const others = KINDS.flatMap((kind) =>
    groupAlike(
      signals.filter((signal) => signal.kind === kind && !placed.has(signal)),
      toPattern,
    ),
  );
  return [...known, ...others];
}

function groupAlike(signals: readonly Signal[], toPattern: (key: string, said: Signal[]) => Pattern): Pattern[] {
  const pairs = findAlikePairs(signals.map(({ text }) => text));
  const firsts = firstsOfSame(signals.length, pairs);
  const keys = new Set<string>();
  const patterns = new Map<number, Pattern>();
  for (const [at, said] of groupBy(signals, (_, index) => firsts[index] as number)) {
    const { text } = signals[at] as Signal;
    const slug = slugify(text).replace(LEAD_IN, "").split("-").slice(0, KEY_WORDS).join("-");
    const key = slug === "" || keys.has(slug) ? `${slug || "preference"}-${shortHash(text, 6)}` : slug;
    keys.add(key);
    patterns.set(at, toPattern(key, said));
  }
  for (const { first, second } of pairs.filter(({ verdict }) => verdict === "conflict")) {
    const [one, other] = [first, second].map((at) => patterns.get(firsts[at] as number));
    if (!one || !other || one === other || one.kind !== "preference") continue;
    one.rivals.add(other);
    other.rivals.add(one);
  }
  return [...patterns.values()];
}
