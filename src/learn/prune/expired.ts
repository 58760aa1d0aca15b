import { statSync } from "node:fs";
import { DAILY_SUMMARY, SESSION_SUMMARY } from "../../store/layout.js";
import { textOf } from "../../store/memory/memory.js";
import { readMemories } from "../../store/memory/read.js";
import { type EvidenceSession, listSessions, readTurns } from "../../store/private/evidence.js";
import { HOOKS_FOLDER } from "../../store/private/hook-log.js";
import { privateFile } from "../../store/private/places.js";
import type { Root } from "../../store/root.js";
import { folderTree } from "../../store/tree.js";
import { daysBetween, localDay } from "../../text/dates.js";
import { groupBy } from "../../text/list.js";

/** A private file that is past its retention. */
export interface Expired {
  /** `hook`: the record of what one session was told. */
  kind: "evidence" | "note" | "hook";
  path: string;
  session?: string;
  /** The day of its last turn or change. */
  date: string;
  bytes: number;
}

export function findExpired(root: Root): Expired[] {
  const policy = [
    [root.settings["retention.evidenceDays"], listEvidence],
    [root.settings["retention.sessionDays"], listNotes],
    [root.settings["retention.hookDays"], listHookRecords],
  ] as const;
  const today = localDay();
  return policy.flatMap(([days, list]) =>
    days > 0 ? list(root).filter(({ date }) => daysBetween(date, today) > days) : [],
  );
}

function listEvidence(root: Root): Expired[] {
  return listSessions(root).map((evidence) => {
    const { path, session, size } = evidence;
    return { kind: "evidence", path, session, date: localDay(new Date(endOf(evidence))), bytes: size };
  });
}

/** When the newest turn was said. A last turn without a timestamp counts as said when it was captured. */
function endOf({ file, mtimeMs }: EvidenceSession): number {
  let [newest, last] = [0, Number.NaN];
  for (const { timestamp = "" } of readTurns(file)) {
    last = Date.parse(timestamp);
    if (last > newest) newest = last;
  }
  return Number.isNaN(last) ? Math.max(newest, mtimeMs) : newest;
}

/** Capture's own notes. The parts of one session age together, from the newest. */
function listNotes(root: Root): Expired[] {
  const notes = readMemories(root, ["sessions"]).memories.filter(
    ({ type }) => type === SESSION_SUMMARY || type === DAILY_SUMMARY,
  );
  return [...groupBy(notes, ({ fields, path }) => textOf(fields.session) || path).values()].flatMap((parts) => {
    const date = parts
      .map((part) => part.date ?? localDay())
      .sort()
      .at(-1) as string;
    return parts.map(({ path, fields }): Expired => {
      const session = textOf(fields.session);
      return { kind: "note", path, ...(session && { session }), date, bytes: statSync(privateFile(root, path)).size };
    });
  });
}

function listHookRecords(root: Root): Expired[] {
  const { files } = folderTree(root.privateDir).list(HOOKS_FOLDER);
  return files
    .filter((path) => path.startsWith(`${HOOKS_FOLDER}/session-`))
    .map((path) => {
      const { mtime, size } = statSync(privateFile(root, path));
      return { kind: "hook", path, date: localDay(mtime), bytes: size };
    });
}
