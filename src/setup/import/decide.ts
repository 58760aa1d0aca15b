import { isDurable, isPrivate } from "../../store/layout.js";
import type { Memory } from "../../store/memory.js";
import { freeId } from "../../store/new-memory.js";
import { addsNoBody, type Claim, compareClaims } from "./claims.js";
import { type Entry, homeLayer, type Newcomer } from "./entry.js";
import type { OnConflict, Report } from "./result.js";

export interface Situation {
  /** The memories that are not retired, inherited ones included. */
  live: readonly Memory[];
  /** For each changed section, its earlier import. */
  earlier: ReadonlyMap<Entry, Memory>;
  /** Every id and file name in use. */
  taken: Set<string>;
  onConflict: OnConflict;
}

export interface Decisions {
  newcomers: Newcomer[];
  /** The entries that an existing memory holds already. */
  copies: Map<Memory, Entry[]>;
  /** The ids of the memories, existing or new, that a newcomer replaces. */
  replaced: Set<string>;
}

const ID_TITLE_BYTES = 60;

type Keeper = Memory | Newcomer;
type Match = Claim["alike"][number] & { keeper: Keeper };

/** The duplicates gate for many entries at once. It judges whole texts, so that alike openings cost no section. */
export function decideEntries(entries: readonly Entry[], situation: Situation, report: Report): Decisions {
  const decisions: Decisions = { newcomers: [], copies: new Map(), replaced: new Set() };
  const keepers = new Map<Claim["holder"], Keeper>(situation.live.map((memory) => [memory, memory]));
  // What is about to be replaced by its own changed section can neither hold nor block another.
  const outdated = new Set<Keeper>(situation.earlier.values());

  for (const claim of compareClaims(situation.live, entries)) {
    const entry = claim.holder as Entry;
    const matches = claim.alike.flatMap((alike): Match[] => {
      const keeper = keepers.get(alike.other.holder);
      const isShared = alike.other.agents.includes("all") || alike.other.agents.includes(entry.draft.appliesTo);
      const stands = keeper && !outdated.has(keeper) && !decisions.replaced.has(keeper.id);
      return stands && isShared ? [{ ...alike, keeper }] : [];
    });
    const earlier = situation.earlier.get(entry);
    const twin = matches.find((match) => isDuplicate(claim, match))?.keeper;
    if (twin) {
      if ("entry" in twin) twin.copies.push(entry);
      else decisions.copies.set(twin, [...(decisions.copies.get(twin) ?? []), entry]);
      if ("entry" in twin) replaceEarlier(twin, earlier, decisions);
      keepers.set(entry, twin);
      report.skipped.push({ source: entry.source, reason: `${twin.id} says the same.`, id: twin.id });
      continue;
    }
    const links = settleConflicts(claim, matches, situation.onConflict, report);
    if (links === undefined) continue;
    const id = freeId({ ...entry.draft, title: toIdTitle(entry.draft.title) }, (name) => situation.taken.has(name));
    const newcomer: Newcomer = { id, entry, copies: [], layer: homeLayer(entry.piece), ...links };
    for (const older of links.supersedes) decisions.replaced.add(older);
    replaceEarlier(newcomer, earlier, decisions);
    situation.taken.add(id);
    keepers.set(entry, newcomer);
    decisions.newcomers.push(newcomer);
  }
  return decisions;
}

/** An id has room for few CJK characters, and a title's context would take them all. */
function toIdTitle(title: string): string {
  return Buffer.byteLength(title) > ID_TITLE_BYTES ? title.replace(/^.+?: /, "") : title;
}

function replaceEarlier(newcomer: Newcomer, earlier: Memory | undefined, { replaced }: Decisions): void {
  if (earlier === undefined || replaced.has(earlier.id)) return;
  replaced.add(earlier.id);
  newcomer.earlier ??= earlier;
  // It stays wherever a person has moved the earlier one. Ring 0 is filled later.
  if (newcomer.earlier === earlier && isPrivate(earlier.layer)) newcomer.layer = earlier.layer;
  // A tracked file cannot name a private one.
  if (isPrivate(newcomer.layer) || !isPrivate(earlier.layer)) newcomer.supersedes.push(earlier.id);
}

function isDuplicate(claim: Claim, { other, verdict, addsDetail }: Match): boolean {
  if (verdict !== "same") return false;
  // Within one file, the same words under another heading are about something else.
  if (isOfOneFile(claim, other)) return claim.text === other.text && claim.title === other.title;
  return claim.text === other.text || (!addsDetail && addsNoBody(claim, other));
}

function isOfOneFile(claim: Claim, other: Claim): boolean {
  return claim.files.some((file) => other.files.includes(file));
}

/** The newcomer's links to those that it is like. Undefined when it gives way to one. */
function settleConflicts(
  claim: Claim,
  matches: readonly Match[],
  onConflict: OnConflict,
  report: Report,
): Pick<Newcomer, "supersedes" | "differsFrom"> | undefined {
  const { source, piece, hazard } = claim.holder as Entry;
  const links = { supersedes: [] as string[], differsFrom: [] as string[] };
  // Notes record what held on their day, so they contradict nothing.
  if (homeLayer(piece) === "sessions") return links;
  // One author wrote both parts of one file, and meant both.
  const clashes = matches.filter(({ verdict, other }) => verdict === "conflict" && !isOfOneFile(claim, other));
  const describe = ({ keeper, other, reason }: Match): string =>
    `"${claim.summary}" contradicts ${keeper.id} ("${other.summary}"): ${reason}.`;

  const winner = onConflict === "keep" ? clashes.find(({ other }) => addsNoBody(claim, other)) : undefined;
  if (winner) {
    report.conflicts.push({ source, target: winner.keeper.id, reason: describe(winner), resolution: "keep" });
    report.skipped.push({ source, reason: `It contradicts ${winner.keeper.id}. Use --on-conflict replace or both.` });
    return undefined;
  }
  for (const match of matches) {
    const { keeper, other } = match;
    const isClash = clashes.includes(match);
    // The side that loses goes whole, so it may hold nothing but the clash. And a draft replaces nothing.
    const replaces = isClash && onConflict === "replace" && addsNoBody(other, claim) && !hazard;
    const isOpen = isClash && !replaces && onConflict !== "both";
    if (replaces) links.supersedes.push(keeper.id);
    // An open clash gets no relation, so that `validate` keeps naming it.
    else if (!isOpen && isDurable(keeper.layer)) links.differsFrom.push(keeper.id);
    if (!isClash) continue;
    const reason = describe(match) + (isOpen ? " Dropping one would lose more than that, so edit the wrong one." : "");
    report.conflicts.push({ source, target: keeper.id, reason, resolution: replaces ? "replace" : "both" });
  }
  return links;
}
