import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { HOSTS } from "../../hosts/index.js";
import { projectTextReader, type ReadText } from "../../hosts/loaded-rules.js";
import { gitRecords } from "../../store/git/run.js";
import { headerList } from "../../store/instructions/places.js";
import { readHeader } from "../../store/instructions/reach.js";
import { MEMORIES } from "../../store/layout.js";
import type { Memory } from "../../store/memory/memory.js";
import { projectPath, type Root, realName } from "../../store/root.js";
import { folderTree } from "../../store/tree.js";
import { decodeText, toLf } from "../../text/encoding.js";
import { ifPossible, withFileInErrors } from "../../text/errors.js";
import { shortHash } from "../../text/hash.js";
import { shorten } from "../../text/lines.js";
import { asList } from "../../text/list.js";
import { decodePath } from "../../text/markdown/links.js";
import { isLink } from "../../text/paths.js";
import {
  type Block,
  type ExportedFile,
  keyOf,
  type Part,
  readBlock,
  readState,
  sealOf,
  unusable,
  withoutBlock,
} from "./block.js";
import { pathInProject } from "./rule-text.js";

export const EXPORT_TARGETS = ["agents-md", "claude-code", "gemini-cli", "cursor", "copilot"] as const;
export type ExportTarget = (typeof EXPORT_TARGETS)[number];

const NAMES = ["AGENTS.md", ...HOSTS.flatMap(({ ruleFiles }) => ruleFiles.own ?? [])];

export interface MarkedFile {
  bytes: Buffer | undefined;
  text: string;
  block: Block | undefined;
  /** The rules that exports.json lists for it. */
  ids: string[];
}

/** The files of the project that hold this root's export. Paths are relative to the project. */
export class MarkedFiles {
  readonly files = new Map<string, MarkedFile>();
  readonly targets: ExportTarget[];
  /** An earlier release kept here what each block now says of itself. */
  readonly recordPath: string;
  readonly #record: { targets?: string[]; files?: Record<string, { isOwn?: boolean; ids?: string[] }> };
  readonly #root: Root;
  readonly #read: ReadText = (path) => projectTextReader(this.#root)(path);
  /** The links that git checked out as plain files, and where they lead. */
  readonly #plainLinks = new Map<string, string>();

  constructor(root: Root) {
    this.#root = root;
    this.recordPath = projectPath(root, "exports.json");
    const record = this.#read(this.recordPath);
    try {
      this.#record = { ...JSON.parse(record ?? "{}") };
    } catch {
      throw unusable(this.recordPath, "is damaged. Restore or delete it");
    }
    this.find([...this.#listCandidates(), ...Object.keys(this.#record.files ?? {})]);
    const named = [this.#record.targets, ...[...this.files.values()].map(({ block }) => block?.targets)].flat();
    this.targets = EXPORT_TARGETS.filter((target) => named.includes(target));
  }

  /** Adds the files among these that hold this root's export. A block in a fixture or a nested project names another root, or none. */
  find(paths: readonly string[]): void {
    for (const path of asList(paths.flatMap((path) => ifPossible(() => this.realName(path)) ?? []))) {
      const root = this.files.has(path) ? undefined : this.#rootOf(path);
      const hasMoved =
        root !== undefined && !existsSync(root) && (NAMES.includes(path) || /^\.\w+\/\w+\/memrepo/.test(path));
      if (root === join(this.#root.dir, MEMORIES) || hasMoved || this.#record.files?.[path])
        this.files.set(path, this.open(path));
    }
  }

  /** Any file, marked or not. */
  open(path: string): MarkedFile {
    const known = this.files.get(path);
    if (known) return known;
    const bytes = withFileInErrors(path, () => folderTree(this.#root.project).read(path));
    const text = bytes ? decodeText(bytes, path) : "";
    const block = readBlock(path, text);
    const { isOwn, ids } = this.#record.files?.[path] ?? {};
    if (block && isOwn) block.isOwn = true;
    if (block?.root && this.isOfAnotherRoot(path))
      throw unusable(path, `holds the export of the root ${block.root}. Remove that export`);
    return { bytes, text, block, ids: Array.isArray(ids) && !block?.root ? ids.map(String) : [] };
  }

  isOfAnotherRoot(path: string): boolean {
    const root = this.#rootOf(path);
    return root !== undefined && root !== join(this.#root.dir, MEMORIES) && existsSync(root);
  }

  /** The file that a write to this path must go to, whether or not this checkout has links. */
  realName(path: string, seen: readonly string[] = []): string {
    const name = realName(this.#root, path);
    if (seen.includes(name)) throw unusable(path, "is a link that leads in a circle. Mend it");
    const target = this.#plainLinks.get(name);
    return target ? this.realName(posix.join(posix.dirname(name), target), [...seen, name]) : name;
  }

  /** A file as it stands without the export. Links and imports may lead anywhere, so a failure reads as no file. */
  readonly textOutside: ReadText = (path) => {
    const name = existsSync(join(this.#root.project, path)) ? ifPossible(() => this.realName(path)) : undefined;
    const text = name && this.#read(name);
    return text && this.files.get(name)?.block?.isOwn ? leftOfOwnFile(text) : text && withoutBlock(text);
  };

  /** The memories folder of the root that the file's block names. */
  #rootOf(path: string): string | undefined {
    const { root } = readState(this.#read(path) ?? "");
    return root && join(this.#root.project, posix.dirname(path), decodePath(root), MEMORIES);
  }

  #listCandidates(): string[] {
    const { project, git } = this.#root;
    const list = (folder: string): string[] => ifPossible(() => folderTree(project).list(folder).files) ?? [];
    const ruleFolders = HOSTS.flatMap(({ ruleFiles }) => ruleFiles.scoped?.path("always") ?? []).map(posix.dirname);
    const fixed = [...NAMES, ...ruleFolders.flatMap(list)];
    if (!git) return [...fixed, ...list("").filter((path) => NAMES.some((name) => path.endsWith(name)))];
    const ask = "-c core.fsmonitor=false ls-files -z --stage --others --exclude-standard --".split(" ");
    const env = { GIT_LITERAL_PATHSPECS: "0" };
    const listed = gitRecords(project, [...ask, ...NAMES.map((name) => `*${name}`)], { env }).map((entry) => {
      const path = entry.replace(/^\d+ \w+ \d\t/, "");
      const isPlainLink = entry.startsWith("120000 ") && !isLink(join(project, path));
      if (isPlainLink) this.#plainLinks.set(path, /^(.+)\n?$/.exec(this.#read(path) ?? "")?.[1] ?? "");
      return path;
    });
    return [...fixed, ...listed];
  }
}

/** What people have added to a file that export made. Undefined if there is only frontmatter. */
export function leftOfOwnFile(text: string): string | undefined {
  const rest = withoutBlock(text);
  return rest.replace(/^---\r?\n[\s\S]*?\n---/, "").trim() === "" ? undefined : rest;
}

/** The message names the memory to change instead. */
export type HandEdit = { path: string; message: string; fix: string };

/** A checksum of what the frontmatter means, however it is quoted or laid out. */
export function headerSealOf(text: string): string {
  const fields = Object.entries(readHeader(toLf(text)).fields).map(([name, value]) => [name, ...headerList(value)]);
  return shortHash(JSON.stringify(fields.filter((field) => field.length > 1).sort()), 4);
}

/** What a file's block holds that export did not write and would not write now. `memories` are of every status. */
export function findHandEdits(
  root: Root,
  [path, { text, block, ids }]: [string, MarkedFile],
  wanted: ExportedFile | undefined,
  memories: ReadonlyMap<string, Memory>,
): HandEdit[] {
  if (!block) return [];
  const parts = new Map(wanted?.parts.map((part) => [sealOf(part.text), part]));
  const describe = (what: string, keys: readonly string[]): HandEdit => {
    const places = keys.flatMap((key) => memories.get(key) ?? []).map((memory) => pathInProject(root, memory));
    const remedy = places.length > 0 ? `Change ${places.join(", ")} instead` : "Put your own text outside the block";
    return { path, message: `${path}: ${what} by hand. ${remedy}.`, fix: "memrepo export --force" };
  };
  const name = ({ key, text: typed }: Part): string =>
    memories.has(key) ? `the rule ${memories.get(key)?.id}` : `"${shorten(typed, 60)}"`;
  const keys = block.parts.map(({ key }) => key);
  const isScope = (part: Part): boolean => block.header !== undefined && !memories.has(part.key);
  const known = new Set([...parts.keys(), ...block.seals]);
  const edited = block.parts.filter(({ seal, isIntact }) => !isIntact && !known.has(seal));
  const recorded = new Set(ids.map(keyOf).filter((key) => !keys.includes(key)));
  const deleted = [...findDeleted(block, parts), ...[...parts.values()].filter(({ key }) => recorded.has(key))];
  const headers = [block.header, wanted?.header && headerSealOf(wanted.header)].filter(Boolean);
  const isRescoped = headers.length > 0 && !headers.includes(headerSealOf(text));
  return [
    ...edited.map((part) => describe(`${name(part)} was edited`, isScope(part) ? keys : [part.key])),
    ...deleted.map((part) => describe(`${name(part)} was deleted`, [part.key])),
    ...(isRescoped ? [describe("the header with its globs was edited", keys)] : []),
  ];
}

/**
 * A merge can also leave out a part that the block lists. It then shows the other branch's work too:
 * a part that is not listed, or the lack of one that memory no longer gives.
 */
function findDeleted({ seals, parts }: Block, wanted: ReadonlyMap<string, Part>): Part[] {
  const [listed, present] = [new Set(seals), new Set(parts.map(({ seal }) => seal))];
  const missing = [...listed].filter((seal) => !present.has(seal));
  const isMerged = [...present].some((seal) => !listed.has(seal)) || missing.some((seal) => !wanted.has(seal));
  return isMerged ? [] : missing.flatMap((seal) => wanted.get(seal) ?? []);
}
