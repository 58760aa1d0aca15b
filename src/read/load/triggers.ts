import type { Facts } from "../../search/search-index.js";
import { matchesGlob } from "../../text/glob.js";
import { formsOf, innerFormsOf } from "../../text/shell.js";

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

export const ANY_AGENT = "any";

export function isForAgent({ appliesTo = ["all"] }: Pick<Facts, "appliesTo">, agent: string | undefined): boolean {
  return agent === ANY_AGENT || appliesTo.includes("all") || (agent !== undefined && appliesTo.includes(agent));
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
    return matchesGlob(glob, glob.includes("/") ? file : file.slice(file.lastIndexOf("/") + 1));
  };
}
