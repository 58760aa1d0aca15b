import { readCommits } from "../../store/git/history.js";
import { readBlobs } from "../../store/git/objects.js";
import { blankLines, teamText } from "../../store/instructions/team-text.js";
import type { Memory } from "../../store/memory.js";
import type { Root } from "../../store/root.js";
import { decodeText, toLf } from "../../text/encoding.js";
import { ifPossible } from "../../text/errors.js";
import { isExcerpt } from "../../text/excerpt.js";
import { asList } from "../../text/list.js";
import type { Lines } from "../../text/markdown/sections.js";

/** A memory, and the lines of one file that its `source` names. */
export interface Section {
  memory: Memory;
  lines: Lines;
}

/** A file as git's history has it from the time of the import. */
export interface Original {
  bytes: Buffer;
  text: string;
  /** The sections whose memory still says just what their lines do. */
  intact: Section[];
}

const MOST_VERSIONS = 50;
const LINK_TARGET = /(?<=\]\(|\]: )<?(?:[^\s()]*\/(?=[^\s()/]))?([^\s()/>]*)\/?>?/g;
/** In code, and at the end of a glob, `*` and `_` are no emphasis. */
const LAYOUT = /(`[^`\n]+`|\/\*+)|^[ \t]*(?:[-*+]|#+) |\[\[[^[\]|]*\||[\s*_[\]\\;:：]/gm;
const NOT_IMPORTED = /<!--[\s\S]*?-->|^ *(?:#+ .*|\*\*[^*\n]+\*\*:?|.+\n[=-]{3,}|[-*_]{3,}|@\S+|\[[^\]]+\]: .*) *$/gm;

/** The version of a file in which the most sections stand at their lines, and of those the newest. */
export function findOriginal(root: Root, path: string, sections: readonly Section[]): Original | undefined {
  const options = ["--no-renames", `--max-count=${MOST_VERSIONS}`];
  const commits = (root.git && ifPossible(() => readCommits(root.project, options, [path]))) || [];
  const ids = commits.flatMap(({ changes }) =>
    changes.flatMap(({ before, after }) => [after ?? [], before ?? []].flat()),
  );
  let best: Original | undefined;
  for (const bytes of readBlobs(root.project, asList(ids), { env: { GIT_NO_LAZY_FETCH: "1" } })) {
    const text = bytes && ifPossible(() => withoutOwnBlocks(toLf(decodeText(bytes, path))));
    if (!bytes || !text) continue;
    const [lines, whole] = [text.split("\n"), bare(text)];
    const intact = sections.filter(({ memory, lines: [first, last] }) => {
      const said = bare(`${memory.title}\n${memory.summary}\n${memory.body}`);
      const written = lines.slice(first - 1, last).join("\n");
      const prose = linesOf(written.replace(NOT_IMPORTED, ""));
      const isThere = prose.length > 0 ? prose.every((line) => said.includes(line)) : holds(bare(written), memory);
      return isThere && holds(whole, memory);
    });
    if (!best || intact.length > best.intact.length) best = { bytes, text, intact };
    if (intact.length === sections.length) break;
  }
  return best;
}

/** An export may hold a rule at the very lines that it came from. Each line keeps its number. */
function withoutOwnBlocks(text: string): string {
  const own = teamText(text).blocks.map(({ owner, lines }) => (owner === "memrepo" ? lines : undefined));
  return blankLines(text, own, "<!-- -->");
}

/** A text without what import changes: layout, emphasis, and the folders on the way to a link's target. */
export function bare(text: string): string {
  return text
    .normalize("NFC")
    .replace(LINK_TARGET, "$1")
    .replace(LAYOUT, (_, exact = "") => exact);
}

/** Whether a text, made bare, has all that a memory says. */
export function holds(text: string, memory: Memory): boolean {
  const { summary, body } = memory;
  return linesOf(isSummaryDerived(memory) ? body : `${summary}\n${body}`).every((line) => text.includes(line));
}

/** It only quotes the body, or stands for one that has no prose. */
export function isSummaryDerived({ title, summary, body }: Memory): boolean {
  return isExcerpt(summary, body) || (summary === title && body !== "");
}

function linesOf(text: string): string[] {
  return text.split("\n").flatMap((line) => bare(line) || []);
}
