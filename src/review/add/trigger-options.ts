import type { Draft } from "../../store/draft.js";
import { readGuard } from "../../store/guard.js";
import { toProjectPath } from "../../store/project-paths.js";
import type { Root } from "../../store/root.js";
import { oneLine } from "../../text/lines.js";
import type { List } from "../../text/list.js";
import { asList } from "../../text/list.js";

export interface TriggerOptions {
  /** The first words of the shell commands around which it is given. */
  command?: List;
  /** A pattern for the shell commands to refuse. */
  guardCommand?: string;
  /** A pattern for the added lines to refuse, within `path`. */
  guardText?: string;
  /** Globs of the files that no agent may write. */
  guardEdit?: List;
  /** A pattern for the commands and lines that pass all the same. */
  guardUnless?: string;
  /** Examples that the guard must refuse. */
  bad?: List;
  /** Examples that the guard must pass. */
  good?: List;
}

/** What the options leave out stays as it is in `earlier`. */
export function toTriggers(
  root: Root,
  options: TriggerOptions,
  earlier: Pick<Draft, "commands" | "guard"> = {},
): Pick<Draft, "commands" | "guard"> {
  const { guard = {} } = earlier;
  return {
    commands: asList(options.command ?? earlier.commands).map(oneLine),
    guard: readGuard({
      command: options.guardCommand ?? guard.command,
      text: options.guardText ?? guard.text,
      edit: asList(options.guardEdit ?? guard.edit).map((glob) => toProjectPath(root, glob)),
      unless: options.guardUnless ?? guard.unless,
      bad: options.bad ?? guard.bad,
      good: options.good ?? guard.good,
    }),
  };
}
