import { toLf } from "../../text/encoding.js";
import { toTitle } from "../../text/headline.js";
import type { Lines, Reading, Section } from "../piece.js";
import { type Block, readBlocks } from "./blocks.js";
import { isRule } from "./kind.js";
import { findDefinitions, siftBlocks } from "./noise.js";
import { divideBlocks, type Part } from "./outline.js";
import { findSubject, summarise } from "./summary.js";
import { composeTitle } from "./title.js";
import { toLabel } from "./wording.js";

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
  const sections = divideBlocks(content).map((part) => toSection(part, definitions, options.name));
  const isCovered = ({ lines: [line] }: Block): boolean =>
    sections.some(({ lines }) => lines[0] <= line && line <= lines[1]);
  for (const { lines } of content.filter((block) => block.type === "heading" && !isCovered(block))) {
    skipped.push({ lines, reason: "a heading with no text of its own" });
  }
  const used = new Set(sections.flatMap(({ body }) => findDefinitions(body, definitions)));
  for (const block of definitions) {
    const reason = used.has(block) ? "link definitions, moved to where they are used" : "unused link definitions";
    skipped.push({ lines: block.lines, reason });
  }
  return { sections, skipped: joinSkips(skipped) };
}

function toSection(part: Part, definitions: Block[], fileName: string): Section {
  const { path, blocks, shape } = part;
  const labels = path.map(({ text }) => toLabel(text));
  const subject = nameOwnSubject(part);
  const topics = subject ? [...labels, subject] : labels;
  const title = composeTitle(topics, findSubject(blocks), fileName);
  const { summary, body } = summarise(blocks);

  const heading = shape === "whole" || shape === "start" ? path.at(-1) : undefined;
  const keptHeading = heading && saysMoreThan(heading, title) ? heading.text : "";
  const links = findDefinitions([keptHeading, summary, body].join("\n"), definitions).map(({ text }) => text);
  const lines: Lines = [(heading ?? blocks[0])?.lines[0] ?? 0, blocks.at(-1)?.lines[1] ?? 0];
  // The first text under a heading that has none of its own takes that heading's line, if its title has the words.
  for (const above of path.toReversed()) {
    const isNamed = title.includes(toLabel(above.text)) && !saysMoreThan(above, title);
    if (isNamed && above.lines[0] < lines[0] && lines[0] - above.lines[1] <= 2 && shape !== "continuation") {
      lines[0] = above.lines[0];
    }
  }
  return {
    title,
    summary: summary || title,
    body: [keptHeading, body, links.join("\n")].filter(Boolean).join("\n\n"),
    lines,
    headings: labels.filter(Boolean),
    kind: isRule(blocks, path.length === 0 && shape !== "siblings" ? [] : topics) ? "rule" : "reference",
  };
}

/** What tells a part from the others under the same heading. */
function nameOwnSubject({ blocks, shape }: Part): string {
  if (shape === "continuation") return toTitle(findSubject(blocks));
  if (shape !== "siblings") return "";
  const headings = blocks.filter(({ type, depth }) => type === "heading" && depth <= (blocks[0]?.depth ?? 0));
  return headings.map(({ text }) => toLabel(text)).join(", ");
}

/** A heading stays in the body when the title leaves out its link or, if it is long, some of its words. */
function saysMoreThan({ text }: Block, title: string): boolean {
  const label = toLabel(text);
  return /\][([]|<a /.test(text) || (label.length > 40 && !title.includes(label));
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
