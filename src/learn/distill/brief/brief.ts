import { findNearest } from "../../../read/search/nearest.js";
import { isForTeam } from "../../../store/inbox/candidate.js";
import { Inbox } from "../../../store/inbox/inbox.js";
import { listInstructions } from "../../../store/instructions/files.js";
import type { Root } from "../../../store/root.js";
import { REVIEW_SESSION } from "../../../store/turn.js";
import { shortHash } from "../../../text/hash.js";
import { count, shorten } from "../../../text/lines.js";
import { readPackageFile } from "../../../text/package-files.js";
import { describeRules, RULES_BYTES } from "./instruction-rules.js";
import { ModelReading } from "./reading.js";
import { type Portion, takeUnread } from "./unread.js";

/** With the instruction and what is known, this stays under the 30,000 characters that Claude Code shows of a command's output. */
export const BRIEF_BYTES = 22_000;
const KNOWN = { memories: 10, candidates: 15, length: 160 };

export interface Brief {
  /** For `answers`. Null when a model has read all the evidence. */
  id: string | null;
  /** The instruction, what is known already, and the evidence. */
  text: string;
  /** The sessions that it holds, whole or in part. */
  sessions: string[];
  /** How many sessions are left for later briefs. */
  remaining: number;
}

/** The next part of the evidence that no model has read, for any agent to answer. */
export async function makeBrief(root: Root, dryRun: boolean | undefined): Promise<Brief> {
  const hasRules = listInstructions(root.project).files.length > 0;
  const portion = takeUnread(root, new ModelReading(root), BRIEF_BYTES - (hasRules ? RULES_BYTES : 0));
  const { spans, remaining } = portion;
  if (portion.text === "") {
    const text = 'No evidence is unread. To bring in past sessions, see "memrepo capture --help".';
    return { id: null, text, sessions: [], remaining: 0 };
  }
  const id = `b${shortHash(JSON.stringify(spans), 8)}`;
  if (!dryRun) await ModelReading.update(root, (reading) => reading.noteBrief(id, spans));
  const closing = [
    "# Your answer",
    `Give it on standard input, also if the list is empty, to: memrepo distill --candidates - --answers ${id}`,
    remaining > 0 ? `Then ask for the next brief: ${count(remaining, "session is", "sessions are")} left.` : "",
  ];
  const text = `${readInstruction()}\n${await describePortion(root, portion)}${closing.join("\n\n").trim()}`;
  return { id, text, sessions: spans.map(({ session }) => session), remaining };
}

export function readInstruction(): string {
  return readPackageFile("templates/distill-prompt.md");
}

/** The evidence, after what the model need not propose again. `share` shortens that list for a small window. */
export async function describePortion(root: Root, { text, userWords, spans }: Portion, share = 1): Promise<string> {
  const memories = await findNearest(root, userWords, Math.ceil(KNOWN.memories * share));
  // What the rules took is left out, so that the model words it better.
  const waiting = new Inbox(root).pending().filter((candidate) => isForTeam(candidate) && !candidate.isByRules);
  const known = [
    ...memories.map(({ id, summary }) => `- ${id}: ${shorten(summary, KNOWN.length)}`),
    ...waiting
      .slice(-Math.ceil(KNOWN.candidates * share))
      .map(({ id, draft }) => `- ${id} (waiting for review): ${shorten(draft.summary, KNOWN.length)}`),
  ];
  const rules = await describeRules(root, userWords, RULES_BYTES * share);
  const hasReviews = spans.some(({ session }) => session.startsWith(REVIEW_SESSION));
  return `${hasReviews ? `${readPackageFile("templates/review-prompt.md")}\n` : ""}${known.length > 0 ? `# Known\n\n${known.join("\n")}\n\n` : ""}${rules}# Sessions\n\n${text}`;
}
