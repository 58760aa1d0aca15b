import { join, posix } from "node:path";
import { hasGuessedPaths } from "../../store/import-marks.js";
import type { Memory } from "../../store/memory.js";
import { findExtended } from "../../store/origins.js";
import type { Root } from "../../store/root.js";
import { isExcerpt } from "../../text/excerpt.js";
import type { Headline } from "../../text/headline.js";
import { titleSaysMore, toHeadline } from "../../text/headline.js";
import { oneLine } from "../../text/lines.js";
import { decodePath } from "../../text/markdown/links.js";
import { blankFences } from "../../text/markdown/parse.js";
import { toPlain } from "../../text/markdown/plain.js";
import { codeSpan } from "../../text/markdown/write.js";
import { relativePath } from "../../text/paths.js";
import { encodePath, rebaseLinks } from "../import/links.js";
import { withoutMarkers } from "./block.js";

/** A memory as a part of an instruction file at `path`. */
export function renderRule(root: Root, memory: Memory, path: string): string {
  const { title, summary, body } = memory;
  const isTitleNew = titleSaysMore(title, summary);
  const lead = isExcerpt(summary, body) ? "" : oneLine(summary);
  const text =
    body === ""
      ? `- ${isTitleNew ? `**${oneLine(title)}:** ` : ""}${lead}`
      : [isTitleNew && `### ${oneLine(title)}`, lead, withHeadingsFrom(isTitleNew ? 4 : 3, body)]
          .filter(Boolean)
          .join("\n\n");
  return withoutMarkers(moveLinks(text, posix.dirname(placeOf(root, memory)), posix.dirname(path))).trim();
}

/** A heading as high as the rule's title would end the rule, and what it limits would read as general. */
function withHeadingsFrom(depth: number, body: string): string {
  const headings = /^#{1,3} /m.test(body) ? [...blankFences(body).matchAll(/^#{1,6}(?= )/gm)] : [];
  const shift = depth - Math.min(depth, ...headings.map(([marks]) => marks.length));
  const starts = new Set(headings.map(({ index }) => index));
  return body.replace(/^#+/gm, (marks, at) => (starts.has(at) ? "#".repeat(Math.min(6, marks.length + shift)) : marks));
}

/** The reverse of `renderRule`, for a part that someone has edited. */
export function readRule(root: Root, memory: Memory, path: string, edited: string): Headline {
  const text = moveLinks(edited, posix.dirname(path), posix.dirname(placeOf(root, memory)));
  const [, ownTitle, item] = /^[-*+] +(?:\*\*(.+?):\*\* )?([\s\S]*)/.exec(memory.body === "" ? text : "") ?? [];
  const [heading = "", headingTitle] = /^### (.+)\n+/.exec(text) ?? [];
  const rest = item ?? text.slice(heading.length);
  // Where the summary only quoted the body, it is quoted anew if the edit touched those words.
  const isQuote = isExcerpt(memory.summary, memory.body);
  const { title, summary, body } = toHeadline(
    isQuote ? toPlain(rest.replace(/^\s*(?:[-*+]|#+) +/, "").split("\n", 1)[0] ?? "") : rest,
  );
  const quoted = isExcerpt(memory.summary, rest) ? memory.summary : summary;
  return { title: ownTitle ?? headingTitle ?? title, summary: isQuote ? quoted : summary, body: isQuote ? rest : body };
}

/** A line that leads to a memory's file. A title that only repeats the rule gives way to its paths, since a rule file may hold those words. */
export function renderPointer(root: Root, memory: Memory, path: string): string {
  const { title, summary, paths, commands, appliesTo } = memory;
  const isGuess = hasGuessedPaths(memory);
  const when = [...paths, ...commands].map(codeSpan).join(", ");
  const label = [
    (paths.length === 0 || isGuess || titleSaysMore(title, summary)) && oneLine(title).replace(/[[\]]/g, "\\$&"),
    when && `${isGuess ? "often for" : "for"} ${when}`,
    !appliesTo.includes("all") && `${appliesTo.join(", ")} only`,
  ];
  return withoutMarkers(
    `- [${label.filter(Boolean).join(", ")}](${encodePath(posix.relative(posix.dirname(path), placeOf(root, memory)))})`,
  );
}

/** Relative to the project. */
function placeOf(root: Root, { path, origin }: Memory): string {
  const other = origin && findExtended(root).origins.find(({ name }) => name === origin);
  return relativePath(root.project, join(other ? other.dir : root.dir, path));
}

/** Parsing is slow, and a rule goes to several files. So each text is parsed once, with its links' targets between NULs. */
const withTargetsMarked = new Map<string, string>();

function moveLinks(text: string, from: string, to: string): string {
  if (!/\][(:] ?(?![a-z]+:|[#/])/i.test(text)) return text;
  if (withTargetsMarked.size > 1000) withTargetsMarked.clear();
  const marked =
    withTargetsMarked.get(text) ?? rebaseLinks(text.replaceAll("\0", ""), (url) => url.replace(/^[^#?]*/, "\0$&\0"));
  withTargetsMarked.set(text, marked);
  const move = (target: string): string => encodePath(posix.relative(to, posix.join(from, decodePath(target))) || ".");
  return marked
    .split("\0")
    .map((part, at) => (at % 2 === 1 ? move(part) : part))
    .join("");
}
