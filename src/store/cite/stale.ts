import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { MemrepoError } from "../../text/errors.js";
import { positionAt } from "../../text/lines.js";
import { groupBy } from "../../text/list.js";
import { readInside, withFolders } from "../../text/paths.js";
import { ignoredAmong } from "../git/changes.js";
import { readAddedLines, readStepsBack, shallowCommits } from "../git/history.js";
import { readBlobs } from "../git/objects.js";
import { tryGit } from "../git/run.js";
import { readInstructions } from "../instructions/files.js";
import { teamText } from "../instructions/team-text.js";
import { isDurable, MEMORIES, TRACKED_LAYERS } from "../layout.js";
import type { MemoryFile } from "../memory/file.js";
import { lettersOf, readMarks } from "../memory/imported.js";
import { activeMemories, listOf, type Memory } from "../memory/memory.js";
import { readMemories, readMemoryFile } from "../memory/read.js";
import { isOfMemory, projectPath, type Root } from "../root.js";
import { folderTree } from "../tree.js";
import { citesOf, projectReader } from "./citation.js";
import { listProjectFiles } from "./locate-paths.js";
import { definedIn, findMentions, kindIn, type Mention } from "./mentions.js";
import { PathHistory } from "./path-history.js";
import { keepStaleMentions, type StaleMention } from "./stale-notes.js";

/** `file` is relative to the project, and `commit` wrote the line. */
type Suspect = Mention & { file: string; whole: string; memory?: Memory; commit?: string | undefined };

const MOST_OLD_BYTES = 150e6;
const FILES_PER_CALL = 2000;
/** A longer file that is not source code is data, such as a recording. */
const MOST_SETTINGS_LENGTH = 100_000;
const NOT_CODE = /\.(?:mdx?|mdc|txt|rst|log|jsonl|lock|map|svg|png|jpe?g|gif|webp|ico|pdf|woff2?|mp4|zip|gz)$|rules$/i;

interface Search {
  /** Default: those of the working tree. */
  files?: Iterable<MemoryFile>;
  /** Leaves out what was gone by this commit already. */
  since?: string;
  history?: PathHistory;
  warnings?: string[];
  /** Keeps nothing for the hooks. */
  dryRun?: boolean | undefined;
}

/** What memories and instruction files name that existed when the line was written, and is gone now. */
export function findStaleMentions(
  root: Root,
  { files, since, history, warnings = [], dryRun }: Search = {},
): StaleMention[] {
  if (!root.git) return [];
  try {
    const missing = keepMissing(root, listSuspects(root, [...(files ?? readFiles(root))]));
    const hasHistory = missing.length > 0 && tryGit(root.project, ["rev-parse", "--verify", "HEAD"]);
    if (hasHistory && shallowCommits(root.git).size > 0)
      warnings.push(
        'This clone is shallow, so stale lines were sought only in the history that it has. Run "git fetch --unshallow".',
      );
    const dated = hasHistory ? dateLines(root, missing) : [];
    const stale = keepExisting(root, dated, warnings);
    const shown = since
      ? keepExisting(
          root,
          stale.map((one) => ({ ...one, commit: since })),
          warnings,
        )
      : stale;
    const paths = history ?? new PathHistory(root, projectReader(root));
    const firsts = groupBy(
      shown.sort((one, other) => one.offset - other.offset),
      ({ file, name }) => `${file}\n${name}`,
    );
    const found = [...firsts.values()]
      .flatMap((group) => group.slice(0, 1))
      .map(({ file, whole, offset, memory, kind, name, was }) => {
        const to =
          kind === "path"
            ? paths.laterPlaces(was).findLast((place) => existsSync(join(root.project, place)))
            : undefined;
        return { file, ...positionAt(whole, offset), ...(memory && { id: memory.id }), kind, name, ...(to && { to }) };
      });
    if (!since && !dryRun) keepStaleMentions(root, found);
    return found;
  } catch (error) {
    if (!(error instanceof MemrepoError)) throw error;
    warnings.push(`Stale lines were not sought. ${error.message}`);
    return [];
  }
}

function readFiles(root: Root): MemoryFile[] {
  const tree = folderTree(root.dir);
  return readMemories(root, TRACKED_LAYERS).memories.flatMap(({ path }) => readMemoryFile(tree, path) ?? []);
}

/** Only durable memories count: a retrospective rightly names what was there at the time. */
function listSuspects(root: Root, files: readonly MemoryFile[]): Suspect[] {
  const active = new Set(activeMemories(files.flatMap(({ memory }) => memory ?? [])));
  const inMemories = files.flatMap(({ memory, path, text, frontmatter }) => {
    if (!memory || !active.has(memory) || !isDurable(memory.layer)) return [];
    const known = [
      ...listOf(memory.fields.known_gone),
      ...citesOf(memory).flatMap(({ path, symbol }) => [path, symbol]),
    ];
    const mentions = findMentions(text, frontmatter.bodyStart).filter(({ name }) => !known.includes(name));
    return mentions.map((mention) => ({ ...mention, file: projectPath(root, path), whole: text, memory }));
  });
  const inInstructions = readInstructions(root.project).files.flatMap(({ path, text }) => {
    const whole = teamText(text).text;
    return findMentions(whole, 0).map((mention) => ({ ...mention, file: path, whole }));
  });
  return [...inMemories, ...inInstructions];
}

/** A bare name, or a path from some subfolder, may mean any file or folder that ends so. */
function endingsOf(file: string): string[] {
  return withFolders(file).flatMap((place) => place.split("/").map((_, at, parts) => parts.slice(at).join("/")));
}

/** The sieve, which asks nothing of history. */
function keepMissing(root: Root, suspects: readonly Suspect[]): Suspect[] {
  if (suspects.length === 0) return [];
  const missing = { path: new Set(), script: new Set(), target: new Set(), name: new Set() };
  for (const { kind, name } of suspects) missing[kind].add(name);
  for (const file of listProjectFiles(root)) {
    for (const ending of endingsOf(file)) missing.path.delete(ending);
    if (NOT_CODE.test(file) || isOfMemory(root, file)) continue;
    const kind = kindIn(file) ?? "name";
    const text =
      missing[kind].size + missing.name.size > 0 ? (readInside(root.project, file)?.toString("latin1") ?? "") : "";
    if (kind !== "name") for (const name of definedIn(kind, text)) missing[kind].delete(name);
    // A package manager also runs the program of a dependency.
    if (kind === "script")
      for (const [, name] of text.matchAll(/"([\w-]+)"\s*:\s*"[\^~\d]/g)) missing.script.delete(name);
    if (!kindIn(file) && text.length > MOST_SETTINGS_LENGTH) continue;
    for (const word of text.match(/\w{6,}/g) ?? []) missing.name.delete(word);
  }
  return suspects.filter(({ kind, name }) => missing[kind].has(name));
}

/** Newest first. A line is as old as its words in any of the files, so that moving or formatting it changes nothing. */
function dateLines(root: Root, suspects: readonly Suspect[]): Suspect[] {
  const sourcesOf = ({ memory }: Suspect): string[] => (memory ? readMarks(memory).map(({ file }) => file) : []);
  const files = suspects.flatMap((one) => [one.memory ? projectPath(root, MEMORIES) : one.file, ...sourcesOf(one)]);
  const inside = [...new Set(files)].filter((file) => /^(?!\.\.|\/)./.test(posix.normalize(file)) && file !== "");
  const added = readAddedLines(root.project, inside).map((line, age) => ({ ...line, age }));
  const byWords = new Map(added.map((line) => [lettersOf(line.text), line]));
  const byFile = groupBy(added, ({ file }) => file);
  const dated = suspects.flatMap((suspect) => {
    const inSource = sourcesOf(suspect).flatMap(
      (file) => byFile.get(file)?.findLast(({ text }) => text.includes(suspect.name)) ?? [],
    );
    const written = inSource[0] ?? byWords.get(lettersOf(suspect.text));
    return written ? { ...suspect, commit: written.commit, age: written.age } : [];
  });
  return dated.sort((one, other) => one.age - other.age);
}

/** Those whose thing existed in their commit. It goes back from commit to commit, and reads only the files that differ. */
function keepExisting(root: Root, suspects: readonly Suspect[], warnings: string[]): Array<Suspect & { was: string }> {
  if (suspects.length === 0) return [];
  const byCommit = groupBy(suspects, ({ commit = "" }) => commit);
  const steps = readStepsBack(root.project, [...byCommit.keys()]);
  const wanted = new Set(suspects.map(({ kind, name }) => `${kind} ${name}`));
  const kinds = new Set(suspects.map(({ kind }) => kind));
  const readable = steps.flat().flatMap(({ path, blob }) => {
    const kind = kindIn(path);
    return blob && kind && kinds.has(kind) ? [[blob, kind] as const] : [];
  });
  const old = [...new Map(readable)].sort(([, one], [, other]) => Number(one === "name") - Number(other === "name"));
  // Few files hold any of the names, and looking for them is quicker than reading every definition.
  const anyName = new RegExp(suspects.flatMap(({ kind, name }) => (kind === "name" ? name : [])).join("|"));
  const defined = new Map<string, string[]>();
  for (let bytes = 0; old.length > 0 && bytes < MOST_OLD_BYTES; ) {
    const batch = old.splice(0, FILES_PER_CALL);
    const texts = readBlobs(
      root.project,
      batch.map(([blob]) => blob),
      { env: { GIT_NO_LAZY_FETCH: "1" } },
    );
    for (const [at, [blob, kind]] of batch.entries()) {
      const text = texts[at]?.toString("latin1") ?? "";
      bytes += text.length;
      if (kind !== "name" || anyName.test(text))
        defined.set(
          blob,
          definedIn(kind, text).map((name) => `${kind} ${name}`),
        );
    }
  }
  if (old.length > 0)
    warnings.push("Names in the oldest lines were not checked: that would read over 150 MB of old code.");

  const held = new Map<string, string[]>();
  const existing = [...byCommit.values()].flatMap((group, at) => {
    for (const { path, blob } of steps[at] ?? []) {
      const things = blob ? [...endingsOf(path).map((ending) => `path ${ending}`), ...(defined.get(blob) ?? [])] : [];
      const own = things.filter((thing) => wanted.has(thing));
      if (own.length > 0) held.set(path, own);
      else held.delete(path);
    }
    const holders = groupBy(
      [...held].flatMap(([path, things]) => things.map((thing) => ({ path, thing }))),
      ({ thing }) => thing,
    );
    return group.flatMap((suspect) => {
      const { kind, name, file } = suspect;
      const paths = (holders.get(`${kind} ${name}`) ?? []).map(({ path }) => path);
      if (kind !== "path") return paths[0] ? { ...suspect, was: paths[0] } : [];
      const places = new Set(paths.flatMap(withFolders).filter((place) => `/${place}`.endsWith(`/${name}`)));
      const was =
        [name, posix.join(file, "..", name)].find((place) => places.has(place)) ??
        (places.size === 1 && [...places][0]);
      return was ? { ...suspect, was } : [];
    });
  });
  const ignored = ignoredAmong(root, [...new Set(existing.map(({ was }) => was))]);
  return existing.filter(({ was }) => !ignored.has(was));
}
