import { type Block, BOLD_DEPTH, sizeOf } from "./blocks.js";
import { isDirective, isRule } from "./kind.js";
import { forbids, isQualifier } from "./title.js";
import { isLeadIn, toLabel, toPlain, widthOf } from "./wording.js";

// In tokens.
const TINY = 40;
const SMALL = 120;
const LARGE = 450;
/** What its author put under one heading is parted only beyond this. */
const LARGEST_WHOLE = 700;
const MOST_MERGED = 3;
/** A heading this wide is a sentence. */
const STATEMENT_WIDTH = 32;
const REFERS_BACK =
  /^\**(?:(?:Exceptions?|This|That|These|It|Then|Otherwise|However|So|Or)\b|こ[のれう]|そ[のれ]|例外|这样|然后|否则|이렇게|그러)/;
const PLAIN_LABEL =
  /^(?!.*(?:following|如下|以下))(?:[^\s.。,，:：]+(?: [^\s.。,，:：]+){0,5}|[^\s.。,，:：]+(?: \S+){0,2}[:：])$/;

/** The blocks of one memory. */
export interface Chunk {
  /** The headings that it stands under, its own last. */
  path: Block[];
  blocks: Block[];
  /** `whole` and `start` begin at their own heading; `siblings` hold their headings among the blocks. */
  shape: "whole" | "start" | "continuation" | "siblings";
}

interface Branch {
  path: Block[];
  own: Block[];
  children: Branch[];
}

/** Each choice looks only at a section and its neighbours, so that an edit does not ripple through the file. */
export function divideBlocks(source: Block[]): Chunk[] {
  const blocks = source.filter(({ depth }) => depth > 0 && depth < BOLD_DEPTH).length > 1 ? source : markLabels(source);
  const root: Branch = { path: [], own: [], children: [] };
  const open = [root];
  for (const [index, block] of blocks.entries()) {
    if (!isHeading(block, blocks[index - 1], blocks[index + 1])) {
      open.at(-1)?.own.push(block.type === "heading" ? { ...block, type: "prose" } : block);
      continue;
    }
    while ((open.at(-1)?.path.at(-1)?.depth ?? 0) >= block.depth) open.pop();
    const parent = open.at(-1) ?? root;
    const branch = { path: [...parent.path, block], own: [], children: [] };
    parent.children.push(branch);
    open.push(branch);
  }
  return divideBranch(root);
}

/** In a file that does without headings, a few words on a line above a list serve as one. */
function markLabels(blocks: Block[]): Block[] {
  return blocks.map((block, index) => {
    const isLabel = block.type === "prose" && blocks[index + 1]?.type === "item" && PLAIN_LABEL.test(block.text);
    return isLabel && widthOf(block.text) <= 45 ? { ...block, type: "heading", depth: BOLD_DEPTH } : block;
  });
}

/** A bold line with nothing under it, or one that a lead-in announces, is only emphasis. */
function isHeading(block: Block, before: Block | undefined, next: Block | undefined): boolean {
  if (block.depth !== BOLD_DEPTH) return block.type === "heading";
  return next !== undefined && next.type !== "heading" && !(before?.type === "prose" && isLeadIn(before.text));
}

function contentOf({ own, children }: Branch): Block[] {
  return [...own, ...children.flatMap(withHeading)];
}

function withHeading(branch: Branch): Block[] {
  return [...branch.path.slice(-1), ...contentOf(branch)];
}

/** Some people write a rule as a heading, with nothing under it. */
function isStatement({ path, own, children }: Branch): boolean {
  const label = toLabel(path.at(-1)?.text ?? "");
  if (own.length + children.length > 0) return false;
  const isPhrase = label.split(" ").length > 2 || widthOf(label) - label.length > 3;
  return isPhrase && (isDirective(label) || widthOf(label) >= STATEMENT_WIDTH || /^(?:we|i) /i.test(label));
}

function leansOnParent({ path }: Branch): boolean {
  const isTopic = path.at(-2)?.depth === 1 && isDoOrDont(path);
  return path.length > 1 && !isTopic && isQualifier(toLabel(path.at(-1)?.text ?? ""));
}

/** Such a heading decides what its items mean, so they share a memory with no neighbour's. */
function isDoOrDont(path: readonly Block[]): boolean {
  const label = toLabel(path.at(-1)?.text ?? "");
  return forbids(label) || /^\P{L}*(?:dos?|always)$/iu.test(label);
}

function staysWhole(branch: Branch): boolean {
  const { path, children } = branch;
  const size = sizeOf(contentOf(branch));
  if (size > LARGEST_WHOLE || path.length === 0) return false;
  if (contentOf(branch).every(({ type }) => type === "heading")) return children.some(isStatement);
  const standing = children.filter((child) => !leansOnParent(child) && child.path.at(-1)?.depth !== BOLD_DEPTH);
  if (standing.length === 0) return true;
  if (path.at(-1)?.depth === 1 && branch.own.length === 0 && children.length === 1) return false;
  // The topics of a short file stay apart too: each has its own layer, duplicates and conflicts.
  if (path.at(-1)?.depth === 1 && standing.length > 1) return false;
  const substantial = standing.filter((child) => sizeOf(contentOf(child)) >= TINY * 1.5);
  return size <= SMALL || (substantial.length <= 1 && size <= SMALL * 2 && path.at(-1)?.depth !== 1);
}

function divideBranch(branch: Branch): Chunk[] {
  const { path, children } = branch;
  const content = contentOf(branch);
  if (content.length === 0) {
    const saysSomething = isStatement(branch);
    return saysSomething ? [{ path: path.slice(0, -1), blocks: path.slice(-1), shape: "siblings" }] : [];
  }
  if (staysWhole(branch)) return [{ path, blocks: content, shape: "whole" }];
  const [first, ...others] = attachDependents([{ ...branch, children: [] }, ...children]);
  const lead = first ? contentOf(first) : [];
  const limit = path.length === 0 ? LARGE * 0.6 : sizeOf(lead) > LARGEST_WHOLE ? LARGE : LARGEST_WHOLE;
  const runs = cutLong(lead, limit);
  const opening = runs.length === 1 ? "whole" : "start";
  const own = runs.map((blocks, index): Chunk => ({ path, blocks, shape: index === 0 ? opening : "continuation" }));
  return [...own, ...groupTiny(others).flatMap((group) => divideGroup(path, group))];
}

/** "Example" and "Why" go with what they follow. */
function attachDependents(branches: Branch[]): Branch[] {
  const attached: Branch[] = [];
  for (const branch of branches) {
    const last = attached.at(-1);
    const isBold = branch.path.at(-1)?.depth === BOLD_DEPTH;
    const leans = leansOnParent(branch) && (isBold || attached.length === 1);
    const isAnnounced = last && sizeOf(last.own) < TINY && isLeadIn(last.own.at(-1)?.text ?? "");
    // A bold line in a section mostly labels a detail of what stands above it.
    const isDetail =
      isBold && branch.path.length > 1 && last && Math.min(sizeOf(last.own), sizeOf(contentOf(branch))) < SMALL * 1.5;
    const hasRoom = last && sizeOf([...last.own, ...contentOf(branch)]) <= LARGEST_WHOLE;
    if (last?.own.length && last.children.length === 0 && (leans || isAnnounced || (isDetail && hasRoom)))
      last.own = [...last.own, ...withHeading(branch)];
    else attached.push({ ...branch });
  }
  return attached;
}

/** A sentence stays alone, however short, so that a duplicate or a conflict of it is found. */
function isFragment(blocks: Block[]): boolean {
  const isSentence = ({ type, text }: Block): boolean =>
    type !== "code" && (/[.!。！]$/.test(text) || isDirective(toPlain(text)));
  return sizeOf(blocks) < TINY && !blocks.some(isSentence);
}

function groupTiny(siblings: Branch[]): Branch[][] {
  const groups: Branch[][] = [];
  let openKind: boolean | undefined;
  for (const sibling of siblings) {
    const content = contentOf(sibling);
    const isTiny = content.length > 0 ? isFragment(content) && !isDoOrDont(sibling.path) : isStatement(sibling);
    const kind = isTiny ? isRule(content, []) : undefined;
    const last = groups.at(-1);
    if (last && kind !== undefined && kind === openKind && last.length < MOST_MERGED) last.push(sibling);
    else groups.push([sibling]);
    openKind = kind;
  }
  return groups;
}

function divideGroup(path: Block[], group: Branch[]): Chunk[] {
  if (group.length === 1) return group.flatMap(divideBranch);
  return [{ path, blocks: group.flatMap(withHeading), shape: "siblings" }];
}

/** Halves a run at its most natural joint until the parts fit or no joint is left. */
function cutLong(blocks: Block[], limit: number): Block[][] {
  const sizes = blocks.map((block) => sizeOf([block]));
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const isList = sizeOf(blocks.filter(({ type }) => type === "item")) > total / 2;
  let best = { index: 0, score: 0 };
  let before = 0;
  for (const [index, block] of blocks.entries()) {
    const smaller = Math.min(before, total - before);
    const previous = blocks[index - 1];
    const isInShortList = !isList && previous?.type === "item" && block.type === "item";
    const mayCut = previous && total > limit && smaller >= TINY * 1.5 && !isInShortList;
    const strength = mayCut ? rateJoint(previous, block, total) : 0;
    const score = strength && strength + smaller / total;
    if (score > best.score) best = { index, score };
    before += sizes[index] ?? 0;
  }
  if (best.index === 0) return blocks.length > 0 ? [blocks] : [];
  return [...cutLong(blocks.slice(0, best.index), limit), ...cutLong(blocks.slice(best.index), limit)];
}

/** 0 where two blocks belong together. */
function rateJoint(before: Block, after: Block, total: number): number {
  const lastResort = total > LARGE * 2 ? 0.1 : 0;
  if (before.type === "heading" || (before.type === "prose" && isLeadIn(before.text))) return 0;
  if (before.type === "html" && !/<\/(?!summary)\w+>\s*$/.test(before.text)) return 0;
  if (after.type === "prose" && REFERS_BACK.test(after.text)) return lastResort;
  if (after.type === "html" && /^<details/.test(after.text)) return 0.7;
  if (after.type === "heading") return isQualifier(toLabel(after.text)) ? lastResort : 1;
  if (after.type === "prose") return before.type === "prose" ? 0.5 : 0.7;
  // Steps are followed in order, so they are parted last.
  if (after.type === "item" && before.type !== "prose") return /^\s*\d/.test(after.text) && total < LARGE * 2 ? 0 : 0.3;
  return after.type === before.type ? lastResort : 0;
}
