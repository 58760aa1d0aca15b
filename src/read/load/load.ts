import { readFileSync } from "node:fs";
import { keepEnds } from "../../search/query.js";
import { AGENTS, TRACKED_LAYERS } from "../../store/layout.js";
import { type Memory, statusAmong } from "../../store/memory/memory.js";
import { readView } from "../../store/memory/read.js";
import { type Candidate, isForTeam } from "../../store/private/candidate.js";
import { Cursors } from "../../store/private/cursors.js";
import { listSessions, readTurns } from "../../store/private/evidence.js";
import { Inbox } from "../../store/private/inbox.js";
import { type Root, toProjectPath } from "../../store/root.js";
import type { View } from "../../store/view.js";
import { oneOf, wholeNumber } from "../../text/errors.js";
import { count } from "../../text/lines.js";
import { asList, type List } from "../../text/list.js";
import { type Fitted, fitItems, type Item, type Size } from "./item.js";
import { markReviewed } from "./marks.js";
import { filesOfLine } from "./named-files.js";
import { ringZeroLimit } from "./ring-zero.js";
import { type Request, selectItems } from "./select.js";
import { ringOf } from "./told.js";
import { isForAgent, type Trigger } from "./triggers.js";
import { readWaiting, waitingItems } from "./waiting.js";

export interface LoadResult {
  text: string;
  /** An estimate. */
  tokens: number;
  /** `brief` marks an item of which only the summary fitted; `origin` one from a read-only root; `stale` one whose cited code is gone or changed. */
  items: Array<{
    id: string;
    path: string;
    origin?: string;
    ring: number;
    reviewed: boolean;
    brief: boolean;
    trigger?: Trigger;
    stale: boolean;
  }>;
  /** Only with the option `explain`: every memory, with the reason why it was or was not given. */
  explanation?: Array<{ id: string; given: boolean; reason: string }>;
  omitted: Array<{ id: string; reason: string }>;
  warnings: string[];
}

export function toLoadResult(
  { text, tokens, included, dropped }: Fitted,
  omitted: LoadResult["omitted"],
  warnings: string[],
): LoadResult {
  const overBudget = `${count(dropped.length, "item")} did not fit the budget; --json names them all.`;
  return {
    text,
    tokens,
    items: included.map(({ id, path, origin, ring, reviewed, isBrief, trigger, stale = false }) => ({
      id,
      path,
      ...(origin && { origin }),
      ring,
      reviewed,
      brief: isBrief,
      ...(trigger && { trigger }),
      stale,
    })),
    omitted: [...dropped.map(({ id }) => ({ id, reason: "over the budget" })), ...omitted],
    warnings: dropped.length > 0 ? [...warnings, overBudget] : warnings,
  };
}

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

/** `withWaiting` adds the user's own waiting lessons, which no check of the team's memory may count. */
export async function load(view: View, options: LoadOptions, withWaiting = false): Promise<LoadResult> {
  const notices: string[] = [];
  const request = await toRequest(view, options, notices);
  const limits = toLimits(view, request.ring, options);
  const { items, omitted, warnings } = await selectItems(view, request);
  const current = request.ring < 2 ? items : screenPast(view, items);
  const lessons = withWaiting ? (await readWaiting(view, notices)).lessons : [];
  const own = waitingItems(view, lessons, {
    agent: request.agent,
    moment: request.ring > 0 ? request : undefined,
    isStart: true,
  });
  const fitted = fitItems([...markReviewed(view, current), ...own], ...limits);
  const result = toLoadResult(fitted, omitted, [...warnings, ...notices, ...view.warnings]);
  if (!options.explain) return result;
  return { ...result, explanation: explain(view, request, result) };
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
    // A caller with no hooks asks only once, before its work, so a path counts as an edit.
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

function screenPast(root: Root, items: readonly Item[]): Item[] {
  const box = new Inbox(root);
  const withheld = findWithheld(root, box);
  // A session page repeats the notes that it names.
  const repeatsOne = ({ ring, full }: Item): boolean =>
    ring === 2 && [...withheld].some((id) => full.includes(`(${id})`));
  return applyVerdicts(items, box).filter((item) => !withheld.has(item.id) && !repeatsOne(item));
}

/** What no agent gets without `personal.share`: the turns that were judged personal, their replies, and the notes that quote one. */
export function findWithheld(root: Root, box: Inbox = new Inbox(root)): Set<string> {
  if (root.settings["personal.share"] || box.candidates.every(isForTeam)) return new Set();
  const ids = turnsBehind(box, (candidate) => !isForTeam(candidate));
  // What an agent proposes during a session names no turn, so its quote has to find it.
  const quotes = box.candidates.flatMap((one) => (!isForTeam(one) && one.sightings.length === 0 && one.quote) || []);
  const judged = [...ids];
  for (const { session, file } of listSessions(root)) {
    const bytes = quotes.length > 0 ? readFileSync(file) : undefined;
    const isQuoted = quotes.some((quote) => bytes?.includes(JSON.stringify(quote).slice(1, -1)));
    if (!isQuoted && !judged.some((turn) => turn.startsWith(`${session}#`))) continue;
    let isWithheld = false;
    for (const { id, role, text } of readTurns(file)) {
      if (role === "user") isWithheld = quotes.some((quote) => text.includes(quote));
      isWithheld ||= ids.has(`${session}#${id}`);
      if (isWithheld) ids.add(`${session}#${id}`);
    }
  }
  for (const { session, parts } of new Cursors(root).notes().values())
    for (const { id, days } of parts.filter(({ turn }) => ids.has(`${session}#${turn}`)))
      for (const note of [id, ...Object.keys(days).map((day) => `daily-${day}`)]) ids.add(note);
  return ids;
}

const REJECTED = " (a statement here was rejected in review)";

/** A turn holds a statement as it was made, so it says when the user has rejected that since. */
export function applyVerdicts(items: readonly Item[], box: Inbox): Item[] {
  const rejected = turnsBehind(box, ({ state }) => state === "rejected");
  return items.map((item) =>
    rejected.has(item.id) ? { ...item, full: item.full + REJECTED, brief: item.brief + REJECTED } : item,
  );
}

/** The ids of the turns in which these candidates were sighted. */
function turnsBehind({ candidates }: Inbox, test: (candidate: Candidate) => boolean): Set<string> {
  return new Set(
    candidates.filter(test).flatMap(({ sightings }) => sightings.map(({ session, turn }) => `${session}#${turn}`)),
  );
}

type Explanation = NonNullable<LoadResult["explanation"]>;

const GIVEN_BECAUSE: Record<Trigger, (memory: Memory) => string> = {
  always: () => "it is in Ring 0",
  path: ({ paths }) => `a file is within its paths (${paths.join(" ")})`,
  cite: () => "it cites a file in hand",
  command: ({ commands }) => `the command is one of its commands (${commands.join(", ")})`,
  edit: ({ commands }) => `rules on finishing work (${commands.join(", ")}) come at the first edit`,
  words: () => "it shares specific words with the task",
};

/** Why each tracked memory was or was not given: those that were come first. */
function explain(view: View, request: Request, { items, omitted }: LoadResult): Explanation {
  const { memories } = readView(view, TRACKED_LAYERS);
  const statusOf = statusAmong(memories);
  const given = new Map(items.map((item) => [item.id, item]));
  const leftOut = new Map(omitted.map(({ id, reason }) => [id, reason]));
  const reasonFor = (memory: Memory): string => {
    const item = given.get(memory.id);
    if (item) return item.trigger ? GIVEN_BECAUSE[item.trigger](memory) : `it is among the newest of ring ${item.ring}`;
    const status = statusOf(memory);
    return status === "active" ? (leftOut.get(memory.id) ?? whyNot(memory, request)) : `it is ${status}`;
  };
  const lines = memories.map((memory) => ({ id: memory.id, given: given.has(memory.id), reason: reasonFor(memory) }));
  return lines.sort((first, second) => Number(second.given) - Number(first.given));
}

function whyNot(memory: Memory, { agent, ring, task, files, commands = [] }: Request): string {
  if (!isForAgent(memory, agent)) return `it is for ${memory.appliesTo.join(", ")} only`;
  if (ringOf(memory) > ring) return `it is in ring ${ringOf(memory)}, and this load ends at ring ${ring}`;
  const isScoped = memory.paths.length > 0;
  const reasons = [
    isScoped && `no file in hand is within its paths (${memory.paths.join(" ")})`,
    memory.commands.length > 0 && `no command starts with ${memory.commands.join(" or ")}`,
    !isScoped && files.length > 0 && "it has no paths and cites none of these files",
    memory.commands.length === 0 && commands.length > 0 && "it has no commands",
    task !== "" && !(isScoped && files.length > 0) && "it shares too few specific words with the task",
  ];
  return reasons.filter(Boolean).join("; ") || "no task, path or command was given";
}
