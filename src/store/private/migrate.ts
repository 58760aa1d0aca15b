import {
  existsSync,
  lstatSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { ifPossible, MemrepoError, systemCode } from "../../text/errors.js";
import { isInside, readIfPresent, relativePath, resolveInside, withFolders } from "../../text/paths.js";
import { locateGit } from "../git/locate.js";
import { gitRecords } from "../git/run.js";
import { CONFIG_FILE, FORMAT_1_FILES, PRIVATE_FOLDERS, SIDECAR } from "../layout.js";
import type { Root } from "../root.js";
import { withLock } from "../write/lock.js";
import { publishScratch, removeFile, writeScratch, writeWholeFile } from "../write/whole-file.js";
import { CURSORS_FILE, type Cursor, type Progress } from "./cursors.js";
import {
  cachePath,
  leftBehindMark,
  listPrivateFiles,
  PRIVATE_FILE_MODE,
  parseStored,
  preparePrivateFile,
  privateFile,
} from "./places.js";

const INDEXES = `${SIDECAR}/indexes`;
/** Locks, a journal and drafts belong to the process that made them. */
const TRANSIENT = /\/(?:\w+\.lock\.[\w.]+|journal\.json|\.memrepo-\w+\.tmp)$/;

/**
 * The steps to today's format of private state, oldest first. Each looks at the files to see what is left to do, so it
 * may be killed and run again, and it also takes in what an older memrepo writes later.
 */
const STEPS = [joinCursors, setCachesApart];

/**
 * Brings private state from its former places to `root.privateDir`, and up to today's format.
 * Where nothing can be written, as in a sandbox, it gives the folder to read meanwhile.
 */
export async function migrate(root: Root, formerDirs: readonly string[]): Promise<{ readFrom: string } | undefined> {
  const isUnused = (): boolean => listPrivateFiles(root.privateDir).every((path) => path.startsWith(cachePath("")));
  const [former = root.privateDir] = formerDirs;
  try {
    // The lock first finishes an interrupted write, which must reach the files that it began on.
    await withLock(root.git && isUnused() ? { ...root, privateDir: former } : root, () => {
      for (const dir of formerDirs) takeAlong(root, dir);
      for (const step of STEPS) step(root);
    });
    return undefined;
  } catch (error) {
    if (systemCode(error) === undefined && !(error instanceof MemrepoError)) throw error;
    const isAllOwn = ifPossible(() => ownFiles(root, former).length === listPrivateFiles(former).length);
    return { readFrom: isAllOwn && isUnused() ? former : root.privateDir };
  }
}

/** The user's own files that stay in the root, since the private folder has others of the same name. */
export function listLeftBehind(root: Root): string[] {
  const dir = join(root.mainProject, relativePath(root.project, root.dir));
  const paths = dir === root.privateDir ? [] : ownFiles(root, dir);
  return paths.filter((path) => !TRANSIENT.test(path)).map((path) => join(dir, path));
}

/** The private files in a former place that this user stored. What git tracks came with a clone, and is not theirs. */
function ownFiles(root: Root, dir: string): string[] {
  const paths = listPrivateFiles(dir).filter((path) => lstatSync(join(dir, path)).isFile());
  const top = root.git && !isInside(root.git.commonDir, dir) ? locateGit(dir)?.workTree : undefined;
  if (top === undefined || paths.length === 0) return paths;
  // In a root that other tools keep, only what git ignores is private.
  const onlyIgnored = existsSync(join(root.dir, CONFIG_FILE)) ? [] : ["--ignored", "--exclude-standard"];
  const folders = PRIVATE_FOLDERS.map((folder) => relativePath(top, join(dir, folder)));
  // Git runs at the top of the work tree, since a folder below it may be a bare repository that came with a clone.
  const untracked = ["-c", "core.fsmonitor=false", "ls-files", "-z", "--others", ...onlyIgnored, "--", ...folders];
  const listed = new Set(gitRecords(top, untracked).map((path) => path.normalize()));
  return paths.filter((path) => listed.has(relativePath(top, join(dir, path)).normalize()));
}

function takeAlong(root: Root, dir: string): void {
  for (const path of ownFiles(root, dir)) if (!TRANSIENT.test(path)) moveFile(root, dir, path, path);
  const left = listPrivateFiles(dir);
  if (left.length > 0) writeFileSync(preparePrivateFile(root, leftBehindMark(dir, left)), "");
}

/** Nothing is overwritten: a file that differs in the two places stays in both. */
function moveFile(root: Root, dir: string, path: string, newPath: string): void {
  const [source, target] = [resolveInside(dir, path), preparePrivateFile(root, newPath)];
  if (!existsSync(target)) moveAcrossDisks(source, target);
  else if (readFileSync(source).equals(readFileSync(target))) removeFile(source);
  for (const folder of withFolders(dirname(path)).reverse()) ifPossible(() => rmdirSync(join(dir, folder)));
}

function moveAcrossDisks(source: string, target: string): void {
  try {
    renameSync(source, target);
  } catch (error) {
    if (systemCode(error) !== "EXDEV") throw error;
    // Retention goes by a file's age.
    const { atime, mtime } = statSync(source);
    writeScratch(target, readFileSync(source), PRIVATE_FILE_MODE);
    publishScratch(target);
    utimesSync(target, atime, mtime);
    removeFile(source);
  }
}

/** Cursors that are joined already stay as they are: at worst, evidence is read again, which adds nothing twice. */
function joinCursors(root: Root): void {
  const files = [FORMAT_1_FILES.rules, FORMAT_1_FILES.model, FORMAT_1_FILES.notes].map((path) =>
    privateFile(root, path),
  );
  const [rules, model, ledger] = files.map((file) => parseStored(readIfPresent(file)));
  // The notes of the first release are made again.
  const noted: Progress[] = ledger?.version === 2 && Array.isArray(ledger.sessions) ? ledger.sessions : [];
  const readers = {
    rules,
    model: model?.read,
    notes: Object.fromEntries(noted.map((notes) => [notes?.session, notes])),
  };
  const cursors = new Map<string, Cursor>();
  for (const [reader, bySession] of Object.entries(readers)) {
    for (const [session, read] of Object.entries(bySession ?? {}))
      cursors.set(session, { ...cursors.get(session), [reader]: read });
  }
  if (cursors.size > 0 && !existsSync(privateFile(root, CURSORS_FILE)))
    writeWholeFile(
      preparePrivateFile(root, CURSORS_FILE),
      JSON.stringify(Object.fromEntries(cursors)),
      PRIVATE_FILE_MODE,
    );
  for (const file of files) removeFile(file);
}

/** Vectors cost requests and the last answer on trust is a safeguard, so these are kept. The rest is built again. */
function setCachesApart(root: Root): void {
  const kept = (path: string): string | undefined => {
    if (path === `${INDEXES}/search/trust`) return `${INDEXES}/trust`;
    return path.startsWith(`${INDEXES}/vectors/`) ? cachePath(path.slice(INDEXES.length + 1)) : undefined;
  };
  for (const path of listPrivateFiles(root.privateDir)) {
    const newPath = kept(path);
    if (newPath) moveFile(root, root.privateDir, path, newPath);
    else if (/\/(?:hooks\/triggers-\d+\.json|inbox\/judgements\.json)$/.test(path)) removeFile(privateFile(root, path));
  }
  for (const name of ["report.html", "vectors", "search"])
    rmSync(privateFile(root, `${INDEXES}/${name}`), { recursive: true, force: true });
}
