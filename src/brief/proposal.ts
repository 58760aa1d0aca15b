import { isPrivate } from "../language/cues.js";
import { typedFinder } from "../language/own-words.js";
import { makeCitations } from "../store/cite/make.js";
import { DURABLE_LAYERS } from "../store/layout.js";
import type { Draft } from "../store/memory/draft.js";
import { type Details, ENTITY, findEntity, tidyDetails } from "../store/memory/entity.js";
import { isAnchor, readGuard, statusAmong } from "../store/memory/memory.js";
import { readMemories } from "../store/memory/read.js";
import type { Proposal } from "../store/private/candidate.js";
import { listSessions } from "../store/private/evidence.js";
import { type Root, toProjectPath } from "../store/root.js";
import { dayOption } from "../text/dates.js";
import { toLf } from "../text/encoding.js";
import { MemrepoError } from "../text/errors.js";
import { toHeadline } from "../text/headline.js";
import { oneLine } from "../text/lines.js";
import { asList } from "../text/list.js";
import type { Checked, Item } from "./task.js";

const WEAK_BELOW = 0.5;
const LATEST_SESSIONS = 20;

/** A plain list has no brief to hold its quotes, so they are looked for in what the user has typed lately. */
export function checkList(root: Root, items: readonly Item[]): Checked[] {
  const latest = listSessions(root)
    .sort((first, second) => second.mtimeMs - first.mtimeMs)
    .slice(0, LATEST_SESSIONS);
  const wasTyped = typedFinder(
    root,
    latest.map(({ file }) => file),
  );
  return items.map((item) => {
    const proposal = toProposal(root, item);
    return typeof proposal !== "string" && wasTyped(item.quote ?? "") ? { ...proposal, quotedFrom: "user" } : proposal;
  });
}

/** The proposal that an item makes, with a note on each thing that was changed, or else the reason why it makes none. */
export function toProposal(root: Root, item: Item): (Proposal & { notes: string[]; isOnlyGuard: boolean }) | string {
  const notes: string[] = [];
  try {
    const draft = toDraft(root, item, notes);
    const isWeak = draft.layer === "learnings" && item.layer === undefined && (item.confidence ?? 1) < WEAK_BELOW;
    const supersedes = item.supersedes?.length ? item.supersedes : undefined;
    // The host tells a line of an instruction file already, so its guard's memory stays out of the rings that load.
    const line = draft.guard && /:\d+$/.test(item.repeats ?? "") ? item.repeats : undefined;
    return {
      draft: line ? { ...draft, ring: 2, cites: makeCitations(root, [line, ...(item.cites ?? [])]) } : draft,
      isOnlyGuard: line !== undefined,
      why: oneLine(item.why),
      isWeak,
      quote: item.quote,
      supersedes,
      repeats: line ? undefined : item.repeats,
      sightings: [],
      notes,
    };
  } catch (error) {
    if (error instanceof MemrepoError) return error.message;
    throw error;
  }
}

function toDraft(root: Root, item: Item, notes: string[]): Draft {
  const { title, summary, body } = toHeadline(item.summary);
  const type = oneLine(item.type ?? (item.category ? ENTITY : "fact"));
  if (isAnchor(type)) notes.push("It is a decision: only a person makes an anchor, with memrepo add --type anchor.");
  const details = toDetails(root, item);
  const paths = asList(item.paths).map((path) => toProjectPath(root, path));
  return {
    title: oneLine(item.title ?? title),
    summary,
    body: asList([body, toLf(item.body ?? "")]).join("\n\n"),
    layer: chooseLayer(item, notes),
    type: isAnchor(type) ? "decision" : type,
    appliesTo: item.applies_to ?? "all",
    tags: asList(item.tags?.flatMap((tags) => tags.split(","))).map(oneLine),
    // Exclusions alone would cover no file.
    paths: paths.length > 0 && paths.every((path) => path.startsWith("!")) ? ["**", ...paths] : paths,
    commands: asList(item.commands).map(oneLine),
    guard: readGuard(item.guard),
    ...(item.cites?.length && { cites: makeCitations(root, item.cites) }),
    source: ["an agent's candidate list"],
    evidence: asList([item.why, ...asList(item.evidence)].map(oneLine)),
    confidence: item.confidence,
    importance: item.importance,
    key: item.key && oneLine(item.key),
    expires: item.expires && dayOption('"expires"', item.expires),
    ...(Object.keys(details).length > 0 && { details }),
  };
}

/** The item chooses its layer. Only a private matter is held back, since a commit cannot be taken back. */
function chooseLayer(item: Item, notes: string[]): Draft["layer"] {
  const { layer, audience, applies_to = "all", summary, title, body, why, evidence = [] } = item;
  if (layer === "personal" || audience === "personal") return "personal";
  if (isPrivate([summary, title, body, why, ...evidence].join("\n"))) {
    notes.push('It seems to tell of a private matter, so it stays personal. "memrepo inbox edit --layer" moves it.');
    return "personal";
  }
  if (applies_to !== "all") {
    if (layer && layer !== "platform") notes.push("It goes to platform, since it is for one agent.");
    return "platform";
  }
  if (layer !== "platform") return layer ?? "learnings";
  notes.push('It goes to learnings, since platform needs an agent in "applies_to".');
  return "learnings";
}

function toDetails(root: Root, { category, aliases, attributes, relations = [] }: Item): Details {
  const known = relations.length > 0 ? readMemories(root, DURABLE_LAYERS).memories : [];
  const pairs = asList(attributes).map((pair) => {
    const [, key, value] = /^([^=]+?) ?= ?(.+)$/.exec(oneLine(pair)) ?? [];
    if (key && value) return [key, value];
    throw new MemrepoError("invalid-candidates", 'Each of "attributes" must be key=value.');
  });
  return tidyDetails({
    category: oneLine(category ?? ""),
    aliases: asList(aliases).map(oneLine),
    attributes: Object.fromEntries(pairs),
    relations: relations.map(({ type, to, since, until }) => ({
      type: oneLine(type).toLowerCase().replace(/[ -]/g, "_"),
      // An entity of the same answer has no id yet, so its name stands for it.
      to: findEntity(known, to, statusAmong(known))?.id ?? oneLine(to),
      since: since && dayOption('"since"', since),
      until: until && dayOption('"until"', until),
    })),
  });
}
