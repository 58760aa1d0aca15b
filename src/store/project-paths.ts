import { existsSync } from "node:fs";
import { isAbsolute, join, posix, resolve } from "node:path";
import { MemrepoError } from "../text/errors.js";
import { LIMITS } from "../text/limits.js";
import { isInside, realPath, relativePath, resolveInside } from "../text/paths.js";
import { MEMORIES } from "./layout.js";
import type { Root } from "./root.js";
import { projectPath } from "./root.js";

/** A path or glob as someone typed it, made relative to the project with `/`. */
export function toProjectPath(root: Root, typed: string): string {
  if (typed.length > LIMITS.pathLength) {
    throw new MemrepoError(
      "invalid-option",
      `A path has ${typed.length} characters, over the limit of ${LIMITS.pathLength}. Give one path at a time.`,
    );
  }
  const relative = isAbsolute(typed) ? relativePath(root.project, realPath(typed) ?? typed) : typed;
  // A backslash before a glob character is an escape; elsewhere it is a Windows separator.
  const path = posix.normalize(relative.replace(/\\(?![[\](){}?])/g, "/"));
  if (path === ".." || path.startsWith("../")) {
    throw new MemrepoError(
      "outside-project",
      `${typed} is outside the project. Give a path relative to ${root.project}.`,
    );
  }
  return path;
}

/** One name for a file of the project that is also reached through a link. */
export function realName({ project }: Root, path: string): string {
  return relativePath(realPath(project) ?? project, resolveInside(project, path));
}

/** Whether a file of the project belongs to the memory root, which may be the project itself. */
export function isOfMemory(root: Root, file: string): boolean {
  return file.startsWith(`${projectPath(root, "") || MEMORIES}/`);
}

/** A path typed from a subfolder, where the project's top is what counts. */
export function misplacedPath({ project }: Root, path: string): string[] {
  const start = path.replace(/(?:^|\/)[^/*?{[]*[*?{[].*$/, "");
  const isFromHere = isInside(project, resolve(start)) && existsSync(resolve(start));
  if (!isFromHere || existsSync(join(project, start))) return [];
  const meant = relativePath(project, resolve(path));
  return [`--path is relative to the project, where there is no ${start}. Give ${meant} if you meant that.`];
}
