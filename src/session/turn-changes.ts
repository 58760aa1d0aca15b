import { statSync } from "node:fs";
import { join } from "node:path";
import { toText } from "../check/guards/lines.js";
import { hasStamp, takeStamp } from "../search/storage/stamps.js";
import { readBlobs } from "../store/git/objects.js";
import { gitRecords, tryGit } from "../store/git/run.js";
import { ifPossible } from "../text/errors.js";
import { groupBy } from "../text/list.js";
import { readInside } from "../text/paths.js";

/** A file's content as checksums, so that no copy of the user's unfinished work is kept. */
interface Version {
  sum: number;
  lines: number[];
}

/** The working tree at one moment. It is taken without writing to git's index, refs or objects. */
export interface Snapshot {
  at: number;
  head: string;
  /** The files that differ from HEAD. One that was too much to read has no version. */
  dirty: Array<[path: string, file: { stamp: number[]; version?: Version }]>;
}

const STATUS = "status --porcelain=v2 -z --branch --no-ahead-behind -uall --no-renames --ignore-submodules=all";
const STATUS_PATH = /^(?:\?|1(?: \S+){7}|u(?: \S+){9}) (.*[^/])$/s;
/** The prompt waits for a snapshot, so one reads no more than this. Opening a file costs as much as some bytes do. */
const [MOST_BYTES, BYTES_TO_OPEN] = [8 * 1024 * 1024, 4096];

export function takeSnapshot(project: string, earlier: Snapshot | undefined): Snapshot {
  const at = Date.now();
  const records = gitRecords(project, STATUS.split(" "));
  const known = new Map(earlier?.dirty);
  let room = MOST_BYTES;
  const paths = records.flatMap((record) => STATUS_PATH.exec(record)?.[1] ?? []);
  const dirty = paths.map((path): Snapshot["dirty"][number] => {
    const [file, old] = [join(project, path), known.get(path)];
    if (old?.version && hasStamp(file, old.stamp, 0)) return [path, old];
    const [stamp, cost] = [takeStamp(file, at), (ifPossible(() => statSync(file).size) ?? 0) + BYTES_TO_OPEN];
    if (cost > room) return [path, { stamp }];
    room -= cost;
    return [path, { stamp, version: toVersion(readInside(project, path)) }];
  });
  return { at, head: records.find((record) => record.startsWith("# branch.oid "))?.slice(13) ?? "", dirty };
}

const MISSING = -1;
const checksum = (content: string | Buffer): number => process.getBuiltinModule("node:zlib").crc32(content);

function toVersion(bytes: Buffer | undefined): Version {
  if (!bytes) return { sum: MISSING, lines: [] };
  // Git may check a file out with other line ends than it stores.
  const text = toText(bytes);
  const lines = text.split("\n");
  return { sum: checksum(text || bytes), lines: lines.map((line) => checksum(line.trim())) };
}

/** The indexes of the lines that an earlier version lacks. */
function newLines(lines: readonly number[], earlier: readonly number[]): Set<number> {
  const left = groupBy(earlier, (line) => line);
  return new Set(lines.flatMap((line, at) => (left.get(line)?.pop() === undefined ? at : [])));
}

export interface TurnChange {
  path: string;
  after: Buffer | undefined;
  /** The lines that are not the turn's work. Undefined when the file's earlier state is not known. */
  before: string | undefined;
}

/** What a merge or rebase that stopped at a conflict is bringing in. */
const INCOMING = ["MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD"];

/** A line is the turn's work if it was not there at the start, and is either uncommitted or in one of the turn's commits. */
export function findTurnChanges(project: string, start: Snapshot, end: Snapshot): TurnChange[] {
  const [unfinished, latest] = [new Map(start.dirty), new Map(end.dirty)];
  const committed = start.head === end.head ? [] : findCommitted(project, start, end);
  const paths = [...new Set([...end.dirty, ...start.dirty, ...committed].map(([path]) => path))].filter(
    (path) => !hasStamp(join(project, path), unfinished.get(path)?.stamp ?? [], 0),
  );
  const commits = [...new Set([start.head, end.head]), ...INCOMING];
  const blobs = readBlobs(
    project,
    paths.flatMap((path) => commits.map((commit) => `${commit}:${path}`)),
  );
  const byPath = groupBy(committed, ([path]) => path);
  const files = paths.map((path, at) => {
    const versions = blobs.slice(at * commits.length, (at + 1) * commits.length).map(toVersion);
    const inGit = versions.slice(-1 - INCOMING.length).filter(({ sum }, n) => n === 0 || sum !== MISSING);
    const after = readInside(project, path);
    const then = unfinished.has(path) ? unfinished.get(path)?.version : versions[0];
    return { path, after, then, now: latest.get(path)?.version ?? toVersion(after), inGit };
  });
  // A new file may be an old one under another name.
  const removed = files.flatMap(({ after, then }) => (after ? [] : (then?.lines ?? [])));
  return files.flatMap(({ path, after, then, now, inGit }) => {
    if (now.sum === then?.sum || (!byPath.has(path) && inGit.some(({ sum }) => sum === now.sum))) return [];
    const own = new Set(byPath.get(path)?.flatMap(([, lines]) => lines));
    const uncommitted = inGit.map(({ lines }) => newLines(now.lines, lines));
    const isOwn = (at: number): boolean => own.has(now.lines[at] ?? 0) || uncommitted.every((lines) => lines.has(at));
    const earlier = then?.sum === MISSING ? removed : (then?.lines ?? []);
    const broughtIn = [...newLines(now.lines, earlier)].flatMap((at) => (isOwn(at) ? [] : (now.lines[at] ?? 0)));
    // A line that is still there gives its checksum a text again, and the others do not matter.
    const lines = toText(after).split("\n");
    const texts = new Map(now.lines.map((sum, at) => [sum, lines[at]]));
    return { path, after, before: then && [...earlier, ...broughtIn].map((sum) => texts.get(sum)).join("\n") };
  });
}

/** The lines that `git commit` added since the start. The reflog tells those from a checkout, pull, merge or rebase. */
function findCommitted(project: string, start: Snapshot, end: Snapshot): Array<[path: string, lines: number[]]> {
  const reflog = tryGit(project, ["log", "-g", "-500", "--no-show-signature", "--date=unix", "--format=%H %gd %gs"]);
  const steps = [...(reflog ?? "").matchAll(/^(\w+) \S*\{(\d+)\} ([^:\n]*)/gm)];
  // Times are in whole seconds, so within the start's second only the commit shows where the turn began.
  const second = Math.floor(start.at / 1000);
  const first = steps.findIndex(([, commit, time]) => Number(time) < second + Number(commit === start.head));
  const pairs = steps.flatMap(([, commit, , action = ""], at) =>
    (first === -1 || at < first) && /^commit(?: \((?:amend|initial)\))?$/.test(action)
      ? `${commit} ${steps[at + 1]?.[1] ?? ""}`.trim()
      : [],
  );
  const input = `${(steps.length > 0 ? pairs : [`${end.head} ${start.head}`]).join("\n")}\n`;
  const diff = gitRecords(project, ["diff-tree", "--stdin", "--root", "--no-commit-id", "-r", "-z"], { input });
  // Records come in pairs: ":mode mode before after status", then the path.
  const names = diff.flatMap((record, at) => (at % 2 ? [] : record.split(" ").slice(2, 4)));
  const versions = readBlobs(project, names).map((blob) => toVersion(blob).lines);
  return diff.flatMap((path, at): Array<[string, number[]]> => {
    const [before = [], after = []] = [versions[at - 1], versions[at]];
    return at % 2 ? [[path, [...newLines(after, before)].map((line) => after[line] ?? 0)]] : [];
  });
}
