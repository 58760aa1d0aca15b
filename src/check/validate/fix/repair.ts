import { lstatSync } from "node:fs";
import { join } from "node:path";
import { isNode } from "yaml";
import { editText } from "../../../store/memory/edit-fields.js";
import { findFrontmatter, type MemoryFile, parseMemoryFile } from "../../../store/memory/file.js";
import type { Root } from "../../../store/root.js";
import { folderTree } from "../../../store/tree.js";
import { type Plan, Stage } from "../../../store/write/plan.js";
import { parseYamlDocument } from "../../../store/yaml/read.js";
import { writeValue } from "../../../store/yaml/write.js";
import { MemrepoError } from "../../../text/errors.js";
import { packagePath } from "../../../text/package-files.js";
import { locateInside } from "../../../text/paths.js";
import type { CompiledPolicy } from "../compile-policy.js";
import { isDurableMemory } from "../memories.js";
import type { Finding, Fix } from "../result.js";
import type { FieldPath } from "../rule.js";
import { holdsSecret } from "../validate.js";

/** A parsed file in `core`, `platform` or `learnings`. */
export type DurableFile = MemoryFile & Required<Pick<MemoryFile, "memory">>;

export interface Edit {
  /** What it does, for the result. */
  message: string;
  apply(bytes: Buffer): Buffer;
}

export interface MendedRoot {
  root: Root;
  policy: CompiledPolicy;
  files: readonly MemoryFile[];
  /** False when the rule is off or waived there, so that nothing is mended against the team's will. */
  hasFinding(path: string, rule: string): boolean;
}

/** Looks at the whole root once, and then gives each file's edits. */
export type Mender = (mended: MendedRoot) => (file: DurableFile) => Edit[];

/** The root's files as they will be, and the record of how they came to be so. */
export class Repair {
  readonly fixed: Fix[] = [];
  /** Why a file was left as it is, by path. */
  readonly skipped = new Map<string, string>();
  readonly #root: Root;
  readonly #policy: CompiledPolicy;
  readonly #stage: Stage;
  readonly #files: Map<string, MemoryFile>;

  constructor(root: Root, policy: CompiledPolicy, files: readonly MemoryFile[]) {
    this.#root = root;
    this.#policy = policy;
    this.#stage = new Stage(folderTree(root.dir), "root");
    this.#files = new Map(files.map((file) => [file.path, file]));
  }

  files(): MemoryFile[] {
    return [...this.#files.values()];
  }

  plan(): Plan {
    return this.#stage.plan();
  }

  /** Git keeps no empty folder, so each gets the README that `init` writes. */
  addFolder(path: string): void {
    const readme = `${path}/README.md`;
    const bytes = folderTree(packagePath("templates/root")).read(readme);
    const { dir } = this.#root;
    if (!bytes || !locateInside(dir, path) || lstatSync(join(dir, path), { throwIfNoEntry: false })) return;
    this.#stage.write(readme, bytes);
    this.#files.set(readme, parseMemoryFile(readme, bytes));
    this.fixed.push({ path, message: "The folder is added, with its README.md." });
  }

  run(mender: Mender, findings: readonly Finding[]): void {
    const found = new Set(findings.map(({ rule, path }) => `${rule} ${path}`));
    const hasFinding = (path: string, rule: string): boolean => found.has(`${rule} ${path}`);
    const files = this.files();
    const editsOf = mender({ root: this.#root, policy: this.#policy, files, hasFinding });
    for (const file of files.filter((file): file is DurableFile => isDurableMemory(file))) {
      const edits = editsOf(file);
      if (edits.length === 0) continue;
      try {
        this.#edit(file, edits);
      } catch (error) {
        if (!(error instanceof MemrepoError)) throw error;
        this.skipped.set(file.path, error.message);
      }
    }
  }

  #edit(file: MemoryFile, edits: readonly Edit[]): void {
    const { path } = file;
    const refuse = (reason: string): MemrepoError => new MemrepoError("not-fixed", `${path} is not fixed: ${reason}`);
    // The patch would show it, and a new summary might copy it.
    if (holdsSecret(file, this.#policy)) throw refuse("remove its secret first.");
    if (lstatSync(join(this.#root.dir, path)).isSymbolicLink()) throw refuse("it is a link. Put the file there.");
    const before = this.#stage.read(path);
    if (!before || parseMemoryFile(path, before).text !== file.text)
      throw refuse("it has just changed. Run this again.");

    const after = edits.reduce((bytes, edit) => edit.apply(bytes), before);
    const edited = parseMemoryFile(path, after);
    if (edited.problem || after.equals(before)) throw refuse("its frontmatter cannot be edited safely. Do it by hand.");
    this.#stage.write(path, after);
    this.#files.set(path, edited);
    this.fixed.push(...edits.map(({ message }) => ({ path, message })));
  }
}

/** Changes one item of a list, and keeps the list's layout and comments. */
export function replaceItem(bytes: Buffer, at: FieldPath, value: string): Buffer {
  return editValue(bytes, at, () => writeValue("", value, true));
}

/** Makes a field's map the only item of a list. */
export function wrapInList(bytes: Buffer, name: string): Buffer {
  return editValue(bytes, [name], (map) =>
    map.startsWith("{") ? `[${map}]` : `- ${map.replace(/[\r\n](?=[ \t])/g, "$&  ")}`,
  );
}

function editValue(bytes: Buffer, at: FieldPath, edit: (typed: string) => string): Buffer {
  return editText(bytes, (text) => {
    const frontmatter = findFrontmatter(text);
    if (frontmatter.kind !== "closed") return text;
    const { headerStart, headerEnd } = frontmatter;
    // The parser does not know a lone CR as a line end; the swap keeps every offset.
    const node = parseYamlDocument(text.slice(headerStart, headerEnd).replace(/\r(?!\n)/g, "\n")).getIn(at, true);
    if (!isNode(node) || !node.range) return text;
    const start = headerStart + node.range[0];
    const typed = text.slice(start, headerStart + node.range[1]).trimEnd();
    return text.slice(0, start) + edit(typed) + text.slice(start + typed.length);
  });
}
