// The page runs this file in a browser, so nothing that it imports may need Node.
import type { Facts } from "../../search/search-index.js";
import { INSTRUCTIONS, rankOf } from "../../store/layout.js";
import { isDigest } from "../../store/memory/digest.js";
import { byCodeUnit } from "../../text/lines.js";
import { ANY_AGENT, coversAny, findTrigger, isForAgent, type Moment, type Trigger, type Triggers } from "./triggers.js";

/** An active memory, or a section of an instruction file, as plain data. */
export interface Rule
  extends Triggers,
    Pick<Facts, "id" | "path" | "layer" | "origin" | "ring" | "appliesTo" | "importance" | "order"> {
  /** The agents whose start has room for this lesson. */
  startsFor?: string[] | undefined;
  /** The files in which its guard refuses any edit. */
  forbids?: string[] | undefined;
  /** The ids of the memories that say the same as this section. It is left out where one of them is told. */
  copies?: string[] | undefined;
}

export interface Occasion extends Moment {
  /** Undefined for an agent that memrepo does not know, and `ANY_AGENT` for what at least one is told. */
  agent: string | undefined;
  /** The ring whose triggers count. Default: 1. */
  ring?: number;
  /** What did not fit an earlier reply, with what brought it then. */
  owed?: ReadonlyMap<string, Trigger>;
}

export type Why = Trigger | "instructions" | "start" | "guard";

/** Each reason with its place in a session, and its words for a person. */
export const REASONS: Record<Why, [stage: number, words: string]> = {
  instructions: [0, "an instruction file"],
  always: [1, "always"],
  start: [2, "at the start"],
  words: [3, "for the task's words"],
  path: [4, "for this file"],
  cite: [4, "cites this file"],
  command: [4, "for this command"],
  edit: [5, "at the first edit"],
  guard: [6, "refuses an edit here"],
};

/** What an agent is told by the time that it has these files and commands in hand, in the order in which it comes. */
export function whatIsTold<Given extends Rule>(
  rules: readonly Given[],
  occasion: Occasion,
): Array<{ rule: Given; why: Why }> {
  // A host loads a folder's instruction file only when the agent gets there.
  const stageOf = ({ rule, why }: { rule: Rule; why: Why }): number =>
    why === "instructions" && rule.paths?.length ? REASONS.path[0] - 0.5 : REASONS[why][0];
  const told = rules.flatMap((rule) => {
    const why = whyTold(rule, occasion);
    return why ? { rule, why } : [];
  });
  return told
    .filter(({ rule: { copies } }) => !copies || !told.some(({ rule }) => copies.includes(rule.id)))
    .sort((first, second) => stageOf(first) - stageOf(second) || byPriority(first.rule, second.rule));
}

function whyTold(rule: Rule, occasion: Occasion): Why | undefined {
  const { agent, files, isEdit, owed, ring = 1 } = occasion;
  if (!isForAgent(rule, agent)) return undefined;
  if (rule.layer === INSTRUCTIONS)
    return !rule.ring && (!rule.paths?.length || coversAny(rule.paths, files)) ? "instructions" : undefined;
  if (ringOf(rule) === 0) return "always";
  const trigger = ringOf(rule) === ring ? (owed?.get(rule.id) ?? findTrigger(rule, occasion)) : undefined;
  if (trigger) return trigger;
  if (rule.startsFor?.some((each) => agent === ANY_AGENT || each === agent)) return "start";
  return isEdit && rule.forbids && coversAny(rule.forbids, files) ? "guard" : undefined;
}

const HOME_RINGS: Partial<Record<Facts["layer"], number>> = { core: 0, platform: 0, learnings: 1 };

/** The ring of an active memory. Its own `ring` field can only move it outwards. */
export function ringOf({ layer, ring }: Pick<Facts, "layer" | "ring">): number {
  return Math.max(HOME_RINGS[layer] ?? 2, Math.min(Math.trunc(ring ?? 0), 3));
}

type Reach = Pick<Facts, "layer" | "ring" | "type" | "paths" | "commands">;

/** What a session's start tells of, after Ring 0. */
export function isLesson(memory: Reach): boolean {
  return ringOf(memory) === 1 && memory.type !== "entity" && !isDigest(memory);
}

/** When a memory or a candidate arrives, in a reviewer's words. */
export function describeReach(memory: Reach): string {
  const [ring, triggers] = [ringOf(memory), [...(memory.paths ?? []), ...(memory.commands ?? [])].join(", ")];
  if (memory.layer === "personal" && memory.type === "persona") return "at your starts, with personal.share";
  if (ring !== 1) return ring === 0 ? "always" : "on request";
  if (!isLesson(memory)) return triggers ? `for ${triggers}` : "when a prompt is about it";
  return triggers ? `at the start, and in full for ${triggers}` : "at every start";
}

/** The project's own first, then the most important, then as their sources had them. No date counts, so that confirming a rule does not reorder the text and spoil prompt caches. */
export function byPriority(first: Rule, second: Rule): number {
  return (
    rankOf(first.origin) - rankOf(second.origin) ||
    (second.importance ?? 0.5) - (first.importance ?? 0.5) ||
    byCodeUnit(first.order ?? "", second.order ?? "") ||
    byCodeUnit(first.path, second.path)
  );
}
