import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ActiveGuard } from "../check/guards/guards.js";
import type { LineBreach } from "../check/guards/judge.js";
import { addedLines, guardsContent, toText } from "../check/guards/lines.js";
import type { HookResult, SessionEvent } from "../hosts/event.js";
import { coversAny } from "../read/load/triggers.js";
import { noteFailure, noteUsage, readRecords } from "../store/private/hook-log.js";
import { PRIVATE_FILE_MODE, preparePrivateFile } from "../store/private/places.js";
import type { Root } from "../store/root.js";
import { shortHash } from "../text/hash.js";
import { CONTEXT_BEGIN, CONTEXT_END, defuse, shorten } from "../text/lines.js";
import { asList, groupBy } from "../text/list.js";
import { DeliveryLog, sessionPath } from "./delivery-log.js";
import { findTurnChanges, type Snapshot, type TurnChange, takeSnapshot } from "./turn-changes.js";

interface Baseline extends Snapshot {
  project: string;
  /** The agent has been sent back, so the next stop ends the turn whatever the host's flags say. */
  isSentBack: boolean;
}

const HEADING = "memrepo checked this turn's changes against the project's rules. This is not from the user.";
const ADVICE = "Mend these now, or tell the user why not. You will not be asked again.";
/** Hosts give the hook 10 seconds, and cut a reply at about 10,000 bytes. */
const [LIMIT_MS, MOST_RULES, MOST_PLACES] = [6000, 5, 5];

/** A start or a prompt notes how the working tree stands. A stop judges what has changed since, and notes it anew. */
export async function checkTurn(root: Root, event: SessionEvent, guards: ActiveGuard[]): Promise<Partial<HookResult>> {
  const { kind, prompt = "" } = event;
  // Some hosts pass our findings to the prompt hook, which begins no new turn.
  if (kind === "prompt" && prompt.includes(HEADING) && prompt.trimEnd().endsWith(CONTEXT_END)) return {};
  const path = `${sessionPath(event)}.turn.json`;
  const start = readRecords<Baseline>(root, path).find(
    ({ project, dirty }) => project === root.project && Array.isArray(dirty),
  );
  const end = takeSnapshot(root.project, start);
  const isDue = kind === "stop" && !event.isFinal && !start?.isSentBack;
  const { breaches = [], failures = [] } = isDue ? await judgeTurn(root, event, guards, start, end) : {};
  const isSentBack = kind === "stop" && !event.isFinal && (!isDue || breaches.length > 0);
  const next: Baseline = { ...end, project: root.project, isSentBack };
  writeFileSync(preparePrivateFile(root, path), JSON.stringify(next), { mode: PRIVATE_FILE_MODE });

  for (const failure of failures) await noteFailure(root, event, failure);
  if (breaches.length === 0) return failures.length > 0 ? { notice: `memrepo: ${failures.join(" ")}` } : {};
  noteUsage(root, "uses", { session: event.session ?? "", blocked: asList(breaches.map(({ by }) => by.id)) });
  const rules = [...groupBy(breaches, ({ by }) => by)].map(describeRule);
  const lines = [HEADING, ...rules, ...failures.slice(0, MOST_RULES), ADVICE];
  return { refusal: [CONTEXT_BEGIN, ...lines.map(defuse), CONTEXT_END].join("\n") };
}

async function judgeTurn(
  root: Root,
  event: SessionEvent,
  guards: readonly ActiveGuard[],
  start: Snapshot | undefined,
  end: Snapshot,
): Promise<{ breaches?: LineBreach[]; failures?: string[] }> {
  if (!start) return { failures: ["No guard checked this turn: its start was not noted. The next turn is checked."] };
  const changes = findTurnChanges(root.project, start, end);
  const guarded = changes.filter(({ path }) => guards.some((by) => guardsContent(by, root, path)));
  const deleted = guards.flatMap((by) => findDeleted(root, by, changes));
  if (guarded.length + deleted.length === 0) return {};
  const known = guarded.filter(({ before }) => before !== undefined);
  const unknown = guarded.flatMap(({ path, before }) => (before === undefined ? path : [])).join(", ");
  // Any changed file, an unfinished one too, may be the one that a `with` guard asks for.
  const others = [...changes.map(({ path }) => path), ...end.dirty.map(([path]) => path)];
  const whole = [...known, ...others.map((path) => ({ path, after: undefined }))];
  const { judgeChanges } = await import("../check/guards/judge.js");
  const verdict = judgeChanges(root, guards, whole, { isWhole: true, limitMs: LIMIT_MS });
  const failures = verdict.failures.map(({ message }) => message);
  if (unknown) failures.push(`No guard checked ${shorten(unknown, 300)}: too much was uncommitted to note its lines.`);
  const breaches = [...deleted, ...verdict.breaches.filter(({ change }) => known.some((own) => own === change))];
  return { failures, breaches: breaches.length > 0 ? claimNew(new DeliveryLog(root, event), breaches, start) : [] };
}

/** A generator may remove some of its files as it writes others, so a deletion counts only when nothing was written. */
function findDeleted({ project }: Root, by: ActiveGuard, changes: readonly TurnChange[]): LineBreach[] {
  const own = changes.filter(({ path }) => coversAny(by.guard.edit ?? [], [path]));
  if (own.some(({ path }) => existsSync(join(project, path)))) return [];
  return own.map((change) => ({
    by,
    kind: "edit",
    change,
    path: change.path,
    line: 1,
    column: 1,
    text: "It was deleted.",
  }));
}

/** A finding is told once, even by two hooks that fire together. Only a line that is written anew is told again. */
function claimNew(log: DeliveryLog, breaches: readonly LineBreach[], start: Snapshot): LineBreach[] {
  const written = new Map(
    [...new Set(breaches.map(({ change }) => change))].map((change) => [
      change,
      new Set(addedLines(String(change.before), toText(change.after)).map(({ line }) => line)),
    ]),
  );
  const keys = breaches.map(({ by, kind, change, path, line, text }) => {
    const key = `:turn-${shortHash([by.id, path, text].join("\0"), 12)}`;
    return kind !== "with" && written.get(change)?.has(line) ? [`${key}-${start.at}`, key] : [key];
  });
  const told = log.claim(asList(keys.flat()), []);
  return breaches.filter((_, at) => !told?.has(keys[at]?.[0] ?? ""));
}

/** Beyond the first few, a rule has only its sentence and its first place. */
function describeRule([{ id, summary, why }, breaches]: [ActiveGuard, LineBreach[]], at: number): string {
  const shown = breaches.slice(0, at < MOST_RULES ? MOST_PLACES : 1);
  return [
    `Rule ${id}: ${summary}${why && at < MOST_RULES ? ` Why: ${why}` : ""}`,
    ...shown.map(({ path, line, text }) => `- ${path}:${line}: ${shorten(text, 120)}`),
    ...(breaches.length > shown.length ? [`- ${breaches.length - shown.length} more: run "memrepo check".`] : []),
  ].join("\n");
}
