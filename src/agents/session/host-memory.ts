import type { Request } from "../../read/load/select.js";
import type { Root } from "../../store/root.js";
import { findHost } from "../hosts/index.js";
import { loadedByHost, projectTextReader } from "../hosts/loaded-rules.js";
import type { SessionEvent } from "./event.js";

/** These subagents of Claude Code get none of the project's instruction files. */
const BARE_SUBAGENTS = /^(?:Explore|Plan)$/;

/** Tells which memories the session's host has loaded from files, so that no rule arrives twice. */
export function alreadyLoaded(root: Root, { agent, subagentType = "" }: SessionEvent): Request["isLoaded"] {
  if (agent === undefined || BARE_SUBAGENTS.test(subagentType)) return undefined;
  return loadedByHost(root, findHost(agent).ruleFiles, projectTextReader(root));
}
