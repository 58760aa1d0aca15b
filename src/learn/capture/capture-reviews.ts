import { toReading } from "../../hosts/transcripts/review-comments.js";
import type { Forge, ForgeName, MergedRequest } from "../../review/forge/forge.js";
import { openForge, readRepository } from "../../review/forge/locate.js";
import { findRemote } from "../../store/git/remote.js";
import { SIDECAR } from "../../store/layout.js";
import { readRecords } from "../../store/private/hook-log.js";
import { PRIVATE_FILE_MODE, preparePrivateFile } from "../../store/private/places.js";
import type { Root } from "../../store/root.js";
import { withLock } from "../../store/write/lock.js";
import { writeWholeFile } from "../../store/write/whole-file.js";
import { dayOption } from "../../text/dates.js";
import { MemrepoError } from "../../text/errors.js";
import { shortHash } from "../../text/hash.js";
import { byCodeUnit, count } from "../../text/lines.js";
import { withProgress } from "../../text/progress.js";
import type { CaptureOptions, CaptureResult } from "./capture.js";
import { EvidenceWriter } from "./evidence-writer.js";
import { Losses } from "./losses.js";
import { prepareTurn } from "./prepare-turn.js";
import { Redactor } from "./redactor.js";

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
export async function captureReviews(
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
  try {
    for (const [at, request] of withProgress(root, "Reading pull requests", [...requests.entries()])) {
      for await (const comment of forge.comments(request)) {
        const raw = toReading(comment);
        if ("skipped" in raw) leftOut.set(raw.skipped, (leftOut.get(raw.skipped) ?? 0) + 1);
        else {
          const log = writer.open(raw.session ?? "");
          if (!log.has(comment.id))
            writer.add(log, prepareTurn({ ...raw, line: request.number }, comment.id, redactor, losses));
        }
      }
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
