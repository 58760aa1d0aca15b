import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve, sep } from "node:path";
import type { HostSessions } from "../../../agents/hosts/host.js";
import { findProjectFolders, type ProjectFolders } from "../../../agents/transcripts/project-folders.js";
import { tryGit } from "../../../store/git/run.js";
import type { Agent } from "../../../store/layout.js";
import { HANDOFF_FILE, MEMORIES } from "../../../store/layout.js";
import { findExtended } from "../../../store/origins.js";
import type { Root } from "../../../store/root.js";
import { explainSystemError, MemrepoError } from "../../../text/errors.js";
import { inMib, LIMITS } from "../../../text/limits.js";
import { isInside, locateInside, realPath, relativePath } from "../../../text/paths.js";
import { blankLines } from "../formats/outline.js";
import { PLACES, TEXT_FILE } from "../formats/places.js";
import { findOwnBlocks, listImports, listIndexEntries, readPointerFile } from "../formats/pointers.js";
import type { SourceFile } from "../piece.js";
import { decodeSource } from "./decode.js";

/** Where a file was found. Both are real paths. */
export interface Area {
  /** No link or import leads out of this folder. */
  boundary: string;
  /** The top of the project that the file was written for. */
  top: string;
}

const ROOT_FOLDERS = [MEMORIES, "memory-sidecar", "personal_memory"];

/** Gathers each real file once, by whichever way it is reached. */
export class Collector {
  readonly sources: SourceFile[] = [];
  readonly skipped: Array<{ source: string; reason: string }> = [];
  readonly warnings: string[] = [];
  readonly project: string;
  readonly folders: ProjectFolders;
  private readonly ownPlaces: string[];
  private readonly seen = new Map<string, SourceFile | undefined>();

  constructor(
    root: Root,
    private readonly encoding: string | undefined,
    readonly hosts: ReadonlyArray<Partial<HostSessions> & { agent: Agent }>,
  ) {
    this.project = realPath(root.project) ?? root.project;
    this.folders = findProjectFolders(root);
    // A root may be the project itself, whose other files are fair to import.
    const roots = [root.dir, root.privateDir].flatMap((dir) =>
      isInside(dir, root.project) ? ROOT_FOLDERS.map((folder) => join(dir, folder)) : dir,
    );
    const extended = findExtended(root).origins.map(({ dir }) => dir);
    this.ownPlaces = [...roots, ...extended, join(root.project, HANDOFF_FILE)].map((path) => realPath(path) ?? path);
  }

  isOwn(path: string): boolean {
    return this.ownPlaces.some((place) => isInside(place, path));
  }

  /** Whether it is another repository whose memory the project reads already. */
  isExtended(folder: string): boolean {
    return existsSync(join(folder, ".git")) && this.ownPlaces.some((place) => dirname(place) === folder);
  }

  nameOf(path: string): string {
    if (isInside(this.project, path)) return relativePath(this.project, path) || ".";
    const home = [homedir(), realPath(homedir())].find((folder) => folder && isInside(folder, path));
    return home ? `~/${relativePath(home, path)}` : path.split(sep).join("/");
  }

  skip(path: string, reason: string): void {
    const source = this.nameOf(path);
    if (!this.skipped.some((known) => known.source === source && known.reason === reason))
      this.skipped.push({ source, reason });
  }

  /** Runs a step whose failure costs only this path. */
  attempt(path: string, step: () => void): void {
    try {
      step();
    } catch (cause) {
      const error = explainSystemError(cause);
      if (!(error instanceof MemrepoError)) throw error;
      this.skip(path, error.message);
    }
  }

  /** Takes a file and what it points to. `loadedBy` lists the instruction files through which it was reached. */
  take(path: string, area: Area, loadedBy: readonly string[] = []): void {
    const file = locateInside(area.boundary, path);
    if (file === undefined) this.skip(path, `it is a link that leads nowhere, or out of ${this.describe(area)}`);
    else if (this.isOwn(file)) this.skip(path, "it is already part of memrepo's memory");
    else this.takeReal(file, path, area, loadedBy);
  }

  private takeReal(file: string, path: string, area: Area, loadedBy: readonly string[]): void {
    const place = relativePath(area.top, path);
    const loaders = loadedBy.length === 0 && PLACES.instructions.test(place) ? [place] : loadedBy;
    if (file !== path) this.skip(path, `it is a link to ${this.nameOf(file)}, which is read once`);
    const isKnown = this.seen.has(file);
    if (!isKnown) this.seen.set(file, undefined).set(file, this.read(file, area));
    const source = this.seen.get(file);
    const added = loaders.filter((loader) => !source?.loadedBy?.includes(loader));
    if (!source || (isKnown && added.length === 0)) return;
    source.loadedBy?.push(...added);
    if (!this.followPointers(source, area, loaders) && !isKnown) this.sources.push(source);
    for (const { target } of listIndexEntries(source)) this.follow(source, target, area, []);
  }

  /** True if the file says nothing but where to look. */
  private followPointers(source: SourceFile, area: Area, loaders: readonly string[]): boolean {
    if (loaders.length === 0) return false;
    const text = blankLines(source.text, findOwnBlocks(source.text));
    const targets = readPointerFile(text);
    if (targets) this.skip(source.file, `it only points to ${targets.join(", ")}`);
    for (const target of targets ?? listImports(text)) this.follow(source, target, area, loaders);
    return targets !== undefined;
  }

  private follow(from: SourceFile, target: string, area: Area, loaders: readonly string[]): void {
    const typed = target.replaceAll("\\", "/");
    // "See AGENTS.md" in .github/ means the one at the top.
    const places = [dirname(from.file), area.top].map((folder) => resolve(folder, typed));
    const inside = typed.startsWith("~") ? [] : places.filter((path) => locateInside(area.boundary, path));
    const path = inside.find((candidate) => existsSync(candidate));
    const passOver = (cause: string): void => this.skip(from.file, `${target}, which it names, ${cause}`);
    if (path && TEXT_FILE.test(path)) this.attempt(path, () => this.take(path, area, loaders));
    else if (path) passOver("is not Markdown");
    else if (inside[0] !== places[0]) passOver(`lies outside ${this.describe(area)}; import it by name if you want it`);
    else if (TEXT_FILE.test(typed)) passOver("does not exist");
  }

  private describe({ boundary }: Area): string {
    return boundary === this.project ? "the project" : this.nameOf(boundary);
  }

  private read(file: string, { top }: Area): SourceFile {
    const name = this.nameOf(file);
    const stats = statSync(file);
    if (!stats.isFile()) throw new MemrepoError("not-a-file", `${name} is not a regular file.`);
    if (stats.size > LIMITS.importBytes) {
      throw new MemrepoError(
        "too-large",
        `${name} is larger than ${inMib(LIMITS.importBytes)}. Divide it, and import the parts.`,
      );
    }
    const { text, encoding } = decodeSource(readFileSync(file), name, this.encoding);
    if (encoding) this.warnings.push(`${name} is not UTF-8 and was read as ${encoding}.`);
    const isInHome = (home: string): boolean => isInside(realPath(home) ?? home, file) && !isInside(this.project, file);
    const host = this.hosts.find(({ findHome }) => findHome && isInHome(findHome()))?.agent;
    const place = relativePath(top, file);
    const tracked = isInside(this.project, file) && tryGit(this.project, ["check-ignore", "--", file]) === undefined;
    return {
      name,
      file,
      text,
      tracked,
      place,
      loadedBy: [],
      isProjectFolder: this.folders.includes,
      ...(host && { host }),
    };
  }
}
