import { existsSync } from "node:fs";
import { join } from "node:path";
import { matchEach } from "../../safety/secrets/span.js";
import { isDurable } from "../layout.js";
import type { MemoryFile } from "../memory/file.js";
import { activeMemories, listOf, type Memory } from "../memory/memory.js";
import type { Root } from "../root.js";
import { checkCitation } from "./check.js";
import { type Citation, citeEntries, citesOf, projectReader, type ReadProject, readCitation } from "./citation.js";
import { listProjectFiles } from "./locate-paths.js";
import { PathHistory } from "./path-history.js";

// In prose only ASCII counts, since Chinese and Japanese put no space around a path.
// It starts at the first separator and looks back, which is faster than trying every word.
const IN_PROSE = /[./\\](?<=([\w@-]*).)[\w.@/\\-]+/g;
const IN_CODE = /`([^`\n]{3,300})`/g;
const PLACE_IN_FILE = /(?:#.*|:\d[\d:-]*)$/;

/** Whatever in a text may be a path of the project, with the offset of its first mention. Most are not. */
export function findMentions(text: string, from: number): Map<string, number> {
  const mentions = new Map<string, number>();
  const add = (written: string, offset: number): void => {
    const typed = written.replaceAll("\\", "/").replace(PLACE_IN_FILE, "");
    if (!/[./]/.test(typed)) return;
    const path = typed.replace(/^\.\//, "").replace(/[./]{1,4}$/, "");
    const isInside = path !== "" && !path.startsWith("/") && !path.includes("../");
    if (isInside && !mentions.has(path)) mentions.set(path, offset);
  };
  const body = text.slice(from);
  for (const { 1: code = "", index } of matchEach(IN_CODE, body)) add(code, from + index);
  for (const { 0: rest, 1: start = "", index } of matchEach(IN_PROSE, body))
    add(start + rest, from + index - start.length);
  return mentions;
}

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

export interface GoneMention {
  memory: Memory;
  offset: number;
  path: string;
  renamedTo: string | undefined;
}

type Files = ReadonlyMap<string, MemoryFile>;

/** Compares memories with the working tree. One checker reads each file once. */
export class CitationChecker {
  readonly history: PathHistory;
  readonly #root: Root;
  readonly #read: ReadProject;
  readonly #standings = new Map<string, Standing>();
  #active: { files: Files; memories: Memory[] } | undefined;

  constructor(root: Root) {
    this.#root = root;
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
    return this.#activeOf(files)
      .filter(({ fields }) => fields.cites !== undefined)
      .flatMap((memory) =>
        citeEntries(memory.fields.cites).flatMap((entry, index) => {
          const citation = readCitation(entry);
          const standing = citation && this.standingOf(citation);
          return citation && standing && standing.state !== "fresh" ? [{ memory, index, citation, standing }] : [];
        }),
      );
  }

  /** Only durable memories count: a retrospective rightly names what was there at the time. */
  goneMentions(files: Files): GoneMention[] {
    if (!this.#root.git) return [];
    const mentions = this.#activeOf(files).flatMap((memory) => {
      if (!isDurable(memory.layer)) return [];
      const { text, frontmatter } = files.get(memory.path) as MemoryFile;
      return [...findMentions(text, frontmatter.bodyStart)].map(([path, offset]) => ({ memory, path, offset }));
    });
    const paths = [...new Set(mentions.map(({ path }) => path))];
    const gone = this.history.onceTracked(paths.filter((path) => !existsSync(join(this.#root.project, path))));
    // A bare name, or a path from some subfolder, may mean a file that is still there.
    const remaining = gone.size > 0 ? `/${listProjectFiles(this.#root).join("/\n/")}/` : "";
    return mentions
      .filter(
        ({ memory, path }) =>
          gone.has(path) &&
          !remaining.includes(`/${path}/`) &&
          !listOf(memory.fields.known_gone).includes(path) &&
          !citesOf(memory).some((cited) => cited.path === path),
      )
      .map((mention) => ({ ...mention, renamedTo: this.history.renamedTo(mention.path) }));
  }

  #activeOf(files: Files): Memory[] {
    if (this.#active?.files !== files)
      this.#active = { files, memories: activeMemories([...files.values()].flatMap(({ memory }) => memory ?? [])) };
    return this.#active.memories;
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
