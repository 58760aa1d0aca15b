import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { decodeText, toLf } from "../text/encoding.js";
import { ifPossible, MemrepoError } from "../text/errors.js";
import { type Base, findBase, USUAL_BASES } from "./git/base.js";
import { blobId, listCommit, readBlobs } from "./git/objects.js";
import { CONFIG_FILE, MEMORIES } from "./layout.js";
import { cachePath, PRIVATE_FILE_MODE, preparePrivateFile, privateFile } from "./private/places.js";
import { projectPath, type Root } from "./root.js";
import type { Settings } from "./settings/definitions.js";
import { resolveSettings } from "./settings/resolve.js";
import { folderTree } from "./tree.js";
import type { View } from "./view.js";
import { writeWholeFile } from "./write/whole-file.js";

/** Each path costs a pass over the kept listing, so for more than this, asking git is quicker. */
const MOST_SEARCHED = 200;
/** Closes a kept answer, so that one which was cut short is not believed. */
const END = "\nend\n";

/** Work must go on without a base, so a failure to find one is only a warning. */
export function findReviewedBase(
  root: Root,
  named: string = root.settings.base,
  warnings: string[] = [],
): Base | undefined {
  try {
    return root.git && findBase(root.project, named);
  } catch (error) {
    if (!(error instanceof MemrepoError)) throw error;
    warnings.push(`Cannot tell which memories are reviewed. ${error.message}`);
    return undefined;
  }
}

/** As `findReviewedBase`, but it starts no process while the base stays where it is. */
export function rememberedBase(root: Root, warnings: string[]): Base | undefined {
  const ask = (): string => JSON.stringify(findReviewedBase(root, root.settings.base, warnings)) ?? "";
  const answer = untilBaseMoves(root, "base", [], ask);
  return answer === "" ? undefined : JSON.parse(answer);
}

/** The settings as they would be with a commit's config.yaml. */
export async function settingsAt(root: Root, base: Pick<Base, "commit"> | undefined): Promise<Settings | undefined> {
  if (base === undefined) return undefined;
  const [config] = readBlobs(root.project, [`${base.commit}:${projectPath(root, CONFIG_FILE)}`]);
  return (await resolveSettings(config, root.mainProject)).settings;
}

/** Those of some paths, relative to the root, whose text is the same on the base. */
export function reviewedPaths(root: View, paths: readonly string[]): Set<string> {
  const base = root.base();
  if (base === undefined) return new Set();
  if (root.overrides) return new Set(paths);
  if (paths.length === 0) return new Set();
  const files = new Map(paths.map((path) => [projectPath(root, path), path]));
  const onBase = objectsOn(root, base, [...files.keys()]);
  const project = folderTree(root.project);
  const differing = onBase.filter(({ path, object }) => blobId(project.read(path), object.length) !== object);
  const blobs = readBlobs(
    root.project,
    differing.map(({ object }) => object),
  );
  const changed = differing.filter(({ path }, index) => !isSameText(project.read(path), blobs[index]));
  return new Set(onBase.flatMap((entry) => (changed.includes(entry) ? [] : (files.get(entry.path) ?? []))));
}

/** The object ids that some of the project's files have on the base. */
function objectsOn(root: Root, { commit }: Base, paths: readonly string[]): Array<{ path: string; object: string }> {
  if (paths.length > MOST_SEARCHED) {
    const wanted = new Set(paths);
    return listCommit(root.project, commit, []).filter(({ path }) => wanted.has(path));
  }
  const list = (name: string, within: string[]): string =>
    untilBaseMoves(root, name, [commit, ...within], () =>
      listCommit(root.project, commit, within)
        .map(({ path, object }) => `\0${path}\0${object}\n`)
        .join(""),
    );
  const folder = projectPath(root, MEMORIES);
  const others = paths.filter((path) => !path.startsWith(`${folder}/`));
  const listing = list("base-memories", [folder]) + (others.length > 0 ? list("base-files", others) : "");
  return paths.flatMap((path) => {
    const at = listing.indexOf(`\0${path}\0`);
    const start = at + path.length + 2;
    return at < 0 ? [] : { path, object: listing.slice(start, listing.indexOf("\n", start)) };
  });
}

/** Git may change line ends on checkout, and an editor the encoding; neither changes what an agent reads. */
export function isSameText(first: Buffer | undefined, second: Buffer | undefined): boolean {
  if (first === undefined || second === undefined) return first === second;
  try {
    return first.equals(second) || toLf(decodeText(first, "")) === toLf(decodeText(second, ""));
  } catch {
    return false;
  }
}

/**
 * Keeps an answer of git's, since asking takes a fifth of a hook's time. An empty one may be a failure, and is not kept.
 * A clone cannot bring a forged answer: the first line holds the inodes and times of git's own files.
 */
function untilBaseMoves(root: Root, name: string, question: string[], ask: () => string): string {
  const stamp = root.git && stampBase(root, root.git.commonDir);
  if (stamp === undefined) return ask();
  const [path, head] = [cachePath(name), `${stamp}${JSON.stringify(question)}\n`];
  const stored = ifPossible(() => readFileSync(privateFile(root, path), "utf8")) ?? "";
  if (stored.startsWith(head) && stored.endsWith(END)) return stored.slice(head.length, -END.length);
  const answer = ask();
  if (answer !== "")
    ifPossible(() => writeWholeFile(preparePrivateFile(root, path), head + answer + END, PRIVATE_FILE_MODE));
  return answer;
}

/** Changes whenever the base may have moved. Undefined when it is named by an expression, which any ref might move. */
export function stampBase(root: Root, commonDir: string): string | undefined {
  const { base } = root.settings;
  if (!/^(?!.*(?:HEAD|\.\.))[\w./-]*$/.test(base)) return undefined;
  const statOf = (name: string): string => {
    const stats = statSync(join(commonDir, name), { bigint: true, throwIfNoEntry: false });
    return stats ? `${stats.ino}:${stats.ctimeNs}` : "";
  };
  const [remoteHead = ""] = USUAL_BASES;
  const named = base ? ["", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/", "refs/remotes/origin/"] : [];
  return ifPossible(() => {
    const target = statOf(remoteHead) && /^ref: (.+)/.exec(readFileSync(join(commonDir, remoteHead), "utf8"))?.[1];
    const refs = [...USUAL_BASES, ...(target ? [target] : []), ...named.map((folder) => folder + base)];
    return JSON.stringify([
      projectPath(root, ""),
      base,
      ...[...refs, "packed-refs", "reftable/tables.list"].map(statOf),
    ]);
  });
}
