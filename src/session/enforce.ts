import type { ActiveGuard } from "../check/guards/guards.js";
import { addedLines, guardsSyntax, guardsText, holdsAll } from "../check/guards/lines.js";
import type { FileEdit, SessionEvent } from "../hosts/event.js";
import { coversAny, inProject, isForAgent } from "../read/load/triggers.js";
import { noteFailure } from "../store/private/hook-log.js";
import type { Root } from "../store/root.js";
import { folderTree } from "../store/tree.js";
import { utcDay } from "../text/dates.js";
import { decodeText, toLf } from "../text/encoding.js";
import { ifPossible } from "../text/errors.js";
import { shorten } from "../text/lines.js";
import { groupBy } from "../text/list.js";

/** For all the files of a call, well within the time that hosts give a hook. */
const SYNTAX_LIMIT_MS = 3000;

export interface Breach {
  by: ActiveGuard;
  /** What the call does, such as `the command "npm i"`. */
  deed: string;
}

export function inForce(guards: readonly ActiveGuard[], { agent }: SessionEvent): ActiveGuard[] {
  const today = utcDay();
  return guards.filter((guard) => isForAgent(guard, agent) && (guard.expires ?? today) >= today);
}

/** The guards that a tool call breaks. The shell parser and the pattern engine load only when a guard may match. */
export async function findBreaches(root: Root, event: SessionEvent, all: readonly ActiveGuard[]): Promise<Breach[]> {
  const guards = inForce(all, event);
  if (guards.length === 0) return [];
  const { command = "", edits = [] } = event.tool ?? {};
  const bare = command.replace(/["'\\]/g, "").toLowerCase();
  const ofCommands = guards.filter(({ guard, needs }) => command && guard.command && holdsAll(bare, needs.command));
  const mayWrite = command.includes(">") && guards.some(({ guard }) => guard.edit);
  const shell = ofCommands.length > 0 || mayWrite ? await import("../text/shell-commands.js") : undefined;
  const { commands = [], written = [] } = shell?.readShellLine(command) ?? {};

  const breaches: Breach[] = [];
  const suspects = ofCommands.flatMap((by): Suspect[] =>
    commands.map((subject) => ({ by, subject, deed: "the command" })),
  );
  const deadline = Date.now() + SYNTAX_LIMIT_MS;
  const everyEdit = [...edits, ...written.map((path) => ({ path, before: "", after: "" }))];
  for (const [file, own] of groupBy(everyEdit, ({ path }) => inProject(root, event.cwd, path))) {
    if (file === undefined) continue;
    for (const by of guards)
      if (coversAny(by.guard.edit ?? [], [file])) breaches.push({ by, deed: `writing to ${file}` });
    breaches.push(...(await judgeEdits(root, event, guards, file, own, deadline)));
  }
  return [...breaches, ...(suspects.length > 0 ? await confirm(root, event, suspects) : [])];
}

/** The `text` and `syntax` guards that a file would break after these edits. */
async function judgeEdits(
  root: Root,
  event: SessionEvent,
  guards: readonly ActiveGuard[],
  path: string,
  edits: readonly FileEdit[],
  deadline: number,
): Promise<Breach[]> {
  const covering = guards.filter((by) => guardsText(by, root, path) || guardsSyntax(by, root, path));
  if (covering.length === 0) return [];
  const { before, after } = applyEdits(root, path, edits);
  const added = addedLines(before, after)
    .map(({ text }) => text.toLowerCase())
    .join("\n");
  const suspected = covering.filter(
    ({ guard, needs }) =>
      (guard.text && holdsAll(added, needs.text)) || (guard.syntax && holdsAll(after, needs.syntax)),
  );
  if (added === "" || suspected.length === 0) return [];
  const { judgeChanges } = await import("../check/guards/judge.js");
  const { breaches, failures } = judgeChanges(root, suspected, [{ path, before, after }], {
    limitMs: deadline - Date.now(),
  });
  for (const { message } of failures) await noteFailure(root, event, message);
  return [...groupBy(breaches, ({ by }) => by)].map(([by, [first]]) => ({
    by,
    deed: `adding to ${path} the line ${JSON.stringify(shorten(first?.text ?? "", 200))}`,
  }));
}

interface Suspect extends Breach {
  subject: string;
}

async function confirm(root: Root, event: SessionEvent, suspects: readonly Suspect[]): Promise<Breach[]> {
  const { describeBrokenGuard, findBreach } = await import("../check/guards/patterns.js");
  const breaches: Breach[] = [];
  for (const [by, own] of groupBy(suspects, (suspect) => suspect.by)) {
    const broken = describeBrokenGuard(by.id, by.guard);
    if (broken) await noteFailure(root, event, broken);
    const found = own.find(({ subject }) => findBreach(by.guard, "command", subject) !== undefined);
    if (found) breaches.push({ by, deed: `${found.deed} ${JSON.stringify(shorten(found.subject, 200))}` });
  }
  return breaches;
}

/** The edits are made in turn, since one may replace part of a line, or of what another wrote. */
function applyEdits({ project }: Root, file: string, edits: readonly FileEdit[]): { before: string; after: string } {
  let present = toLf(ifPossible(() => decodeText(folderTree(project).read(file) ?? Buffer.alloc(0), file)) ?? "");
  let edited = present;
  for (const { before, after, isEverywhere } of edits) {
    const old = toLf(before ?? "");
    if (before === undefined) edited = after;
    else if (old && edited.includes(old)) edited = edited[isEverywhere ? "replaceAll" : "replace"](old, () => after);
    // A patch's hunks are not one piece of the file.
    else [present, edited] = [`${present}\n${old}`, `${edited}\n${after}`];
  }
  return { before: present, after: edited };
}

export function describeBreach({ by, deed }: Breach): string {
  const verdict = by.isReviewed ? `refuses ${deed}` : `would refuse ${deed}, once it is merged`;
  return `The project's rule ${by.id} ${verdict}. ${by.summary}${by.why && ` Why: ${by.why}`}`;
}
