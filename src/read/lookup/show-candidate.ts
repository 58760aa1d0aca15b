import type { Sighting } from "../../store/private/candidate.js";
import { listSessions, readTurns } from "../../store/private/evidence.js";
import { candidatePath, Inbox, readCandidateIds } from "../../store/private/inbox.js";
import type { Root } from "../../store/root.js";
import type { ShowResult } from "./show.js";

/** Where a candidate was said. Speaker and date are null when the evidence lacks them, or has been pruned. */
export interface QuoteSource extends Sighting {
  speaker: string | null;
  date: string | null;
}

/** A candidate in any state. Undefined when the inbox has none of that id. */
export function showCandidate(root: Root, typed: string): ShowResult | undefined {
  const wanted = readCandidateIds(typed).join();
  const candidate = /^C\d+$/.test(wanted) && new Inbox(root).candidates.find(({ id }) => id === wanted);
  if (!candidate) return undefined;
  const { id, state, draft, why, quote, supersedes = [], sightings } = candidate;
  const { title, summary, body, layer, type, appliesTo, tags, paths, commands = [], guard } = draft;
  const sources = sightings.map((sighting) => findSource(root, sighting));
  const source = sources.map(({ session, turn, speaker, date }) =>
    [`${session}#${turn}`, speaker, date].filter(Boolean).join(", "),
  );
  return {
    id,
    path: candidatePath(id),
    layer,
    type,
    status: state,
    title,
    summary,
    tags,
    date: sources[0]?.date ?? null,
    reviewed: false,
    base: null,
    supersededBy: [],
    fields: {
      id,
      title,
      summary,
      layer,
      applies_to: appliesTo,
      paths,
      commands,
      ...(guard && { guard }),
      supersedes,
      why,
      ...(quote && { quote }),
      source: source.length > 0 ? source : draft.source,
    },
    body,
    quote: quote ?? null,
    sources,
    warnings: [],
  };
}

function findSource(root: Root, { session, turn }: Sighting): QuoteSource {
  const file = listSessions(root).find((listed) => listed.session === session)?.file;
  const said = file === undefined ? undefined : [...readTurns(file)].find(({ id }) => id === turn);
  return { session, turn, speaker: said?.name ?? said?.role ?? null, date: said?.timestamp?.slice(0, 10) ?? null };
}
