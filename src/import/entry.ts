import { posix } from "node:path";
import type { CompiledPolicy } from "../check/validate/compile-policy.js";
import { findShellPayloads } from "../safety/hazards.js";
import { forbiddenPatterns } from "../safety/redact.js";
import { isPrivate, type Layer } from "../store/layout.js";
import type { Draft } from "../store/memory/draft.js";
import { type Mark, sourceReader } from "../store/memory/imported.js";
import type { Root } from "../store/root.js";
import { shortHash } from "../text/hash.js";
import type { Headline } from "../text/headline.js";
import { oneLine } from "../text/lines.js";
import { readInside } from "../text/paths.js";
import { readSource } from "./formats/index.js";
import { mendPiece, mendSource, shortenHomes } from "./mend.js";
import type { Lines, Piece, Report, SourceFile } from "./piece.js";

/** A piece that is safe to store, with the place that keeps its reach. */
export interface Entry {
  piece: Piece;
  draft: Draft;
  layer: Layer;
  file: SourceFile;
  /** The file and the lines. */
  source: string;
  mark: Mark;
  /** Why it may be imported only as a draft. */
  hazard: string | undefined;
}

export interface ReadFile {
  /** With its text before `mendSource`. */
  file: SourceFile;
  mended: string;
  format: string;
  entries: Entry[];
}

type Remarks = Pick<Report, "skipped" | "mended">;

const RELATIVE_LINK = /\]\((?![a-z]+:|[#/])/i;

export function readEntries(root: Root, found: SourceFile, policy: CompiledPolicy, report: Remarks): ReadFile {
  const file = { ...found, name: shortenHomes(found.name) };
  const forbidden = forbiddenPatterns(root.settings["redaction.patterns"]);
  const mended = mendSource(file, forbidden, policy, (reason, line) => {
    report.mended.push({ source: `${file.name}:${line}`, reason });
  });
  const { pieces, skipped, format } = readSource({ ...found, text: mended });
  for (const { lines, reason } of skipped) report.skipped.push({ source: nameLines(file.name, lines), reason });

  // Hooks look for a section in the file as it is on disk, with the lines that import leaves out.
  const onDisk = sourceReader((path) => readInside(root.project, path))(file.name);
  const entries = pieces.map((unsafe): Entry => {
    const source = nameLines(file.name, unsafe.lines);
    const { piece, reasons } = mendPiece(unsafe, forbidden);
    for (const reason of reasons) report.mended.push({ source, reason });
    const draft = toDraft(piece, file.name, source);
    const text = onDisk.fingerprint(piece.lines);
    const mark = { file: file.name, hash: hashSection(file.name, draft, piece), text };
    const isRuleOn = (policy.rules["pipe-to-shell"] ?? "error") === "error";
    const [payload] = isRuleOn ? findShellPayloads([draft.title, draft.summary, draft.body].join("\n")) : [];
    const layer = piece.destination === "sessions" ? "sessions" : draft.layer;
    return { piece, draft, layer, file, source, mark, hazard: payload?.kind };
  });
  return { file, mended, format, entries };
}

function toDraft(piece: Piece, file: string, source: string): Draft {
  const { destination, onRequest, paths = [] } = piece;
  const appliesTo = piece.agent ?? "all";
  const isAlwaysOn = destination === "always" && paths.length === 0 && !onRequest;
  const shared = isAlwaysOn ? (appliesTo === "all" ? "core" : "platform") : "learnings";
  return {
    title: oneLine(piece.title),
    summary: oneLine(piece.summary),
    body: piece.body,
    layer: destination === "personal" ? "personal" : shared,
    type: piece.type ?? "fact",
    appliesTo,
    tags: piece.tags ?? [],
    paths: onRequest ? [] : paths,
    ...(onRequest && { ring: 2 }),
    source: [source],
    evidence: [`Written in ${file}`],
    isImported: true,
  };
}

/** What is not in git reaches a tracked file only through the inbox. */
export function isForInbox({ file, layer }: Entry): boolean {
  return !file.tracked && !isPrivate(layer);
}

/** Stored marks hold this hash, so the same section must keep giving the same one. */
export function hashSection(
  file: string,
  said: Headline & Pick<Draft, "paths" | "appliesTo">,
  { day, fields, relations, status, onRequest }: Partial<Piece> = {},
): string {
  const text = wholeText(said);
  // The same relative link means another file in another folder.
  const folder = RELATIVE_LINK.test(text) ? posix.dirname(file) : "";
  const parts = [flatten(said.title), text, said.paths, said.appliesTo, folder, day, fields, relations];
  return shortHash(JSON.stringify([...parts, ...[status, onRequest].filter(Boolean)]), 10);
}

/** All that a memory says, once: a body may or may not repeat the summary. */
export function wholeText({ summary, body }: Omit<Headline, "title">): string {
  const [lead, rest] = [flatten(summary), flatten(body)];
  return rest.includes(lead.replace(/…$/, "")) ? rest : `${lead} ${rest}`.trim();
}

/** The text without what an editor or a formatter changes: spacing, bullets, bold marks and a closing full stop. */
function flatten(text: string): string {
  return oneLine(text.normalize("NFC").replace(/^[ \t]*[-*+] |\*\*/gm, "")).replace(/[.。]$/, "");
}

function nameLines(file: string, lines: Lines | undefined): string {
  if (lines === undefined) return file;
  return `${file}:${lines[0] === lines[1] ? lines[0] : lines.join("-")}`;
}
