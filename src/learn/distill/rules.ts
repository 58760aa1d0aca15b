import { extractStatements } from "../../language/statements/index.js";
import type { Statement } from "../../language/statements/statement.js";
import { pathLocator } from "../../store/cite/locate-paths.js";
import { findMentions } from "../../store/cite/mentions.js";
import type { Draft } from "../../store/draft.js";
import { listSessions, readTurns } from "../../store/evidence.js";
import type { Proposal } from "../../store/inbox/candidate.js";
import { isForTeam } from "../../store/inbox/candidate.js";
import { Inbox } from "../../store/inbox/inbox.js";
import type { Root } from "../../store/root.js";
import { toHeadline } from "../../text/headline.js";
import { count, shorten } from "../../text/lines.js";
import { withProgress } from "../../text/progress.js";
import { withReviewSource } from "./review-source.js";

const NIT = /^\W*(?:nit(?:pick)?s?|optional|minor|imo)\b/i;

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
      const statements = turn.review && NIT.test(turn.text) ? [] : extractStatements([turn]);
      for (const statement of statements) {
        const proposal = toProposal(statement, session, locate);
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

function toProposal(statement: Statement, session: string, locate: (written: string[]) => string[]): Proposal {
  const { text, type, agent, confidence, importance, tags, turnId, quote } = statement;
  const layer = chooseLayer(statement);
  const why = statement.why || "No reason was given.";
  const headline = toHeadline(text);
  const draft: Draft = {
    ...headline,
    // The rules cannot write a title, but what a statement names makes a better one than half a clause.
    ...(headline.title.endsWith("…") && tags.length > 0 && { title: tags.join(", ") }),
    layer,
    type,
    appliesTo: agent ?? "all",
    tags,
    paths: layer === "learnings" ? locate([...findMentions(text, 0).keys()]) : [],
    source: [`session ${shorten(session, 40)}`],
    evidence: [statement.why || "Stated in a session"],
    confidence,
    importance,
  };
  return { draft, why, quote, isWeak: false, isByRules: true, sightings: [{ session, turn: turnId }] };
}

/** The least durable layer that keeps the signal. */
function chooseLayer({ audience, agent, isStandingRule }: Statement): Draft["layer"] {
  if (audience === "personal") return "personal";
  if (agent !== undefined) return "platform";
  return isStandingRule ? "core" : "learnings";
}
