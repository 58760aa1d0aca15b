import { existsSync } from "node:fs";
import { basename, dirname, join, posix, resolve } from "node:path";
import type { Facts } from "../../search/search-index.js";
import { locateGit, locateSuperproject } from "../../store/git/locate.js";
import type { Root } from "../../store/root.js";
import { ifPossible } from "../../text/errors.js";
import { matchesGlob } from "../../text/glob.js";
import { LIMITS } from "../../text/limits.js";
import { isInside, realPath, relativePath } from "../../text/paths.js";
import { formsOf, innerFormsOf, openingFolder } from "../../text/shell.js";

/** What brought a memory. `edit` is the first edit, which brings the rules on finishing work. */
export type Trigger = "always" | "path" | "cite" | "command" | "edit" | "words";

/** What an agent has in hand. */
export interface Moment {
  /** Relative to the project. */
  files: readonly string[];
  /** Simple commands, as `readShellLine` gives them. */
  commands?: readonly string[] | undefined;
  isEdit?: boolean | undefined;
}

export type Triggers = Pick<Facts, "paths" | "commands"> & { cites?: ReadonlyArray<{ path: string }> | undefined };

export function findTrigger({ paths, commands, cites }: Triggers, moment: Moment): Trigger | undefined {
  if (paths && coversAny(paths, moment.files)) return "path";
  if (cites?.some(({ path }) => moment.files.includes(path))) return "cite";
  const forms = (commands && moment.commands?.flatMap((each) => [...formsOf(each), ...innerFormsOf(each)])) ?? [];
  const starts = (words: string): boolean => forms.some((form) => `${form} `.startsWith(`${words} `));
  if (commands?.some(starts)) return "command";
  return moment.isEdit && comesWithAnyEdit({ paths, commands }) ? "edit" : undefined;
}

/** A rule on finishing work that is tied to no files. */
export function comesWithAnyEdit({ paths = [], commands = [] }: Triggers): boolean {
  return paths.length === 0 && commands.some(finishesWork);
}

/** Committing, testing and linting. What a hook says around such a command arrives with its result, which is too late. */
function finishesWork(command: string): boolean {
  return /commit|test|jest|lint|check(?!out)|format|fmt|clippy|changeset|\bpr\b/.test(command);
}

export function isForAgent({ appliesTo = ["all"] }: Pick<Facts, "appliesTo">, agent: string | undefined): boolean {
  return appliesTo.includes("all") || (agent !== undefined && appliesTo.includes(agent));
}

/** Whether any file lies within a memory's `paths`. A plain folder covers all below it, and `!glob` excludes. */
export function coversAny(globs: readonly string[], files: readonly string[]): boolean {
  const included = globs.filter((glob) => !glob.startsWith("!")).map(coverOf);
  const excluded = globs.filter((glob) => glob.startsWith("!")).map((glob) => coverOf(glob.slice(1)));
  return files.some((file) => included.some((covers) => covers(file)) && !excluded.some((covers) => covers(file)));
}

/** A plain folder that holds all that the glob covers; empty for the whole project. Most globs start with one. */
export function folderOfGlob(typed: string): string {
  return /^(?:[^/*?[{\\]+\/)*/.exec(tidy(typed))?.[0].slice(0, -1) ?? "";
}

function tidy(typed: string): string {
  return typed.replace(/^\.?\//, "").replace(/\/$/, "");
}

function coverOf(typed: string): (file: string) => boolean {
  const [glob, folder] = [tidy(typed), folderOfGlob(typed)];
  return (file) => {
    if (!file.startsWith(folder)) return false;
    if (glob === "" || glob === "." || `${file}/`.startsWith(`${glob}/`)) return true;
    // As in .gitignore, a pattern with no folder, such as *.sql, matches at any depth.
    return matchesGlob(glob, glob.includes("/") ? file : posix.basename(file));
  };
}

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
