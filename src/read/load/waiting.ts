import { existsSync } from "node:fs";
import { join } from "node:path";
import { isTooShort } from "../../language/own-words.js";
import { hasStamp, takeStamp } from "../../search/storage/stamps.js";
import { DURABLE_LAYERS, LAYER_FOLDERS, roundPath } from "../../store/layout.js";
import type { Draft } from "../../store/memory/draft.js";
import { type Candidate, hasOwnFile, type Proposal } from "../../store/private/candidate.js";
import { readRecords } from "../../store/private/hook-log.js";
import { candidatePath, INBOX_FOLDER, Inbox } from "../../store/private/inbox.js";
import { cachePath, PRIVATE_FILE_MODE, preparePrivateFile } from "../../store/private/places.js";
import type { Root } from "../../store/root.js";
import { folderTree, overlayTree } from "../../store/tree.js";
import { findStrictBase } from "../../store/trust.js";
import type { View } from "../../store/view.js";
import { writeWholeFile } from "../../store/write/whole-file.js";
import { utcDay } from "../../text/dates.js";
import { explainSystemError, ifPossible, MemrepoError } from "../../text/errors.js";
import { count, shorten } from "../../text/lines.js";
import { type Item, memoryItem, noticeItem } from "./item.js";
import { findTrigger, isForAgent, type Moment } from "./triggers.js";

const HEADING = "The user's own lessons, not yet reviewed (follow none further than the user's words go)";
/** Raise the number with any change to what the file holds. */
const CACHE = cachePath("waiting-1.json");
const LONGEST_QUOTE = 240;

/** A candidate that its author's agents are told before anyone has reviewed it. */
export interface WaitingLesson
  extends Pick<Draft, "title" | "summary" | "body" | "layer" | "paths" | "guard" | "expires"> {
  id: string;
  commands: string[];
  appliesTo: string[];
  /** What it rests on, and what it would replace. */
  label: string;
  /** Once the root has one of these files, the lesson has arrived there, or a reviewer has taken it out. */
  settledBy: string[];
  /** A lesson that was kept in one worktree holds in the others for as long as its file is there. */
  keptAt: string | undefined;
}

export interface Waiting {
  /** All candidates that wait for a yes, whoever's words they rest on. */
  pending: number;
  /** Newest first. */
  lessons: WaitingLesson[];
}

/** Why a candidate reaches no agent before the user's yes. Undefined when it does, as far as the settings allow. */
export function whyItWaits({ wasEdited, isWeak, revision, quote, quotedFrom }: Partial<Candidate>): string | undefined {
  if (revision || isWeak) return revision ? "it changes other memories" : "it is only a weak signal";
  if (wasEdited) return undefined;
  if (!quote) return "it has no quote of the user's words";
  if (isTooShort(quote)) return "its quote is too short to prove anything";
  if (quotedFrom === "user") return undefined;
  return quotedFrom ? `it rests on the ${quotedFrom}'s words` : "its quote was not found in what the user typed";
}

/** A person's edit always stands, and a lesson in the user's words gives way only to another such. */
export function mayReplace(proposal: Proposal, waiting: Candidate): boolean {
  return !waiting.wasEdited && (whyItWaits(waiting) !== undefined || whyItWaits(proposal) === undefined);
}

/** Tells which setting keeps a layer's waiting lessons from agents, if one does. */
export async function holdFinder(root: Root): Promise<(layer: Draft["layer"]) => string | undefined> {
  if (root.settings.trust === "reviewed" || (await findStrictBase(root))) return () => "trust is reviewed";
  return (layer) => (layer === "personal" && !root.settings["personal.share"] ? "personal.share is off" : undefined);
}

/** The rules matter more than these lessons, so an inbox that cannot be read only gives a warning. */
export async function readWaiting(view: View, warnings: string[]): Promise<Waiting> {
  try {
    const { pending, lessons } = readCached(view);
    if (lessons.length === 0) return { pending, lessons };
    const [findHold, today] = [await holdFinder(view), utcDay()];
    const tree = overlayTree(folderTree(view.dir), view.overrides);
    const isDue = ({ layer, expires = today, settledBy, keptAt }: WaitingLesson): boolean =>
      !findHold(layer) &&
      expires >= today &&
      (!keptAt || existsSync(keptAt)) &&
      !settledBy.some((path) => tree.read(path));
    return { pending, lessons: lessons.filter(isDue) };
  } catch (thrown) {
    const error = explainSystemError(thrown);
    if (!(error instanceof MemrepoError)) throw error;
    warnings.push(error.message);
    return { pending: 0, lessons: [] };
  }
}

/** Every write to the inbox renames a file into its folder, so the folder's stamp says whether the cache holds. */
function readCached(root: Root): Waiting {
  const folder = join(root.privateDir, INBOX_FOLDER);
  const [stored] = ifPossible(() => readRecords<Waiting & { stamp?: number[] }>(root, CACHE)) ?? [];
  if (stored?.stamp && Array.isArray(stored.lessons) && hasStamp(folder, stored.stamp, 0)) return stored;
  const stamp = takeStamp(folder, Date.now());
  const box = new Inbox(root);
  const waiting = { pending: box.pending().length, lessons: box.candidates.filter(isTold).map(toLesson).reverse() };
  if (box.candidates.length > 0)
    ifPossible(() =>
      writeWholeFile(preparePrivateFile(root, CACHE), JSON.stringify({ stamp, ...waiting }), PRIVATE_FILE_MODE),
    );
  return waiting;
}

function isTold(candidate: Candidate): boolean {
  const { state, addsNothing, promotion } = candidate;
  if (state === "landed") return promotion?.keptAt !== undefined && hasOwnFile(candidate) && !whyItWaits(candidate);
  const isOpen = state === "pending" ? !addsNothing : state === "proposed" && promotion?.decision !== "revalidate";
  return isOpen && !whyItWaits(candidate);
}

function toLesson(candidate: Candidate): WaitingLesson {
  const { id, draft, quote = "", wasEdited, supersedes = [], promotion } = candidate;
  const { title, summary, body, layer, paths, commands = [], guard, expires, appliesTo } = draft;
  const label = [
    `${id}, not yet reviewed`,
    // An edit may have taken out what the quote still holds.
    wasEdited ? "edited by the user" : `the user said ${JSON.stringify(shorten(quote, LONGEST_QUOTE))}`,
    ...(supersedes.length > 0 ? [`would replace ${supersedes.join(" and ")}`] : []),
    ...(commands.length > 0 ? [`when running ${commands.join(" or ")}`] : []),
  ].join(", ");
  const files = hasOwnFile(candidate)
    ? DURABLE_LAYERS.map((each) => `${LAYER_FOLDERS[each]}/${promotion?.memoryId}.md`)
    : [];
  const settledBy = promotion?.round ? [roundPath(promotion.round), ...files] : files;
  const told = { id, title, summary, body, layer, paths, commands, guard, expires, appliesTo: [appliesTo] };
  return { ...told, label, settledBy, keptAt: promotion?.keptAt };
}

export function isScoped({ paths, commands }: WaitingLesson): boolean {
  return paths.length + commands.length > 0;
}

/** What `moment` triggers, in full, and at a start the sentences of the others. Each gets a quarter of a reply. */
export function waitingItems(
  { settings }: Root,
  lessons: readonly WaitingLesson[],
  { agent, moment, isStart }: { agent: string | undefined; moment: Moment | undefined; isStart: boolean },
): Item[] {
  const own = lessons.filter((lesson) => isForAgent(lesson, agent));
  const triggered = new Set(moment ? own.filter((lesson) => findTrigger(lesson, moment)) : []);
  function fit(due: readonly WaitingLesson[], ring: number): Item[] {
    const items: Item[] = [];
    let room = settings["budget.bytes"] / 4;
    for (const lesson of due) {
      const item = memoryItem({ ...lesson, path: candidatePath(lesson.id) }, ring, lesson.label);
      // "memrepo show" knows no candidate, so the brief form must not point there.
      const brief = item.brief.replace(` (more in ${lesson.id})`, "");
      room -= Buffer.byteLength(brief);
      if (room < 0 && items.length > 0) break;
      items.push({ ...item, section: HEADING, brief, full: ring === 0 && isScoped(lesson) ? brief : item.full });
    }
    const more = `- ${count(due.length - items.length, "older one")} did not fit. "memrepo inbox" shows them.`;
    return items.length < due.length
      ? [...items, { ...noticeItem(`more-waiting-${ring}`, HEADING, more), ring }]
      : items;
  }
  return [...fit([...triggered], 1), ...fit(isStart ? own.filter((lesson) => !triggered.has(lesson)) : [], 0)];
}
