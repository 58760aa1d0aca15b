import { listInstructions, readInstructions } from "../../store/instructions/files.js";
import { placeOf } from "../../store/instructions/places.js";
import { reachOf } from "../../store/instructions/reach.js";
import { teamText } from "../../store/instructions/team-text.js";
import { isPrivate, TRACKED_LAYERS } from "../../store/layout.js";
import { findEntity, namesOf, suggestNames } from "../../store/memory/entity.js";
import { statusAmong } from "../../store/memory/memory.js";
import { findMemory, readMemories, readView, skippedWarnings } from "../../store/memory/read.js";
import type { Sighting } from "../../store/private/candidate.js";
import { listSessions, readTurns, shortenTurnId, type Turn } from "../../store/private/evidence.js";
import { candidatePath, Inbox, readCandidateIds } from "../../store/private/inbox.js";
import type { Root } from "../../store/root.js";
import { reviewedPaths, trustedCommit, type View } from "../../store/view.js";
import type { YamlMap } from "../../store/yaml/simple.js";
import { MemrepoError } from "../../text/errors.js";
import { shorten } from "../../text/lines.js";
import { type ListedMemory, toListed, toListedSection } from "./list.js";

export interface ShowResult extends ListedMemory {
  /** The same on the base. */
  reviewed: boolean;
  /** The reviewed branch, if there is one. */
  base: string | null;
  supersededBy: string[];
  /** The whole header, with every value as the text that was typed. */
  fields: YamlMap;
  body: string;
  /** Only for a candidate: the words that back it, and where they were said. */
  quote?: string | null;
  sources?: QuoteSource[];
  warnings: string[];
}

export async function show(root: View, id: string): Promise<ShowResult> {
  if (typeof id !== "string") throw new MemrepoError("invalid-option", "Name the memory to show, by its id.");
  const excerpt = showTurn(root, id) ?? (await showSection(root, id));
  if (excerpt) return excerpt;
  const { isStrict, origins, warnings } = root;
  const base = root.base();
  const found = readView(root, [...TRACKED_LAYERS, "sessions", "personal"]);
  const statusOf = statusAmong(found.memories);
  const isId = found.memories.some((known) => known.id === id.normalize("NFC") || known.path === id);
  const named = isId
    ? undefined
    : (findEntity(found.memories, id, statusOf) ??
      found.memories.find((known) => known.title === id && statusOf(known) === "active"));
  const candidate = isId || named ? undefined : showCandidate(root, id);
  if (candidate) return candidate;
  const isHere = (): boolean =>
    readMemories(root, TRACKED_LAYERS).memories.some((here) => here.id === id.normalize("NFC") || here.path === id);
  if (isStrict && !isId && !named && isHere()) {
    throw new MemrepoError("unreviewed", `${id} is not on ${base?.name} yet, and trust is reviewed. Merge it first.`);
  }
  const near = isId || named || found.problems.length > 0 ? "" : suggestNames(id, found.memories.flatMap(namesOf));
  if (near && !found.memories.some((known) => known.id.startsWith(id))) {
    throw new MemrepoError("unknown-id", `No memory has the id or name "${id}".${near}`);
  }
  const memory = named ?? findMemory(found, id);
  return {
    ...toListed(memory, statusOf(memory)),
    reviewed: memory.origin
      ? origins.some(({ name, reviewed }) => name === memory.origin && reviewed)
      : !isPrivate(memory.layer) && reviewedPaths(root, [memory.path]).has(memory.path),
    base: base?.name ?? null,
    supersededBy: found.memories.filter(({ supersedes }) => supersedes.includes(memory.id)).map((newer) => newer.id),
    fields: memory.fields,
    body: memory.body,
    warnings: [...skippedWarnings(found.problems), ...warnings],
  };
}

const SUMMARY_LENGTH = 200;

/**
 * A turn by its id, `<session>#<turn id>`, whole or as `recall` shortens it. Either part may hold a `#` of its own.
 * Undefined when the id names no session.
 */
function showTurn(root: Root, typed: string): ShowResult | undefined {
  if (!typed.includes("#")) return undefined;
  const spellingsOf = (id: string): string[] => [id, shortenTurnId(id)];
  const sessions = listSessions(root).filter(({ session }) =>
    spellingsOf(`${session}#`).some((start) => typed.startsWith(start)),
  );
  if (sessions.length === 0) return undefined;
  const found: ShowResult[] = [];
  for (const { session, file, path } of sessions) {
    for (const turn of readTurns(file)) {
      const id = `${session}#${turn.id}`;
      if (id === typed) return describeTurn(id, path, turn);
      if (shortenTurnId(id) === typed) found.push(describeTurn(id, path, turn));
    }
  }
  if (found.length === 1) return found[0];
  const cause = found.length === 0 ? `That session has no turn "${typed}"` : `Several turns go by "${typed}"`;
  throw new MemrepoError("unknown-turn", `${cause}. Search the layer evidence for its whole id.`);
}

function describeTurn(id: string, path: string, { name, role, timestamp, text }: Turn): ShowResult {
  const title = [name ?? role, timestamp].filter(Boolean).join(", ");
  const summary = shorten(text, SUMMARY_LENGTH);
  const date = timestamp?.slice(0, 10) ?? null;
  const listed = { id, path, layer: "evidence", type: "turn", status: "active", title, summary, tags: [], date };
  return showPrivate(listed, { id, role, ...(name && { name }), ...(timestamp && { timestamp }) }, text);
}

/** Turns and candidates are not in git, so they are never reviewed or superseded. */
function showPrivate(listed: ListedMemory, fields: YamlMap, body: string): ShowResult {
  return { ...listed, reviewed: false, base: null, supersededBy: [], fields, body, warnings: [] };
}

/** Where a candidate was said. Speaker and date are null when the evidence lacks them, or has been pruned. */
export interface QuoteSource extends Sighting {
  speaker: string | null;
  date: string | null;
}

/** A candidate in any state. Undefined when the inbox has none of that id. */
function showCandidate(root: Root, typed: string): ShowResult | undefined {
  const wanted = readCandidateIds(typed).join();
  const candidate = /^C\d+$/.test(wanted) && new Inbox(root).candidates.find(({ id }) => id === wanted);
  if (!candidate) return undefined;
  const { id, state, draft, why, quote, supersedes = [], sightings } = candidate;
  const { title, summary, body, layer, type, appliesTo, tags, paths, commands = [], guard } = draft;
  const sources = sightings.map((sighting) => findSource(root, sighting));
  const source = sources.map(({ session, turn, speaker, date }) =>
    [`${session}#${turn}`, speaker, date].filter(Boolean).join(", "),
  );
  const date = sources[0]?.date ?? null;
  const listed = { id, path: candidatePath(id), layer, type, status: state, title, summary, tags, date };
  const triggers = { applies_to: appliesTo, paths, commands, ...(guard && { guard }) };
  const grounds = { why, ...(quote && { quote }), source: source.length > 0 ? source : draft.source };
  const fields = { id, title, summary, layer, tags, ...triggers, supersedes, ...grounds };
  return { ...showPrivate(listed, fields, body), quote: quote ?? null, sources };
}

function findSource(root: Root, { session, turn }: Sighting): QuoteSource {
  const file = listSessions(root).find((listed) => listed.session === session)?.file;
  const said = file === undefined ? undefined : [...readTurns(file)].find(({ id }) => id === turn);
  return { session, turn, speaker: said?.name ?? said?.role ?? null, date: said?.timestamp?.slice(0, 10) ?? null };
}

/** The section around a line, as in `AGENTS.md:12`, or with no line the whole file. Undefined for any other id. */
async function showSection(view: View, id: string): Promise<ShowResult | undefined> {
  const [, path = "", line] = /^(?:\.\/)?(.*?)(?::(\d+)(?:-\d+)?)?$/s.exec(id) ?? [];
  const commit = trustedCommit(view);
  if (!placeOf(path) || !listInstructions(view.project, commit).files.includes(path)) return undefined;
  const { files, warnings } = readInstructions(view.project, commit, [path]);
  const [file] = files;
  const { sectionsOf } = await import("../../store/instructions/sections.js");
  const section = file && sectionsOf(file).find(({ lines }) => Number(line ?? 0) <= lines[1]);
  if (!file || !section) {
    const cause = warnings[0] ?? `The team wrote nothing at ${id} or below it. Search for the section again.`;
    throw new MemrepoError("unknown-section", cause);
  }
  const base = view.base();
  const { when, paths } = reachOf(path, file.text);
  return {
    ...toListedSection(file, section),
    reviewed: base !== undefined && readInstructions(view.project, base.commit, [path]).files[0]?.text === file.text,
    base: base?.name ?? null,
    supersededBy: [],
    fields: {
      ...(line && { title: section.title, lines: section.lines.join("-") }),
      loads: when === "paths" ? paths : when === "always" ? when : "on request",
    },
    body: line ? section.body : teamText(file.text).text.trim(),
    warnings: view.warnings,
  };
}
