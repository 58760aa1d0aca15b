import { statSync } from "node:fs";
import { findHost } from "../../hosts/index.js";
import { toReading } from "../../hosts/transcripts/formats.js";
import { findProjectFolders, Survey } from "../../hosts/transcripts/survey.js";
import { FORGES, type Forge, type ForgeName, type MergedRequest } from "../../review/forge/forge.js";
import { openForge, readRepository } from "../../review/forge/locate.js";
import { findRemote } from "../../store/git/remote.js";
import { AGENTS, type Agent, SIDECAR } from "../../store/layout.js";
import { readRecords } from "../../store/private/hook-log.js";
import { PRIVATE_FILE_MODE, preparePrivateFile } from "../../store/private/places.js";
import type { Root } from "../../store/root.js";
import { withLock } from "../../store/write/lock.js";
import { writeWholeFile } from "../../store/write/whole-file.js";
import { dayOption } from "../../text/dates.js";
import { MemrepoError, oneOf } from "../../text/errors.js";
import { shortHash } from "../../text/hash.js";
import { byCodeUnit, count } from "../../text/lines.js";
import { withProgress } from "../../text/progress.js";
import { type CaptureOptions, type CaptureResult, capture } from "./capture.js";
import { EvidenceWriter, Forks } from "./evidence-writer.js";
import { prepareTurn, Redactor } from "./prepare-turn.js";
import { Losses } from "./read-transcript.js";

const TRANSCRIPT_NAME = /\.(?:md|jsonl?)$/i;

/** Captures one transcript, several, those in a folder, or all that a host has kept of this project. */
export async function captureAll(
  root: Root,
  sources: readonly string[],
  options: CaptureOptions,
): Promise<CaptureResult> {
  const [first] = sources;
  const forge = FORGES.find((name) => name === options.from);
  if (forge && first === undefined && options.session === undefined) return captureReviews(root, forge, options);
  if (options.since !== undefined)
    throw new MemrepoError("invalid-option", "--since is for --from github and --from gitlab. Leave it out.");
  const isFromHost = first === undefined || options.from !== undefined;
  if (!isFromHost && sources.length === 1 && !isFolder(first)) return capture(root, first, options);

  const survey = new Survey(findProjectFolders(root));
  if (isFromHost) {
    const host = chooseHost(first, options);
    const places = (await (await findHost(host).sessions?.())?.findSessions(survey)) ?? [];
    if (survey.files.length === 0)
      survey.warnings.push(`Found no ${host} session of ${root.project} in ${places.join(" or ")}.`);
    return captureFiles(root, survey, options);
  }
  survey.files.push(...sources.flatMap((path) => (isFolder(path) ? survey.listFiles(path, TRANSCRIPT_NAME) : path)));
  const result = await captureFiles(root, survey, options);
  if (result.transcripts !== 0) return result;
  const reason = result.warnings[0] ?? `${first} is a folder with no .md, .jsonl or .json file in it.`;
  throw new MemrepoError("no-transcript", `Found no transcript. ${reason}`);
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
}

async function captureFiles(root: Root, survey: Survey, options: CaptureOptions): Promise<CaptureResult> {
  const { files, warnings } = survey;
  const total = { sessions: 0, turns: 0, skipped: 0, redactions: 0, transcripts: 0 };
  const forks = new Forks(root);
  for (const file of withProgress(root, "Capturing transcripts", files)) {
    try {
      const result = await capture(root, file, options, forks);
      for (const key of ["sessions", "turns", "skipped", "redactions"] as const) total[key] += result[key];
      total.transcripts++;
      warnings.push(...result.warnings.map((warning) => `${file}: ${warning}`));
    } catch (error) {
      if (!isFaultOf(file, error)) throw error;
      survey.passOver(file, error);
    }
  }
  return { ...total, warnings };
}

const KEEPING_SESSIONS = AGENTS.filter((agent) => findHost(agent).sessions);

function chooseHost(source: string | undefined, { from, session }: CaptureOptions): Agent {
  if (from === undefined) {
    const choices = `a transcript file, - for standard input, or --from with one of: ${[...KEEPING_SESSIONS, ...FORGES].join(", ")}`;
    throw new MemrepoError("invalid-option", `Nothing to capture. Give ${choices}.`);
  }
  if (source !== undefined || session !== undefined)
    throw new MemrepoError("invalid-option", "--from finds its own files and sessions. Omit the file and --session.");
  return oneOf("host", from, [...KEEPING_SESSIONS, ...FORGES]) as Agent;
}

/** A fault on our side, such as a full disk, would hit every file alike. */
function isFaultOf(file: string, error: unknown): boolean {
  const { code = "", path, syscall } = error as NodeJS.ErrnoException;
  return ["no-turns", "no-transcript"].includes(code) || path === file || syscall === "read";
}

/** Pull requests whose comments are stored before the place is noted. */
const REQUESTS_PER_SAVE = 20;

/** What has been captured of one repository: the requests that last changed from `from` up to `upTo`. */
interface Cursor {
  from: string;
  upTo: string;
  /** Those that changed at `upTo` itself. */
  last: number[];
}

/** Stores the review comments of merged pull requests as evidence, oldest first, so that a later call can go on. */
async function captureReviews(
  root: Root,
  name: ForgeName,
  { since, dryRun = false, restore = false }: CaptureOptions,
): Promise<CaptureResult> {
  if (!root.git) throw new MemrepoError("no-git", `${root.project} is not in a git repository, so it has no forge.`);
  const repository = readRepository(findRemote(root.project, root.settings.base).url);
  const forge = openForge(root, name, repository);
  const path = `${SIDECAR}/sessions/reviews-${shortHash(JSON.stringify([name, repository]), 8)}.json`;
  const start = since === undefined ? undefined : `${dayOption("--since", since)}T00:00:00.000Z`;
  const [stored] = restore
    ? []
    : readRecords<Cursor>(root, path).filter(({ upTo, last }) => typeof upTo === "string" && Array.isArray(last));
  const goesOn = stored && (start === undefined || (stored.from <= start && start <= stored.upTo));
  const cursor: Cursor = goesOn ? stored : { from: start ?? "", upTo: start ?? "", last: [] };

  const redactor = new Redactor(root.settings);
  const writer = new EvidenceWriter(root, dryRun, restore);
  const losses = new Losses("pull request");
  async function save(): Promise<void> {
    await writer.flush();
    if (!dryRun)
      await withLock(root, () =>
        writeWholeFile(preparePrivateFile(root, path), JSON.stringify(cursor), PRIVATE_FILE_MODE),
      );
  }

  const requests = await listNew(root, forge, cursor);
  const leftOut = new Map<string, number>();
  // The cursor stays before a comment whose author is unknown, so that a run with a better token comes back to it.
  let isHeld = false;
  try {
    for (const [at, request] of withProgress(root, "Reading pull requests", [...requests.entries()])) {
      for await (const comment of forge.comments(request)) {
        const raw = toReading(comment);
        isHeld ||= comment.standing === "unknown";
        if ("skipped" in raw) leftOut.set(raw.skipped, (leftOut.get(raw.skipped) ?? 0) + 1);
        else {
          const log = writer.open(raw.session ?? "");
          if (!log.has(comment.id))
            writer.add(log, prepareTurn({ ...raw, line: request.number }, comment.id, redactor, losses));
        }
      }
      if (!isHeld)
        Object.assign(cursor, {
          upTo: request.updatedAt,
          last: [...(request.updatedAt === cursor.upTo ? cursor.last : []), request.number],
        });
      if (writer.isFull || at % REQUESTS_PER_SAVE === REQUESTS_PER_SAVE - 1) await save();
    }
  } catch (error) {
    if (!(error instanceof MemrepoError) || error.code !== "forge-failed") throw error;
    throw new MemrepoError(
      error.code,
      `${error.message}. What came before is kept, and the same command goes on from there.`,
    );
  } finally {
    if (requests.length > 0) await save();
    root.onProgress?.("");
  }
  const warnings = [...leftOut].map(([reason, amount]) => `Left out ${count(amount, "comment")} ${reason}.`);
  warnings.push(...losses.describe());
  return { ...writer.totals, skipped: [...leftOut.values()].reduce((sum, amount) => sum + amount, 0), warnings };
}

async function listNew(root: Root, forge: Forge, { from, upTo, last }: Cursor): Promise<MergedRequest[]> {
  const toInstant = (time: string): string => new Date(Date.parse(time) || 0).toISOString();
  // One that changes while the pages are read is listed twice.
  const found = new Map<number, MergedRequest>();
  for await (const request of forge.mergedSince(upTo)) {
    const updatedAt = toInstant(request.updatedAt);
    const isNew = updatedAt > upTo || (updatedAt === upTo && !last.includes(request.number));
    if (isNew && toInstant(request.mergedAt) >= from) found.set(request.number, { ...request, updatedAt });
    root.onProgress?.(`Found ${count(found.size, "merged pull request")}`);
  }
  return [...found.values()].sort((first, second) => byCodeUnit(first.updatedAt, second.updatedAt));
}
