import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { count } from "../../../text/lines.js";
import { relativePath } from "../../../text/paths.js";
import { DATED_FILE, MEMORY_FILE, PLACES, TEXT_FILE } from "../formats/places.js";
import type { Area, Collector } from "./collector.js";
import { listFiles } from "./walk.js";

const PROJECT_SIGNS = [
  ...["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".cursorrules", ".clinerules", ".cursor/rules", ".claude/rules"],
  ...[".claude/CLAUDE.md", ".github/copilot-instructions.md", ".github/instructions", "memory-bank", ".learnings"],
  ...["package.json", "pyproject.toml", "Cargo.toml", "go.mod", "pom.xml", "Gemfile", "composer.json"],
];
const GRAPH_FILE = /^memory\.jsonl?$/;
const CODEX_COPIES = /^(?:memory_summary\.md|raw_memories\.md|rollout_summaries\/|extensions\/|skills\/)/;

export function isProject(folder: string): boolean {
  return PROJECT_SIGNS.some((sign) => existsSync(join(folder, sign)));
}

/** Takes the files that agents read, and returns how many other Markdown files there are. */
export function takeProject(collector: Collector, folder: string, area: Area): number {
  const files = listFiles(collector, folder, area);
  const hasMemoryFile = files.some((file) => /^(?:memory\/)?(?:MEMORY|memory)\.md$/.test(relativePath(folder, file)));
  const isWanted = (file: string): boolean => {
    const place = relativePath(folder, file);
    if (Object.values(PLACES).some((pattern) => pattern.test(place))) return true;
    // A folder of that name may as well be source code.
    if (/^memory\/.+\.md$/.test(place)) return hasMemoryFile || DATED_FILE.test(basename(file));
    return MEMORY_FILE.test(place) || place === "memory.jsonl";
  };
  takeAll(collector, files.filter(isWanted), area);
  const taken = new Set(collector.sources.map(({ file }) => file));
  return files.filter((file) => TEXT_FILE.test(file) && !isWanted(file) && !taken.has(file)).length;
}

export function takeNotes(collector: Collector, folder: string, area: Area): void {
  const files = listFiles(collector, folder, area);
  const skills = files.filter((file) => basename(file) === "SKILL.md").map((file) => dirname(file));
  for (const skill of skills) collector.skip(skill, "it is a skill, which agents load by themselves");
  const isCodex = ["memory_summary.md", "raw_memories.md"].some((name) => existsSync(join(folder, name)));
  const notes = files.filter((file) => !skills.some((skill) => file.startsWith(join(skill, "/"))));
  const wanted = notes.filter((file) => TEXT_FILE.test(file) || GRAPH_FILE.test(basename(file)));
  const copies = new Set(wanted.filter((file) => isCodex && CODEX_COPIES.test(relativePath(folder, file))));
  for (const file of copies) collector.skip(file, "it mixes all projects; Codex's MEMORY.md is read in its place");
  takeAll(
    collector,
    wanted.filter((file) => !copies.has(file)),
    area,
  );
  const others = notes.length - wanted.length;
  if (others > 0)
    collector.skip(folder, `${count(others, "file")} in it that ${others === 1 ? "is" : "are"} not Markdown`);
}

function takeAll(collector: Collector, files: readonly string[], area: Area): void {
  for (const file of files) {
    if (basename(file) === "DREAMS.md") collector.skip(file, "it is the diary of a consolidation, not its result");
    else collector.attempt(file, () => collector.take(file, area));
  }
}
