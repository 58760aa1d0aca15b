import { resolveInside } from "../../text/paths.js";
import type { Root } from "../root.js";
import type { Tree } from "../tree.js";

/** What a change's path is relative to. */
export type Place = "root" | "private" | "project";

/** One file's change. It is made only if the file still holds `before`; undefined means "no such file". */
export interface FileChange {
  place: Place;
  path: string;
  before: Buffer | undefined;
  after: Buffer | undefined;
}

/** Every write is first a plan. The same plan feeds the printed diff, the working tree and the commit. */
export type Plan = readonly FileChange[];

function placeFolder(root: Root, place: Place): string {
  return { root: root.dir, private: root.privateDir, project: root.project }[place];
}

export function changedFile(root: Root, { place, path }: Pick<FileChange, "place" | "path">): string {
  return resolveInside(placeFolder(root, place), path);
}

export function isSameContent(first: Buffer | undefined, second: Buffer | undefined): boolean {
  return first && second ? first.equals(second) : first === second;
}

export function kindOfChange({ before, after }: FileChange): "created" | "changed" | "removed" {
  return after ? (before ? "changed" : "created") : "removed";
}

/** Collects changes on top of a tree. Reads see them, so several steps can build one plan. */
export class Stage {
  readonly #changes = new Map<string, FileChange>();
  readonly #tree: Tree;
  readonly #place: Place;

  constructor(tree: Tree, place: Place) {
    this.#tree = tree;
    this.#place = place;
  }

  read(path: string): Buffer | undefined {
    return this.#changes.has(path) ? this.#changes.get(path)?.after : this.#tree.read(path);
  }

  /** Undefined content deletes the file. */
  write(path: string, after: Buffer | undefined): void {
    const before = this.#changes.has(path) ? this.#changes.get(path)?.before : this.#tree.read(path);
    this.#changes.set(path, { place: this.#place, path, before, after });
  }

  plan(): Plan {
    return [...this.#changes.values()].filter(({ before, after }) => !isSameContent(before, after));
  }
}
