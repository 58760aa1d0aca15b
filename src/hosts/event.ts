import type { Agent } from "../store/layout.js";

/** A moment in an agent's session, in no host's terms. */
export interface SessionEvent {
  /**
   * `start` and `prompt` may give context. `stop` (a turn's end, or a compaction) and `end` may ask for a `collect`,
   * which captures and distils. `before-tool` may refuse the call or give context, `stop` may refuse the turn's work,
   * and `after-tool` and `subagent` may give context. `unreadable` only logs that a host's payload made no sense.
   */
  kind: "start" | "prompt" | "before-tool" | "after-tool" | "subagent" | "stop" | "end" | "collect" | "unreadable";
  agent?: Agent | undefined;
  session?: string | undefined;
  /** Why it starts, such as `startup`, `resume`, `compact` or `clear`. `compact` also marks the `stop` before a compaction. */
  source?: string | undefined;
  /** What the start would give comes with the first prompt after it. */
  defersStart?: boolean | undefined;
  /** What a tool call would give comes with `after-tool`. */
  defersToolContext?: boolean | undefined;
  /** The subagent that it happens in, which has a context of its own. */
  subagent?: string | undefined;
  /** It is not known which instruction files this form of the host loads, so no rule is held back. */
  isUntried?: boolean | undefined;
  /** What relative paths start from. Default: the project. */
  cwd?: string | undefined;
  prompt?: string | undefined;
  /** Another agent wrote the prompt, on a host that gives a subagent no id. */
  isDelegated?: boolean | undefined;
  /** This `stop` may not ask for one more turn: a hook has asked already, or the turn was broken off. */
  isFinal?: boolean | undefined;
  tool?: ToolCall | undefined;
  /** The file that holds the session's transcript. */
  transcript?: string | undefined;
  /** For `collect`: a root that outlasts this worktree and this branch. */
  root?: string | undefined;
  /** This `collect` asks no model. One spends the user's quota, so it waits for the session's end. */
  rules?: boolean | undefined;
}

export interface ToolCall {
  /** A shell line. */
  command?: string | undefined;
  /** Where the line starts, if not in the session's folder. */
  folder?: string | undefined;
  isPowerShell?: boolean | undefined;
  read?: string[];
  /** Beside a `command` they only bring rules, since guards read the line itself. */
  edits?: FileEdit[];
  /** It runs a subagent whose own calls look like the session's. */
  isDelegation?: boolean;
}

export interface FileEdit {
  path: string;
  /** The text that goes in, and what it replaces. Without `before`, `after` is the whole file. */
  after: string;
  before?: string | undefined;
  /** Every `before` in the file is replaced. */
  isEverywhere?: boolean | undefined;
}

export interface HookResult {
  /** What to tell the agent. Empty when there is nothing. */
  context: string;
  /** A line for the user alone, where the host can show one. */
  notice?: string;
  /** Why a guard refuses the tool call. At a `stop`, the findings for which the agent gets one more turn. */
  refusal?: string;
  /** An event to pass to `hook` where nobody waits for it. */
  collect?: SessionEvent;
}

export const NOTHING: HookResult = { context: "" };
