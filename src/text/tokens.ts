import { estimateTokenCount } from "tokenx";

const MOST_KNOWN_LINES = 5000;
const knownLines = new Map<string, number>();

/** An estimate of what a model counts. Line by line, since fitting a budget counts the same lines again and again. */
export function countTokens(text: string): number {
  if (knownLines.size > MOST_KNOWN_LINES) knownLines.clear();
  return text.split("\n").reduce((sum, line) => sum + countLine(line), 0);
}

function countLine(line: string): number {
  // The line end, with any indentation, is one token more.
  const tokens = knownLines.get(line) ?? (line === "" ? 0 : estimateTokenCount(line) + 1);
  knownLines.set(line, tokens);
  return tokens;
}
