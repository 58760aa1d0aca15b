import { existsSync, lstatSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, extname, join, resolve, sep } from "node:path";
import { findHost } from "../../hosts/index.js";
import { AGENTS, INDEX_FILE } from "../../store/layout.js";
import type { Root } from "../../store/root.js";
import { expandHome } from "../../store/settings/resolve.js";
import { MemrepoError } from "../../text/errors.js";
import { byCodeUnit, count } from "../../text/lines.js";
import { isInside, locateInside, realPath, relativePath, resolveInside } from "../../text/paths.js";
import { isKnownPlace } from "../formats/index.js";
import { DATED_FILE } from "../formats/note.js";
import type { ImportOptions } from "../piece.js";
import { type Area, Collector, TEXT_FILE } from "./collector.js";
import { assertKnownEncoding } from "./decode.js";

const PROJECT_SIGNS = [
  ...["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".cursorrules", ".clinerules", ".cursor/rules", ".claude/rules"],
  ...[".claude/CLAUDE.md", ".github/copilot-instructions.md", ".github/instructions", "memory-bank", ".learnings"],
  ...["package.json", "pyproject.toml", "Cargo.toml", "go.mod", "pom.xml", "Gemfile", "composer.json"],
];
const GRAPH_FILE = /^memory\.jsonl?$/;
const CODEX_COPIES = /^(?:memory_summary\.md|raw_memories\.md|rollout_summaries\/|extensions\/|skills\/)/;

/** The named files and folders, relative to the current folder; with none, the project's own and its hosts' memory of it. */
export async function findSources(
  root: Root,
  paths: readonly string[],
  { encoding }: ImportOptions = {},
): Promise<Pick<Collector, "sources" | "skipped" | "warnings">> {
  if (encoding !== undefined) assertKnownEncoding(encoding);
  const hosts = await Promise.all(AGENTS.map(async (agent) => ({ agent, ...(await findHost(agent).sessions?.()) })));
  const collector = new Collector(root, encoding, hosts);
  for (const path of paths) takeNamed(collector, path);
  if (paths.length === 0) {
    takeProject(collector, collector.project, areaOf(collector.project));
    takeNative(collector);
  }
  return collector;
}

function takeNative(collector: Collector): void {
  for (const { findHome, findNativeMemory } of collector.hosts) {
    if (!findHome || !findNativeMemory) continue;
    collector.attempt(findHome(), () => {
      for (const { path, doubt } of findNativeMemory(collector.folders).filter(({ path }) => existsSync(path))) {
        const real = realPath(path) ?? path;
        if (doubt) collector.skip(path, doubt);
        else if (isFolder(real)) takeNotes(collector, real, areaOf(real));
        else collector.take(real, areaOf(dirname(real)));
      }
    });
  }
}

function takeNamed(collector: Collector, typed: string): void {
  const path = locate(collector.project, typed);
  const area = { ...findArea(collector.project, path), named: path };
  if (collector.isOwn(path)) collector.skip(path, "it is already part of memrepo's memory");
  else if (isFolder(path)) takeFolder(collector, realPath(path) ?? path, area);
  else if (TEXT_FILE.test(path) || /^(?:|\.jsonl?|\.ndjson)$/i.test(extname(path))) collector.take(path, area);
  else collector.skip(path, "it is neither Markdown nor the MCP memory server's JSON Lines");
}

/** A link in the project is followed only within the project. The user's own links are followed anywhere. */
function locate(project: string, typed: string): string {
  const path = resolve(expandHome(typed));
  if (!existsSync(path)) {
    const isLink = existsSync(dirname(path)) && lstatSync(path, { throwIfNoEntry: false });
    throw new MemrepoError(
      "no-source",
      `${typed} ${isLink ? "is a link that leads nowhere" : "does not exist"}. Check the path.`,
    );
  }
  const steps = path.split(sep).map((_, at, all) => all.slice(0, at + 1).join(sep) || sep);
  if (!steps.some((step) => isInside(project, realPath(step) ?? step))) return realPath(path) ?? path;
  const real = resolveInside(project, path);
  return path === real || isFolder(real) ? real : join(realPath(dirname(path)) ?? dirname(path), basename(path));
}

function areaOf(folder: string): Area {
  return { boundary: folder, top: folder, named: folder };
}

function findArea(project: string, path: string): Area {
  if (isInside(project, path)) return areaOf(project);
  const boundary = isFolder(path) ? path : dirname(path);
  if (isFolder(path) && isProject(path)) return areaOf(boundary);
  // A file in .cursor/rules/, say, is known by that place, so its project starts above it.
  const nearby = [boundary, dirname(boundary), dirname(dirname(boundary))];
  const hosts = nearby.find((folder) => HOST_FOLDER.test(basename(folder)));
  return { ...areaOf(boundary), top: hosts ? dirname(hosts) : boundary };
}

function takeFolder(collector: Collector, folder: string, area: Area): void {
  const name = collector.nameOf(folder);
  if (folder === collector.project || isProject(folder)) {
    const others = takeProject(collector, folder, area);
    const rest = others > 0 ? ` Name any of its ${count(others, "other Markdown file")} to import it.` : "";
    collector.warnings.push(`${name} is a project, so only its instruction and memory files were read.${rest}`);
  } else {
    takeNotes(collector, folder, area);
    collector.warnings.push(`${name} is a folder of notes, so all its Markdown was read.`);
  }
}

function isProject(folder: string): boolean {
  return !HOST_FOLDER.test(basename(folder)) && PROJECT_SIGNS.some((sign) => existsSync(join(folder, sign)));
}

/** Takes the files that agents read, and returns how many other Markdown files there are. */
function takeProject(collector: Collector, folder: string, area: Area): number {
  const files = listFiles(collector, folder, area);
  const hasMemoryFile = files.some((file) => /^(?:memory\/)?(?:MEMORY|memory)\.md$/.test(relativePath(folder, file)));
  const isWanted = (file: string): boolean => {
    const place = relativePath(folder, file);
    if (isKnownPlace(place)) return true;
    // A folder of that name may as well be source code.
    return /^memory\/.+\.md$/.test(place) && (hasMemoryFile || DATED_FILE.test(basename(file)));
  };
  takeAll(collector, files.filter(isWanted), area);
  const taken = new Set(collector.sources.map(({ file }) => file));
  return files.filter((file) => TEXT_FILE.test(file) && !isWanted(file) && !taken.has(file)).length;
}

function takeNotes(collector: Collector, folder: string, area: Area): void {
  const files = listFiles(collector, folder, area);
  const skills = files.filter((file) => basename(file) === "SKILL.md").map((file) => dirname(file));
  for (const skill of skills) collector.skip(skill, "it is a skill, which agents load by themselves");
  const isCodex = ["memory_summary.md", "raw_memories.md"].some((name) => existsSync(join(folder, name)));
  const notes = files.filter((file) => !skills.some((skill) => file.startsWith(join(skill, "/"))));
  const wanted = notes.filter((file) => TEXT_FILE.test(file) || GRAPH_FILE.test(basename(file)));
  const copies = new Set(wanted.filter((file) => isCodex && CODEX_COPIES.test(relativePath(folder, file))));
  for (const file of copies) collector.skip(file, "it mixes all projects; Codex's MEMORY.md is read in its place");
  const originals = wanted.filter((file) => !copies.has(file));
  takeAll(collector, originals, area);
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

/** The folders in which hosts keep rules and memory. People often hide them from git, or link them. */
const HOST_FOLDER =
  /(?:^|\/)(?:\.claude|\.cursor|\.github|\.clinerules|\.gemini|\.kiro|\.windsurf|\.roo|\.junie|\.serena|\.learnings|memory-bank)(?:\/|$)/;
const NEVER_ENTERED = /^(?:\.git|node_modules|\.venv|site-packages|\.obsidian|\.trash|\.inbox)$/;
const INSTRUCTION_FILES = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"];

/** The files below a folder, shallow ones first. A folder that is left out is named, if it may hold any of interest. */
function listFiles(collector: Collector, start: string, area: Area): string[] {
  const { ignored } = collector.gitFiles(start);
  const files: string[] = [];
  const folders = [start];
  const linked = new Set<string>();

  function visit(path: string, isLink: boolean): void {
    const place = relativePath(area.top, path);
    const isHosts = HOST_FOLDER.test(place) || place === "memory";
    if (NEVER_ENTERED.test(basename(path)) || collector.isOwn(path) || collector.isExtended(path)) return;
    if (isLink) {
      const target = locateInside(area.boundary, path);
      if (!target) collector.skip(path, "it is a link to a folder outside, which is not followed");
      if (!target || !isHosts || linked.has(target) || isInside(target, path)) return;
      linked.add(target);
    }
    const reason = whyNotEntered(path) ?? (ignored.has(path) && !isHosts ? "git ignores it" : undefined);
    if (reason === undefined) folders.push(path);
    else if (isHosts || !ignored.has(path) || INSTRUCTION_FILES.some((name) => existsSync(join(path, name)))) {
      collector.skip(path, reason);
    }
  }

  for (const folder of folders) {
    collector.attempt(folder, () => {
      const entries = readdirSync(folder, { withFileTypes: true });
      for (const entry of entries.sort((one, other) => byCodeUnit(one.name, other.name))) {
        const path = join(folder, entry.name);
        const isLink = entry.isSymbolicLink();
        if (isLink ? isFolder(path) : entry.isDirectory()) visit(path, isLink);
        else files.push(path);
      }
    });
  }
  return files;
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function whyNotEntered(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return "it is another repository; import it by name if you want it";
  if (existsSync(join(folder, INDEX_FILE))) return "it is a memory root; list it under extends to use it";
  return undefined;
}
