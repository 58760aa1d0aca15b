import { ifPossible } from "../../text/errors.js";
import { groupBy } from "../../text/list.js";
import { withFolders } from "../../text/paths.js";
import { type PathChange, readCommits, readUncommitted } from "../git/history.js";
import type { Root } from "../root.js";
import { checkCitation } from "./check.js";
import type { Citation, ReadProject } from "./citation.js";

// These bound the cost on a very large history. Beyond them, gone code is reported without its new place.
const RECENT_COMMITS = "--max-count=10000";
const CHANGES_PER_FILE = 5;
const FILES_PER_CHANGE = 200;

/** A change of one path, and all that changed with it. */
interface Touch {
  name: string;
  change: PathChange;
  together: PathChange[];
}

/** What git knows of where code went. Each question is put once, on first use; with no git, nothing is known. */
export class PathHistory {
  readonly #root: Root;
  readonly #read: ReadProject;
  #uncommitted: PathChange[] | undefined;
  #history: PathChange[][] | undefined;
  #touches: Map<string, Touch[]> | undefined;
  #moves: Map<string, string> | undefined;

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

  /** Each place that a file or folder went to, in order. A folder went where the last file to leave it did. */
  laterPlaces(start: string): string[] {
    this.#moves ??= new Map(this.#readHistory().flat().reverse().flatMap(movesOf));
    const places = new Set([start]);
    for (const place of places) places.add(this.#moves.get(place) ?? place);
    return [...places].slice(1);
  }

  #findSpan(citation: Citation, names: readonly string[]): Citation | undefined {
    if (citation.hash === undefined) return undefined;
    const touches = names.flatMap((name) => this.#touchesOf(name).slice(0, CHANGES_PER_FILE));
    const changes = [...touches.map(({ together }) => together), this.#readUncommitted()].flatMap((together) =>
      together.slice(0, FILES_PER_CHANGE),
    );
    return [...new Set(changes.map(({ path }) => this.#laterNames(path).at(-1) as string))]
      .map((path) => ({ ...citation, path }))
      .find((moved) => checkCitation(this.#read, moved).state === "fresh");
  }

  /** A path, then each name that its file took, until one exists. */
  #laterNames(path: string): string[] {
    const names = [path];
    for (let name = path; !this.#read(name); ) {
      const last = this.#touchesOf(name)[0]?.change;
      if (last?.renamedFrom !== name || names.includes(last.path)) break;
      name = last.path;
      names.push(name);
    }
    return names;
  }

  /** Newest first. */
  #touchesOf(path: string): Touch[] {
    this.#touches ??= groupBy(this.#readHistory().flatMap(toTouches), ({ name }) => name);
    return this.#touches.get(path) ?? [];
  }

  /** The changes of each commit, newest first, with what is uncommitted as the newest of all. */
  #readHistory(): PathChange[][] {
    this.#history ??= [
      this.#readUncommitted(),
      ...this.#ask((top) => readCommits(top, [RECENT_COMMITS, "--find-renames"])).map((commit) => commit.changes),
    ];
    return this.#history;
  }

  #readUncommitted(): PathChange[] {
    this.#uncommitted ??= this.#ask(readUncommitted);
    return this.#uncommitted;
  }

  #ask<Item>(question: (workTree: string) => Item[]): Item[] {
    const { git } = this.#root;
    return (git && ifPossible(() => question(git.workTree))) ?? [];
  }
}

function toTouches(together: PathChange[]): Touch[] {
  return together.flatMap((change) =>
    [change.path, change.renamedFrom ?? []].flat().map((name) => ({ name, change, together })),
  );
}

/** The file's own move, and that of each folder below which its path stayed the same. */
function movesOf({ path, renamedFrom }: PathChange): Array<[from: string, to: string]> {
  if (renamedFrom === undefined) return [];
  return withFolders(renamedFrom).flatMap((from) => {
    const below = renamedFrom.slice(from.length);
    return path.endsWith(below) ? [[from, path.slice(0, path.length - below.length)]] : [];
  });
}
