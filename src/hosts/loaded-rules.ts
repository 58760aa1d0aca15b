import { posix } from "node:path";
import type { Facts } from "../search/search-index.js";
import { placeOf } from "../store/instructions/places.js";
import { type Reach, reachOf } from "../store/instructions/reach.js";
import type { Memory } from "../store/memory/memory.js";
import type { Root } from "../store/root.js";
import { folderTree } from "../store/tree.js";
import { decodeText, toLf } from "../text/encoding.js";
import { ifPossible } from "../text/errors.js";
import { isExcerpt } from "../text/headline.js";
import { readInside } from "../text/paths.js";
import type { Host, RuleFiles } from "./host.js";
import { HOSTS } from "./index.js";

const IMPORT = /(?<=^|\s)@([^\s`]+\.(?:md|mdc|txt))\b/gm;
const MOST_FILES = 2000;

export type ReadText = (path: string) => string | undefined;

export function projectTextReader({ project }: Root): ReadText {
  return (path) => {
    const bytes = readInside(project, path);
    return bytes && ifPossible(() => decodeText(bytes, path));
  };
}

/** The files of one folder, such as "" or "api/", that a host reads there, with what they import. */
export function instructionFiles(
  { reads, followsImports }: RuleFiles,
  folder: string,
  read: ReadText,
): Map<string, string> {
  const firstPresent = (names: string[]): string | undefined =>
    names.map((name) => folder + name).find((path) => read(path) !== undefined);
  const paths = new Set(reads.flatMap((names) => firstPresent([names].flat()) ?? []));
  const files = new Map<string, string>();
  for (const path of paths) {
    const text = read(path);
    if (text === undefined || files.size >= MOST_FILES) continue;
    files.set(path, text);
    for (const [, target = ""] of followsImports ? text.matchAll(IMPORT) : [])
      paths.add(posix.join(posix.dirname(path), target));
  }
  return files;
}

/**
 * Tells `export` whether a host has a memory from a file that was imported and kept. It goes by the text, so whatever
 * is newer than those files is still written.
 */
export function loadedByHost(root: Root, files: RuleFiles, read: ReadText): (memory: Rule) => boolean {
  const known = new Map<string, Flat>();
  const fileHolds = (key: string, rule: Rule, texts: () => Iterable<string>): boolean => {
    const flat = known.get(key) ?? flatten([...texts()].join("\n"));
    known.set(key, flat);
    return holds(flat, rule);
  };
  const ruleFiles = (files.folders ?? [])
    .flatMap((folder) => ifPossible(() => folderTree(root.project).list(folder).files) ?? [])
    .slice(0, MOST_FILES)
    .map((path) => {
      const text = toLf(read(path) ?? "");
      return { path, text, reach: reachOf(path, text) };
    });
  // A file that loads on request, for other files or for one kind of agent does not stand in for the rule.
  const covers = ({ when, paths, agent }: Reach, wanted: readonly string[]): boolean =>
    !agent && (when === "always" || (wanted.length > 0 && wanted.every((glob) => paths.includes(glob))));

  return (rule) => {
    const folder = plainFolder(rule.paths ?? []);
    const inFolder = (place: string): boolean =>
      fileHolds(place, rule, () => instructionFiles(files, place, read).values());
    // Codex reads no file below the folder that it was started in.
    const isNestedRead = folder && (files.folders || files.followsImports);
    const inRuleFile = ({ path, text, reach }: (typeof ruleFiles)[number]): boolean =>
      covers(reach, rule.paths ?? []) && fileHolds(path, rule, () => [text]);
    return inFolder("") || (isNestedRead && inFolder(folder)) || ruleFiles.some(inRuleFile);
  };
}

/** The agents whose host reads an instruction file. */
export function readersOf(root: Root, path: string): string[] {
  const [folder, read] = [placeOf(path)?.folder ?? "", projectTextReader(root)];
  const isRead = ({ ruleFiles }: Host): boolean =>
    ruleFiles.folders?.some((each) => path.startsWith(`${folder}${each}/`)) ||
    instructionFiles(ruleFiles, folder, read).has(path);
  return HOSTS.filter(isRead).map(({ agent }) => agent);
}

type Rule = Pick<Memory, "title" | "summary" | "body"> & Pick<Facts, "paths" | "appliesTo">;

/** `api/` for the one glob `api/**`. */
export function plainFolder([glob = "", second]: readonly string[]): string | undefined {
  return second === undefined ? /^((?:[^*?{}[\]\\!/]+\/)+)\*\*$/.exec(glob)?.[1] : undefined;
}

/** A text without its layout, and the offsets at which its lines began. */
export interface Flat {
  text: string;
  breaks: Set<number>;
}

/** Leaves out only what moving a rule to another file changes: spacing, list and heading marks, bold, and the way to a linked file. */
export function flatten(source: string): Flat {
  const flat: Flat = { text: "", breaks: new Set([0]) };
  for (const line of source.normalize("NFC").split("\n")) {
    flat.text += line
      .replace(/^\s*(?:[-*+]|#+) /, "")
      .replace(/(?<![\w/*.`])\*\*([^\s*/][^*]*)\*\*/g, "$1")
      .replace(/\]\([^()\s:]*\//g, "](")
      .replace(/\s+/g, "");
    flat.breaks.add(flat.text.length);
  }
  return flat;
}

/** Whole lines must match, since "Never push" is another rule than "Never push without asking". */
export function holds({ text, breaks }: Flat, { title, summary, body, appliesTo = [] }: Rule): boolean {
  if (text === "") return false;
  // An export says so when a rule is for some agents only.
  const said = [summary, `(Only for ${appliesTo.join(", ")}.) ${summary}`].flatMap((one) => [one, `${title}: ${one}`]);
  const forms = [...said.map((lead) => `${lead}\n${body}`), ...(isExcerpt(summary, body) ? [body] : [])];
  return forms.some((form) => {
    const rule = flatten(form).text;
    for (let at = rule ? text.indexOf(rule) : -1; at !== -1; at = text.indexOf(rule, at + 1))
      if (breaks.has(at) && breaks.has(at + rule.length)) return true;
    return false;
  });
}
