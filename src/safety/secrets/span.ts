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

const LONG_RUN = /(?<![\w+/\\-])[\w+/-]{32,}={0,2}|(?<=\\[nrt])[\w+/-]{32,}={0,2}/g;
const CHECKSUM = /^sha\d{1,3}-/;
// A change of character class, other than the capital that starts a word.
const CLASS_CHANGE = /[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g;
// Random base64 changes at about 0.42 of its characters, camelCase names and paths at under 0.2.
const MIN_CHANGE_RATE = 0.27;

/** Keys with no known prefix and no label. They mix both cases and digits, which hashes and UUIDs never do. */
export function* findRandomStrings(text: string): Generator<Secret> {
  for (const { 0: run, index: start } of matchEach(LONG_RUN, text)) {
    const sample = run.slice(0, 256);
    if (CHECKSUM.test(sample) || !/[g-z]/.test(sample) || !/[G-Z]/.test(sample) || !/\d/.test(sample)) continue;
    const letters = sample.replace(/[a-f\d-]{12,}/g, "-");
    const changes = letters.match(CLASS_CHANGE)?.length ?? 0;
    if (changes / sample.length >= MIN_CHANGE_RATE) yield { kind: "random-string", start, end: start + run.length };
  }
}
