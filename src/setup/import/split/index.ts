import { toLf } from "../../../text/encoding.js";
import type { Lines, Reading, Section } from "../piece.js";
import { type Block, readBlocks } from "./blocks.js";
import { findSubject } from "./gist.js";
import { isRule } from "./kind.js";
import { findDefinitions, siftBlocks } from "./noise.js";
import { type Chunk, divideBlocks } from "./outline.js";
import { summarise } from "./summary.js";
import { composeTitle, forbids, namesTheFile } from "./title.js";
import { clip, toLabel } from "./wording.js";

const NEGATED = /^\P{L}*(?:no|never|don['’]t|do not|avoid)\b|^(?:不|禁止|严禁|避免)|ない|禁止|금지/iu;
const SUBJECT_WIDTH = 60;
/** Lines. A longer gap is text that another memory has taken. */
const WIDEST_GAP = 4;

interface SplitOptions {
  /** The file's name, a last resort for titles. */
  name: string;
  /** Of the text within its file. */
  firstLine?: number;
}

type Skipped = Reading["skipped"];

/** Divides Markdown without frontmatter into parts that stand alone. Every line is in a section or in `skipped`. */
export function splitMarkdown(text: string, options: SplitOptions): { sections: Section[]; skipped: Skipped } {
  const blocks = readBlocks(toLf(text).replace(/^\ufeff/, ""), options.firstLine ?? 1);
  const { content, definitions, skipped } = siftBlocks(blocks);
  const blockAbove = new Map(content.map(({ lines }, index) => [lines[0], content[index - 1]]));
  const sections = divideBlocks(content).map((part) => {
    const section = toSection(part, definitions, options.name);
    // The first section under a heading with no text of its own takes that line, if its title has the words.
    for (const heading of part.path.toReversed()) {
      const isNext = blockAbove.get(section.lines[0])?.lines[0] === heading.lines[0];
      const isNear = section.lines[0] - heading.lines[1] <= WIDEST_GAP;
      if (isNext && isNear && isHeldBy(heading, section.title)) section.lines[0] = heading.lines[0];
    }
    return section;
  });
  const isCovered = ({ lines: [line] }: Block): boolean =>
    sections.some(({ lines }) => lines[0] <= line && line <= lines[1]);
  for (const { lines } of content.filter((block) => !isCovered(block))) {
    skipped.push({ lines, reason: "a heading with no text of its own" });
  }
  const used = new Set(sections.flatMap(({ body }) => findDefinitions(body, definitions)));
  for (const block of definitions) {
    const reason = used.has(block) ? "link definitions, moved to where they are used" : "unused link definitions";
    skipped.push({ lines: block.lines, reason });
  }
  return { sections, skipped: joinSkips(skipped) };
}

function toSection(part: Chunk, definitions: Block[], fileName: string): Section {
  const { path, blocks, shape } = part;
  const labels = path.map(({ text }) => toLabel(text));
  const subject = nameOwnSubject(part);
  const topics = subject ? [...labels, subject] : labels;
  const title = composeTitle(topics, findSubject(blocks), fileName);
  const { summary, body } = summarise(blocks);

  const heading = shape === "whole" || shape === "start" ? path.at(-1) : undefined;
  const keptHeading =
    heading && !isHeldBy(heading, title) && !namesTheFile(toLabel(heading.text), title) ? heading.text : "";
  const links = findDefinitions([keptHeading, summary, body].join("\n"), definitions).map(({ text }) => text);
  const lines: Lines = [(heading ?? blocks[0])?.lines[0] ?? 0, blocks.at(-1)?.lines[1] ?? 0];
  return {
    title,
    // A summary is also read alone, as in a list or a diff.
    summary:
      forbids(labels.at(-1) ?? "") && summary && !NEGATED.test(summary)
        ? `${labels.at(-1)}: ${summary}`
        : summary || title,
    body: [keptHeading, body, links.join("\n")].filter(Boolean).join("\n\n"),
    lines,
    headings: labels.filter(Boolean),
    kind: isRule(blocks, path.length === 0 && shape !== "siblings" ? [] : topics) ? "rule" : "reference",
  };
}

/** What tells a part from the others under the same heading. */
function nameOwnSubject({ blocks, shape }: Chunk): string {
  if (shape === "continuation") return clip(findSubject(blocks), SUBJECT_WIDTH);
  if (shape !== "siblings") return "";
  const headings = blocks.filter(({ type, depth }) => type === "heading" && depth <= (blocks[0]?.depth ?? 0));
  return headings.map(({ text }) => toLabel(text)).join(", ");
}

/** Whether a title has all that a heading says: it has no room for links, or for a very long heading. */
function isHeldBy({ text }: Block, title: string): boolean {
  return !/\][([]|<(?:a|img) /.test(text) && title.includes(toLabel(text));
}

function joinSkips(skipped: Skipped): Skipped {
  const joined: Skipped = [];
  for (const skip of skipped.toSorted((first, second) => (first.lines?.[0] ?? 0) - (second.lines?.[0] ?? 0))) {
    const last = joined.at(-1);
    if (last?.lines && skip.lines && last.reason === skip.reason && skip.lines[0] <= last.lines[1] + 1) {
      last.lines = [last.lines[0], skip.lines[1]];
    } else joined.push(skip);
  }
  return joined;
}
