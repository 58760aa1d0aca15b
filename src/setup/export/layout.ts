import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import type { Host, RuleFiles } from "../../agents/hosts/host.js";
import { HOSTS } from "../../agents/hosts/index.js";
import type { ReadText } from "../../agents/hosts/loaded-rules.js";
import { instructionFiles, loadedByHost, plainFolder } from "../../agents/hosts/loaded-rules.js";
import { byPriority, ringOf } from "../../read/load/ring-zero.js";
import { comesWithAnyEdit, isForAgent } from "../../read/load/triggers.js";
import { isDigest } from "../../store/digest.js";
import { hasGuessedPaths } from "../../store/import-marks.js";
import type { Memory } from "../../store/memory.js";
import { listOf } from "../../store/memory.js";
import { realName } from "../../store/project-paths.js";
import type { Root } from "../../store/root.js";
import { projectPath } from "../../store/root.js";
import { shortHash } from "../../text/hash.js";
import { byCodeUnit, oneLine } from "../../text/lines.js";
import { groupBy } from "../../text/list.js";
import { codeSpan } from "../../text/markdown/write.js";
import { withProgress } from "../../text/progress.js";
import { slugify } from "../../text/slug.js";
import { encodePath } from "../import/links.js";
import type { BlockPart } from "./block.js";
import { FRAME, keyOf } from "./block.js";
import type { ExportTarget } from "./record.js";
import { renderPointer, renderRule } from "./rule-text.js";

const AGENTS_FILE = "AGENTS.md";
/** AGENTS.md as the most thorough host reads it. */
const AGENTS_MD: RuleFiles = { reads: [AGENTS_FILE], followsImports: true };
/** With the always-on rules, a longer index would pass what Codex reads. */
const LONGEST_INDEX = 12_000;
const INDEX_LEAD =
  "## More rules\n\nBefore you work on the files, commands or subjects below, read the file that the line links to.";

/** What one file's block holds. */
export interface ExportedFile {
  /** Frontmatter lines, for a rule file that is export's alone. */
  header?: string[];
  parts: BlockPart[];
  ids: string[];
}

/** Decides which file gives which rule to which host, so that each host gets each rule once. */
export class Layout {
  readonly files = new Map<string, ExportedFile>();
  readonly #root: Root;
  readonly #hosts: Host[];
  readonly #hasAgentsMd: boolean;
  /** A file as it stands without any export. */
  readonly #read: ReadText;
  /** Every rule goes whole into the files of the top folder, for a team that leaves. */
  readonly #isFlat: boolean;
  readonly #loaded = new Map<RuleFiles, (memory: Memory) => boolean>();

  constructor(root: Root, targets: readonly ExportTarget[], read: ReadText, isFlat = false) {
    this.#root = root;
    this.#hosts = HOSTS.toReversed().filter(({ agent }) => targets.some((target) => target === agent));
    this.#hasAgentsMd = targets.includes("agents-md");
    this.#read = read;
    this.#isFlat = isFlat;
  }

  place(active: readonly Memory[]): void {
    const rules = active.filter((memory) => ringOf(memory) <= 1 && !isDigest(memory)).sort(inSourceOrder);
    // What hooks give at the first edit has no better moment in a plain file.
    const always = rules.filter((memory) => ringOf(memory) === 0 || comesWithAnyEdit(memory) || this.#isFlat);
    const others = rules.filter((memory) => !always.includes(memory));
    const scoped = groupBy(
      others.filter((memory) => globsOf(memory).length > 0),
      (memory) => JSON.stringify(globsOf(memory)),
    );
    for (const group of scoped.values()) this.#placeScoped(group);
    this.#placeAlways(always, others);
  }

  #placeAlways(always: readonly Memory[], others: readonly Memory[]): void {
    const shared = this.#hasAgentsMd ? realName(this.#root, AGENTS_FILE) : undefined;
    const isForOne = ({ appliesTo }: Memory): boolean => !appliesTo.includes("all");
    const hasHost = (memory: Memory): boolean => this.#hosts.some(({ agent }) => isForAgent(memory, agent));
    if (shared) {
      const homeless = always.filter((memory) => isForOne(memory) && !hasHost(memory));
      const whole = [...always.filter((memory) => !isForOne(memory)), ...(this.#isFlat ? homeless : [])];
      const missing = (memories: readonly Memory[]): Memory[] => this.#missingIn(AGENTS_MD, memories);
      this.#addTop(shared, missing(whole), missing([...others, ...(this.#isFlat ? [] : homeless)]));
    }
    for (const { agent, ruleFiles } of this.#hosts) {
      const own = (memories: readonly Memory[]): Memory[] =>
        this.#missingIn(
          ruleFiles,
          memories.filter((memory) => isForAgent(memory, agent)),
        );
      const path = this.#ownFile(ruleFiles);
      if (shared && !this.#reaches(ruleFiles, "", shared)) this.#importShared(ruleFiles, path);
      else if (shared && !ruleFiles.followsImports && this.#read(path) !== undefined)
        this.#add(path, [], `Follow the rules in ${AGENTS_FILE}.`);
      if (shared) this.#add(path, own(always).filter(isForOne));
      else
        this.#addTop(
          path,
          own(always),
          own(others).filter((memory) => !this.#isGiven(ruleFiles, memory)),
        );
      const file = this.files.get(path);
      if (file && path === ruleFiles.scoped?.path("always")) file.header = ruleFiles.scoped.header([]);
    }
  }

  /** Copilot CLI reads AGENTS.md, and again for an import in CLAUDE.md. It follows none in a rule file. */
  #importShared({ scoped }: RuleFiles, own: string): void {
    const path = scoped && this.#hosts.some(({ agent }) => agent === "copilot") ? scoped.path("always") : own;
    this.#add(path, [], `@${posix.relative(posix.dirname(path), AGENTS_FILE)}`);
  }

  #placeScoped(group: readonly Memory[]): void {
    const globs = globsOf(group[0] as Memory);
    const folder = plainFolder(globs);
    const isNested = folder !== undefined && this.#hasAgentsMd && this.#read(folder + AGENTS_FILE) !== undefined;
    const shared = isNested ? realName(this.#root, folder + AGENTS_FILE) : undefined;
    const forAll = group.filter(({ appliesTo }) => appliesTo.includes("all"));
    if (shared) this.#add(shared, this.#missingIn(AGENTS_MD, forAll));
    for (const { agent, ruleFiles } of this.#hosts) {
      const isReached = shared !== undefined && this.#reaches(ruleFiles, folder ?? "", shared);
      const own = this.#missingIn(
        ruleFiles,
        group.filter((memory) => isForAgent(memory, agent) && !(isReached && forAll.includes(memory))),
      );
      if (ruleFiles.scoped) {
        const path = ruleFiles.scoped.path(
          `${slugify(globs.join(" ")).slice(0, 40) || "files"}-${shortHash(globs.join(), 6)}`,
        );
        if (own.length > 0) this.#add(path, own).header = ruleFiles.scoped.header(globs);
      } else if (folder !== undefined && existsSync(join(this.#root.project, folder))) {
        const path = realName(this.#root, folder + ruleFiles.own);
        if (shared && !isReached) this.#add(path, [], `@${AGENTS_FILE}`);
        this.#add(
          path,
          own.filter((memory) => !(shared && forAll.includes(memory))),
        );
      }
    }
  }

  /** A new CLAUDE.md would hide AGENTS.md from Claude Code, and a link to it would give one host's rules to all. */
  #ownFile({ own, scoped, reads }: RuleFiles): string {
    const wouldHide =
      reads.some((names) => Array.isArray(names) && names.includes(AGENTS_FILE)) &&
      (this.#hasAgentsMd || this.#read(AGENTS_FILE) !== undefined);
    const isUsable =
      own &&
      (this.#read(own) === undefined
        ? !wouldHide || this.#read(`.claude/${own}`) !== undefined
        : !(this.#hasAgentsMd && realName(this.#root, own) === realName(this.#root, AGENTS_FILE)));
    return scoped && !isUsable ? scoped.path("always") : realName(this.#root, own as string);
  }

  #reaches(ruleFiles: RuleFiles, folder: string, shared: string): boolean {
    // Only at the top does Claude Code fall back on AGENTS.md.
    const reads = folder ? ruleFiles.reads.map((names) => [names].flat()[0] as string) : ruleFiles.reads;
    const read: ReadText = (path) => this.#read(path) ?? (path === shared ? "" : undefined);
    return [...instructionFiles({ ...ruleFiles, reads }, folder, read).keys()].some(
      (path) => realName(this.#root, path) === shared,
    );
  }

  #isGiven({ scoped }: RuleFiles, memory: Memory): boolean {
    if (hasGuessedPaths(memory)) return false;
    return scoped
      ? globsOf(memory).length > 0
      : [...this.files.values()].some(({ ids }) => ids.includes(memory.id)) && plainFolder(memory.paths) !== undefined;
  }

  /** Without those that the host has from a file that was imported and kept. */
  #missingIn(ruleFiles: RuleFiles, memories: readonly Memory[]): Memory[] {
    const isLoaded = this.#loaded.get(ruleFiles) ?? loadedByHost(this.#root, ruleFiles, this.#read);
    this.#loaded.set(ruleFiles, isLoaded);
    return memories.filter((memory) => !isLoaded(memory));
  }

  #addTop(path: string, rules: readonly Memory[], listed: readonly Memory[]): void {
    this.#add(path, rules, rules.length > 0 ? "## Project rules" : undefined);
    const index = (file: string): string =>
      [INDEX_LEAD, "", ...listed.map((memory) => renderPointer(this.#root, memory, file))].join("\n");
    if (listed.length === 0) return;
    const inPlace = index(path);
    const apart = projectPath(this.#root, `index-for-${slugify(path)}.md`);
    const isShort = Buffer.byteLength(inPlace) <= LONGEST_INDEX;
    if (!isShort) this.#add(apart, [], index(apart));
    this.#add(
      path,
      [],
      isShort
        ? inPlace
        : `## More rules\n\nBefore a task, search [the index](${encodePath(posix.relative(posix.dirname(path), apart))}) for its files and subject, and read what that links to.`,
    );
  }

  #add(path: string, memories: readonly Memory[], frame?: string): ExportedFile {
    const file = this.files.get(path) ?? { parts: [], ids: [] };
    if (frame && file.parts.every(({ text }) => text !== frame)) file.parts.push({ key: FRAME, text: frame });
    // A list item after a heading would read as part of that section.
    const present = new Set(file.ids);
    const fresh = memories
      .filter(({ id }) => !present.has(id))
      .sort((first, second) => Number(first.body !== "") - Number(second.body !== ""));
    for (const memory of withProgress(this.#root, "Writing rules", fresh)) {
      const scope = this.#isFlat ? scopeNote(memory) : "";
      file.parts.push({ key: keyOf(memory.id), text: renderRule(this.#root, memory, path) + scope });
      file.ids.push(memory.id);
    }
    if (file.parts.length > 0) this.files.set(path, file);
    return file;
  }
}

/** As hosts read them: they know no exclusion, no plain folder, and no name that matches at any depth. */
export function globsOf({ paths }: Memory): string[] {
  return paths
    .filter((glob) => !glob.startsWith("!"))
    .map((typed) => oneLine(typed).replace(/^\.?\//, ""))
    .flatMap((glob) => {
      if (/[*?{]/.test(glob)) return glob.includes("/") ? glob : `**/${glob}`;
      return /\.\w+$/.test(glob) ? glob : glob.endsWith("/") ? `${glob}**` : [glob, `${glob}/**`];
    });
}

/** Imported sections read as they did in their file. */
function inSourceOrder(first: Memory, second: Memory): number {
  const placeOf = ({ fields }: Memory): string =>
    fields.imported ? (listOf(fields.source)[0] ?? "").replace(/\d+/g, (line) => line.padStart(6, "0")) : "~";
  return byCodeUnit(placeOf(first), placeOf(second)) || byPriority(first, second);
}

/** What import worked out was never a limit in the source. */
function scopeNote(memory: Memory): string {
  const { paths, commands, appliesTo, body, fields } = memory;
  const triggers = [...(hasGuessedPaths(memory) ? [] : paths), ...(fields.imported ? [] : commands)];
  const limits = [...triggers.map(codeSpan), ...appliesTo.filter((agent) => agent !== "all")];
  return limits.length === 0 ? "" : `${body === "" ? " " : "\n\n"}(This is for ${limits.join(", ")}.)`;
}
