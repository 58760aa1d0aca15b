import { join, posix, sep } from "node:path";
import { matchesGlob } from "../../text/glob.js";
import { gitRecords } from "../git/run.js";
import type { Root } from "../root.js";

/**
 * Turns paths as people and models write them into globs that match the project's real files: a bare file name, a path
 * from a subfolder or from another machine, a folder. What matches nothing, or several places, is left out.
 */
export function pathLocator(root: Root, known?: string[]): (written: readonly string[]) => string[] {
  let files = known;
  return (written) => {
    if (written.length === 0 || !root.git) return [];
    files ??= listProjectFiles(root).filter((file) => !join(root.project, file).startsWith(root.dir + sep));
    return [...new Set(written.flatMap((path) => locate(files as string[], path) ?? []))];
  };
}

/** What git tracks or would add, less what has been deleted. */
export function listProjectFiles({ git, project }: Root): string[] {
  if (!git) return [];
  const deleted = new Set(gitRecords(project, ["ls-files", "-z", "--deleted"]));
  return gitRecords(project, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]).filter(
    (file) => !deleted.has(file),
  );
}

function locate(files: readonly string[], written: string): string | undefined {
  const path = posix.normalize(written.replaceAll("\\", "/")).replace(/^@(?=\w)|\/$/g, "");
  if (path === "." || path === "") return undefined;
  if (/[*{]/.test(path)) return [path, `**/${path}`].find((glob) => files.some((file) => matchesGlob(glob, file)));
  if (/^(?:[a-z]:)?\//i.test(path)) {
    return files.filter((file) => path.endsWith(`/${file}`)).sort((first, second) => second.length - first.length)[0];
  }
  const places = new Set(
    files.flatMap((file) => {
      const at = `/${file}/`.indexOf(`/${path}/`);
      const place = file.slice(0, at + path.length);
      return at === -1 ? [] : place === file ? file : `${place}/**`;
    }),
  );
  return [path, `${path}/**`].find((place) => places.has(place)) ?? (places.size === 1 ? [...places][0] : undefined);
}
