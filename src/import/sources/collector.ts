import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve, sep } from "node:path";
import type { HostSessions } from "../../hosts/host.js";
import { findProjectFolders, type ProjectFolders } from "../../hosts/transcripts/survey.js";
import { locateGit } from "../../store/git/locate.js";
import { gitRecords } from "../../store/git/run.js";
import { whyLeftOut } from "../../store/instructions/files.js";
import { placeOf } from "../../store/instructions/places.js";
import { reachOf } from "../../store/instructions/reach.js";
import { blankLines, teamText } from "../../store/instructions/team-text.js";
import { type Agent, HANDOFF_FILE, MEMORIES } from "../../store/layout.js";
import { findExtended } from "../../store/origins.js";
import type { Root } from "../../store/root.js";
import { explainSystemError, ifPossible, MemrepoError } from "../../text/errors.js";
import { inMib, LIMITS } from "../../text/limits.js";
import { blankFences } from "../../text/markdown/parse.js";
import { isInside, locateInside, realPath, relativePath } from "../../text/paths.js";
import { MEMORY_FILE } from "../formats/index.js";
import type { Lines, Loader, SourceFile } from "../piece.js";
import { decodeSource } from "./decode.js";

/** Where a file was found. All are real paths. */
export interface Area {
  /** No link or import leads out of this folder. */
  boundary: string;
  /** The top of the project that the file was written for. */
  top: string;
  /** The file or folder that the user named. It is taken, whoever wrote it. */
  named: string;
}

/** Absolute paths. A folder that git ignores stands for all that is in it. */
interface GitFiles {
  shared: Set<string>;
  ignored: Set<string>;
}

export const TEXT_FILE = /\.(?:md|mdc|mdx|markdown|txt)$/i;
/** Claude Code's `/init` puts this line in every file. */
const INIT_LINE =
  /^This file provides guidance to Claude Code \(claude\.ai\/code\) when working with code in this repository\.\s*$/;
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
  private readonly pointers = new Map<SourceFile, Pointer[]>();
  private readonly listings = new Map<string, GitFiles>();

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

  /** Lists the repository around a folder. A dotfiles repository in the home folder is no team's, so it counts as empty. */
  gitFiles(folder: string): GitFiles {
    const top = locateGit(folder)?.workTree;
    if (!top || (top !== this.project && top === realPath(homedir()))) return { shared: new Set(), ignored: new Set() };
    const listing = this.listings.get(top) ?? ifPossible(() => listGitFiles(top)) ?? this.withoutGit(top);
    this.listings.set(top, listing);
    return listing;
  }

  /** Any file may be one that git ignores, so none goes straight into tracked memory. */
  private withoutGit(top: string): GitFiles {
    this.warnings.push(
      `Git could not list the files of ${this.nameOf(top)}, so what is for the team waits in the inbox.`,
    );
    return { shared: new Set(), ignored: new Set([top]) };
  }

  /** Takes a file and what it pulls in, or says why not. `loadedBy` lists the instruction files that led to it. */
  take(path: string, area: Area, loadedBy: readonly Loader[] = []): SourceFile | undefined {
    const file = locateInside(area.boundary, path);
    if (!file) return void this.skip(path, `it is a link that leads nowhere, or out of ${this.describe(area)}`);
    if (this.isOwn(file)) return void this.skip(path, "it is already part of memrepo's memory");
    if (file !== path) this.skip(path, `it is a link to ${this.nameOf(file)}, which is read once`);
    if (!this.seen.has(file)) this.seen.set(file, undefined).set(file, this.read(file, path, area));
    const source = this.seen.get(file);
    if (!source) return undefined;
    const place = relativePath(area.top, path);
    const own = placeOf(place) ? [{ place, ...reachOf(place, source.text) }] : [];
    const added = [...own, ...loadedBy].filter(
      (loader) => !source.loadedBy.some(({ place }) => place === loader.place),
    );
    source.loadedBy.push(...added);
    if (!this.sources.includes(source)) this.sources.push(source);
    else if (added.length === 0) return source;
    // A pointer's line is emptied once its file is taken, and a later loader must still pass its reach on.
    const imports = this.pointers.get(source) ?? listImports(source.text);
    this.pointers.set(source, imports);
    for (const pointer of added.length > 0 ? imports : []) this.follow(source, pointer, area, added);
    const index = MEMORY_FILE.test(source.place) ? listIndexEntries(source.text) : [];
    for (const pointer of index) this.follow(source, pointer, area, []);
    return source;
  }

  /** A line that names a file which cannot be taken stays in the text, so that agents still learn of that file. */
  private follow(from: SourceFile, { target, line, isAlone }: Pointer, area: Area, loaders: readonly Loader[]): void {
    const typed = target.replaceAll("\\", "/");
    const path = resolve(dirname(from.file), typed);
    const passOver = (cause: string): void => this.skip(from.file, `${target}, which it names, ${cause}`);
    if (typed.startsWith("~") || !locateInside(area.boundary, path)) {
      passOver(`lies outside ${this.describe(area)}; import it by name if you want it`);
    } else if (existsSync(path) && TEXT_FILE.test(path)) {
      this.attempt(path, () => {
        if (this.take(path, area, loaders) && isAlone) omit(from, [line, line], `it only points to ${target}`);
      });
    } else if (existsSync(path)) passOver("is not Markdown");
    else if (isAlone && loaders.length > 0)
      omit(from, [line, line], `it only points to ${target}, which does not exist`);
    else if (TEXT_FILE.test(typed)) passOver("does not exist");
  }

  private describe({ boundary }: Area): string {
    return boundary === this.project ? "the project" : this.nameOf(boundary);
  }

  private read(file: string, path: string, area: Area): SourceFile | undefined {
    const name = this.nameOf(file);
    const stats = statSync(file);
    if (!stats.isFile()) throw new MemrepoError("not-a-file", `${name} is not a regular file.`);
    const limit = LIMITS.importBytes;
    if (stats.size > limit)
      throw new MemrepoError("too-large", `${name} is larger than ${inMib(limit)}. Divide it, and import the parts.`);
    const { text, encoding } = decodeSource(readFileSync(file), name, this.encoding);
    const isNamed = path === area.named;
    const start = isInside(area.named, file) ? area.named : area.top;
    const reason = isNamed ? undefined : whyLeftOut(relativePath(start, file), text);
    if (reason) return void this.skip(file, reason);
    if (encoding) this.warnings.push(`${name} is not UTF-8 and was read as ${encoding}.`);
    const isInHome = (home: string): boolean => isInside(realPath(home) ?? home, file) && !isInside(this.project, file);
    const host = this.hosts.find(({ findHome }) => findHome && isInHome(findHome()))?.agent;
    const { shared, ignored } = this.gitFiles(dirname(file));
    const isShared = !host && shared.has(file);
    const source: SourceFile = {
      name,
      file,
      text,
      omitted: [],
      tracked: isShared || (isInside(this.project, file) && ![...ignored].some((place) => isInside(place, file))),
      isShared,
      place: relativePath(area.top, file),
      loadedBy: [],
      isProjectFolder: this.folders.includes,
      ...(host && { host }),
    };
    for (const { lines, owner } of teamText(text).blocks) {
      if (owner === "memrepo" || !isNamed) omit(source, lines, `${owner} wrote it`);
    }
    const line = source.text.split("\n").findIndex((typed) => INIT_LINE.test(typed)) + 1;
    if (line > 0) omit(source, [line, line], "Claude Code wrote it");
    return source;
  }
}

function omit(source: SourceFile, lines: Lines, reason: string): void {
  if (source.omitted.some((known) => known.lines?.[0] === lines[0])) return;
  source.omitted.push({ lines, reason });
  source.text = blankLines(source.text, [lines]);
}

/** A place where a file names another that its host then loads. */
interface Pointer {
  target: string;
  line: number;
  /** The line says nothing else. */
  isAlone: boolean;
}

/** Only paths with an extension count, since `@scope/package` and `@name` are none. */
const IMPORT = /(?<=^|[\s(：])@(?:import +)?([\p{L}\p{N}_.~/\\-]*[\p{L}\p{N}_-]\.[a-z]{2,8})(?![\w/-])/giu;
/** Where git makes no symbolic links, it leaves a file that holds only the target's path. */
const LINK_TEXT = /^[\w./-]+\.mdc?$/;
/** A file whose one line is an import and one short word, as in "See @AGENTS.md", has no room for a rule. */
const LEAD_IN_BYTES = 9;
const INDEX_LINE = /^[-*] +\[[^[\]]+\]\(([^():]+\.md)\)(?: *[—–:-].*)?$/;

/** The `@path` imports outside code. */
function listImports(text: string): Pointer[] {
  if (LINK_TEXT.test(text.trimEnd())) return [{ target: text.trimEnd(), line: 1, isAlone: true }];
  const isOneLine = text.match(/^(?!#+ ).*\S/gm)?.length === 1;
  const lines = blankFences(text).split("\n");
  return lines.flatMap((typed, at) => {
    const rest = typed
      .replace(IMPORT, "")
      .replace(/^\s*[-*]\s/, "")
      .trim();
    const isAlone = rest === "" || (isOneLine && !/\s\p{L}/u.test(rest) && Buffer.byteLength(rest) <= LEAD_IN_BYTES);
    const found = [...typed.replace(/`[^`]*`/g, "").matchAll(IMPORT)];
    return found.map(([, target = ""]) => ({ target, line: at + 1, isAlone: isAlone && found.length === 1 }));
  });
}

/** The lines of a MEMORY.md that list a note. */
function listIndexEntries(text: string): Pointer[] {
  const lines = blankFences(text).split("\n");
  return lines.flatMap((typed, at) => {
    const target = INDEX_LINE.exec(typed.trimEnd())?.[1];
    return target ? [{ target, line: at + 1, isAlone: true }] : [];
  });
}

function listGitFiles(workTree: string): GitFiles {
  const list = (...flags: string[]): Set<string> => {
    const paths = gitRecords(workTree, ["-c", "core.fsmonitor=false", "ls-files", "-z", ...flags]);
    return new Set(paths.map((path) => resolve(workTree, path)));
  };
  return { shared: list("--cached"), ignored: list("--others", "--ignored", "--exclude-standard", "--directory") };
}
