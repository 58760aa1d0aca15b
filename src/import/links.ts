import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isPrivate, LAYER_FOLDERS, type Layer } from "../store/layout.js";
import type { Root } from "../store/root.js";
import { decodePath, parseLinks } from "../text/markdown/links.js";
import { listNodes, parseMarkdown } from "../text/markdown/parse.js";
import { codeSpan } from "../text/markdown/write.js";
import { isInside, relativePath } from "../text/paths.js";
import type { Entry } from "./entry.js";
import type { Report } from "./piece.js";

type Target = { id: string; layer: Layer };
type Holder = Target & { entry: Entry };
/** Finds a memory of this import by a name that its source gives it. */
type FindName = (name: string) => Target | undefined;
/** What takes the place of a piece's own text and relations, once the ids of the others are known. */
export type Linked = { summary: string; body: string; relations: Array<{ type: string; to: string }> };
type Edit = { start: number; end: number; text: string };

const NOT_RELATIVE = /^(?:[a-z][a-z\d+.-]{0,31}:|[#?/~]|$)/i;
const WIKI_LINK = /^\[\[([^[\]|#\\]+)([^[\]]*)\]\]/;
const DESTINATION = /^\s*(?:<[^>\n]*>|(?:\\.|[^\s()\\]|\([^\s()]*\))+)/;

export function nameFinder(holders: Iterable<readonly [Entry, Target]>): FindName {
  const names = new Map<string, Target>();
  for (const [{ piece }, target] of holders)
    for (const name of (piece.names ?? []).map(foldName)) if (!names.has(name)) names.set(name, target);
  return (name) => names.get(foldName(name));
}

function foldName(name: string): string {
  return name.normalize("NFC").trim().toLowerCase().replace(/\.md$/, "");
}

/** A newcomer's text and relations as they must read from its new place. */
export function relink(root: Root, holder: Holder, findName: FindName, report: Report): Linked {
  const { id, entry, layer } = holder;
  const findId = (name: string): string | undefined => {
    const target = findName(name);
    // A teammate's clone has no private memory.
    return target && (isPrivate(layer) || !isPrivate(target.layer)) ? target.id : undefined;
  };
  const note = (reason: string): void => void report.mended.push({ source: entry.source, reason });
  const folder = join(isPrivate(layer) ? root.privateDir : root.dir, LAYER_FOLDERS[layer]);
  const rebase = (url: string): string | undefined => {
    const [, path = "", rest = ""] = /^([^#?]*)(.*)$/s.exec(url) ?? [];
    const isOwn = isInside(root.project, entry.file.file);
    const file = resolve(root.project, dirname(isOwn ? entry.file.file : (entry.file.place ?? "")), decodePath(path));
    // Agents start at the top of the project, so a nested file's links are often written from there.
    const found = [file, resolve(root.project, decodePath(path))].find(
      (each) => isInside(root.project, each) && existsSync(each),
    );
    const target = found ?? (isOwn && isInside(root.project, file) ? file : undefined);
    if (target) return encodePath(relativePath(folder, target) || ".") + rest;
    note(`Kept the link to ${path} as text, since it leads out of this project.`);
    return undefined;
  };
  const rewrite = (text: string): string => applyEdits(text, [...pathEdits(text, rebase), ...wikiEdits(text, findId)]);

  const relations = (entry.piece.relations ?? []).flatMap(({ type, to: name }) => {
    const to = findId(name);
    if (to === undefined)
      note(`Left out the relation "${type}" to "${name}", which is no shared memory of this import.`);
    if (to === id) note(`Left out the relation "${type}" to "${name}", which is this memory itself.`);
    return to === undefined || to === id ? [] : { type, to };
  });
  return { summary: rewrite(entry.draft.summary), body: rewrite(entry.draft.body), relations };
}

export function rebaseLinks(text: string, rebase: (url: string) => string): string {
  return applyEdits(text, pathEdits(text, rebase));
}

function pathEdits(text: string, rebase: (url: string) => string | undefined): Edit[] {
  const tree = /\][(:]/.test(text) ? parseMarkdown(text) : undefined;
  return (tree ? listNodes(tree) : []).flatMap((node): Edit[] => {
    if (!("url" in node) || NOT_RELATIVE.test(node.url)) return [];
    const [start = 0, end = 0] = [node.position?.start.offset, node.position?.end.offset];
    const isDefinition = node.type === "definition";
    // "[Note]: later" reads as a definition, but is prose unless something refers to it.
    if (isDefinition && !/[./]/.test(node.url)) return [];
    const labelEnd = isDefinition ? text.indexOf("]:", start) : text.lastIndexOf("](", end - 2);
    const [written] = DESTINATION.exec(text.slice(labelEnd + 2, end)) ?? [];
    if (labelEnd < start || written === undefined) return [];
    const url = rebase(node.url);
    const from = labelEnd + 2;
    if (url) return [{ start: from, end: from + written.length, text: isDefinition ? ` ${url}` : url }];
    return [
      { start, end: text.indexOf("[", start) + 1, text: "" },
      { start: labelEnd, end, text: ` (${codeSpan(node.url)})` },
    ];
  });
}

function wikiEdits(text: string, findId: (name: string) => string | undefined): Edit[] {
  return ((text.includes("[[") && parseLinks(text)) || []).flatMap(({ kind, target, offset: start }) => {
    const id = kind === "wiki" ? findId(target) : undefined;
    const [link, name, rest = ""] = WIKI_LINK.exec(text.slice(start)) ?? [];
    // Obsidian shows an embedded note or picture in place, which no agent does.
    const isEmbed = text[start - 1] === "!";
    if (link !== undefined && id === undefined && isEmbed)
      return { start: start - 1, end: start + link.length, text: codeSpan(name ?? "") };
    if (id === undefined || link === undefined) return [];
    return {
      start: start - Number(isEmbed),
      end: start + link.length,
      text: `[[${id}${rest}${rest.includes("|") ? "" : `|${name}`}]]`,
    };
  });
}

export function encodePath(path: string): string {
  return path.replace(/[ ()<>%#?]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);
}

function applyEdits(text: string, edits: readonly Edit[]): string {
  return edits
    .toSorted((a, b) => b.start - a.start)
    .reduce((edited, edit) => edited.slice(0, edit.start) + edit.text + edited.slice(edit.end), text);
}
