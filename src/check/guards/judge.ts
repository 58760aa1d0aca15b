import { diffArrays } from "diff";
import { coversAny } from "../../read/load/triggers.js";
import { placeOf } from "../../store/instructions/places.js";
import { teamText } from "../../store/instructions/team-text.js";
import type { Root } from "../../store/root.js";
import { runInTime } from "../../text/run-in-time.js";
import type { ActiveGuard } from "./guards.js";
import {
  type AddedLine,
  addedLines,
  guardsSyntax,
  guardsText,
  holdsAll,
  isAllowed,
  isInScope,
  toText,
} from "./lines.js";
import { describeBrokenGuard, findBreach, isExcepted } from "./patterns.js";
import { runSearches, type Search } from "./syntax.js";

/** Keeping time costs more than judging a text of this length. */
const UNTIMED_LENGTH = 50_000;

type Content = Buffer | string | undefined;

export interface Change {
  /** Relative to the project. */
  path: string;
  /** The earlier version, or those of a merge. With none, every line is an added one. */
  before?: Content | Content[];
  /** Undefined for a deleted file. It need not be read where `guardsContent` holds for no guard. */
  after: Content;
}

export interface LineBreach {
  by: ActiveGuard;
  kind: "text" | "syntax" | "with" | "edit";
  /** One of the given changes, since a list of several commits may hold a path twice. */
  change: Change;
  path: string;
  line: number;
  column: number;
  /** The line, or for `with` what is missing. */
  text: string;
}

export interface Verdict {
  breaches: LineBreach[];
  /** The guards that could not be run, each once. */
  failures: Array<{ by: ActiveGuard; path: string; message: string }>;
}

export interface JudgeOptions {
  /** The list is all of one change, so `with` guards run too. */
  isWhole?: boolean;
  /** The time for all guards together. */
  limitMs?: number;
  /** A `text` guard stops at its first breach in a file. */
  isFirstEnough?: boolean;
}

/** Runs the `text`, `syntax` and `with` guards. A call that needs ast-grep starts a process, so give it all changes at once. */
export function judgeChanges(
  root: Root,
  guards: readonly ActiveGuard[],
  changes: Iterable<Change>,
  { isWhole, isFirstEnough = false, limitMs = Number.POSITIVE_INFINITY }: JudgeOptions = {},
): Verdict {
  const deadline = Date.now() + limitMs;
  const list = isWhole ? [...changes] : changes;
  const breaches: LineBreach[][] = [];
  const failures = new Map<ActiveGuard, Verdict["failures"][number]>();
  const searches: Array<Search & { by: ActiveGuard; change: Change }> = [];
  for (const change of list) {
    const { path } = change;
    const applying = guards.filter((by) => guardsText(by, root, path) || guardsSyntax(by, root, path));
    const text = applying.length > 0 ? toText(change.after) : "";
    if (text === "") continue;
    const lowerCase = text.toLowerCase();
    const ofText = applying.filter(({ guard, needs }) => guard.text && holdsAll(lowerCase, needs.text));
    for (const by of ofText) {
      const message = describeBrokenGuard(by.id, by.guard);
      if (message) failures.set(by, { by, path, message });
    }
    const found: LineBreach[] = [];
    const judge = (): boolean => ofText.length === 0 || judgeText(ofText, change, text, found, isFirstEnough);
    const isTimed = Number.isFinite(deadline) && text.length > UNTIMED_LENGTH;
    if (!(isTimed ? runInTime(judge, Math.max(1, deadline - Date.now())) : judge()))
      for (const by of ofText.filter((each) => !isFirstEnough || !found.some((breach) => breach.by === each)))
        failures.set(by, {
          by,
          path,
          message: `The guard of ${by.id} ran out of time on ${path}. Run "memrepo check".`,
        });
    breaches.push(found);
    for (const by of applying)
      if (by.guard.syntax && guardsSyntax(by, root, path) && holdsAll(text, by.needs.syntax))
        searches.push({ by, change, syntax: by.guard.syntax, path, text });
  }

  const added = new Map<Change, AddedLine[]>();
  for (const [at, answer] of runSearches(searches, deadline).entries()) {
    const { by, change, text } = searches[at] as (typeof searches)[number];
    const { path } = change;
    if (typeof answer === "string")
      failures.set(by, { by, path, message: `The syntax guard of ${by.id} could not be run: ${answer}.` });
    if (typeof answer === "string" || answer.length === 0) continue;
    if (!added.has(change)) added.set(change, placeAddedLines(earlierText(change), text));
    const lines = text.split("\n");
    breaches.push(
      answer.flatMap(({ line, column, lastLine }) => {
        const start = { line, text: lines[line - 1] ?? "", above: lines[line - 2] };
        const isNew = added.get(change)?.some((each) => each.line >= line && each.line <= Math.max(line, lastLine));
        const passes = !isNew || isAllowed(by.id, start) || isExcepted(by.guard, start.text);
        return passes ? [] : { by, kind: "syntax", change, path, line, column, text: start.text };
      }),
    );
  }
  if (isWhole) breaches.push(guards.flatMap((by) => judgeWith(root, by, list as Change[])));
  return { breaches: breaches.flat(), failures: [...failures.values()] };
}

/** It adds to `found` as it goes, so that running out of time loses no breach. */
function judgeText(
  guards: readonly ActiveGuard[],
  change: Change,
  text: string,
  found: LineBreach[],
  isFirstEnough: boolean,
): true {
  const open = new Set(guards);
  const teamLines = placeOf(change.path) && teamText(text).text.split("\n");
  for (const added of addedLines(earlierText(change), text)) {
    const lowerLine = added.text.toLowerCase();
    for (const by of open) {
      const offset = holdsAll(lowerLine, by.needs.text) ? findBreach(by.guard, "text", added.text) : undefined;
      if (offset === undefined || isAllowed(by.id, added)) continue;
      if (teamLines && statesRule(by, teamLines[added.line - 1])) continue;
      found.push({
        by,
        kind: "text",
        change,
        path: change.path,
        line: added.line,
        column: offset + 1,
        text: added.text,
      });
      if (isFirstEnough) open.delete(by);
    }
  }
  return true;
}

/** Instruction files name what they forbid. A guard meant for Markdown spares only its own words, and exported lines, which are empty here. */
function statesRule({ paths, summary }: ActiveGuard, line = ""): boolean {
  return line === "" || line.includes(summary) || !paths.some((glob) => /\bmdc?\b/.test(glob));
}

/** One breach for the whole change, at the first file that asks for the other. */
export function judgeWith(root: Root, by: ActiveGuard, changes: readonly Change[]): LineBreach[] {
  const wanted = by.guard.with;
  if (
    !wanted ||
    coversAny(
      wanted,
      changes.map(({ path }) => path),
    )
  )
    return [];
  const asking = changes.filter(({ path }) => isInScope(by, root, path));
  const isExempt = (change: Change): boolean =>
    addedLines(earlierText(change), toText(change.after)).some(({ text, line }) => isAllowed(by.id, { text, line }));
  const [change] = asking;
  if (!change || asking.some(isExempt)) return [];
  const text = `It changed, and ${wanted.join(" or ")} did not.`;
  return [{ by, kind: "with", change, path: change.path, line: 1, column: 1, text }];
}

/** To a syntax rule it matters which of two equal lines is the new one, so the lines that a diff keeps are set aside first. */
function placeAddedLines(before: string, after: string): AddedLine[] {
  const [old = [], now = []] = [before, after].map((text) => text.split("\n").map((line) => line.trim()));
  const parts = before === "" ? undefined : diffArrays(old, now, { maxEditLength: 1000 });
  if (!parts) return addedLines(before, after);
  const removed = parts.flatMap((part) => (part.removed ? part.value : []));
  const rest = parts.flatMap((part) => (part.removed ? [] : part.value.map((line) => (part.added ? line : ""))));
  return addedLines(removed.join("\n"), rest.join("\n")).filter(({ text }) => text !== "");
}

function earlierText({ before }: Change): string {
  return [before].flat().map(toText).filter(Boolean).join("\n");
}
