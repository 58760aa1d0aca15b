import { compareStatements } from "../../language/compare/index.js";
import { Redactor } from "../../learn/capture/redactor.js";
import { type EvidenceSession, listSessions, readTurns } from "../../store/evidence.js";
import { type Candidate, fingerprintOf, isForTeam } from "../../store/inbox/candidate.js";
import { activeMemories, listOf, type Memory } from "../../store/memory.js";
import { isPersonaEntry, isTrackPath } from "../../store/personal-paths.js";
import type { Root } from "../../store/root.js";
import type { Turn } from "../../store/turn.js";
import { localDay } from "../../text/dates.js";
import { byCodeUnit, shorten } from "../../text/lines.js";
import { append } from "../../text/list.js";
import { extractSignals, kindOf } from "./extract-signals.js";
import { type Signal, turnOf } from "./signal.js";
import type { TrackState } from "./state.js";

const SIGNAL_LENGTH = 300;

/** Personal candidates, by the turn in which they were seen. */
type Sighted = Map<string, Candidate[]>;

/** The signals that `state` has not taken yet, oldest first. It moves `state` past them. */
export function collectSignals(
  root: Root,
  state: TrackState,
  candidates: readonly Candidate[],
  memories: readonly Memory[],
): Signal[] {
  const sighted = bySource(candidates);
  const untaken = candidates
    .filter((candidate) => !isForTeam(candidate))
    .flatMap(({ sightings }) => sightings)
    .filter(({ session, turn }) => !state.taken.has(turnOf(`${session}#${turn}`)));
  // A distiller may have found more, since, in turns that the rules passed over.
  const reopened = new Set(untaken.map(({ session }) => session));

  const heard = listSessions(root).flatMap((evidence) => {
    const read = state.read.get(evidence.session) ?? 0;
    const from = read > evidence.size || reopened.has(evidence.session) ? 0 : read;
    return from === evidence.size ? [] : readSignals(evidence, from, state, sighted);
  });
  const redactor = new Redactor(root.settings);
  return [...heard, ...fromMemories(memories, state)]
    .map((signal) => ({ ...signal, text: shorten(redactor.text(signal.text).text, SIGNAL_LENGTH) }))
    .sort((first, second) => byCodeUnit(first.day, second.day));
}

/** Says whether the user has turned a signal down in the inbox. */
export function rejectionTest(candidates: readonly Candidate[]): (signal: Signal) => boolean {
  const rejected = candidates.filter((candidate) => candidate.state === "rejected" && !isForTeam(candidate));
  const fingerprints = new Set(rejected.map(({ draft }) => fingerprintOf(draft.summary)));
  const sighted = bySource(rejected);
  return ({ text, source }: Signal): boolean =>
    rejected.length > 0 &&
    (fingerprints.has(fingerprintOf(text)) ||
      (sighted.get(source) ?? []).some(({ draft }) => compareStatements(draft.summary, text).verdict === "same"));
}

function bySource(candidates: readonly Candidate[]): Sighted {
  const sighted: Sighted = new Map();
  for (const candidate of candidates.filter((candidate) => !isForTeam(candidate))) {
    for (const { session, turn } of candidate.sightings) {
      append(sighted, `${session}#${turn}`, candidate);
    }
  }
  return sighted;
}

function readSignals(evidence: EvidenceSession, from: number, state: TrackState, sighted: Sighted): Signal[] {
  const signals: Signal[] = [];
  const turns = readTurns(evidence.file, from);
  let saidAt = evidence.mtimeMs;
  for (const turn of turns) {
    saidAt = Date.parse(turn.timestamp ?? "") || saidAt;
    const source = `${evidence.session}#${turn.id}`;
    if (turn.role !== "user" || state.taken.has(turnOf(source))) continue;
    for (const said of signalsOrCandidates(turn, sighted.get(source) ?? [])) {
      signals.push({ ...said, day: localDay(new Date(saidAt)), source });
      state.taken.add(turnOf(source));
    }
  }
  state.read.set(evidence.session, turns.offset);
  return signals;
}

function signalsOrCandidates(turn: Turn, candidates: readonly Candidate[]): Array<Pick<Signal, "kind" | "text">> {
  const heard = extractSignals(turn);
  if (heard.length > 0) return heard;
  return candidates.map(({ draft }) => ({ kind: kindOf(draft.summary, draft.type), text: draft.summary }));
}

/** What the user added, imported or accepted from an agent's list. What was distilled has its turns already. */
function fromMemories(memories: readonly Memory[], state: TrackState): Signal[] {
  const fresh = activeMemories(memories).filter(
    ({ id, path, type, fields }) =>
      !isTrackPath(path) &&
      !isPersonaEntry({ path, type }) &&
      !state.taken.has(id) &&
      !listOf(fields.source).some((source) => source.startsWith("session ")),
  );
  for (const { id } of fresh) state.taken.add(id);
  return fresh.map(({ id, date, summary, type }) => ({
    day: date ?? localDay(),
    kind: kindOf(summary, type || undefined),
    text: summary,
    source: id,
  }));
}
