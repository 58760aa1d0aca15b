import { formsOf } from "../../text/shell.js";
import type { Facts } from "../search/search-index.js";
import { coversAny } from "./globs.js";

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
  const starts = (words: string): boolean =>
    moment.commands?.some((command) => formsOf(command).some((form) => `${form} `.startsWith(`${words} `))) === true;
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
