import { parse } from "node:path";
import type { Formats } from "../../hosts/transcripts/format.js";
import { loadFormats } from "../../hosts/transcripts/formats.js";
import { NOT_JSON, TranscriptInput } from "../../hosts/transcripts/input.js";
import { confirmQuotes, withdrawUndone } from "../../review/inbox/settle.js";
import type { Sighting } from "../../store/private/candidate.js";
import type { Root } from "../../store/root.js";
import { MemrepoError } from "../../text/errors.js";
import { shortHash } from "../../text/hash.js";
import { slugify } from "../../text/headline.js";
import { count } from "../../text/lines.js";
import { realPath } from "../../text/paths.js";
import { compressSessions } from "./compress.js";
import { EvidenceWriter, Forks } from "./evidence-writer.js";
import { prepareTurn, Redactor } from "./prepare-turn.js";
import { Losses, type PlacedTurn, readTranscript } from "./read-transcript.js";

export interface CaptureOptions {
  /** Stores every turn under this session, whatever the transcript names. */
  session?: string;
  /** Instead of one transcript, all that this host has kept of the project: `claude-code`, `codex`, `gemini-cli`, `cursor` or `copilot`. Or the review comments of its merged pull requests: `github` or `gitlab`. */
  from?: string;
  /** With a forge: only the pull requests that were merged on or after this day. */
  since?: string;
  /** Also stores the turns that `prune` removed. */
  restore?: boolean;
  dryRun?: boolean;
}

export interface CaptureResult {
  /** Sessions that gained a turn. */
  sessions: number;
  /** Turns added. */
  turns: number;
  /** Records that could not be used; `warnings` says why. A host's known bookkeeping is not counted. */
  skipped: number;
  /** Secrets removed from the added turns. */
  redactions: number;
  /** With `from`, a folder or several files: the transcripts that were read. */
  transcripts?: number;
  warnings: string[];
}

/** Adds a transcript's new turns, redacted, to the private evidence. `source` is a file, or `-` for standard input. */
export async function capture(
  root: Root,
  source: string,
  options: CaptureOptions,
  forks: Forks = new Forks(root),
): Promise<CaptureResult> {
  const formats = await loadFormats();
  const chosenSession = options.session?.trim();
  if (chosenSession === "")
    throw new MemrepoError("invalid-option", "The session name is empty. Give one, or omit it.");
  const input = new TranscriptInput(source);
  const redactor = new Redactor(root.settings);
  const writer = new EvidenceWriter(root, options.dryRun === true, options.restore === true);
  const losses = new Losses();
  const undone: Sighting[] = [];
  const read = new Set<string>();
  let unnamedSession: string | undefined;
  let readable = 0;
  let firstLine: number | undefined;

  function take(raw: PlacedTurn): void {
    firstLine ??= raw.line;
    unnamedSession ??= nameSession(input.file, raw, redactor);
    const named = chosenSession ?? raw.session;
    const log = writer.open(named === undefined ? unnamedSession : redactor.name(named));
    log.position++;
    read.add(log.session);
    if (input.hasGarbled(raw.text)) {
      losses.skip("not valid UTF-8; save the file as UTF-8 and capture it again", raw.line);
      return;
    }
    readable++;
    const id = raw.id === undefined ? String(log.position) : redactor.name(raw.id);
    if (log.has(id) || chosenSession !== undefined) forks.close(log.session);
    if (raw.isUndone && log.has(id)) {
      undone.push({ session: log.session, turn: id });
      losses.note("undone in the session after it was captured, and still stored", raw.line);
    } else if (raw.isUndone) losses.skip("undone in the session", raw.line);
    else if (!(raw.idIsFinal && (log.has(id) || log.leavesOut(id)))) {
      const prepared = prepareTurn(raw, id, redactor, losses);
      if (!forks.isCopy(log.session, prepared.turn, raw)) writer.add(log, prepared);
    }
  }

  async function store(): Promise<void> {
    // A document that quotes a few records is no transcript.
    const isProse = writer.totals.turns === 0 && losses.countIfBefore(NOT_JSON, firstLine ?? 0) > readable;
    if (readable === 0 || isProse) throw noTurns(input.label, formats, losses);
    await writer.flush();
  }

  try {
    for await (const turns of readTranscript(input, formats, losses)) {
      for (const turn of turns) take(turn);
      if (!writer.isFull) continue;
      await store();
      root.onProgress?.(`Captured ${count(writer.totals.turns, "turn")}`);
    }
  } finally {
    root.onProgress?.("");
  }
  await store();
  if (undone.length > 0 && !options.dryRun) await withdrawUndone(root, undone);
  if (writer.totals.turns > 0 && !options.dryRun) await confirmQuotes(root, [...read]);

  const warnings = losses.describe();
  if (writer.pruned > 0)
    warnings.push(`Left out ${count(writer.pruned, "turn")} that prune removed. To store them again, add --restore.`);
  if (!options.dryRun) warnings.push(...(await compressSessions(root)));
  if (!root.settings["redaction.enabled"]) warnings.push("redaction.enabled is off, so secrets are stored as they are");
  const { sessions, turns, redactions } = writer.totals;
  return { sessions, turns, skipped: losses.skipped, redactions, warnings };
}

/** The name stays as a file grows, and differs for another file, or for another conversation saved over this one. */
function nameSession(file: string | undefined, first: PlacedTurn, redactor: Redactor): string {
  const stem = file === undefined ? "stdin" : slugify(redactor.text(parse(file).name).text) || "transcript";
  const identity = [file && realPath(file), first.role, redactor.text(first.text).text, first.timestamp];
  return `${stem}-${shortHash(JSON.stringify(identity), 8)}`;
}

function noTurns(label: string, { histories, records }: Formats, losses: Losses): MemrepoError {
  const reasons = losses.describe().join("; ");
  return new MemrepoError(
    "no-turns",
    `${label} holds no readable turn${reasons && `: ${reasons}`}. ` +
      `Nothing was stored. The known formats are ${[...histories, ...records].map((format) => format.name).join(", ")}; ` +
      'a plain transcript is JSON Lines or a JSON array of {"role": "user", "content": "…"}.',
  );
}
