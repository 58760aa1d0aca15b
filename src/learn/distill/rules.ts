import { posix } from "node:path";
import { extractStatements, type Statement } from "../../language/statements.js";
import { pathLocator } from "../../store/cite/locate-paths.js";
import { findPaths } from "../../store/cite/mentions.js";
import type { Draft } from "../../store/memory/draft.js";
import { isForTeam, type Proposal, type Sighting } from "../../store/private/candidate.js";
import { Cursors } from "../../store/private/cursors.js";
import { listSessions, type ReviewPlace, readTurns, type Turn } from "../../store/private/evidence.js";
import type { Root } from "../../store/root.js";
import { toHeadline } from "../../text/headline.js";
import { count, shorten } from "../../text/lines.js";
import { asList } from "../../text/list.js";
import { withProgress } from "../../text/progress.js";
import { repeatFinder } from "./repeats.js";

const MOST_FILES = 5;
const NIT = /^\W*(?:nit(?:pick)?s?|optional|minor|imo)\b/i;
const REASON = /(?<=\bbecause (?!of)|因为|因為|なぜなら|왜냐하면 ).+(?=[.。]$)/;

interface RulesRun {
  proposals: Proposal[];
  /** How far each session has now been read, in bytes. */
  progress: Map<string, number>;
  warnings: string[];
}

/** Takes what the user said in so many words from the evidence that the rules have not seen. */
export function distillWithRules(root: Root): RulesRun {
  const cursors = new Cursors(root);
  const locate = pathLocator(root);
  const findRepeats = repeatFinder(root);
  const run: RulesRun = { proposals: [], progress: new Map(), warnings: [] };
  const sessions = listSessions(root).sort((a, b) => a.mtimeMs - b.mtimeMs);
  for (const { session, file, path, size } of withProgress(root, "Reading sessions", sessions)) {
    const done = cursors.offset("rules", { session, size });
    if (done === size) continue;
    const turns = readTurns(file, done);
    for (const turn of turns) {
      const statements = turn.review && (NIT.test(turn.text) || isDiscussed(turn, file)) ? [] : extractStatements(turn);
      const repeats = findRepeats(turn);
      const others = statements.filter(({ quote }) => !repeats.some((repeat) => repeat.quote.includes(quote)));
      for (const statement of [...repeats, ...others]) {
        const proposal = proposeStatement(statement, { session, turn: turn.id }, locate);
        // A reviewer's taste is not the user's, so it has no place in personal memory.
        if (!turn.review) run.proposals.push(proposal);
        else if (isForTeam(proposal))
          run.proposals.push({
            ...proposal,
            quotedFrom: "review",
            draft: withReviewSource({ ...proposal.draft, paths: [] }, [turn.review], locate),
          });
      }
    }
    run.progress.set(session, turns.offset);
    if (turns.damaged > 0) run.warnings.push(`Skipped ${count(turns.damaged, "damaged line")} in ${path}.`);
  }
  return run;
}

function proposeStatement(
  { text, type, layer, quote, repeats }: Statement & { repeats?: string },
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
    paths: layer === "learnings" ? locate([...findPaths(text).keys()]) : [],
    source: [`session ${shorten(sighting.session, 40)}`],
    evidence: [reason ?? "Stated in a session"],
    confidence: 0.9,
    importance: layer === "core" ? 0.9 : 0.7,
  };
  return {
    draft,
    why: reason ?? "No reason was given.",
    quote,
    isWeak: false,
    isByRules: true,
    repeats,
    quotedFrom: "user",
    sightings: [sighting],
  };
}

/** Whether a review comment has a later reply, which may withdraw it. Only the agent that answers a brief can tell. */
function isDiscussed({ id, review }: Turn, file: string): boolean {
  const last = [...readTurns(file)].findLast((turn) => turn.review?.replyTo === (review?.replyTo ?? id));
  return last !== undefined && last.id !== id;
}

/** Gives a lesson from code reviews the comments' links as its source and, unless it has paths, their files. */
export function withReviewSource(
  draft: Draft,
  places: readonly ReviewPlace[],
  locate: (written: string[]) => string[],
): Draft {
  if (places.length === 0) return draft;
  const files = asList(places.flatMap(({ path }) => path ?? []));
  // A file that was renamed or deleted since leaves its folder.
  const found = files.flatMap(
    (file) => locate([file, posix.dirname(file)].slice(files.length > MOST_FILES ? 1 : 0))[0] ?? [],
  );
  const paths = draft.paths.length > 0 ? draft.paths : asList(found);
  // A reviewer's "always" is about the code at hand.
  const layer = draft.layer === "core" && paths.length + files.length > 0 ? "learnings" : draft.layer;
  return { ...draft, layer, paths, source: asList(places.map(({ link }) => link)) };
}
