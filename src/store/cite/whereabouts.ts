import { MemrepoError } from "../../text/errors.js";
import { type PathChange, readCommits, readUncommitted } from "../git/history.js";
import { gitRecords } from "../git/run.js";
import type { Root } from "../root.js";
import { checkCitation } from "./check.js";
import type { Citation, ReadProject } from "./citation.js";

// These bound the cost on a very large history. Beyond them, gone code is reported without its new place.
const RECENT_COMMITS = "--max-count=10000";
const CHANGES_PER_FILE = 5;
const FILES_PER_CHANGE = 200;

/** What git knows of where code went. Each question is put once, on first use; with no git, nothing is known. */
export class Whereabouts {
  readonly #root: Root;
  readonly #read: ReadProject;
  #uncommitted: PathChange[] | undefined;
  #byPath: Map<string, PathChange[][]> | undefined;

  constructor(root: Root, read: ReadProject) {
    this.#root = root;
    this.#read = read;
  }

  /** The citation in its new place: the renamed file, or a file that changed with it and holds the same span. */
  relocate(citation: Citation): Citation | undefined {
    const names = this.#laterNames(citation.path);
    const renamed = { ...citation, path: names.at(-1) as string };
    const { state } = checkCitation(this.#read, renamed);
    const holder = state === "fresh" ? renamed : this.#findSpan(citation, names);
    const found = holder ?? (state === "changed" ? renamed : undefined);
    return found?.path === citation.path ? undefined : found;
  }

  renamedTo(path: string): string | undefined {
    const last = this.#laterNames(path).at(-1) as string;
    return last !== path && this.#read(last) ? last : undefined;
  }

  /** Newest first. */
  renames(): PathChange[] {
    return this.#history().flatMap((changes) => changes.filter(({ renamedFrom }) => renamedFrom !== undefined));
  }

  /** Of some files and folders that are missing, those that git once tracked and does not ignore now. */
  onceTracked(missing: readonly string[]): Set<string> {
    if (missing.length === 0) return new Set();
    // Without rename detection git compares no content, and most mentions need no more than this.
    const deletions = this.#ask((top) => readCommits(top, [RECENT_COMMITS, "--no-renames", "--diff-filter=D"]));
    const changes = [...deletions.flatMap((commit) => commit.changes), ...this.#readUncommitted()];
    const known = new Set(changes.flatMap(({ path, renamedFrom }) => withFolders(renamedFrom ?? path)));
    const tracked = missing.filter((path) => known.has(path));
    if (tracked.length === 0) return new Set();
    const asked = { input: `${tracked.join("\0")}\0`, env: { GIT_LITERAL_PATHSPECS: "0" } };
    const ignored = new Set(this.#ask((top) => gitRecords(top, ["check-ignore", "-z", "--stdin"], asked)));
    return new Set(tracked.filter((path) => !ignored.has(path)));
  }

  #findSpan(citation: Citation, names: readonly string[]): Citation | undefined {
    if (citation.hash === undefined) return undefined;
    const together = names.flatMap((name) => this.#changesWith(name).slice(0, CHANGES_PER_FILE));
    const changes = [...together, this.#readUncommitted()].flatMap((change) => change.slice(0, FILES_PER_CHANGE));
    return [...new Set(changes.map(({ path }) => this.#laterNames(path).at(-1) as string))]
      .map((path) => ({ ...citation, path }))
      .find((moved) => checkCitation(this.#read, moved).state === "fresh");
  }

  /** A path, then each name that its file took, until one exists. */
  #laterNames(path: string): string[] {
    const names = [path];
    for (let name = path; !this.#read(name); ) {
      const next = this.#changesWith(name)[0]?.find(({ renamedFrom }) => renamedFrom === name)?.path;
      if (next === undefined || names.includes(next)) break;
      names.push(next);
      name = next;
    }
    return names;
  }

  /** The commits that touch a path, newest first, with what is uncommitted as the newest of all. */
  #changesWith(path: string): PathChange[][] {
    if (!this.#byPath) {
      this.#byPath = new Map();
      for (const changes of this.#history()) {
        for (const name of changes.flatMap((change) => [change.path, change.renamedFrom ?? []].flat())) {
          if (!this.#byPath.has(name)) this.#byPath.set(name, []);
          this.#byPath.get(name)?.push(changes);
        }
      }
    }
    return this.#byPath.get(path) ?? [];
  }

  #history(): PathChange[][] {
    const commits = this.#ask((top) => readCommits(top, [RECENT_COMMITS, "--find-renames"]));
    return [this.#readUncommitted(), ...commits.map((commit) => commit.changes)];
  }

  #readUncommitted(): PathChange[] {
    this.#uncommitted ??= this.#ask(readUncommitted);
    return this.#uncommitted;
  }

  #ask<Item>(question: (workTree: string) => Item[]): Item[] {
    try {
      return this.#root.git ? question(this.#root.git.workTree) : [];
    } catch (error) {
      if (error instanceof MemrepoError) return [];
      throw error;
    }
  }
}

function withFolders(path: string): string[] {
  return path.split("/").map((_, index, parts) => parts.slice(0, index + 1).join("/"));
}
