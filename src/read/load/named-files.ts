import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { locateGit, locateSuperproject } from "../../store/git/locate.js";
import type { Root } from "../../store/root.js";
import { ifPossible } from "../../text/errors.js";
import { LIMITS } from "../../text/limits.js";
import { isInside, realPath, relativePath } from "../../text/paths.js";
import { openingFolder } from "../../text/shell.js";

const MOST_NAMED_FILES = 20;
/** Quotes, punctuation and the marks of a shell end a path. Brackets and parentheses may be part of one. */
const WORD = /[^\s"'`,;:|&<>=，。、；：！？（）「」“”]+/g;
const LOOKS_LIKE_PATH = /[^./]\/|\/[^./]|[^.]\.[a-zA-Z]\w*$/;
/** Chinese and Japanese put no space around a path, so it is also tried from its first ASCII character to its last. */
const ASCII_ENDS = /[!-~](?:.*[!-~])?/;

/** Relative to the project, in whichever of its worktrees the file lies. Undefined for a file outside them. */
export function inProject(root: Root, cwd: string | undefined, typed: string): string | undefined {
  return locateInProject(root, resolve(cwd ?? root.project, typed.replaceAll("\\", "/")))?.path || undefined;
}

/** The worktree that holds a file or folder, and the path from its top. */
export function locateInProject({ project, git }: Root, given: string): { top: string; path: string } | undefined {
  // The project's path has its links resolved, and a host's may not.
  const file = isInside(project, given) ? given : resolveExisting(given);
  let around = git && ifPossible(() => locateGit(file));
  while (around && around.commonDir !== git?.commonDir) around = locateSuperproject(around);
  const top = around?.workTree ?? project;
  return isInside(top, file) ? { top, path: relativePath(top, file).normalize("NFC") } : undefined;
}

/** `realPath` gives up at a dangling or circular link, which is still a file of its folder. */
function resolveExisting(file: string): string {
  return realPath(file) ?? (dirname(file) === file ? file : join(resolveExisting(dirname(file)), basename(file)));
}

/** The paths that a prompt or a shell line names. One that does not exist yet counts from the session's folder. */
export function namedFiles(
  root: Root,
  cwd: string | undefined,
  text: string,
): Array<{ path: string; exists: boolean }> {
  const words = (text.match(WORD) ?? []).filter((word) => word.length < LIMITS.pathLength && !word.startsWith("//"));
  const named = [...new Set(words)].flatMap((word) => {
    const forms = [word, ASCII_ENDS.exec(word)?.[0] ?? ""].map((form) =>
      form.replace(/^[@(]+(?![^/]*\)\/)|[.!?)]+$|#L\d.*/g, ""),
    );
    return forms.some((form) => LOOKS_LIKE_PATH.test(form)) ? [forms] : [];
  });
  return named.slice(0, MOST_NAMED_FILES).flatMap((forms) => {
    const places = forms.flatMap((form) => [cwd, undefined].flatMap((from) => inProject(root, from, form) ?? []));
    const existing = places.find((path) => existsSync(join(root.project, path)));
    return [...new Set(existing ? [existing] : places)].map((path) => ({ path, exists: existing !== undefined }));
  });
}

/** Some agents read only through the shell. */
export function filesOfLine(root: Root, cwd: string | undefined, line: string): string[] {
  const folder = resolve(cwd ?? root.project, openingFolder(line));
  return namedFiles(root, folder, line).flatMap(({ path, exists }) => (exists ? path : []));
}
