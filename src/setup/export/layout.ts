import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import type { Host, RuleFiles } from "../../hosts/host.js";
import { HOSTS } from "../../hosts/index.js";
import { instructionFiles, loadedByHost, plainFolder, type ReadText } from "../../hosts/loaded-rules.js";
import { encodePath } from "../../import/links.js";
import { byPriority, ringOf } from "../../read/load/told.js";
import { comesWithAnyEdit, isForAgent } from "../../read/load/triggers.js";
import { isDigest } from "../../store/memory/digest.js";
import { hasGuessedPaths, sourceOrder } from "../../store/memory/imported.js";
import type { Memory } from "../../store/memory/memory.js";
import { projectPath, type Root } from "../../store/root.js";
import { shortHash } from "../../text/hash.js";
import { slugify } from "../../text/headline.js";
import { byCodeUnit } from "../../text/lines.js";
import { groupBy } from "../../text/list.js";
import { withProgress } from "../../text/progress.js";
import { type ExportedFile, keyOf } from "./block.js";
import { EXPORT_TARGETS, type ExportTarget, type MarkedFiles } from "./marked-files.js";
import { describeScope, globsFor, listItemsFirst, renderPointer, renderRule } from "./rule-text.js";

const AGENTS_FILE = "AGENTS.md";
/** AGENTS.md as the most thorough host reads it. */
const AGENTS_MD: RuleFiles = { reads: [AGENTS_FILE], followsImports: true };
/** With the always-on rules, a longer index would pass what Codex reads. */
const LONGEST_INDEX = 10_000;
const INDEX_LEAD =
  "## More rules\n\nBefore you work on the files, commands or subjects below, read the file that the line links to.";

/** Where a file's index goes when it is too long. */
export function indexFileOf(root: Root, path: string): string {
  return projectPath(root, `index-for-${slugify(path)}.md`);
}

/** Decides which file gives which rule to which host, so that each host gets each rule once. */
export class Layout {
  readonly files = new Map<string, ExportedFile>();
  readonly #hosts: Host[];
  readonly #hasCopilot: boolean;
  /** AGENTS.md by its real name, if it is a target. */
  readonly #shared: string | undefined;
  readonly #loaded = new Map<RuleFiles, (memory: Memory) => boolean>();
  /** Each pair of an agent and the id of a rule that it gets whole when it works on that rule's files. */
  readonly #given = new Set<string>();

  constructor(
    private readonly root: Root,
    targets: readonly ExportTarget[],
    private readonly marked: MarkedFiles,
    active: readonly Memory[],
  ) {
    this.#hosts = HOSTS.toReversed().filter(({ agent }) => targets.some((target) => target === agent));
    this.#hasCopilot = targets.includes("copilot");
    this.#shared = targets.includes("agents-md") ? marked.realName(AGENTS_FILE) : undefined;

    const rules = active.filter((memory) => ringOf(memory) <= 1 && !isDigest(memory)).sort(inSourceOrder);
    // What hooks give at the first edit has no better moment in a plain file, and a guessed trigger limits nothing.
    const isAlways = (memory: Memory): boolean =>
      ringOf(memory) === 0 || comesWithAnyEdit(memory) || hasGuessedPaths(memory);
    const others = rules.filter((memory) => !isAlways(memory));
    const scoped = others.filter(({ paths }) => paths.some((glob) => !glob.startsWith("!")));
    for (const group of groupBy(scoped, ({ paths }) => JSON.stringify(paths)).values()) this.#placeScoped(group);
    this.#placeAlways(rules.filter(isAlways), others);
    // Only a block remembers the targets.
    const [host] = this.#hosts;
    const top = this.#shared ?? (host && this.#ownFile(host.ruleFiles));
    if (top && this.files.size === 0) this.files.set(top, { parts: [] });
  }

  warnings(): string[] {
    if (!this.#hasCopilot) return [];
    const claude = [
      this.marked.textOutside("CLAUDE.md"),
      ...(this.files.get("CLAUDE.md")?.parts ?? []).map(({ text }) => text),
    ];
    return [
      [...this.files.keys()].some((path) => /^\.claude\/rules\/memrepo\/(?!always)|\/GEMINI\.md$/.test(path)) &&
        "Copilot CLI also reads .claude/rules and GEMINI.md, so it gets some rules twice. Its review agent needs its own files.",
      /^@(?:\.\/)?AGENTS\.md/m.test(claude.join("\n")) &&
        'Copilot CLI reads AGENTS.md twice, since CLAUDE.md imports it. Delete that line, and run "memrepo export claude-code".',
    ].filter((warning) => warning !== false);
  }

  #placeAlways(always: readonly Memory[], others: readonly Memory[]): void {
    const shared = this.#shared;
    if (shared) {
      // An agent with no target of its own, such as Codex, gets a link that says whom the rule is for.
      const isListed = (memory: Memory): boolean =>
        isForAll(memory) || memory.appliesTo.some((agent) => EXPORT_TARGETS.every((target) => target !== agent));
      const listed = [...others, ...always.filter((memory) => !isForAll(memory))].filter(isListed);
      this.#addTop(shared, this.#missingIn(AGENTS_MD, always.filter(isForAll)), this.#missingIn(AGENTS_MD, listed));
    }
    for (const { agent, ruleFiles } of this.#hosts) {
      const own = (memories: readonly Memory[]): Memory[] =>
        this.#missingIn(ruleFiles, memories).filter((rule) => isForAgent(rule, agent) && !(shared && isForAll(rule)));
      const path = this.#ownFile(ruleFiles);
      if (shared && !this.#reaches(ruleFiles, "", shared)) {
        // Copilot CLI reads AGENTS.md, and again for an import in CLAUDE.md. It follows none in a rule file.
        const importer = (this.#hasCopilot && ruleFiles.scoped?.path("always")) || path;
        this.#add(importer, [], `@${posix.relative(posix.dirname(importer), AGENTS_FILE)}`);
      } else if (shared && !ruleFiles.followsImports && this.marked.textOutside(path) !== undefined)
        this.#add(path, [], `Follow the rules in ${AGENTS_FILE}.`);
      const isListed = ({ id, commands }: Memory): boolean => commands.length > 0 || !this.#given.has(`${agent} ${id}`);
      this.#addTop(path, own(always), own(others).filter(isListed));
      if (path === ruleFiles.scoped?.path("always")) this.#setHeader(path, ruleFiles.scoped.header([]));
    }
  }

  /** The memories of a group have the same `paths`. */
  #placeScoped(group: readonly Memory[]): void {
    const { paths } = group[0] as Memory;
    const exclusions = paths.filter((glob) => glob.startsWith("!"));
    const folder = plainFolder([...globsFor(this.root, paths), ...exclusions]);
    const nested = (name: string): string | undefined => {
      const path = folder && existsSync(join(this.root.project, folder)) && this.marked.realName(folder + name);
      // A link may lead to a file that holds for more than this folder.
      const isInPlace = path && `${posix.dirname(path)}/` === folder;
      return isInPlace && !this.marked.isOfAnotherRoot(path) ? path : undefined;
    };
    const shared =
      this.#shared && folder && this.marked.textOutside(folder + AGENTS_FILE) !== undefined && nested(AGENTS_FILE);
    if (shared) this.#add(shared, this.#missingIn(AGENTS_MD, group.filter(isForAll)));
    for (const { agent, ruleFiles } of this.#hosts) {
      const isReached = shared && this.#reaches(ruleFiles, folder, shared);
      const own = this.#missingIn(ruleFiles, group).filter(
        (memory) => isForAgent(memory, agent) && !(isReached && isForAll(memory)),
      );
      if (ruleFiles.scoped) {
        const globs = globsFor(this.root, paths, agent);
        const name = `${slugify(globs.join(" ")).slice(0, 40) || "files"}-${shortHash([...globs, ...exclusions].join(), 6)}`;
        const path = ruleFiles.scoped.path(name);
        // Hosts know no exclusion, and some match a folder's name at any depth, so the text has the exact scope.
        if (own.length > 0) this.#add(path, own, `These rules are only for ${describeScope(paths)}.`);
        this.#setHeader(path, ruleFiles.scoped.header(globs));
      } else {
        const path = nested(ruleFiles.own as string);
        if (!path) continue;
        if (shared && !isReached) this.#add(path, [], `@${AGENTS_FILE}`);
        this.#add(path, shared ? own.filter((memory) => !isForAll(memory)) : own);
      }
      for (const { id } of group) this.#given.add(`${agent} ${id}`);
    }
  }

  /** A new CLAUDE.md would hide AGENTS.md from Claude Code, and a link to it would give one host's rules to all. */
  #ownFile({ own, scoped, reads }: RuleFiles): string {
    const wouldHide =
      reads.some((names) => Array.isArray(names) && names.includes(AGENTS_FILE)) &&
      (this.#shared ?? this.marked.textOutside(AGENTS_FILE)) !== undefined;
    const isUsable =
      own &&
      this.marked.realName(own) !== this.#shared &&
      (this.marked.textOutside(own) !== undefined ||
        !wouldHide ||
        this.marked.textOutside(`.claude/${own}`) !== undefined);
    return scoped && !isUsable ? scoped.path("always") : this.marked.realName(own as string);
  }

  #reaches(ruleFiles: RuleFiles, folder: string, shared: string): boolean {
    // Only at the top does Claude Code fall back on AGENTS.md.
    const reads = folder ? ruleFiles.reads.map((names) => [names].flat()[0] as string) : ruleFiles.reads;
    const read: ReadText = (path) => this.marked.textOutside(path) ?? (path === shared ? "" : undefined);
    const loaded = instructionFiles({ ...ruleFiles, reads }, folder, read);
    return [...loaded.keys()].some((path) => this.marked.realName(path) === shared);
  }

  /** Leaves out the memories that the host has from a file that was imported and kept. */
  #missingIn(ruleFiles: RuleFiles, memories: readonly Memory[]): Memory[] {
    const isLoaded = this.#loaded.get(ruleFiles) ?? loadedByHost(this.root, ruleFiles, this.marked.textOutside);
    this.#loaded.set(ruleFiles, isLoaded);
    return memories.filter((memory) => !isLoaded(memory));
  }

  #addTop(path: string, rules: readonly Memory[], listed: readonly Memory[]): void {
    if (rules.length > 0) this.#add(path, rules, "## Project rules");
    if (listed.length === 0) return;
    const pointers = listed.map((memory) => renderPointer(this.root, memory, path));
    const file = Buffer.byteLength(pointers.join()) <= LONGEST_INDEX ? path : indexFileOf(this.root, path);
    this.#add(file, listed, INDEX_LEAD, renderPointer);
    const link = encodePath(posix.relative(posix.dirname(path), file));
    const lead = `Before a task, search [the index](${link}) for its files and subject, and read what that links to.`;
    if (file !== path) this.#add(path, [], `## More rules\n\n${lead}`);
  }

  #setHeader(path: string, lines: readonly string[]): void {
    const file = this.files.get(path);
    if (file && lines.length > 0) file.header = ["---", ...lines, "---", ""].join("\n");
  }

  #add(path: string, memories: readonly Memory[], lead?: string, render = renderRule): void {
    const file = this.files.get(path) ?? { parts: [] };
    const present = new Set(file.parts.map(({ text }) => text));
    if (lead && !present.has(lead)) file.parts.push({ key: keyOf(undefined), text: lead });
    for (const memory of withProgress(this.root, "Writing rules", listItemsFirst(memories))) {
      const text = render(this.root, memory, path);
      if (!present.has(text)) file.parts.push({ key: keyOf(memory.id), text });
    }
    if (file.parts.length > 0) this.files.set(path, file);
  }
}

function isForAll(memory: Memory): boolean {
  return isForAgent(memory, undefined);
}

/** Imported sections read as they did in their file. */
function inSourceOrder(first: Memory, second: Memory): number {
  const placeOf = ({ fields }: Memory): string => sourceOrder(fields) ?? "~";
  return byCodeUnit(placeOf(first), placeOf(second)) || byPriority(first, second);
}
