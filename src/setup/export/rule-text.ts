import { statSync } from "node:fs";
import { join, posix } from "node:path";
import { encodePath, rebaseLinks } from "../../import/links.js";
import type { Memory } from "../../store/memory/memory.js";
import { findExtended } from "../../store/origins.js";
import type { Root } from "../../store/root.js";
import { ifPossible } from "../../text/errors.js";
import { isExcerpt, titleSaysMore } from "../../text/headline.js";
import { oneLine } from "../../text/lines.js";
import { decodePath } from "../../text/markdown/links.js";
import { blankFences, listNodes, parseMarkdown, sourceOf } from "../../text/markdown/parse.js";
import { codeSpan } from "../../text/markdown/write.js";
import { relativePath } from "../../text/paths.js";
import { withoutMarkers } from "./block.js";

/** A word that Claude Code and Gemini CLI take for a file to import, unless it is code. */
const LIKE_IMPORT = /(?<![\p{L}\p{N}/\\])@[\p{L}\p{N}_./~@-]*[\p{L}\p{N}/](?:\*(?=\s|$))?/gu;

/** A memory as a part of an instruction file at `path`. */
export function renderRule(root: Root, memory: Memory, path: string): string {
  const { title, summary, body, appliesTo } = memory;
  // Hosts read each other's files.
  const limit = appliesTo.includes("all") ? "" : `(Only for ${appliesTo.join(", ")}.) `;
  const isTitleNew = titleSaysMore(title, summary);
  const lead = (limit + (isExcerpt(summary, body) ? "" : oneLine(summary))).trim();
  const text =
    body === ""
      ? `- ${isTitleNew ? `**${oneLine(title)}:** ` : ""}${lead}`
      : [isTitleNew && `### ${oneLine(title)}`, lead, withHeadingsFrom(isTitleNew ? 4 : 3, body)]
          .filter(Boolean)
          .join("\n\n");
  return asPlainText(moveLinks(text, posix.dirname(pathInProject(root, memory)), posix.dirname(path))).trim();
}

/** A list item after a heading would read as part of that section. */
export function listItemsFirst(rules: readonly Memory[]): Memory[] {
  return rules.toSorted((first, second) => Number(first.body !== "") - Number(second.body !== ""));
}

/** Escapes whatever would read as an import or as one of our markers. */
function asPlainText(text: string): string {
  const tree = text.search(LIKE_IMPORT) === -1 ? undefined : parseMarkdown(text);
  const prose = (tree ? listNodes(tree) : []).filter(({ type }) => type === "text");
  const safe = prose.reduceRight((rest, node) => {
    const [start = 0, end = 0] = [node.position?.start.offset, node.position?.end.offset];
    return rest.slice(0, start) + sourceOf(text, node).replace(LIKE_IMPORT, "`$&`") + rest.slice(end);
  }, text);
  return withoutMarkers(safe);
}

/** A heading as high as the rule's title would end the rule, and what it limits would read as general. */
function withHeadingsFrom(depth: number, body: string): string {
  const headings = /^#{1,3} /m.test(body) ? [...blankFences(body).matchAll(/^#{1,6}(?= )/gm)] : [];
  const shift = depth - Math.min(depth, ...headings.map(([marks]) => marks.length));
  const starts = new Set(headings.map(({ index }) => index));
  return body.replace(/^#+/gm, (marks, at) => (starts.has(at) ? "#".repeat(Math.min(6, marks.length + shift)) : marks));
}

/** A line that leads to a memory's file. A title that only repeats the rule gives way to its paths, since a rule file may hold those words. */
export function renderPointer(root: Root, memory: Memory, path: string): string {
  const { title, summary, paths, commands, appliesTo } = memory;
  const when = [describeScope(paths), commands.map(codeSpan).join(", ")].filter(Boolean).join(", and for ");
  const label = [
    (paths.length === 0 || titleSaysMore(title, summary)) && oneLine(title).replace(/[[\]]/g, "\\$&"),
    when && `for ${when}`,
    !appliesTo.includes("all") && `${appliesTo.join(", ")} only`,
  ];
  const link = encodePath(posix.relative(posix.dirname(path), pathInProject(root, memory)));
  return asPlainText(`- [${label.filter(Boolean).join(", ")}](${link})`);
}

export function describeScope(paths: readonly string[]): string {
  const included = paths.filter((glob) => !glob.startsWith("!")).map(codeSpan);
  const excluded = paths.flatMap((glob) => (glob.startsWith("!") ? codeSpan(glob.slice(1)) : []));
  return included.join(", ") + (excluded.length > 0 ? `, except ${excluded.join(", ")}` : "");
}

/** The files of `paths`, for hosts that know no exclusion, no plain folder, no name at any depth and no bracket in a name. */
export function globsFor({ project }: Root, paths: readonly string[], agent?: string): string[] {
  const globs = paths
    .filter((glob) => !glob.startsWith("!"))
    .flatMap((typed) => {
      const glob = oneLine(typed).replace(/^\.?\/|\/$|^\.$/g, "");
      const anywhere = glob.includes("/") || glob === "**" ? glob : `**/${glob}`;
      if (/[*?{]/.test(glob)) return anywhere;
      if (glob === "" || typed.endsWith("/")) return posix.join(glob, "**");
      const isFile = posix.extname(glob) && !ifPossible(() => statSync(join(project, glob)).isDirectory());
      return isFile ? anywhere : [anywhere, `${glob}/**`];
    });
  // To memrepo, `[id]` is both a name and a class of letters.
  const named = globs.flatMap((glob) => [...new Set([glob.replace(/\\?([[\]])/g, "\\$1"), glob])]);
  if (agent === "claude-code") return named;
  // The others know no backslash, and divide their list at a comma.
  const asClass = (_: string, sign: string): string => (/[[*?{]/.test(sign) ? `[${sign}]` : sign);
  return named.map((glob) => glob.replace(/\\(.)/g, asClass).replace(/,(?![^{]*\})/g, "?"));
}

export function pathInProject(root: Root, { path, origin }: Memory): string {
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
  return marked.replace(/\0([^\0]*)\0/g, (_, target: string) => move(target));
}
