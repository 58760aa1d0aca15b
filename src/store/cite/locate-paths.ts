import { join, posix, sep } from "node:path";
import { matchesGlob } from "../../text/glob.js";
import { gitRecords } from "../git/run.js";
import type { Root } from "../root.js";

/**
 * Turns paths as people and models write them into globs that match the project's real files: a bare file name, a path
 * from a subfolder or from another machine, a folder. What matches nothing, or several places, is left out.
 */
export function pathLocator(root: Root): (written: readonly string[]) => string[] {
  let files: string[] | undefined;
  return (written) => {
    if (written.length === 0 || !root.git) return [];
    files ??= gitRecords(root.project, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]).filter(
      (file) => !join(root.project, file).startsWith(root.dir + sep),
    );
    return [...new Set(written.flatMap((path) => locate(files as string[], path) ?? []))];
  };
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
