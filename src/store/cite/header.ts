import type { Memory } from "../memory.js";
import { isYamlMap } from "../yaml/simple.js";
import type { FieldValue } from "../yaml/write.js";
import { type Citation, citeEntries, readCitation } from "./citation.js";
import { isSameTarget } from "./make.js";

/** A memory's `cites` with each citation replaced. Keys that memrepo does not know are kept. */
export function mapCites(memory: Memory, replace: (citation: Citation) => Citation): FieldValue[] {
  return citeEntries(memory.fields.cites).map((entry) => {
    const citation = readCitation(entry);
    return citation ? { ...(isYamlMap(entry) ? entry : {}), ...replace(citation) } : entry;
  });
}

/** A memory's `cites` with more citations; one that it has already is renewed. */
export function mergeCites(memory: Memory, added: readonly Citation[]): FieldValue[] {
  const unused = new Set(added);
  const renewed = mapCites(memory, (known) => {
    const match = added.find((citation) => isSameTarget(citation, known));
    if (match) unused.delete(match);
    return match ? { ...known, symbol: match.symbol, lines: match.lines, hash: match.hash } : known;
  });
  return [...renewed, ...unused];
}
