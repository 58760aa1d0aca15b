import type { DocumentText, Facts, SearchIndex } from "../search/search-index.js";
import { CRYSTAL, CRYSTAL_WINDOW, memberOf, quotes } from "../store/digest.js";
import { isDurable } from "../store/layout.js";
import { byCodeUnit } from "../text/lines.js";
import { tokenize } from "../text/tokenize.js";

interface Reader {
  isActive(facts: Facts): boolean;
  /** The reader has this member already, or has no use for it. */
  skips?: ((facts: Facts) => boolean) | undefined;
}

/**
 * A digest without the lines whose memory has since changed or been retired, so that it cannot mislead while its
 * refresh waits for review. Undefined when no line is left.
 */
export function readDigest(index: SearchIndex, document: number, reader: Reader): DocumentText | undefined {
  const text = index.text(document);
  let [kept, stale, skipped] = [0, 0, 0];
  const lines = text.body.split("\n").filter((line) => {
    const id = memberOf(line);
    if (id === undefined) return true;
    const member = findById(index, id);
    if (member === undefined || !reader.isActive(index.facts(member)) || !quotes(line, index.text(member))) stale += 1;
    else if (reader.skips?.(index.facts(member))) skipped += 1;
    else return ++kept > 0;
    return false;
  });
  if (kept === 0 && stale + skipped > 0) return undefined;
  // A summary in prose may speak of what is gone.
  return { ...text, summary: stale > 0 ? text.title : text.summary, body: lines.join("\n").trim() };
}

/** The crystals that count as recent work, newest first. */
export function crystalWindow(index: SearchIndex, isActive: Reader["isActive"]): number[] {
  return index
    .documentsOfType(CRYSTAL)
    .map((document) => ({ document, ...index.facts(document) }))
    .filter(isActive)
    .sort((first, second) => byCodeUnit(second.date ?? "", first.date ?? "") || byCodeUnit(second.path, first.path))
    .slice(0, CRYSTAL_WINDOW)
    .map(({ document }) => document);
}

/** An id is among its memory's keywords, and its longest term is rare. */
function findById(index: SearchIndex, id: string): number | undefined {
  const [term] = tokenize(id).sort((first, second) => second.length - first.length);
  const candidates = term === undefined ? index.documentsIn(["core", "learnings"]) : index.postings(term).documents;
  return Array.from(candidates).find((document) => {
    const facts = index.facts(document);
    return facts.id === id && isDurable(facts.layer);
  });
}
