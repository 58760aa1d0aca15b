import type { Agent } from "../../store/layout.js";

/** A moment in an agent's session, in no host's terms. */
export interface SessionEvent {
  /**
   * `start` and `prompt` may give context. `stop` (a turn's end, or a compaction) and `end` may ask for a `collect`,
   * which captures and distils. `unreadable` only logs that a host's payload made no sense.
   */
  kind: "start" | "prompt" | "stop" | "end" | "collect" | "unreadable";
  agent?: Agent | undefined;
  session?: string | undefined;
  /** Why it starts, such as `startup`, `resume`, `compact` or `clear`. */
  source?: string | undefined;
  /** What the start would give comes with the first prompt after it. */
  defersStart?: boolean | undefined;
  prompt?: string | undefined;
  /** The file that holds the session's transcript. */
  transcript?: string | undefined;
  /** This `collect` asks no model. One spends the user's quota, so it waits for the session's end. */
  rules?: boolean | undefined;
}

export interface HookResult {
  /** What to tell the agent. Empty when there is nothing. */
  context: string;
  /** An event to pass to `hook` where nobody waits for it. */
  collect?: SessionEvent;
}
