import { extractStatements, type Statement } from "../../language/statements.js";
import { pathLocator } from "../../store/cite/locate-paths.js";
import { findMentions } from "../../store/cite/mentions.js";
import type { Draft } from "../../store/draft.js";
import { listSessions, readTurns } from "../../store/evidence.js";
import type { Proposal, Sighting } from "../../store/inbox/candidate.js";
import { isForTeam } from "../../store/inbox/candidate.js";
import { Inbox } from "../../store/inbox/inbox.js";
import type { Root } from "../../store/root.js";
import { toHeadline } from "../../text/headline.js";
import { count, shorten } from "../../text/lines.js";
import { withProgress } from "../../text/progress.js";
import { withReviewSource } from "./review-source.js";

const NIT = /^\W*(?:nit(?:pick)?s?|optional|minor|imo)\b/i;
const REASON = /(?<=\bbecause (?!of)|因为|因為|なぜなら|왜냐하면 ).+(?=[.。]$)/;

export interface RulesRun {
  proposals: Proposal[];
  /** How far each session has now been read, in bytes. */
  progress: Map<string, number>;
  warnings: string[];
}

/** Takes what the user said in so many words from the evidence that the rules have not seen. */
export function distillWithRules(root: Root): RulesRun {
  const distilled = new Inbox(root).readProgress();
  const locate = pathLocator(root);
  const run: RulesRun = { proposals: [], progress: new Map(), warnings: [] };
  const sessions = listSessions(root).sort((a, b) => a.mtimeMs - b.mtimeMs);
  for (const { session, file, path, size } of withProgress(root, "Reading sessions", sessions)) {
    const done = distilled.get(session) ?? 0;
    if (done === size) continue;
    const turns = readTurns(file, done < size ? done : 0);
    for (const turn of turns) {
      const statements = turn.review && NIT.test(turn.text) ? [] : extractStatements(turn);
      for (const statement of statements) {
        const proposal = toProposal(statement, { session, turn: turn.id }, locate);
        // A reviewer's taste is not the user's, so it has no place in personal memory.
        if (!turn.review) run.proposals.push(proposal);
        else if (isForTeam(proposal))
          run.proposals.push({
            ...proposal,
            draft: withReviewSource({ ...proposal.draft, paths: [] }, [turn.review], locate),
          });
      }
    }
    run.progress.set(session, turns.offset);
    if (turns.damaged > 0) run.warnings.push(`Skipped ${count(turns.damaged, "damaged line")} in ${path}.`);
  }
  return run;
}

function toProposal(
  { text, type, layer, quote }: Statement,
  sighting: Sighting,
  locate: (written: string[]) => string[],
): Proposal {
  const reason = REASON.exec(text)?.[0];
  const draft: Draft = {
    ...toHeadline(text),
    layer,
    type,
    appliesTo: "all",
    tags: [],
    paths: layer === "learnings" ? locate([...findMentions(text, 0).keys()]) : [],
    source: [`session ${shorten(sighting.session, 40)}`],
    evidence: [reason ?? "Stated in a session"],
    confidence: 0.9,
    importance: layer === "core" ? 0.9 : 0.7,
  };
  return { draft, why: reason ?? "No reason was given.", quote, isWeak: false, isByRules: true, sightings: [sighting] };
}
