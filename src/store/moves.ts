import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { relativePath, resolveInside } from "../text/paths.js";
import type { GitLocation } from "./git/locate.js";
import { locateGit } from "./git/locate.js";
import { gitRecords } from "./git/run.js";
import { isPrivatePath, PERSONAL, SIDECAR } from "./layout.js";
import type { Root } from "./root.js";
import { folderTree } from "./tree.js";

// The user's settings name a project by its path, and so does the folder that `privateDir` gives it. This lets both follow a move.

/** It lies in git's own folder, which moves with the project and which no clone can fill. */
interface Places {
  /** The project's paths, the latest last. */
  projects: string[];
  /** The inode of git's folder, which a move keeps and a copy does not. */
  inode: number;
  /** For each root of the project, where its private state was last. */
  privateDirs: Record<string, string>;
}

function placesFile({ commonDir }: GitLocation): string {
  return join(commonDir, "memrepo", "places.json");
}

/** Undefined for a copy of a project that is still in its place. */
export function readPlaces(git: GitLocation | undefined, project: string): Places | undefined {
  if (!git || !existsSync(placesFile(git))) return undefined;
  try {
    const places: Places = JSON.parse(readFileSync(placesFile(git), "utf8"));
    const last = places.projects.at(-1) ?? "";
    const isOurs = last === project || places.inode === statSync(git.commonDir).ino || !existsSync(last);
    return isOurs && places.privateDirs ? places : undefined;
  } catch {
    // It is written again below.
    return undefined;
  }
}

/** Brings private state to where the settings now put it, and notes the places for the next time. `usual` is its place by default. */
export function followMoves(root: Root, usual: string, known: Places | undefined): void {
  const { git, mainProject, privateDir } = root;
  const name = relativePath(mainProject, usual);
  const last = known?.privateDirs[name];
  const place = privateDir === usual ? "" : privateDir;
  if (last === place && known?.projects.at(-1) === mainProject) return;
  if ((last || usual) !== privateDir) movePrivateState(last || usual, privateDir);
  if (!git) return;
  const projects = [...(known?.projects ?? []).filter((path) => path !== mainProject), mainProject];
  mkdirSync(dirname(placesFile(git)), { recursive: true });
  writeFileSync(
    placesFile(git),
    JSON.stringify({
      projects,
      inode: statSync(git.commonDir).ino,
      privateDirs: { ...known?.privateDirs, [name]: place },
    } satisfies Places),
  );
}

/** File by file, so that an interrupted move goes on. Nothing is overwritten: a file that both places have stays in both. */
function movePrivateState(from: string, to: string): void {
  const tree = folderTree(from);
  const paths = existsSync(from)
    ? [SIDECAR, PERSONAL].flatMap((folder) => tree.list(folder).files).filter(isPrivatePath)
    : [];
  const git = locateGit(from);
  const tracked = new Set(git && paths.length > 0 ? gitRecords(from, ["ls-files", "-z", "--", SIDECAR, PERSONAL]) : []);
  for (const path of paths.filter((each) => !tracked.has(each) && !existsSync(join(to, each)))) {
    const [source, target] = [resolveInside(from, path), resolveInside(to, path)];
    mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
    // The two may be on different disks.
    cpSync(source, `${target}.moving`, { preserveTimestamps: true });
    renameSync(`${target}.moving`, target);
    rmSync(source, { force: true });
  }
}
