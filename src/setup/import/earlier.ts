import { posix } from "node:path";
import { EXPORT_BEGIN } from "../../agents/hosts/export-markers.js";
import { readInside } from "../../store/cite/read-project.js";
import { hasGuessedPaths, lettersOf, type Mark, readMarks, splitSource } from "../../store/import-marks.js";
import { listOf, type Memory } from "../../store/memory.js";
import { SourceText } from "../../store/outdated-copy.js";
import { projectPath, type Root } from "../../store/root.js";
import { type Entry, hashSection, type ReadFile } from "./entry.js";
import { rebaseLinks } from "./links.js";

/** What earlier imports made of one file. */
export interface Earlier {
  /** The sections that were imported as they are now, whatever has become of their memories. */
  known: Map<Entry, Memory>;
  /** The imports whose section no longer stands in the file as it did. */
  lost: Array<{ memory: Memory; mark: Mark }>;
  /** No imported section is left in the file, which is how a migration ends. */
  isEmptied: boolean;
}

/** Lines that a splitter may keep or leave out, and link targets, which import rewrites. */
const NOT_COMPARED = /^ {0,3}#{1,6} .*|^@\S+$|^\[[^\]\n]+\]: .*|<!--[\s\S]{0,5000}?-->|(?<=\])\([^\n)]{0,500}\)/gm;

export function findEarlier(root: Root, { file, mended, entries }: ReadFile, memories: readonly Memory[]): Earlier {
  const marked = memories.flatMap((memory) =>
    readMarks(memory).flatMap((mark) => (mark.file === file.name ? { memory, mark } : [])),
  );
  if (marked.length === 0) return { known: new Map(), lost: [], isEmptied: false };
  const known = new Map<Entry, Memory>();
  const unmatched = marked.filter(({ memory, mark }) => {
    const same = entries.filter(({ mark: { hash, text } }) => hash === mark.hash && text === (mark.text ?? text));
    for (const entry of same) known.set(entry, memory);
    return same.length === 0;
  });

  const source = new SourceText(file.text);
  const letters = comparedLines(mended).join("");
  // The first release split files in other places, and its marks have no `text`. So the texts themselves are compared.
  const standing = unmatched.flatMap(({ memory, mark }) => {
    if (mark.text !== undefined) return [];
    if (comparedLines(memory.body || memory.summary).every((line) => letters.includes(line)))
      return { memory, mark, isEdited: false };
    return isEdited(root, memory, mark) && source.resembles(memory) ? { memory, mark, isEdited: true } : [];
  });
  const held = standing.map(({ memory, isEdited }) => ({
    memory,
    letters: lettersOf(memory.title) + comparedLines(`${memory.summary}\n${memory.body}`).join(""),
    // An edited memory no longer has its section's words, so it holds the lines that it names.
    ranges: (isEdited ? listOf(memory.fields.source) : []).map(splitSource).filter((each) => each.file === file.name),
  }));
  const typed = mended.split("\n");
  for (const entry of held.length > 0 ? entries.filter((each) => !known.has(each)) : []) {
    const [first, last] = entry.piece.lines;
    const holders = comparedLines(entry.draft.body || entry.draft.summary).map(
      (line) =>
        held.find((each) => each.letters.includes(line)) ??
        held.find(({ ranges }) =>
          ranges.some((range) =>
            comparedLines(typed.slice(Math.max(first, range.first) - 1, Math.min(last, range.last)).join("\n"))
              .join("")
              .includes(line),
          ),
        ),
    );
    const holder = holders[0] ?? held[0];
    if (holder && holders.every(Boolean)) known.set(entry, holder.memory);
  }

  // The first release could put its export in the place of the sections that it took.
  const isReplaced = readInside(root.project, file.name)?.includes(EXPORT_BEGIN);
  const lost = unmatched.filter(
    ({ mark }) => !standing.some((each) => each.mark === mark) && (mark.text !== undefined || !isReplaced),
  );
  const isLeft = known.size + standing.length > 0 || lost.some(({ memory }) => source.resembles(memory));
  return { known, lost, isEmptied: !isLeft };
}

function comparedLines(text: string): string[] {
  return text.replace(NOT_COMPARED, "").split("\n").map(lettersOf).filter(Boolean);
}

/** Whether the memory, with its links as the source had them, no longer gives the hash of its section. */
function isEdited(root: Root, memory: Memory, { file, hash }: Mark): boolean {
  const folder = posix.dirname(projectPath(root, memory.path));
  const body = rebaseLinks(memory.body, (url) => posix.relative(`/${posix.dirname(file)}`, `/${folder}/${url}`));
  const paths = hasGuessedPaths(memory) ? [] : memory.paths;
  return hashSection(file, { ...memory, body, paths, appliesTo: memory.appliesTo.join() }) !== hash;
}
