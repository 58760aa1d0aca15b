import { ifAny } from "../../text/list.js";
import type { Agent } from "../layout.js";
import { textOf } from "../memory.js";
import type { YamlMap } from "../yaml/simple.js";
import { headerList, readHeader } from "./header.js";

/** When a host loads a file. */
export interface Reach {
  when: "always" | "paths" | "request";
  /** Globs from the project's top. Empty unless `when` is `paths`. */
  paths: string[];
  /** Set only where the file itself says that it is not for everyone. */
  agent?: Agent;
}

interface Place {
  format: string;
  /** Its first group is the folder that the file speaks for: empty, or with a final `/`. */
  pattern: RegExp;
  /** The globs for which the host loads the file: none for the whole folder, and undefined for "on request". */
  globs(fields: YamlMap, path: string): string[] | undefined;
}

const EVERY_FILE = /^(?:\*\*\/)?\*{1,2}(?:\.\*)?$/;

function place(format: string, path: RegExp, globs: Place["globs"]): Place {
  return { format, pattern: new RegExp(`^((?:[^/]+/)*?)(?:${path.source})$`), globs };
}

const PLACES: Place[] = [
  place("claude-rule", /\.claude\/rules\/.+\.md/, ({ paths, globs }) => headerList(paths ?? globs)),
  place("cursor-rule", /\.cursor\/(?:rules\/.+\.mdc?|rules\.mdc)/, ({ alwaysApply, globs }) =>
    /^(?:true|yes)$/i.test(textOf(alwaysApply)) ? [] : ifAny(headerList(globs)),
  ),
  // A file that the coding agent must not see is for Copilot's code review.
  place("copilot-instructions", /\.github\/instructions\/.+\.instructions\.md/, ({ applyTo, excludeAgent }) =>
    headerList(excludeAgent).some((agent) => agent !== "code-review") ? undefined : ifAny(headerList(applyTo)),
  ),
  place("cline-rule", /\.clinerules\/.+\.(?:md|txt)/, ({ paths, globs }, path) =>
    path.includes(".clinerules/workflows/") ? undefined : headerList(paths ?? globs),
  ),
  place("kiro-steering", /\.kiro\/steering\/.+\.md/, ({ inclusion = "always", fileMatchPattern }) => {
    if (inclusion === "always") return [];
    return inclusion === "fileMatch" ? ifAny(headerList(fileMatchPattern)) : undefined;
  }),
  place("windsurf-rule", /\.windsurf\/rules\/.+\.md/, ({ trigger, globs }) => {
    if (trigger === "always_on" || (!trigger && !globs)) return [];
    return (trigger ?? "glob") === "glob" ? ifAny(headerList(globs)) : undefined;
  }),
  // A folder such as rules-debug holds only in that mode.
  place("roo-rule", /\.roo\/rules(?:-[\w-]+)?\/.+\.(?:md|txt)/, (_, path) =>
    path.includes(".roo/rules/") ? [] : undefined,
  ),
  place("junie-rule", /\.junie\/rules\/.+\.md/, ({ globs }) => headerList(globs)),
  place(
    "instructions",
    /(?:\.claude\/)?CLAUDE(?:\.local)?\.md|AGENTS(?:\.override)?\.md|(?:\.gemini\/)?GEMINI\.md|\.(?:cursor|cline|windsurf|roo)rules|\.junie\/(?:guidelines|AGENTS)\.md|\.github\/copilot-instructions\.md/,
    () => [],
  ),
];

/** The kind of instruction file that a path from the project's top names, and the folder that it speaks for. */
export function placeOf(path: string): { format: string; folder: string } | undefined {
  const found = PLACES.find(({ pattern }) => pattern.test(path));
  return found && { format: found.format, folder: found.pattern.exec(path)?.[1] ?? "" };
}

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
