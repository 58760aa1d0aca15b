import { type FileChange, isSameContent, type Place, type Plan } from "./plan.js";
import type { Tree } from "./tree.js";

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
