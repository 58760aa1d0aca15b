export function matchAt(sticky: RegExp, text: string, position: number): RegExpExecArray | null {
  sticky.lastIndex = position;
  return sticky.exec(text);
}

/** As `matchEach`, for a sticky pattern whose matches can only start at the given offsets. */
export function* matchEachAt(sticky: RegExp, text: string, offsets: readonly number[]): Generator<RegExpExecArray> {
  let end = 0;
  for (const offset of offsets) {
    const match = offset < end ? null : matchAt(sticky, text, offset);
    if (match === null) continue;
    end = offset + match[0].length;
    yield match;
  }
}

/** As `matchAll`, for a global pattern that never matches empty text, but without copying the pattern on each call. */
export function* matchEach(pattern: RegExp, text: string): Generator<RegExpExecArray> {
  let match = matchAt(pattern, text, 0);
  while (match) {
    yield match;
    match = matchAt(pattern, text, match.index + match[0].length);
  }
}

/** Where a secret is, in UTF-16 offsets; `end` is exclusive. It never holds the value. */
export interface Secret {
  kind: string;
  start: number;
  end: number;
}

/** What a finder reports. Every suspect is redacted; only a certain one is a finding. */
export interface Suspect extends Secret {
  certain: boolean;
}

export const MARKER = /\[REDACTED:[a-z-]{1,24}\]/;

/** Sorts spans and joins those that overlap. The earliest names the kind; on a tie, the first given. */
export function mergeSpans(spans: readonly Secret[]): Secret[] {
  const merged: Secret[] = [];
  if (spans.length === 0) return merged;
  for (const { kind, start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else merged.push({ kind, start, end });
  }
  return merged;
}
