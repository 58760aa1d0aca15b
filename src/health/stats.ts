import { ringOf } from "../read/load/told.js";
import { DURABLE_LAYERS } from "../store/layout.js";
import { activeMemories, type Memory, textOf } from "../store/memory/memory.js";
import { readView, skippedWarnings } from "../store/memory/read.js";
import { readUsage } from "../store/private/hook-log.js";
import type { Root } from "../store/root.js";
import type { View } from "../store/view.js";
import { dayOption, localDay } from "../text/dates.js";
import { wholeNumber } from "../text/errors.js";
import { describeRepeated, type Repeated } from "./repeated.js";
import { type FolderUse, replayCommits } from "./replay.js";
import type { StatusProblem } from "./result.js";
import { findProblems } from "./status.js";

export const USUAL_COMMITS = 100;
/** With less to go by, a memory that nothing brought may only be waiting for its day. */
const ENOUGH = { sessions: 10, commits: 20 };

export interface StatsOptions {
  /** Count the sessions from this day on. */
  since?: string;
  /** How many of the last commits to replay. Default: 100. */
  commits?: number;
}

export interface MemoryUse {
  id: string;
  /** How often a session got it, and by which triggers. `host`: from the host's own rule files. */
  given: number;
  triggers: Record<string, number>;
  /** How often its guard refused a call. */
  blocked: number;
  /** The sessions in which the user had to say it again. */
  repeated: number;
  /** The replayed commits whose files would have brought it. */
  commits: number;
}

export interface StatsResult {
  /** The sessions of this user that were counted, and the commits that were replayed. */
  sessions: number;
  commits: number;
  /** Every active team memory, the most given first. */
  memories: MemoryUse[];
  folders: FolderUse[];
  repeats: Repeated[];
  /** The memories that no session and no commit brought. They are for a person to retire. */
  unused: string[];
  /** The same list as `status` has. */
  problems: StatusProblem[];
  warnings: string[];
}

export async function stats(view: View, { since, commits = USUAL_COMMITS }: StatsOptions): Promise<StatsResult> {
  const { memories, problems } = readView(view, DURABLE_LAYERS);
  const counted = countUse(
    view,
    activeMemories(memories),
    wholeNumber("number of commits", commits, 0),
    since === undefined ? "" : dayOption("--since", since),
  );
  return {
    ...counted,
    problems: (await findProblems(view, { withPrivate: true })).problems,
    warnings: [...skippedWarnings(problems), ...view.warnings],
  };
}

/** With no `since`, nothing private is read. */
export function countUse(
  root: Root,
  active: readonly Memory[],
  most: number,
  since: string | undefined,
): Omit<StatsResult, "problems" | "warnings"> {
  const { commits, byMemory, folders } = replayCommits(root, active, most);
  const read = <Name extends "uses" | "repeats">(name: Name): ReturnType<typeof readUsage<Name>> =>
    since === undefined ? [] : readUsage(root, name).filter(({ at }) => localDay(new Date(at)) >= since);
  const uses = read("uses");
  const counts = new Map(
    active.map(({ id }): [string, MemoryUse] => [
      id,
      { id, given: 0, triggers: {}, blocked: 0, repeated: 0, commits: byMemory.get(id) ?? 0 },
    ]),
  );
  function add(id: string, field: "given" | "blocked" | "repeated", trigger?: string): void {
    const use = counts.get(id);
    if (!use) return;
    use[field] += 1;
    if (trigger) use.triggers[trigger] = (use.triggers[trigger] ?? 0) + 1;
  }
  for (const { given, blocked = [] } of uses) {
    for (const [id, trigger] of Object.entries(given ?? {})) add(id, "given", trigger);
    for (const id of [blocked].flat()) add(id, "blocked");
  }
  for (const { id } of read("repeats")) add(id, "repeated");

  const lastUses = [...new Map(uses.map(({ session, at }) => [session, at])).values()].sort();
  const enoughSince = lastUses.at(-ENOUGH.sessions)?.slice(0, 10) ?? "";
  const isUnused = (memory: Memory): boolean => {
    const { given = 0, commits: replayed = 0 } = counts.get(memory.id) ?? {};
    // Commits show nothing of commands or prompts, so without a session only paths can be judged.
    const isKnown =
      textOf(memory.fields.created) < enoughSince || (memory.paths.length > 0 && commits >= ENOUGH.commits);
    return isKnown && given + replayed === 0 && ringOf(memory) === 1 && !memory.guard && !memory.origin;
  };
  return {
    sessions: lastUses.length,
    commits,
    memories: [...counts.values()].sort(
      (first, second) => second.given - first.given || second.commits - first.commits,
    ),
    folders,
    repeats: since === undefined ? [] : describeRepeated(root).filter(({ id }) => counts.has(id)),
    unused: active.filter(isUnused).map(({ id }) => id),
  };
}
