import type { Delivery, Outcome } from "../review/inbox/deliver.js";
import type { DurableLayer } from "../store/layout.js";
import type { Relation } from "../store/memory/entity.js";
import type { Guard } from "../store/memory/memory.js";
import type { Proposal } from "../store/private/candidate.js";
import type { Root } from "../store/root.js";

/** A job that needs understanding. The user's agent or a configured model does it, one brief at a time. */
export interface Task<Ticket = unknown> {
  /** The command that runs it. */
  name: string;
  /** A file of the package, such as `templates/distill-prompt.md`. */
  instruction: string;
  /** Its material is the working tree's memories, which `trust: reviewed` may keep from agents. */
  showsWorkingTree?: boolean;
  /** The fields that a configured model is asked for, beside `summary`, `why` and `quote`. An agent may give any. */
  fields: ReadonlyArray<keyof Item | "sessions">;
  /** The next part of the work, in about so many bytes, or undefined when nothing is due. It writes nothing. */
  next(root: Root, bytes: number): Promise<Portion<Ticket> | undefined>;
  /** One result for each of the answer's candidates, in order. They fit the schema, and are redacted. */
  check(root: Root, ticket: Ticket, answer: Answer): Promise<Checked[]>;
  /** Records that the brief is answered, once the proposals are in the inbox. A mended answer calls it again. It may give warnings. */
  done(root: Root, ticket: Ticket, answer: Answer): Promise<void> | Promise<string[]>;
  /** What the task does with no agent. It also runs after a configured model, so that nothing depends on one. */
  fallback?(root: Root, options: TaskOptions): Promise<Delivery>;
}

export interface Portion<Ticket> {
  material: string;
  /** Plain JSON that says what the material was. It is stored under the brief's id. */
  ticket: Ticket;
  /** How much is left for later briefs, in the task's own unit. */
  remaining: number;
}

/** A proposal with remarks for the receipt, the reason why the item is dropped, or what the task did with it itself. */
export type Checked =
  (Proposal & { notes?: string[]; isOnlyGuard?: boolean }) | string | Pick<Outcome, "outcome" | "reason">;

export interface TaskOptions {
  /** Give the next brief, for any agent to answer. */
  brief?: boolean;
  /** An agent's list: a file, `-` for standard input, or the list itself. */
  candidates?: string | readonly Item[] | Partial<Answer>;
  /** The id of the brief that `candidates` answers. Each candidate then needs a `quote` from it. */
  answers?: string;
  /** Ask no model, even though one is set. */
  rules?: boolean;
  /** Nobody will see the result, as in a hook: its candidates do not count as shown, and `model.dailyRequests` applies. */
  background?: boolean;
  /** The host that ran the session, which `model.command: auto` stands for. */
  agent?: string | undefined;
  dryRun?: boolean;
}

export interface Brief {
  /** For `answers`. Null when nothing is due. */
  id: string | null;
  task: string;
  /** The instruction, the material, and how to answer. */
  text: string;
  remaining: number;
}

/** The inbox, and what became of each item. */
export interface Receipt extends Delivery {
  outcomes: Outcome[];
  /** The task whose brief was answered, or null for a plain list. */
  task: string | null;
  /** Whether that task has another brief. */
  hasMore: boolean;
}

/** One candidate, as an agent or a model gives it. candidate.schema.json checks it. */
export interface Item {
  summary: string;
  why: string;
  /** The words that back it. They stay private. */
  quote?: string;
  title?: string;
  body?: string;
  type?: string;
  layer?: DurableLayer | "personal";
  /** `personal` keeps it out of the team's memory. */
  audience?: "team" | "personal";
  /** An agent, or `all`. */
  applies_to?: string;
  tags?: string[];
  paths?: string[];
  /** The first words of the shell commands that it concerns. */
  commands?: string[];
  /** Code that it rests on: `file`, `file#symbol` or `file:10-20`. */
  cites?: string[];
  guard?: Guard;
  expires?: string;
  /** The ids of the memories that it replaces. */
  supersedes?: string[];
  /** The id of the memory or candidate that says it already. */
  repeats?: string;
  category?: string;
  aliases?: string[];
  /** Each as `key=value`. The reader takes a map too. */
  attributes?: string[];
  relations?: Relation[];
  /** A personal preference's key in the persona. */
  key?: string;
  /** The ids that a scenario or crystal sums up. */
  members?: string[];
  /** The numbers of an import brief's passages, such as `4-6,9`. */
  passages?: string[];
  evidence?: string[];
  confidence?: number;
  importance?: number;
}

export interface Answer {
  candidates: Item[];
  sessions: Array<{ session: string; summary: string }>;
}
