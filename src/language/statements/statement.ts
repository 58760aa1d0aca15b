/** Something a human said that is worth keeping after the session ends. */
export interface Statement {
  /** Stands alone as a memory summary: no lead-in, one-off request or question; keeps reasons, names and values. */
  text: string;
  type: "principle" | "preference" | "procedure" | "decision" | "fact" | "learning";
  /** `personal` whenever there is doubt. */
  audience: "team" | "personal";
  /** The human explicitly stated a general rule ("always", "from now on") that applies to nearly any task. */
  isStandingRule: boolean;
  /** claude-code, codex, gemini-cli, cursor or copilot, when it is about one runtime's quirk. */
  agent?: string;
  /** 0 to 1. */
  confidence: number;
  /** 0 to 1. */
  importance: number;
  /** The tools, identifiers and proper names in it; often none. */
  tags: string[];
  /** The reason that the human gave; empty when there was none. */
  why: string;
  turnId: string;
  /** The human's exact words. */
  quote: string;
}
