import type { Citation, ReadProject } from "./citation.js";
import { CitedFile, type Range } from "./source.js";

export type CitationCheck =
  /** `current` is the citation as it would be written today: its hash, and where its lines now stand. */
  { state: "fresh" | "changed"; current: Citation } | { state: "gone"; missing: "file" | "symbol" | "lines" };

/** Compares a citation with one version of the project. One without a hash is fresh while its target exists. */
export function checkCitation(read: ReadProject, citation: Citation): CitationCheck {
  const bytes = read(citation.path);
  if (bytes === undefined) return { state: "gone", missing: "file" };
  const source = CitedFile.of(citation.path, bytes);
  const now = locate(source, citation);
  if (now === undefined) return { state: "gone", missing: citation.symbol === undefined ? "lines" : "symbol" };
  const isSame = citation.hash === undefined || citation.hash === now.hash;
  return { state: isSame ? "fresh" : "changed", current: { ...citation, ...now } };
}

function locate(source: CitedFile, { symbol, lines, hash }: Citation): Pick<Citation, "lines" | "hash"> | undefined {
  if (symbol !== undefined) {
    // A namesake may have been added since, so any meaning with the same text will do.
    const hashes = source.findSymbol(symbol).map((match) => source.hashSymbol(match));
    return hashes.length === 0 ? undefined : { hash: hashes.find((other) => other === hash) ?? hashes[0] };
  }
  if (lines === undefined) return { hash: source.hashWhole() };
  const range = findRange(source, lines, hash);
  if (range === undefined) return undefined;
  return { lines: [...new Set(range)].map((index) => index + 1).join("-"), hash: source.hashRanges([range]) };
}

/** The same text nearest to where it stood; else the lines from its first line on; else the same numbers. */
function findRange(source: CitedFile, lines: string, hash: string | undefined): Range | undefined {
  const [, from, to = from] = /^(\d+)(?: ?- ?(\d+))?$/.exec(lines) ?? [];
  const [first, length] = [Number(from) - 1, Number(to) - Number(from)];
  if (!(first >= 0 && length >= 0)) return undefined;
  const at = (start: number): Range | undefined => trimRange(source, start, start + length);
  const holdsText = (range: Range | undefined): boolean => range !== undefined && source.hashRanges([range]) === hash;
  if (hash === undefined || holdsText(at(first))) return at(first);
  const starts = source.findAnchors(hash).sort((one, other) => Math.abs(one - first) - Math.abs(other - first));
  return at(starts.find((start) => holdsText(at(start))) ?? starts[0] ?? first);
}

function trimRange({ lines }: CitedFile, from: number, to: number): Range | undefined {
  let [first, last] = [from, Math.min(to, lines.length - 1)];
  while (first <= last && lines[first] === "") first += 1;
  while (first <= last && lines[last] === "") last -= 1;
  return first <= last ? [first, last] : undefined;
}
