import { Inbox } from "../../store/inbox/inbox.js";
import { AGENTS } from "../../store/layout.js";
import { toProjectPath } from "../../store/project-paths.js";
import type { Root } from "../../store/root.js";
import type { View } from "../../store/view.js";
import { oneOf, wholeNumber } from "../../text/errors.js";
import { asList, type List } from "../../text/list.js";
import { keepEnds } from "../search/query.js";
import { filesOfLine } from "./files-in-hand.js";
import { fitItems, type Size } from "./fit.js";
import { type LoadResult, toLoadResult } from "./result.js";
import { markReviewed } from "./reviewed.js";
import { ringZeroLimit } from "./ring-zero.js";
import { type Request, selectItems } from "./select.js";
import { applyVerdicts } from "./verdicts.js";

export type { LoadResult };

export interface LoadOptions {
  /** Load rings 0 to this one. Default: 0, or 1 given a task, a path or a command. */
  ring?: number;
  /** The agent whose `platform` rules apply. */
  agent?: string;
  task?: string;
  /** The files in hand, relative to the project. */
  path?: List;
  /** A shell line that the agent is about to run. */
  command?: string;
  /** Also say why each memory was or was not given. */
  explain?: boolean;
  /** In tokens. Default: the settings `budget.ring0` and `budget.load`. */
  budget?: number;
  /** A cap on the whole text, in UTF-8 bytes. */
  maxBytes?: number;
}

export async function load(view: View, options: LoadOptions): Promise<LoadResult> {
  const notices: string[] = [];
  const request = await toRequest(view, options, notices);
  const limits = toLimits(view, request.ring, options);
  const { items, omitted, warnings } = await selectItems(view, request);
  const current = request.ring < 2 ? items : applyVerdicts(items, new Inbox(view));
  const fitted = fitItems(markReviewed(view, current), ...limits);
  const result = toLoadResult(fitted, omitted, [...warnings, ...notices, ...view.warnings]);
  if (!options.explain) return result;
  return { ...result, explanation: (await import("./explain.js")).explain(view, request, result) };
}

async function toRequest(root: Root, options: LoadOptions, warnings: string[]): Promise<Request> {
  const task = keepEnds(options.task?.trim() ?? "", warnings);
  const paths = asList(options.path).map((path) => toProjectPath(root, path));
  const { command = "" } = options;
  const files = [...paths, ...filesOfLine(root, undefined, command)];
  const commands = command ? (await import("../../text/shell-commands.js")).readShellLine(command).commands : [];
  return {
    ring: wholeNumber("ring", options.ring ?? Number(task !== "" || files.length + commands.length > 0), 0, 3),
    agent: options.agent === undefined ? undefined : oneOf("agent", options.agent, AGENTS),
    task,
    files,
    commands,
    // A caller with no hooks asks once, before its work.
    isEdit: paths.length > 0,
  };
}

/** The limit on the whole text, and on Ring 0 within it. A budget that the caller names replaces both settings. */
function toLimits({ settings }: Root, ring: number, { budget, maxBytes }: LoadOptions): [Size, Size] {
  const bytes = maxBytes === undefined ? Number.POSITIVE_INFINITY : wholeNumber("byte cap", maxBytes, 1);
  if (budget !== undefined) {
    const limit = { tokens: wholeNumber("budget", budget, 1), bytes };
    return [limit, limit];
  }
  const ringZero = ringZeroLimit(settings);
  if (ring > 0) return [{ tokens: settings["budget.load"], bytes }, ringZero];
  return [{ tokens: ringZero.tokens, bytes: Math.min(bytes, ringZero.bytes) }, ringZero];
}
