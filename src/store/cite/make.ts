import { MemrepoError } from "../../text/errors.js";
import { count } from "../../text/lines.js";
import { asList, type List } from "../../text/list.js";
import { resolveInside } from "../../text/paths.js";
import type { Memory } from "../memory/memory.js";
import { type Root, toProjectPath } from "../root.js";
import { isYamlMap } from "../yaml/simple.js";
import type { FieldValue } from "../yaml/write.js";
import { CitedFile, checkCitation } from "./check.js";
import {
  type Citation,
  citeEntries,
  describeCitation,
  parseCitation,
  projectReader,
  type ReadProject,
  readCitation,
} from "./citation.js";

/** The values of `--cite`, each with the hash of the code as it is on disk. */
export function makeCitations(root: Root, typed: List | undefined): Citation[] {
  const read = projectReader(root);
  return asList(typed).map((text) => makeCitation(root, read, text));
}

function makeCitation(root: Root, read: ReadProject, typed: string): Citation {
  // A file's own name may hold "#" or end in ":1".
  const parts = read(typed) ? { path: typed } : parseCitation(typed);
  const citation: Citation = { ...parts, path: toProjectPath(root, parts.path) };
  const { path, symbol, lines } = citation;
  resolveInside(root.project, path);
  const refuse = (cause: string): MemrepoError =>
    new MemrepoError("invalid-citation", `Cannot cite ${typed}: ${cause}.`);

  const bytes = read(path);
  if (!bytes) throw refuse(`${path} is not a readable file of at most 64 MB. Give a path relative to ${root.project}`);
  const source = CitedFile.of(path, bytes);
  const check = checkCitation(read, citation);
  if (lines !== undefined && (check.state === "gone" || Number(lines.split("-").at(-1)) > source.lines.length)) {
    throw refuse(`the file has ${count(source.lines.length, "line")}. Give first-last, from 1, around some text`);
  }
  if (check.state === "gone") {
    throw refuse(`no definition of "${symbol}" was found there. Check the name, or cite lines as ${path}:10-20`);
  }
  const matches = symbol === undefined ? [] : source.findSymbol(symbol);
  const rivals = matches.filter(({ rank }) => rank === matches[0]?.rank).map(({ fullName }) => fullName);
  if (rivals.length > 1) throw refuse(`it could be ${rivals.slice(0, 5).join(" or ")}. Name one in full`);
  return check.current;
}

/** Whether two citations are of the same code, though it may have changed or its lines moved. */
function isSameTarget(first: Citation, second: Citation): boolean {
  const isSameText = first.path === second.path && first.hash !== undefined && first.hash === second.hash;
  return isSameText || describeCitation(first) === describeCitation(second);
}

/** A memory's `cites` with each citation replaced. Keys that memrepo does not know are kept. */
export function mapCites(memory: Memory, replace: (citation: Citation) => Citation): FieldValue[] {
  return citeEntries(memory.fields.cites).map((entry) => {
    const citation = readCitation(entry);
    return citation ? { ...(isYamlMap(entry) ? entry : {}), ...replace(citation) } : entry;
  });
}

/** A memory's `cites` with more citations; one that it has already is renewed. */
export function mergeCites(memory: Memory, added: readonly Citation[]): FieldValue[] {
  const unused = new Set(added);
  const renewed = mapCites(memory, (known) => {
    const match = added.find((citation) => isSameTarget(citation, known));
    if (match) unused.delete(match);
    return match ? { ...known, symbol: match.symbol, lines: match.lines, hash: match.hash } : known;
  });
  return [...renewed, ...unused];
}
