import type { MemoryFile } from "../memory/file.js";
import { activeMemories, type Memory } from "../memory/memory.js";
import type { Root } from "../root.js";
import { checkCitation } from "./check.js";
import { type Citation, citeEntries, projectReader, type ReadProject, readCitation } from "./citation.js";
import { PathHistory } from "./path-history.js";

export type Standing =
  | { state: "fresh" | "changed"; current: Citation }
  /** `current` is in the new place; `isSame` says that the code came there unchanged. */
  | { state: "moved"; current: Citation; isSame: boolean }
  | { state: "gone"; missing: "file" | "symbol" | "lines" };

export interface StaleCitation {
  memory: Memory;
  /** Its place in `cites`. */
  index: number;
  citation: Citation;
  standing: Standing;
}

type Files = ReadonlyMap<string, MemoryFile>;

/** Compares memories with the working tree. One checker reads each file once. */
export class CitationChecker {
  readonly history: PathHistory;
  readonly #read: ReadProject;
  readonly #standings = new Map<string, Standing>();

  constructor(root: Root) {
    this.#read = projectReader(root);
    this.history = new PathHistory(root, this.#read);
  }

  standingOf(citation: Citation): Standing {
    const key = JSON.stringify(citation);
    const standing = this.#standings.get(key) ?? this.#assess(citation);
    this.#standings.set(key, standing);
    return standing;
  }

  staleCitations(files: Files): StaleCitation[] {
    return activeMemories([...files.values()].flatMap(({ memory }) => memory ?? []))
      .filter(({ fields }) => fields.cites !== undefined)
      .flatMap((memory) =>
        citeEntries(memory.fields.cites).flatMap((entry, index) => {
          const citation = readCitation(entry);
          const standing = citation && this.standingOf(citation);
          return citation && standing && standing.state !== "fresh" ? [{ memory, index, citation, standing }] : [];
        }),
      );
  }

  #assess(citation: Citation): Standing {
    const check = checkCitation(this.#read, citation);
    // Lines that left their file look like lines that changed. A single line is too common to follow.
    const mayHaveLeft = check.state === "gone" || (check.state === "changed" && citation.lines?.includes("-"));
    const moved = mayHaveLeft && this.history.relocate(citation);
    const there = moved ? checkCitation(this.#read, moved) : undefined;
    if (there === undefined || there.state === "gone") return check;
    return { state: "moved", current: there.current, isSame: there.state === "fresh" };
  }
}

/** The three ways to answer a warning about cited code. */
export function describeAnswers({ id }: Memory, revalidateHow = ""): string {
  // People paste what we print, and the id comes from the repository.
  const name = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]*$/u.test(id) ? id : "<id>";
  return `If the memory still holds, run memrepo revalidate ${name}${revalidateHow}; if not, memrepo retire or memrepo move it.`;
}
