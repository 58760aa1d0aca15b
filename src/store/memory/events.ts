import { isDeepStrictEqual } from "node:util";
import { citesOf } from "../cite/citation.js";
import { listOf, type Memory } from "./memory.js";

export type Action = "added" | "changed" | "moved" | "revalidated" | "superseded" | "retired" | "deleted";

/** What one commit did to one memory. */
export interface MemoryEvent {
  action: Action;
  id: string;
  path: string;
  /** `moved`: its path before. */
  from?: string;
  /** `changed`: the fields that differ, and `body`. */
  fields?: string[];
  /** `superseded`: the id of the memory that replaces it. */
  successor?: string;
  /** What the files say of the cause: the source and evidence, its successor's, or the reason for retiring. */
  why: string[];
}

/** One file before and after a commit. */
export interface Versions {
  before: Memory | undefined;
  after: Memory | undefined;
}

/** Reads events from the files alone, since a squash merge keeps nothing else. */
export function deriveEvents(files: readonly Versions[]): MemoryEvent[] {
  const memories = pairMoves(files);
  const successors = new Map<string, Memory>();
  for (const { before, after } of memories) {
    if (after?.status !== "active" && after?.status !== "superseded") continue;
    const earlier = before?.status === "draft" ? [] : (before?.supersedes ?? []);
    for (const id of after.supersedes) if (!earlier.includes(id)) successors.set(id, after);
  }
  const paths = new Map(memories.map(({ before, after }) => [(after ?? before)?.id, (after ?? before)?.path]));
  const superseded = [...successors].map(
    ([id, by]): MemoryEvent => ({
      action: "superseded",
      id,
      path: paths.get(id) ?? "",
      successor: by.id,
      why: groundsOf(by),
    }),
  );
  const own = memories.flatMap(eventsOf).filter(({ action, id }) => action !== "superseded" || !successors.has(id));
  return [...superseded, ...own];
}

/** A deleted and an added file with one id are one memory, however much else changed. */
function pairMoves(files: readonly Versions[]): Versions[] {
  const deleted = new Map(files.flatMap(({ before, after }) => (before && !after ? [[before.id, before]] : [])));
  const paired = files.map(({ before, after }) => ({ before: before ?? (after && deleted.get(after.id)), after }));
  const kept = new Set(paired.flatMap(({ before, after }) => (after ? [before] : [])));
  return paired.filter(({ before, after }) => after || !kept.has(before));
}

function eventsOf({ before, after }: Versions): MemoryEvent[] {
  if (!after) return before ? [{ action: "deleted", id: before.id, path: before.path, why: [] }] : [];
  const event = (action: Action, more?: Partial<MemoryEvent>): MemoryEvent => ({
    ...{ action, id: after.id, path: after.path, why: [] },
    ...more,
  });
  if (!before) return [event("added", { why: groundsOf(after) })];

  const events: MemoryEvent[] = [];
  const explained = ["last_reviewed"];
  if (before.status !== after.status && (after.status === "deprecated" || after.status === "superseded")) {
    const action = after.status === "deprecated" ? "retired" : "superseded";
    events.push(event(action, { why: listOf(after.fields.retired_reason) }));
    explained.push("status", "retired", "retired_reason");
  }
  if (before.path !== after.path) {
    events.push(event("moved", { from: before.path }));
    explained.push("layer", "scope");
  }
  const differing = differingFields(before, after);
  const isReviewed = differing.includes("last_reviewed");
  const isRehashed = citesOf(before).length > 0 && citesOf(before).length === citesOf(after).length;
  if (isReviewed || isRehashed) explained.push("cites");
  const fields = differing.filter((name) => !explained.includes(name));
  if (fields.length === 0 && (isReviewed || differing.includes("cites"))) events.push(event("revalidated"));
  if (fields.length > 0 || events.length === 0) {
    const earlier = groundsOf(before);
    events.push(event("changed", { fields, why: groundsOf(after).filter((ground) => !earlier.includes(ground)) }));
  }
  return events;
}

function differingFields(before: Memory, after: Memory): string[] {
  const names = Object.keys({ ...before.fields, ...after.fields });
  const differing = names.filter((name) => !isDeepStrictEqual(before.fields[name], after.fields[name]));
  return before.body === after.body ? differing : [...differing, "body"];
}

function groundsOf({ fields }: Memory): string[] {
  return ["source", "evidence"].flatMap((name) => listOf(fields[name]).map((item) => `${name}: ${item}`));
}
