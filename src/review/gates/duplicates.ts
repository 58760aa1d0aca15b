import { isSameStatement, type Likeness, SimilarIndex } from "../../search/similar.js";
import { tokenize } from "../../search/tokenize.js";
import type { InstructionFile } from "../../store/instructions/files.js";
import { type Reach, reachOf } from "../../store/instructions/reach.js";
import { type Statement, statementsOf } from "../../store/instructions/sections.js";
import { isDigest } from "../../store/memory/digest.js";
import type { Decision, Draft, Intent } from "../../store/memory/draft.js";
import { ENTITY, entitiesNamed, readDetails } from "../../store/memory/entity.js";
import { ANCHOR, isAnchor, type Memory } from "../../store/memory/memory.js";
import { oneLine, shorten } from "../../text/lines.js";
import { toPlain } from "../../text/markdown/parse.js";
import { splitSentences } from "../../text/sentences.js";
import { hasNewBody, hasNewDetails, newTriggers } from "./changes.js";

const MOST_SIMILAR = 3;
const QUOTE_LENGTH = 200;

export interface Verdict {
  decision: Decision;
  /** The existing memory that the decision concerns. */
  target?: Memory;
  /** The line of an instruction file that says the same or the like, as in `AGENTS.md:12`. */
  place?: string;
  reasons: string[];
  /** The ids of the memories, and the lines of instruction files, that share many words with the draft. */
  similar?: string[];
  /** For `merge`: another statement about the same entity. */
  addition?: string | undefined;
}

/** The last gate: how a draft relates to what is known. Equal is a repeat, and similar is only pointed out. */
export class Duplicates {
  readonly #memories = new SimilarIndex<Memory>();
  readonly #staged = new Set<Memory>();
  readonly #rules: InstructionRules;
  readonly #isSetOnPurpose: (memory: Memory) => boolean;

  constructor(memories: readonly Memory[], files: readonly InstructionFile[], isLearnt: (memory: Memory) => boolean) {
    this.#rules = new InstructionRules(files);
    this.#isSetOnPurpose = (memory) => memory.type === ANCHOR || (memory.type === "persona" && !isLearnt(memory));
    for (const memory of memories) this.#memories.add(memory.summary, memory);
  }

  /** Later drafts are compared with this memory too. */
  addStaged(memory: Memory): void {
    this.#memories.add(memory.summary, memory);
    this.#staged.add(memory);
  }

  decide(active: readonly Memory[], draft: Draft, intent: Intent, replaced: readonly Memory[]): Verdict {
    const alike = this.#memories
      .find(draft.summary)
      .filter(
        ({ item }) => draft.type !== ENTITY && !isDigest(item) && !replaced.includes(item) && active.includes(item),
      );
    const equal = alike.filter(({ isSame }) => isSame).map(({ item }) => item);
    const verdict =
      this.#replace(active, replaced, intent) ??
      this.#repeatNamed(active, draft, intent) ??
      (intent.keepBoth && alike[0] ? keptBeside(alike[0].item) : undefined) ??
      (draft.type === ENTITY ? decideEntity(active, draft, intent) : this.#repeatEqual(equal, draft, intent));
    if (!["add", "split", "upgrade"].includes(verdict.decision)) return verdict;

    const others = alike.map(({ item }) => item).filter((memory) => memory !== verdict.target);
    const similar = others.slice(0, MOST_SIMILAR);
    const notes = similar.map((memory) => {
      // A round's summary must not keep the words of a memory that a reviewer may yet delete.
      const words = this.#staged.has(memory) ? "" : ` (${quote(memory.summary)})`;
      return `It is similar to ${memory.id}${words}: you decide whether both hold.`;
    });
    if (intent.repeats && replaced.length === 0)
      notes.push(`It names ${intent.repeats} in repeats, which is not in force.`);
    const noted = { ...verdict, reasons: [...verdict.reasons, ...notes], similar: similar.map(({ id }) => id) };
    return this.#withInstructions(noted, draft, intent);
  }

  #replace(active: readonly Memory[], replaced: readonly Memory[], { origin }: Intent): Verdict | undefined {
    if (replaced.length === 0) return undefined;
    const fixed = origin === "distiller" && replaced.find(this.#isSetOnPurpose);
    if (fixed) {
      const reason = `No proposal replaces the ${fixed.type} ${fixed.id}. Use memrepo add --supersedes ${fixed.id}.`;
      return { decision: "conflict", target: fixed, reasons: [reason] };
    }
    const successor = active.find(({ supersedes }) => replaced.some(({ id }) => supersedes.includes(id)));
    if (successor && !replaced.includes(successor)) {
      const reason = `${successor.id} has replaced that memory already. Use --supersedes ${successor.id}.`;
      return { decision: "conflict", target: successor, reasons: [reason] };
    }
    return { decision: "upgrade", target: replaced[0], reasons: replaced.map(({ id }) => `It replaces ${id}.`) };
  }

  #repeatNamed(active: readonly Memory[], draft: Draft, { repeats }: Intent): Verdict | undefined {
    const target = active.find(({ id }) => id === repeats);
    if (target) return this.#isSetOnPurpose(target) ? saidAlready(target) : repeatOf(target, draft);
    const isLine = this.#rules.files.some(({ path }) => path === repeats?.replace(/:\d+$/, ""));
    return isLine && !hasTriggers(draft)
      ? { decision: "revalidate", place: repeats, reasons: [`${repeats} says this already.`] }
      : undefined;
  }

  #repeatEqual(equal: readonly Memory[], draft: Draft, { origin }: Intent): Verdict {
    const target = equal.find((memory) => isRepeatOf(memory, draft, origin));
    if (target === undefined) {
      const [elsewhere] = equal;
      if (elsewhere === undefined) return { decision: "add", reasons: [] };
      return split(elsewhere, `It is like ${elsewhere.id}, but for other files or another agent.`);
    }
    const hasNews = hasNewBody(target, draft) || hasNewDetails(target, draft);
    if (hasNews && origin === "distiller" && this.#isSetOnPurpose(target))
      return split(target, `It adds detail to the ${target.type} ${target.id}, which no proposal changes.`);
    const known = hasNews ? addingDetail(target) : repeatOf(target, draft);
    if (known.decision === "split" || !isAnchor(draft.type) || isAnchor(target.type)) return known;
    // Confirming an ordinary memory would leave the author without the anchor that they asked for.
    const reason = `${target.id} says this already, and is no anchor. ${waysOn(target)}`;
    return { decision: "conflict", target, reasons: [reason] };
  }

  /** A draft that an instruction file states is a repeat. Any other keeps its verdict, which names the closest line. */
  #withInstructions(verdict: Verdict, draft: Draft, intent: Intent): Verdict {
    // A guard cites the line whose rule it checks.
    const guarded = draft.guard ? (draft.cites ?? []).map(({ path, lines }) => `${path}:${lines}`) : [];
    const matches = this.#rules.find(draft.summary).filter(({ item }) => !guarded.includes(item.place));
    const held = matches.find(({ item, isSame }) => isSame && holdsFor(item, draft));
    const match = held ?? matches[0];
    if (match === undefined) return verdict;
    const { place, leadIn, text, paragraph, reach } = match.item;
    const words = quote(leadIn ? `${shorten(leadIn, 60)} ${text}` : text);
    const isPlain = verdict.decision === "add" && !intent.keepBoth && !isAnchor(draft.type) && draft.type !== ENTITY;
    if (held && isPlain && !hasTriggers(draft) && paragraph.includes(toPlain(draft.body)))
      return { decision: "revalidate", place, reasons: [`${place} says this already: ${words}`] };

    const where = { always: "", paths: ` for ${reach.paths.join(", ")}`, request: " in a rule that loads on request" };
    const note =
      match.isSame && leadIn === undefined
        ? `${place} says the same${where[reach.when]}: ${words}`
        : `It is similar to ${place} (${words}): you decide whether both hold.`;
    return { ...verdict, place, reasons: [...verdict.reasons, note], similar: [...(verdict.similar ?? []), place] };
  }
}

/** Whether a draft says what a memory or a waiting candidate says, for the same agents and files. */
export function isRepeatOf(known: Memory | Draft, draft: Draft, origin: Intent["origin"]): boolean {
  // A transcript seldom says which files it means.
  const isUnplaced = origin === "distiller" && draft.paths.length === 0;
  const hasSamePaths = known.paths.toSorted().join("\n") === draft.paths.toSorted().join("\n");
  const isForAgent = [known.appliesTo].flat().includes(draft.appliesTo);
  return isForAgent && (isUnplaced || hasSamePaths) && isSameStatement(known.summary, draft.summary);
}

/** An entity is known by its name. Two services may well be described in the same words. */
function decideEntity(active: readonly Memory[], draft: Draft, intent: Intent): Verdict {
  const { category, aliases = [], attributes = {} } = draft.details ?? {};
  const [named] = entitiesNamed(active, draft.title);
  const target = named ?? aliases.flatMap((alias) => entitiesNamed(active, alias))[0];
  if (target === undefined) return { decision: "add", reasons: [] };
  if (intent.keepBoth) return keptBeside(target);

  const known = readDetails(target.fields);
  const isOtherCategory = category && known.category && category.toLowerCase() !== known.category.toLowerCase();
  const clashes = [
    ...(named ? [] : ["an alias is its name already"]),
    ...(isOtherCategory ? [`its category is ${known.category}`] : []),
    ...Object.entries(known.attributes ?? {}).flatMap(([key, value]) =>
      Object.hasOwn(attributes, key) && attributes[key] !== value ? `its ${key} is ${value}` : [],
    ),
  ];
  if (clashes.length > 0) {
    const clash = `It contradicts ${target.id}: ${clashes.join(", ")}.`;
    if (intent.origin === "command") return { decision: "conflict", target, reasons: [clash, waysOn(target)] };
    return split(target, `${clash} Both are kept, unless you name that one in supersedes.`);
  }
  const isSaid =
    [draft.title, target.summary].some((said) => isSameStatement(said, draft.summary)) ||
    target.body.includes(draft.summary);
  if (isSaid && !hasNewBody(target, draft) && !hasNewDetails(target, draft)) return repeatOf(target, draft);
  return { ...addingDetail(target), addition: isSaid ? undefined : draft.summary };
}

/** A known statement with a new trigger is a change to review. */
function repeatOf(target: Memory, draft: Draft): Verdict {
  const added = target.origin ? [] : Object.keys(newTriggers(target, draft));
  if (added.length === 0) return saidAlready(target);
  return { decision: "merge", target, reasons: [`It sets ${added.join(" and ")} of ${target.id}.`] };
}

function saidAlready(target: Memory): Verdict {
  const reason = `${target.id} in ${target.origin ?? target.layer} says this already.`;
  return { decision: "revalidate", target, reasons: [reason] };
}

function addingDetail(target: Memory): Verdict {
  if (target.origin) return split(target, `It adds detail to ${target.id}, which is read-only.`);
  return { decision: "merge", target, reasons: [`It adds detail to ${target.id}.`] };
}

function keptBeside(target: Memory): Verdict {
  return split(target, `Kept beside ${target.id}, as asked.`);
}

function split(target: Memory, reason: string): Verdict {
  return { decision: "split", target, reasons: [reason] };
}

function waysOn({ id }: Memory): string {
  return `Replace that one with --supersedes ${id}, or keep both with --keep-both.`;
}

function hasTriggers({ guard, commands = [] }: Draft): boolean {
  return guard !== undefined || commands.length > 0;
}

function quote(text: string): string {
  return `"${shorten(text, QUOTE_LENGTH)}"`;
}

/** Lower than for "similar", because text that is not yet parsed still has its markup. */
const WORTH_PARSING = 0.4;
const BLOCK_START = /\n(?:[\s>]*\n|[ \t>]*(?:[-*+] |\d+[.)] |#.*|(?=\|)))/;
const LINK_TARGET = /\]\([^()\s]*\)/g;
const NOT_ASCII = /[^ -~\s]/;

/** A paragraph or list item of an instruction file, or one of its sentences. */
interface Rule extends Statement {
  reach: Reach;
  paragraph: string;
}

/** Finds rules by their words. Parsing is slow, so a file is parsed only once some of its raw text is like a statement. */
export class InstructionRules {
  readonly files: readonly InstructionFile[];
  readonly #unparsed: Map<InstructionFile, string[]>;
  readonly #rules = new SimilarIndex<Rule>();

  constructor(files: readonly InstructionFile[]) {
    this.files = files;
    this.#unparsed = new Map(files.map((file) => [file, `\n${file.text}`.replace(LINK_TARGET, "").split(BLOCK_START)]));
  }

  /** The equal ones first, then the closest. */
  find(markdown: string): Array<Likeness & { item: Rule }> {
    if (this.files.length === 0) return [];
    const statement = toPlain(markdown);
    const mayBeLike = firstSieve(statement);
    const raw = new SimilarIndex<InstructionFile>();
    for (const [file, blocks] of this.#unparsed)
      for (const block of blocks.filter(mayBeLike))
        for (const text of withSentences(oneLine(block))) raw.add(text, file);
    for (const { item: file } of raw.find(statement, WORTH_PARSING)) if (this.#unparsed.delete(file)) this.#parse(file);
    return this.#rules.find(statement);
  }

  #parse(file: InstructionFile): void {
    const reach = reachOf(file.path, file.text);
    for (const statement of statementsOf(file))
      for (const text of withSentences(statement.text))
        this.#rules.add(text, { ...statement, text, paragraph: statement.text, reach });
  }
}

/** Passes a text that may hold a third of a statement's terms, as a similar one does. It spares tokenizing the rest. */
function firstSieve(statement: string): (text: string) => boolean {
  const terms = [...new Set(tokenize(statement))];
  // A stem's last letter may differ from the word's, and any other script may be spelled in another form.
  const starts = terms.filter((term) => !NOT_ASCII.test(term)).map((term) => term.slice(0, -1).slice(0, 5));
  return (text) => {
    const folded = text.normalize("NFKD").toLowerCase();
    const inOtherScript = NOT_ASCII.test(text) ? terms.length - starts.length : 0;
    return starts.filter((start) => folded.includes(start)).length + inOtherScript >= terms.length / 3;
  };
}

/** Whether the host gives the rule, in those words alone, wherever the draft would be given. */
function holdsFor({ reach: { when, paths, agent }, leadIn }: Rule, draft: Draft): boolean {
  if (leadIn !== undefined || (agent !== undefined && agent !== draft.appliesTo)) return false;
  if (when !== "paths") return when === "always";
  const covers = (path: string): boolean =>
    paths.some((glob) => glob === path || (glob.endsWith("/**") && `${path}/`.startsWith(glob.slice(0, -2))));
  return draft.paths.length > 0 && draft.paths.every(covers) && !paths.some((glob) => glob.startsWith("!"));
}

function withSentences(text: string): Set<string> {
  return new Set([text, ...splitSentences(text)]);
}
