import type { Query } from "./query.js";
import { type Ranked, rank, type Selection } from "./rank.js";
import type { SearchIndex } from "./search-index.js";
import { weighSpecificity } from "./specificity.js";

/** A title, summary or tag says what a memory is about; its body mentions much else. */
const HEADING_WEIGHT = 1.5;
/** Added to the size of the root, so that in a tiny one a word of every memory is not taken for a common word. */
const SIZE_PRIOR = 30;
/** The overlap that a one-word task needs, and how that grows: a longer task shares more words by chance. */
const BASE_OVERLAP = 0.3;
const OVERLAP_GROWTH = 0.65;
/** A memory far behind the best one is a side issue. */
const SHARE_OF_BEST = 0.4;

/** The overlap of a strong match, which is more than one ordinary word gives. */
const STRONG_OVERLAP = 1.9;
/** The length, where the average is 1, beyond which a body holds words by chance. */
const USUAL_LENGTH = 1;

/** The ranked documents that share enough specific words with a task for it not to be chance. */
export function rankFitting(index: SearchIndex, task: Query, selection: Selection, isStrongNeeded = false): Ranked[] {
  const { terms, substance } = weighSpecificity(task);
  const { plain, strong } = measureOverlaps(index, terms);
  const needed = BASE_OVERLAP + OVERLAP_GROWTH * Math.log(Math.max(1, substance));
  const isCandidate = (document: number): boolean =>
    isStrongNeeded ? (strong[document] ?? 0) >= Math.max(needed, STRONG_OVERLAP) : (plain[document] ?? 0) >= needed;
  const ranked = rank(index, task, { ...selection, isCandidate });
  // Age and importance order what fits, and never decide whether it does.
  const best = Math.max(...ranked.map(({ match }) => match));
  return ranked.filter(({ match }) => match >= SHARE_OF_BEST * best);
}

/** `strong` counts a word in a long body for less. */
function measureOverlaps(
  index: SearchIndex,
  terms: ReadonlyMap<string, number>,
): Record<"plain" | "strong", Float64Array> {
  const [plain, strong] = [new Float64Array(index.size), new Float64Array(index.size)];
  const size = index.count + SIZE_PRIOR;
  for (const [term, specificity] of terms) {
    if (specificity === 0) continue;
    const { documents, inHeading, lengths } = index.postings(term);
    // From 1 for a term of a single document down to 0 for one that is everywhere.
    const weight = (specificity * Math.log(size / documents.length)) / Math.log(size);
    for (let at = 0; at < documents.length; at++) {
      const document = documents[at] ?? 0;
      const inBody = USUAL_LENGTH / Math.max(USUAL_LENGTH, lengths[at] ?? 0);
      plain[document] = (plain[document] ?? 0) + weight * (inHeading[at] ? HEADING_WEIGHT : 1);
      strong[document] = (strong[document] ?? 0) + weight * (inHeading[at] ? HEADING_WEIGHT : inBody);
    }
  }
  return { plain, strong };
}
