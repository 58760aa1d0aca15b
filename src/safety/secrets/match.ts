export function matchAt(sticky: RegExp, text: string, position: number): RegExpExecArray | null {
  sticky.lastIndex = position;
  return sticky.exec(text);
}

/** As `matchAll`, for a global pattern that never matches empty text, but without copying the pattern on each call. */
export function* matchEach(pattern: RegExp, text: string): Generator<RegExpExecArray> {
  let match = matchAt(pattern, text, 0);
  while (match) {
    yield match;
    match = matchAt(pattern, text, match.index + match[0].length);
  }
}
