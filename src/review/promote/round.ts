import { MEMORIES } from "../../store/layout.js";
import { renderMemoryFile } from "../../store/memory/file.js";
import { type Candidate, hasOwnFile, identityOf } from "../../store/private/candidate.js";
import type { Root } from "../../store/root.js";
import { localDay } from "../../text/dates.js";
import { shortHash } from "../../text/hash.js";
import { LIMITS } from "../../text/limits.js";
import { shorten } from "../../text/lines.js";
import { ifAny } from "../../text/list.js";
import { withoutForgeCommands } from "./forge-text.js";
import { writeReport, writeSubject, writeTally } from "./report.js";

/** The day and a hash, which names the round's summary and its branch. The same round on the same commit has the same name. */
export function nameRound(candidates: readonly Candidate[], salt: string): string {
  const identity = JSON.stringify([salt, candidates.map(({ id, draft, sightings }) => [id, draft, sightings])]);
  return `${localDay()}-${shortHash(identity, 6)}`;
}

/** The rollout summary of the team's candidates. Its header lets every distiller recognise what was turned down. */
export function renderRound(name: string, candidates: readonly Candidate[], files: readonly string[]): Buffer {
  const rejected = candidates.filter(({ state }) => state === "rejected");
  const accepted = candidates.filter((candidate) => !rejected.includes(candidate));
  const fields = {
    id: `round-${name}`,
    title: `Promotion of ${localDay()}`,
    summary: `${writeTally(candidates)}.`,
    type: "episode",
    created: localDay(),
    added: ifAny(
      accepted
        .filter(hasOwnFile)
        .map((candidate) => ({ id: candidate.promotion?.memoryId, fingerprint: identityOf(candidate) })),
    ),
    signals: ifAny(accepted.filter(({ isWeak }) => isWeak).map(({ draft }) => draft.summary)),
    rejected: ifAny(
      rejected.map((candidate) => ({
        fingerprint: identityOf(candidate),
        reason: candidate.promotion?.reasons.join(" "),
      })),
    ),
  };
  return renderMemoryFile(
    fields,
    writeReport(
      candidates,
      files.map((path) => path.slice(MEMORIES.length + 1)),
      "summary",
    ),
  );
}

export function writeCommitMessage(root: Root, name: string, candidates: readonly Candidate[]): string {
  const lines = candidates
    .filter(({ state }) => state !== "rejected")
    .map(({ draft, promotion }) => `- ${promotion?.decision}: ${withoutForgeCommands(shorten(draft.title, 70))}\n`);
  return [`${writeSubject(root, candidates)}\n`, lines.join(""), `Memory-Round: round-${name}\n`]
    .filter(Boolean)
    .join("\n");
}

/** The most that an id and a fingerprint take in a header. */
const LISTING_LENGTH = 120;

/** A summary's header lists its candidates and has a limit, so a large round gets several. Gives each candidate's. */
export function divideRound(name: string, candidates: readonly Candidate[], reason: string): Map<Candidate, string> {
  let length = 0;
  const partOf = (candidate: Candidate): string => {
    length +=
      LISTING_LENGTH +
      (candidate.promotion?.reasons.join(" ") ?? reason).length +
      (candidate.isWeak ? candidate.draft.summary.length : 0);
    const part = Math.floor(length / (LIMITS.headerLength * 0.75));
    return part === 0 ? name : `${name.slice(0, -6)}${shortHash(name + part, 6)}`;
  };
  return new Map(candidates.map((candidate) => [candidate, partOf(candidate)]));
}
