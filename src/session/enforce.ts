import type { ActiveGuard } from "../check/guards/guards.js";
import { type AddedLine, addedLines, guardsText, holdsAll, isAllowed } from "../check/guards/lines.js";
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

export interface Breach {
  by: ActiveGuard;
  /** What the call does, such as `the command "npm i"`. */
  deed: string;
}

/** The guards that a tool call breaks. The shell parser and the pattern engine load only when a guard may match. */
export async function findBreaches(root: Root, event: SessionEvent, all: readonly ActiveGuard[]): Promise<Breach[]> {
  const today = utcDay();
  const guards = all.filter((guard) => isForAgent(guard, event.agent) && (guard.expires ?? today) >= today);
  if (guards.length === 0) return [];
  const { command = "", edits = [] } = event.tool ?? {};
  const bare = command.replace(/["'\\]/g, "").toLowerCase();
  const ofCommands = guards.filter(({ guard, needs }) => command && guard.command && holdsAll(bare, needs.command));
  const mayWrite = command.includes(">") && guards.some(({ guard }) => guard.edit);
  const shell = ofCommands.length > 0 || mayWrite ? await import("../text/shell-commands.js") : undefined;
  const { commands = [], written = [] } = shell?.readShellLine(command) ?? {};

  const breaches: Breach[] = [];
  const suspects = ofCommands.flatMap((by): Suspect[] =>
    commands.map((subject) => ({ by, key: "command", subject, deed: "the command" })),
  );
  const everyEdit = [...edits, ...written.map((path) => ({ path, before: "", after: "" }))];
  for (const [file, own] of groupBy(everyEdit, ({ path }) => inProject(root, event.cwd, path))) {
    if (file === undefined) continue;
    const added = guards.some(({ guard }) => guard.text) ? linesAddedBy(root, file, own) : [];
    const lowerCase = added.map(({ text }) => text.toLowerCase()).join("\n");
    for (const by of guards) {
      if (coversAny(by.guard.edit ?? [], [file])) breaches.push({ by, deed: `writing to ${file}` });
      if (!by.guard.text || !holdsAll(lowerCase, by.needs.text) || !guardsText(by, root, file)) continue;
      for (const line of added.filter((each) => !isAllowed(by.id, each)))
        suspects.push({ by, key: "text", subject: line.text, deed: `adding to ${file} the line` });
    }
  }
  return [...breaches, ...(suspects.length > 0 ? await confirm(root, event, suspects) : [])];
}

interface Suspect extends Breach {
  key: "command" | "text";
  subject: string;
}

async function confirm(root: Root, event: SessionEvent, suspects: readonly Suspect[]): Promise<Breach[]> {
  const { describeBrokenGuard, findBreach } = await import("../check/guards/patterns.js");
  const breaches: Breach[] = [];
  for (const [by, own] of groupBy(suspects, (suspect) => suspect.by)) {
    const broken = describeBrokenGuard(by.id, by.guard);
    if (broken) await noteFailure(root, event, broken);
    const found = own.find(({ key, subject }) => findBreach(by.guard, key, subject) !== undefined);
    if (found) breaches.push({ by, deed: `${found.deed} ${JSON.stringify(shorten(found.subject, 200))}` });
  }
  return breaches;
}

/** The edits are made in turn, since one may replace part of a line, or of what another wrote. */
function linesAddedBy({ project }: Root, file: string, edits: readonly FileEdit[]): AddedLine[] {
  let present = toLf(ifPossible(() => decodeText(folderTree(project).read(file) ?? Buffer.alloc(0), file)) ?? "");
  let edited = present;
  for (const { before, after, isEverywhere } of edits) {
    const old = toLf(before ?? "");
    if (before === undefined) edited = after;
    else if (old && edited.includes(old)) edited = edited[isEverywhere ? "replaceAll" : "replace"](old, () => after);
    // A patch's hunks are not one piece of the file.
    else [present, edited] = [`${present}\n${old}`, `${edited}\n${after}`];
  }
  return addedLines(present, edited);
}

export function describeBreach({ by, deed }: Breach): string {
  const verdict = by.isReviewed ? `refuses ${deed}` : `would refuse ${deed}, once it is merged`;
  return `The project's rule ${by.id} ${verdict}. ${by.summary}${by.why && ` Why: ${by.why}`}`;
}
