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
