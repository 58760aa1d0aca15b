import type { Cue } from "./cue.js";
import { matchEach } from "./secrets/match.js";

/** Where something unsafe stands in a text, in UTF-16 offsets; `end` is exclusive. */
export interface Hazard {
  /** What it is, as a noun phrase that holds nothing of the text. */
  kind: string;
  start: number;
  end: number;
}

/** Joins named parts into one global, case-blind pattern. A space stands for any short gap, emphasis marks included. */
export function phrase(...alternatives: string[]): RegExp {
  return new RegExp(alternatives.join("|").replaceAll(" ", String.raw`[\s*_]{1,8}`), "gim");
}

export function anyOf(words: string): string {
  return `(?:${words.trim().split(/,\s+/).join("|")})`;
}

/** The matches of global patterns, keyed by kind, in order and without overlaps. A kind whose cue is absent is skipped. */
export function matchKinds(text: string, patterns: Record<string, RegExp>, cues: Record<string, Cue> = {}): Hazard[] {
  const found: Hazard[] = [];
  for (const kind in patterns) {
    if (cues[kind]?.(text).length === 0) continue;
    for (const { 0: match, index } of matchEach(patterns[kind] as RegExp, text))
      found.push({ kind, start: index, end: index + match.length });
  }
  if (found.length < 2) return found;
  return found.sort((a, b) => a.start - b.start).filter(({ start }, index) => start >= (found[index - 1]?.end ?? 0));
}
