import type { Size } from "../read/load/item.js";
import type { HostConnection } from "../setup/connect/commands.js";
import { AGENTS, type Agent, type Layer } from "../store/layout.js";
import type { HookFailure, HookRun } from "../store/private/hook-log.js";
import type { Root } from "../store/root.js";
import { isSwitchedOn, SWITCHES, type Switch } from "../store/settings/definitions.js";

export interface RingZeroUse extends Size {
  /** `all`, or an agent that has rules of its own. */
  agent: string;
  budget: Size;
  /** The ids of the items that do not fit. */
  omitted: string[];
}

export interface HostStatus extends HostConnection {
  lastRun: HookRun | null;
}

/** The latest of some failures that are alike. */
export interface FoldedFailure extends HookFailure {
  times: number;
}

export interface FileNotice {
  /** Relative to the root. */
  path: string;
  message: string;
}

export const PROBLEM_KINDS = [
  "settings",
  "unchecked",
  "connection",
  "hook",
  "unreadable",
  "invalid",
  "guard",
  "inbox",
  "drift",
  "repeated",
  "left-behind",
  "guessed",
  "ring-zero",
  "stale",
  "stale-mention",
  "dead-glob",
  "overdue",
] as const;

export interface StatusProblem {
  kind: (typeof PROBLEM_KINDS)[number];
  /** The memory that it concerns, if it is one. */
  id?: string | undefined;
  /** The file that it lies in, relative to the root. */
  path?: string | undefined;
  message: string;
  /** The shell line that mends it, from the project's top. `<…>` is to be filled in. */
  fix: string;
}

export interface StatusOptions {
  /** Only the team's problems: none that comes from this user's settings, hooks, inbox or sessions. */
  team?: boolean;
  /** First forget the hook failures so far. */
  dismiss?: boolean;
}

export interface StatusResult {
  /** There are no problems. Candidates and branches that wait are not problems. */
  ok: boolean;
  /** Active memories in each layer; for `evidence`, captured sessions. */
  layers: Record<Layer, number>;
  /** The folder that holds `memory-sidecar/` and `personal_memory/`. */
  privateDir: string;
  /** Drafts, and superseded, deprecated or expired memories. */
  inactive: number;
  ringZero: RingZeroUse[];
  /** The ids of the candidates that wait for review. */
  waiting: string[];
  /** Your promotions that have not reached the base. */
  branches: string[];
  /** Memories whose cited code has changed or is gone. */
  stale: FileNotice[];
  /** Memories that are due for review, or have expired. */
  overdue: FileNotice[];
  /** The ids of the memories whose triggers an earlier import guessed, and that nobody has confirmed. */
  guessed: string[];
  unreadable: FileNotice[];
  switches: Switches;
  /** How many active memories have a guard, and whether this user lets guards act in sessions. */
  guards: { count: number; enabled: boolean };
  hosts: HostStatus[];
  /** Whether this user has set a model, which reads the captured sessions. */
  hasModel: boolean;
  /** The hook failures of the last seven days, newest first. */
  failures: FoldedFailure[];
  problems: StatusProblem[];
}

/** What holds in general (`all`) and for each agent, once every source of settings is counted. */
export type Switches = Record<"all" | Agent, Record<Switch, boolean>>;

export function readSwitches(root: Root): Switches {
  const entries = [undefined, ...AGENTS].map((agent) => [
    agent ?? "all",
    Object.fromEntries(SWITCHES.map((name) => [name, isSwitchedOn(root, name, agent)])),
  ]);
  return Object.fromEntries(entries);
}
