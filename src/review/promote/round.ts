import { MEMORIES } from "../../store/layout.js";
import { renderMemoryFile } from "../../store/memory/file.js";
import { type Candidate, hasOwnFile, identityOf } from "../../store/private/candidate.js";
import type { Root } from "../../store/root.js";
import { localDay } from "../../text/dates.js";
import { shortHash } from "../../text/hash.js";
import { LIMITS } from "../../text/limits.js";
import { count, fillTemplate, oneLine, shorten } from "../../text/lines.js";
import { ifAny } from "../../text/list.js";
import { codeSpan, escapeMarkdown, markdownTable } from "../../text/markdown/write.js";
import { readPackageFile } from "../../text/package-files.js";

/** The day and a hash, which names the round's summary and its branch. The same round on the same commit has the same name. */
export function nameRound(candidates: readonly Candidate[], salt: string): string {
  const identity = JSON.stringify([salt, candidates.map(({ id, draft, sightings }) => [id, draft, sightings])]);
  return `${localDay()}-${shortHash(identity, 6)}`;
}

/** The rollout summary of the team's candidates. Its header lets every distiller recognise what was turned down. */
export function renderRound(name: string, candidates: readonly Candidate[], files: readonly string[]): Buffer {
  const rejected = candidates.filter(({ state }) => state === "rejected");
  const accepted = candidates.filter((candidate) => !rejected.includes(candidate));
  const added = accepted
    .filter(hasOwnFile)
    // Beside the edited summary, a hash of the first would give away a number that was taken out.
    .map((one) => ({
      id: one.promotion?.memoryId,
      fingerprint: identityOf(one.wasEdited ? { ...one, firstSummary: undefined } : one),
    }));
  const fields = {
    id: `round-${name}`,
    title: `Promotion of ${localDay()}`,
    summary: `${writeTally(candidates)}.`,
    type: "episode",
    created: localDay(),
    added: ifAny(added),
    signals: ifAny(accepted.filter(({ isWeak }) => isWeak).map(({ draft }) => draft.summary)),
    rejected: ifAny(
      rejected.map((one) => ({ fingerprint: identityOf(one), reason: one.promotion?.reasons.join(" ") })),
    ),
  };
  const paths = files.map((path) => path.slice(MEMORIES.length + 1));
  return renderMemoryFile(fields, writeReport(candidates, paths, "summary"));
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

/**
 * The commit report on promoted candidates. It never holds rejected text. As a round's summary it also leaves out the
 * statements that have a file of their own, so that deleting that file in review removes the statement.
 */
export function writeReport(
  candidates: readonly Candidate[],
  files: readonly string[],
  use: "summary" | "description",
): string {
  const asText = (text: string): string => escapeMarkdown(use === "summary" ? text : withoutForgeCommands(text));
  const rows = candidates.map(({ id, state, draft, why, promotion }): string[] => {
    const { decision = "", destination = "", reasons = [], memoryId } = promotion ?? {};
    if (state === "rejected") return [id, "rejected", "none", asText(reasons.join(" "))];
    const name = use === "summary" && memoryId ? codeSpan(memoryId) : asText(draft.summary);
    return [
      `${id}: ${name}`,
      asText(decision),
      asText(destination),
      asText([why.replace(/[.。]?$/, "."), ...reasons].join(" ")),
    ];
  });
  const report = fillTemplate(readPackageFile("templates/commit-report.md"), {
    decisions: markdownTable(["candidate", "decision", "destination", "reason"], rows),
    files: files.map((path) => `- ${codeSpan(path)}`).join("\n") || "Only this summary.",
  });
  if (use === "summary") return report;
  return `${withoutMentions(report)}\nTo reject a memory, delete its file from this pull request.\n`;
}

function writeTally(candidates: readonly Candidate[]): string {
  const rejected = candidates.filter(({ state }) => state === "rejected").length;
  return `${count(candidates.length - rejected, "candidate")} accepted, ${rejected} rejected`;
}

/** A form with no `{subject}` in it is a prefix. */
export function writeSubject({ settings }: Root, candidates: readonly Candidate[]): string {
  const [only, second] = candidates.filter(({ state }) => state !== "rejected");
  const subject = only && !second ? withoutForgeCommands(shorten(only.draft.title, 60)) : writeTally(candidates);
  const form = oneLine(settings["promote.subject"]);
  return /\{\w+\}/.test(form) ? form.replace(/\{+\w+\}+/, () => subject) : `${form} ${subject}`.trim();
}

// A forge reads commands in commit messages and pull requests. A memory that mentions one must not give it.

const CI_SWITCH = /\[((?:skip|no)[ _-]\w+|\w+[ _-]skip)\]/gi;
const CLOSING_WORD =
  /\b(?:clos|fix|resolv|implement)(?:e|es|ed|ing|s)?(?=:? +(?:issues? +)?(?:[\w./-]{0,200}#\d|GH-\d|https?:))/gi;
/** A code span comes first, since nothing in it is a mention. */
const MENTION = /\\.|(`+)[^\n]*?\1|@(?=\w)/g;

/** `[skip ci]` becomes `(skip ci)`, and `fixes #12` becomes `"fixes" #12`. */
export function withoutForgeCommands(text: string): string {
  return text.replace(CI_SWITCH, "($1)").replace(CLOSING_WORD, '"$&"');
}

/** For Markdown, in which @name would notify someone. */
export function withoutMentions(markdown: string): string {
  return markdown.replace(MENTION, (found) => (found === "@" ? "@&#8203;" : found));
}
