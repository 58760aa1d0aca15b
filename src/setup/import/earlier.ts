import { tokenize } from "../../language/tokenize/index.js";
import { type Mark, markKey, readMarks } from "../../store/import-marks.js";
import type { Memory } from "../../store/memory.js";
import type { Headline } from "../../text/headline.js";
import type { Entry } from "./entry.js";

/** The share of words that a section has in common with its earlier self, where an equal title counts as this much. */
const LEAST_LIKENESS = 0.5;

/** An earlier import whose section no longer stands in its file as it did. */
export interface Orphan {
  memory: Memory;
  mark: Mark;
}

export function findOrphans(
  memories: readonly Memory[],
  entries: readonly Entry[],
  isRead: (file: string) => boolean,
): Orphan[] {
  const present = new Set(entries.map(({ mark }) => markKey(mark)));
  return memories.flatMap((memory) =>
    readMarks(memory).flatMap((mark) => (isRead(mark.file) && !present.has(markKey(mark)) ? { memory, mark } : [])),
  );
}

/** Pairs each changed section with its earlier import from the same file, the most alike first. */
export function pairWithEarlier(changed: readonly Entry[], orphans: readonly Orphan[]): Map<Entry, Memory> {
  const earlier = orphans.map((orphan) => ({ ...orphan, words: wordsOf(orphan.memory) }));
  const pairs = changed.flatMap((entry) => {
    const candidates = earlier.filter(({ mark }) => mark.file === entry.mark.file);
    const words = candidates.length > 0 ? wordsOf(entry.draft) : new Set<string>();
    return candidates.flatMap((orphan) => {
      const hasSameTitle = orphan.memory.title === entry.draft.title;
      const likeness = sharedShare(words, orphan.words) + (hasSameTitle ? LEAST_LIKENESS : 0);
      return likeness >= LEAST_LIKENESS ? { entry, orphan, likeness } : [];
    });
  });
  const paired = new Map<Entry, Memory>();
  const taken = new Set<Orphan>();
  for (const { entry, orphan } of pairs.sort((a, b) => b.likeness - a.likeness)) {
    if (paired.has(entry) || taken.has(orphan)) continue;
    paired.set(entry, orphan.memory);
    taken.add(orphan);
  }
  return paired;
}

function wordsOf({ title, summary, body }: Headline): Set<string> {
  return new Set(tokenize(`${title}\n${summary}\n${body}`));
}

function sharedShare(first: ReadonlySet<string>, second: ReadonlySet<string>): number {
  let shared = 0;
  for (const word of first) if (second.has(word)) shared += 1;
  return shared === 0 ? 0 : (2 * shared) / (first.size + second.size);
}
