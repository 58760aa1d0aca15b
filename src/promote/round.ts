import type { Outcome } from "../gates/intake.js";
import { type Candidate, destinationOf, fingerprintOf } from "../inbox/candidate.js";
import { readPackageFile } from "../package-files.js";
import { LAYER_FOLDERS, MEMORIES } from "../store/layout.js";
import { renderMemoryFile } from "../store/memory-file.js";
import { localDay } from "../text/dates.js";
import { shortHash } from "../text/hash.js";
import { count, shorten } from "../text/lines.js";
import { codeSpan, escapeMarkdown, markdownTable } from "../text/markdown.js";
import { fillTemplate } from "../text/template.js";

export interface Admitted {
  candidate: Candidate;
  outcome: Outcome;
}

/** The team's part of one promotion. Personal candidates are never in it. */
export interface Round {
  accepted: Admitted[];
  rejected: Candidate[];
  /** Why the rejected ones were rejected. */
  reason: string;
  /** The memory files that it changes. */
  files: string[];
}

export interface RoundRecord {
  id: string;
  /** The day and a hash: it names the branch and the summary. */
  name: string;
  path: string;
  bytes: Buffer;
  commitMessage: string;
}

/** The round's rollout summary, which is its commit report. A rejection is recorded without its text. */
export function recordRound(round: Round, salt: string): RoundRecord {
  const { accepted, rejected, reason } = round;
  const all = [...accepted.map(({ candidate }) => candidate), ...rejected];
  const identity = JSON.stringify([salt, reason, all.map(({ id, draft, sightings }) => [id, draft, sightings])]);
  const name = `${localDay()}-${shortHash(identity, 6)}`;
  const id = `round-${name}`;
  const tally = `${count(accepted.length, "candidate")} accepted, ${rejected.length} rejected`;
  const fields = {
    id,
    title: `Promotion of ${localDay()}`,
    summary: `${tally}.`,
    type: "episode",
    created: localDay(),
    rejected:
      rejected.length > 0
        ? rejected.map(({ draft }) => ({ fingerprint: fingerprintOf(draft.summary), reason }))
        : undefined,
  };
  const path = `${LAYER_FOLDERS.rollout_summaries}/${name}.md`;
  const subject = accepted.length === 1 && accepted[0] ? shorten(accepted[0].candidate.draft.title, 60) : tally;
  const lines = accepted.map(
    ({ candidate, outcome }) => `- ${outcome.decision}: ${shorten(candidate.draft.title, 70)}\n`,
  );
  const commitMessage = [`memory: ${subject}\n`, lines.join(""), `Memory-Round: ${id}\n`].filter(Boolean).join("\n");
  return { id, name, path, bytes: renderMemoryFile(fields, writeReport(round)), commitMessage };
}

function writeReport({ accepted, rejected, reason, files }: Round): string {
  const rows = [
    ...accepted.map(({ candidate, outcome }) => [
      `${candidate.id}: ${escapeMarkdown(candidate.draft.summary)}`,
      outcome.decision,
      outcome.memory?.layer ?? destinationOf(candidate),
      escapeMarkdown([candidate.why.replace(/[.。]?$/, "."), ...outcome.reasons].join(" ")),
    ]),
    ...rejected.map(({ id }) => [id, "rejected", "none", escapeMarkdown(reason)]),
  ];
  return fillTemplate(readPackageFile("templates/commit-report.md"), {
    decisions: markdownTable(["candidate", "decision", "destination", "reason"], rows),
    files: files.map((path) => `- ${codeSpan(path.slice(MEMORIES.length + 1))}`).join("\n") || "Only this summary.",
  });
}
