import { asList, ifAny } from "../../text/list.js";
import { isYamlMap, type YamlMap, type YamlValue } from "../yaml/simple.js";

interface RulePlace {
  format: string;
  /** Its first group is the folder that the file speaks for: empty, or with a final `/`. */
  pattern: RegExp;
  /** The globs for which the host loads the file: none for the whole folder, and undefined for "on request". */
  globs(fields: YamlMap, path: string): string[] | undefined;
}

function place(format: string, path: RegExp, globs: RulePlace["globs"]): RulePlace {
  return { format, pattern: new RegExp(`^((?:[^/]+/)*?)(?:${path.source})$`), globs };
}

export const PLACES: RulePlace[] = [
  place("claude-rule", /\.claude\/rules\/.+\.md/, ({ paths, globs }) => headerList(paths ?? globs)),
  place("cursor-rule", /\.cursor\/(?:rules\/.+\.mdc?|rules\.mdc)/, ({ alwaysApply, globs }) =>
    /^(?:true|yes)$/i.test(String(alwaysApply).trim()) ? [] : ifAny(headerList(globs)),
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

/** A list, or text with commas. The comma in `*.{ts,tsx}` divides nothing. */
export function headerList(value: YamlValue | undefined): string[] {
  if (value === undefined || isYamlMap(value)) return [];
  if (Array.isArray(value)) return asList(value.flatMap(headerList));
  const items = value.replace(/^\[(.*)\]$/s, "$1").match(/(?:\{[^{}\n]*\}|[^,\n])+/g) ?? [];
  const bare = items.map((item) => item.trim().replace(/^- +/, "")).map((item) => item.replace(/^["']|["']$/g, ""));
  return asList(bare).filter((item) => item !== "null");
}
