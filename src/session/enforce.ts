import { resolve } from "node:path";
import type { ActiveGuard } from "../check/guards/guards.js";
import { addedLines, guardsSyntax, guardsText, holdsAll } from "../check/guards/lines.js";
import type { FileEdit, SessionEvent } from "../hosts/event.js";
import { readPatch } from "../hosts/host.js";
import { locateInProject } from "../read/load/named-files.js";
import { coversAny, isForAgent } from "../read/load/triggers.js";
import { noteFailure } from "../store/private/hook-log.js";
import type { Root } from "../store/root.js";
import { folderTree } from "../store/tree.js";
import { utcDay } from "../text/dates.js";
import { decodeText, toLf } from "../text/encoding.js";
import { ifPossible } from "../text/errors.js";
import { shorten } from "../text/lines.js";
import { groupBy } from "../text/list.js";

export interface Breach {
  by: ActiveGuard;
  /** What the call does, such as `the command "npm i"`. */
  deed: string;
  /** The guard could not be run, for this reason. The call goes ahead, and the agent must keep the rule itself. */
  failure?: string;
}

/** A host lets the call through when its hook takes 10 seconds. */
const LIMIT_MS = 3000;
const MAY_WRITE = />|\b(?:tee|cp|mv|apply_?patch)\b|\b(?:g?sed|perl)\b.{0,999} --?\w*i|-(?:content|item)\b|out-file/s;

export function inForce(guards: readonly ActiveGuard[], { agent }: SessionEvent): ActiveGuard[] {
  const today = utcDay();
  return guards.filter((guard) => isForAgent(guard, agent) && (guard.expires ?? today) >= today);
}

/** The guards that a tool call breaks. The shell parser and the engines load only when a guard may match. */
export async function findBreaches(root: Root, event: SessionEvent, all: readonly ActiveGuard[]): Promise<Breach[]> {
  const guards = inForce(all, event);
  if (guards.length === 0) return [];
  const { cwd = root.project, tool: { command, edits = [], isPowerShell = false } = {} } = event;
  if (!command) return judgeEdits(root, event, guards, edits);

  const bare = command.replace(/["'\\]/g, "").toLowerCase();
  const ofCommands = guards.filter(({ guard, needs }) => guard.command && holdsAll(bare, needs.command));
  const named = `${cwd.toLowerCase()} ${bare}`;
  const mayWrite = guards.some((by) => mayConcern(by, named)) && MAY_WRITE.test(bare);
  if (ofCommands.length === 0 && !mayWrite) return [];
  const { readShellLine } = await import("../text/shell-commands.js");
  const { commands, folders, written, patches } = readShellLine(command, { cwd, isPowerShell });
  const here = [...new Set(commands.filter((_, at) => folders[at] && locateInProject(root, folders[at])))];
  const writes = [
    ...written.map(({ path, text, appends }) => ({
      path,
      before: appends || !text ? "" : undefined,
      after: text ?? "",
    })),
    ...patches.flatMap(({ folder, text }) =>
      readPatch(text).map((edit) => ({ ...edit, path: resolve(folder, edit.path) })),
    ),
  ];
  return [...(await judgeCommands(root, event, ofCommands, here)), ...(await judgeEdits(root, event, guards, writes))];
}

/** Whether a line, in lower case, holds the plain parts of a guard's globs, and any text that the guard needs. */
function mayConcern({ guard, paths, needs }: ActiveGuard, line: string): boolean {
  const isNamed = (glob: string): boolean => holdsAll(line, glob.toLowerCase().split(/[{[].*|[*?/\\]/s));
  if (guard.edit?.some(isNamed)) return true;
  const mayHold = (guard.text && holdsAll(line, needs.text)) || guard.syntax;
  return Boolean(mayHold) && /<<|\*\*\* begin patch/.test(line) && (paths.length === 0 || paths.some(isNamed));
}

async function judgeCommands(
  root: Root,
  event: SessionEvent,
  guards: readonly ActiveGuard[],
  commands: readonly string[],
): Promise<Breach[]> {
  if (guards.length === 0 || commands.length === 0) return [];
  const { describeBrokenGuard, findBreach } = await import("../check/guards/patterns.js");
  const breaches: Breach[] = [];
  for (const by of guards) {
    const broken = describeBrokenGuard(by.id, by.guard);
    if (broken) await noteFailure(root, event, broken);
    const found = commands.find((command) => findBreach(by.guard, "command", command) !== undefined);
    if (found) breaches.push({ by, deed: `the command ${quote(found)}` });
  }
  return breaches;
}

async function judgeEdits(
  root: Root,
  event: SessionEvent,
  guards: readonly ActiveGuard[],
  edits: readonly FileEdit[],
): Promise<Breach[]> {
  const breaches: Breach[] = [];
  const changes: Array<{ path: string; before: string; after: string; isExact: boolean }> = [];
  for (const [file, own] of groupBy(edits, ({ path }) => resolve(event.cwd ?? "", path.replaceAll("\\", "/")))) {
    const { top = "", path } = locateInProject(root, file) ?? {};
    if (!path) continue;
    for (const by of guards)
      if (coversAny(by.guard.edit ?? [], [path])) breaches.push({ by, deed: `writing to ${path}` });
    const applying = guards.filter((by) => guardsText(by, root, path) || guardsSyntax(by, root, path));
    if (applying.length === 0) continue;
    const change = { path, ...applyEdits(top, path, own) };
    const added = change.before ? addedLines(change.before, change.after) : [{ text: change.after }];
    const lowerCase = added.map(({ text }) => text.toLowerCase()).join("\n");
    const mayMatch = ({ guard, needs }: ActiveGuard): boolean =>
      (guard.text && holdsAll(lowerCase, needs.text)) || (guard.syntax ? holdsAll(change.after, needs.syntax) : false);
    if (lowerCase !== "" && applying.some(mayMatch)) changes.push(change);
  }
  if (changes.length === 0) return breaches;
  const { judgeChanges } = await import("../check/guards/judge.js");
  const verdict = judgeChanges(root, guards, changes, { limitMs: LIMIT_MS, isFirstEnough: true });
  for (const { by, path, message } of verdict.failures) {
    await noteFailure(root, event, message);
    breaches.push({ by, deed: `the edit of ${path}`, failure: message });
  }
  // A syntax tree of loose pieces proves nothing, so that waits for the turn's end.
  const certain = verdict.breaches.filter(
    ({ kind, change }) => kind === "text" || changes.find((own) => own === change)?.isExact,
  );
  for (const [by, [first]] of groupBy(certain, (breach) => breach.by))
    if (first) breaches.push({ by, deed: `adding to ${first.path} the line ${quote(first.text)}` });
  return breaches;
}

/** The edits are made in turn, since one may replace part of a line, or of what another wrote. */
function applyEdits(
  top: string,
  file: string,
  edits: readonly FileEdit[],
): { before: string; after: string; isExact: boolean } {
  let present = toLf(ifPossible(() => decodeText(folderTree(top).read(file) ?? Buffer.alloc(0), file)) ?? "");
  let [edited, isExact] = [present, true];
  for (const { before, after, isEverywhere } of edits) {
    const old = toLf(before ?? "");
    if (before === undefined) edited = after;
    else if (!old) edited += after && /[^\n]/.test(edited.slice(-1)) ? `\n${after}` : after;
    else if (edited.includes(old)) edited = edited[isEverywhere ? "replaceAll" : "replace"](old, () => after);
    // A host may place a hunk that differs from the file in its spaces.
    else [present, edited, isExact] = [`${present}\n${old}`, `${edited}\n${after}`, false];
  }
  return { before: present, after: edited, isExact };
}

function quote(text: string): string {
  return JSON.stringify(shorten(text.slice(0, 2000), 200));
}

export function describeBreach({ by, deed, failure }: Breach): string {
  const verdict = by.isReviewed ? `refuses ${deed}` : `would refuse ${deed}, once it is merged`;
  const lead = failure ? `${failure} Check ${deed} yourself:` : `The project's rule ${by.id} ${verdict}.`;
  return `${lead} ${by.summary}${by.why && ` Why: ${by.why}`}`;
}
