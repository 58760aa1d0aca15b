import { isDurable } from "../store/layout.js";
import {
  CRYSTAL,
  CRYSTAL_WINDOW,
  gistOf,
  isDigest,
  isRound,
  memberOf,
  quotes,
  SCENARIO,
} from "../store/memory/digest.js";
import { byCodeUnit } from "../text/lines.js";
import type { DocumentText, Facts, SearchIndex } from "./search-index.js";
import { tokenize } from "./tokenize.js";

interface Reader {
  isActive(facts: Facts): boolean;
  /** The reader has this member already, or has no use for it. */
  skips?: ((facts: Facts) => boolean) | undefined;
}

export interface Digest extends DocumentText {
  /** The ids of the memories that its lines tell. */
  members: string[];
  /** Those of them that have nothing more to say. */
  toldWhole: string[];
}

/** A row of a round's report on an accepted candidate: it names a memory, or holds a weak signal. */
const ACCEPTED_ROW = /^\| C\d+: (?:`([^`]+)`|(.+?)) \| \w* \| \w* \| /;
const BOOKKEEPING = /^(?:\||## Decisions$|## Files changed$|- `[^`]+`$|Only this summary\.$)/;

/**
 * A digest without the lines whose memory has since changed or been retired, so that it cannot mislead while its
 * refresh waits for review. A round reads as a digest of what it brought. Undefined when no line is left.
 */
export function readDigest(index: SearchIndex, document: number, reader: Reader): Digest | undefined {
  const text = isRound(index.facts(document)) ? readRound(index, document) : index.text(document);
  if (text === undefined) return undefined;
  const [members, toldWhole]: [string[], string[]] = [[], []];
  let [stale, skipped] = [0, 0];
  const lines = text.body.split("\n").flatMap((line) => {
    const id = memberOf(line);
    if (id === undefined) return line;
    const found = findById(index, id);
    const member = found === undefined ? undefined : { ...index.facts(found), ...index.text(found) };
    if (member === undefined || !reader.isActive(member) || !quotes(line, member)) stale += 1;
    else if (reader.skips?.(member)) skipped += 1;
    else {
      members.push(id);
      // An id mostly spells its statement again, so the link is worth its room only if it leads to more.
      if (member.body !== "") return line;
      toldWhole.push(id);
      return line.slice(0, line.lastIndexOf(" [["));
    }
    return [];
  });
  const body = lines.join("\n").trim();
  const isSpent = isRound(index.facts(document)) ? body === "" : members.length === 0 && stale + skipped > 0;
  // A summary in prose may speak of what is gone.
  return isSpent ? undefined : { ...text, summary: stale > 0 ? text.title : text.summary, body, members, toldWhole };
}

/** A document's text for a search hit, which must not quote a scenario's outdated lines. */
export function currentText(index: SearchIndex, document: number): DocumentText {
  const text = index.text(document);
  if (index.facts(document).type !== SCENARIO) return text;
  const current = readDigest(index, document, { isActive: ({ status }) => status === "active" });
  return current ?? { ...text, summary: text.title, body: "" };
}

/** The report's tables are for its reviewer. An agent gets the statements, and whatever people wrote beside them. */
function readRound(index: SearchIndex, document: number): DocumentText | undefined {
  const text = index.text(document);
  const lines = text.body.split("\n").flatMap((line) => {
    const [, id, signal] = ACCEPTED_ROW.exec(line) ?? [];
    if (signal !== undefined) return `- Heard once, not a rule: ${signal}`;
    if (id === undefined) return line === "" || BOOKKEEPING.test(line) ? [] : line;
    const member = findById(index, id);
    return member === undefined || isDigest(index.facts(member)) ? [] : `- ${gistOf(index.text(member))} [[${id}]]`;
  });
  return lines.length > 0 ? { ...text, summary: text.title, body: [...new Set(lines)].join("\n") } : undefined;
}

/** The crystals that count as recent work, newest first. */
export function crystalWindow(index: SearchIndex, isActive: Reader["isActive"]): number[] {
  return index
    .documentsOfType(CRYSTAL)
    .map((document) => ({ document, ...index.facts(document) }))
    .filter(isActive)
    .sort(newestFirst)
    .slice(0, CRYSTAL_WINDOW)
    .map(({ document }) => document);
}

/** Within a day the later path comes first, since a crystal's name counts up. */
export function newestFirst(first: Facts, second: Facts): number {
  return byCodeUnit(second.date ?? "", first.date ?? "") || byCodeUnit(second.path, first.path);
}

/** An id is among its memory's keywords, and its longest term is rare. */
function findById(index: SearchIndex, id: string): number | undefined {
  const [term] = tokenize(id).sort((first, second) => second.length - first.length);
  const candidates = term === undefined ? index.documentsIn(["core", "learnings"]) : index.postings(term).documents;
  return Array.from(candidates).find((document) => {
    const facts = index.facts(document);
    return facts.id === id && isDurable(facts.layer);
  });
}
