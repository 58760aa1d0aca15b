import { LIMITS } from "../../text/limits.js";
import type { Lines } from "../../text/markdown/sections.js";
import type { Agent } from "../layout.js";
import { findFrontmatter } from "../memory/file.js";
import { readYaml } from "../yaml/read.js";
import type { YamlMap, YamlValue } from "../yaml/simple.js";
import { headerList, PLACES, placeOf } from "./places.js";

/** When a host loads a file. */
export interface Reach {
  when: "always" | "paths" | "request";
  /** Globs from the project's top. Empty unless `when` is `paths`. */
  paths: string[];
  /** Set only where the file itself says that it is not for everyone. */
  agent?: Agent;
}

const EVERY_FILE = /^(?:\*\*\/)?\*{1,2}(?:\.\*)?$/;

/** `text` has LF line ends. A file that lies where no host looks is read only on request. */
export function reachOf(path: string, text: string): Reach {
  const { fields } = readHeader(text);
  const globs = PLACES.find(({ pattern }) => pattern.test(path))?.globs(fields, path);
  const agent = headerList(fields.excludeAgent).length > 0 && { agent: "copilot" as const };
  if (!globs) return { when: "request", paths: [], ...agent };
  const paths = withinFolder(placeOf(path)?.folder ?? "", globs);
  return { when: paths.length > 0 ? "paths" : "always", paths, ...agent };
}

function withinFolder(name: string, globs: readonly string[]): string[] {
  // Route folders such as `[id]` and `(shop)` are common.
  const folder = name.replace(/[[\](){}?*]|^!/g, "\\$&");
  if (globs.every((glob) => EVERY_FILE.test(glob))) return folder ? [`${folder}**`] : [];
  return globs.map((typed) => {
    const [, not = "", glob = ""] = /^(!?)(?:\.?\/)?(.*)$/s.exec(typed) ?? [];
    if (!folder || glob.startsWith(folder)) return not + glob;
    return `${not}${folder}${glob.includes("/") ? "" : "**/"}${glob}`;
  });
}

export interface Header {
  fields: YamlMap;
  lines?: Lines;
}

const FIELD = /^([A-Za-z_][\w-]*)[ \t]*:(?!\/\/)/;
const RULE_FIELD = /^(?:description|globs|alwaysApply|applyTo|paths)[ \t]*:/;
const PROSE_FIELDS = ["description", "title", "name", "tags"];
const FENCE = /^---[ \t]*$/;

/** Reads a header as hosts do, who forgive invalid YAML, a missing closing line and a header that comes last. */
export function readHeader(text: string): Header {
  const all = text.trimEnd().split("\n");
  const lines = findOpening(text, all) ?? findLast(all);
  if (!lines) return { fields: {} };
  const inner = all.slice(lines[0], lines[1]).filter((line) => !/^(?:---|\.\.\.)[ \t]*$/.test(line));
  const entries = inner.join("\n").split(/\n(?=[A-Za-z_][\w-]*[ \t]*:)/);
  return { fields: Object.fromEntries(entries.flatMap(readField)), lines };
}

function findOpening(text: string, all: string[]): Lines | undefined {
  const found = findFrontmatter(text);
  if (found.kind === "none") return undefined;
  const first = all.findIndex((line) => FENCE.test(line.trim())) + 1;
  if (found.kind === "closed") {
    const last = text.slice(0, found.headerEnd).split("\n").length;
    const inner = all.slice(first, last - 1).filter((line) => line.trim() !== "");
    // Two horizontal rules with prose between them are no header.
    const isProse = inner.some((line) => !FIELD.test(line) && !/^[\s#\]}-]/.test(line));
    const hasHeading = all.slice(first, last).some((line, at, part) => /^#+ /.test(line) && part[at - 1] === "");
    const [opening] = inner.filter((line) => !line.startsWith("#"));
    const isHeader = opening === undefined ? inner.length === 0 : FIELD.test(opening) && !isProse && !hasHeading;
    if (isHeader) return [first, last];
  }
  const length = all.slice(first).findIndex((line) => !FIELD.test(line) && !/^[ \t]+\S/.test(line));
  if (length <= 0 || !FIELD.test(all[first] ?? "")) return undefined;
  // A value that runs on without its indent still belongs to the header, up to the closing line.
  const end = all.findIndex((line, at) => at >= first + length && (FENCE.test(line) || /^(?:#|\s*$)/.test(line)));
  return [first, FENCE.test(all[end] ?? "") ? end + 1 : first + length];
}

function findLast(all: string[]): Lines | undefined {
  if (!FENCE.test(all.at(-1) ?? "")) return undefined;
  const opening = all.slice(0, -1).findLastIndex((line) => !RULE_FIELD.test(line) && !/^[ \t]+- /.test(line));
  return FENCE.test(all[opening] ?? "") && opening < all.length - 2 ? [opening + 1, all.length] : undefined;
}

/** Each field is read alone, so that a bare glob, which YAML takes for an alias, spoils no other. */
function readField(entry: string): Array<[string, YamlValue]> {
  const [start, name] = FIELD.exec(entry) ?? [];
  if (start === undefined || name === undefined) return [];
  const typed = entry.slice(start.length).trim();
  const losesHash = PROSE_FIELDS.includes(name) && typed.includes("#") && !/^["'[|>-]/.test(typed);
  const isCutByYaml = losesHash || /^[!&]/.test(typed);
  const parsed = isCutByYaml || entry.length > LIMITS.headerLength ? undefined : readYaml(`${entry}\n`).fields?.[name];
  return [[name, parsed ?? typed]];
}
