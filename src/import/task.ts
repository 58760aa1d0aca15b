import { posix } from "node:path";
import { addToRecord, readRecord } from "../brief/record.js";
import type { Checked, Item, Task } from "../brief/task.js";
import { redactForModel } from "../model/request.js";
import { byPriority, describeReach, ringOf } from "../read/load/told.js";
import { coversAny } from "../read/load/triggers.js";
import { basisOf } from "../review/gates/changes.js";
import { findObjection } from "../review/gates/checks.js";
import { PROPOSED } from "../review/gates/intake.js";
import { listProjectFiles } from "../store/cite/locate-paths.js";
import { DURABLE_LAYERS, LAYER_FOLDERS } from "../store/layout.js";
import { type Draft, freeId } from "../store/memory/draft.js";
import { hasGuessedPaths, lettersOf, wholeSectionOf } from "../store/memory/imported.js";
import { activeMemories, listOf, type Memory } from "../store/memory/memory.js";
import { readMemories } from "../store/memory/read.js";
import type { Change, Proposal } from "../store/private/candidate.js";
import { isOfMemory, type Root } from "../store/root.js";
import { localDay } from "../text/dates.js";
import { shortHash } from "../text/hash.js";
import { isExcerpt, titleSaysMore } from "../text/headline.js";
import { byCodeUnit, count, oneLine } from "../text/lines.js";
import { asList, groupBy, ifAny } from "../text/list.js";
import { readBlocks } from "../text/markdown/sections.js";
import { summaryOf } from "./formats/note.js";

/** A section of a brief. Its passages have the numbers from `first` to `last`. */
interface Asked {
  id: string;
  hash: string | undefined;
  first: number;
  last: number;
}

const ANSWERED_FILE = `${LAYER_FOLDERS.sessions}/inbox/import-answered.json`;
const FIELDS = ["passages", "paths", "commands", "layer"] as const;
const DEFINITION = /^\[([^\]\n]+)\]: .*/gm;
/** About what one folder takes in the brief. */
const FOLDER_BYTES = 32;

/** Divides imported sections into rules with triggers. An answer only points at passages, so the team's words stay. */
export const importTask: Task<Asked[]> = {
  name: "import",
  instruction: "templates/import-prompt.md",
  showsWorkingTree: true,
  fields: FIELDS,

  async next(root, bytes) {
    const due = listDue(root);
    if (due.length === 0) return undefined;
    const ticket: Asked[] = [];
    let material = `# Folders, with their number of files\n\n${drawFolders(root, bytes / 8)}\n\n# Sections\n`;
    for (const section of due) {
      const [first, passages] = [(ticket.at(-1)?.last ?? 0) + 1, passagesOf(section)];
      const heading = `=== ${section.title} (${listOf(section.fields.source)[0]}), loads ${describeReach(section)}`;
      const text = `\n${heading}\n${passages.map((passage, at) => `[${first + at}] ${passage.trimEnd()}\n`).join("")}`;
      if (ticket.length > 0 && Buffer.byteLength(material + text) > bytes) break;
      material += text;
      ticket.push({ id: section.id, hash: basisOf([section])[section.id], first, last: first + passages.length - 1 });
    }
    return { material: redactForModel(root.settings, material), ticket, remaining: due.length - ticket.length };
  },

  async check(root, ticket, { candidates }) {
    const { memories } = readMemories(root, DURABLE_LAYERS);
    const [active, files] = [activeMemories(memories), listProjectFiles(root)];
    const taken = new Set(memories.map(({ id }) => id));
    const results = new Map<Item, Checked>();
    for (const [asked, items] of groupBy(candidates, (item) => findAsked(ticket, item))) {
      const section = active.find((memory) => memory.id === asked?.id && basisOf([memory])[memory.id] === asked.hash);
      const fault = asked && section && findFault(section, asked, items, files);
      let checked: Checked[] | string = '"passages" must name passages of one section of the brief, as in "4-6,9".';
      if (asked && !section) checked = `${asked.id} has changed or was replaced since the brief.`;
      else if (fault) checked = `${fault} So ${asked.id} stays as it is. Send all of its items again.`;
      else if (asked && section) checked = divide(section, asked, items, taken);
      for (const [at, item] of items.entries())
        results.set(item, typeof checked === "string" ? checked : (checked[at] as Checked));
    }
    return candidates.map((item) => results.get(item) as Checked);
  },

  done: (root, ticket) =>
    addToRecord(
      root,
      ANSWERED_FILE,
      ticket.map(({ id }) => id),
    ),
};

/** The sections that load unasked, the always-on ones first. A guard belongs to its memory's whole text. */
function listDue(root: Root): Memory[] {
  const { memories } = readMemories(root, DURABLE_LAYERS);
  const answered = readRecord(root, ANSWERED_FILE);
  return activeMemories(memories)
    .filter((memory) => memory.order !== undefined && memory.body !== "" && !memory.guard && !answered.has(memory.id))
    .filter((memory) => (ringOf(memory) === 0 || memory.paths.length > 0) && !wholeSectionOf(memory, memories))
    .sort((one, other) => ringOf(one) - ringOf(other) || byPriority(one, other));
}

/** The largest folders as a tree, each with its commonest kinds of file. */
function drawFolders(root: Root, bytes: number): string {
  const places = listProjectFiles(root)
    .filter((file) => !isOfMemory(root, file))
    .flatMap((file) => [...file.matchAll(/\//g)].map(({ index }) => ({ folder: file.slice(0, index + 1), file })));
  const weight = ([folder, inside]: [string, unknown[]]): number => inside.length / folder.split("/").length ** 4;
  const largest = [...groupBy(places, ({ folder }) => folder)].sort((one, other) => weight(other) - weight(one));
  const shown = largest.slice(0, bytes / FOLDER_BYTES).sort(([one], [other]) => byCodeUnit(one, other));
  const lines = shown.map(([folder, inside]) => {
    const kinds = [...groupBy(inside, ({ file }) => posix.extname(file))].sort(([, a], [, b]) => b.length - a.length);
    const names = kinds.slice(0, 2).map(([kind]) => kind);
    return `${folder.replace(/[^/]+\/(?!$)/g, " ")} ${inside.length} ${names.join(" ")}`.trimEnd();
  });
  return lines.join("\n");
}

/** Paragraphs, list items, tables and code blocks, each whole and with the blank lines after it. */
function passagesOf({ title, summary, body }: Memory): string[] {
  const text = isExcerpt(summary, body) || summary === title ? body : `${summary}\n\n${body}`;
  const starts = readBlocks(text).flatMap(({ node, lines }) =>
    node.type === "list" ? node.children.map(({ position }) => position?.start.line ?? 1) : lines[0],
  );
  const lines = text.split(/(?<=\n)/);
  return starts.map((start, at) => lines.slice(at === 0 ? 0 : start - 1, (starts[at + 1] ?? Infinity) - 1).join(""));
}

function rangesOf({ passages }: Item): Array<[number, number]> {
  return asList(passages?.flatMap((typed) => typed.split(","))).map((range) => {
    const [, first, last = first] = /^(\d+)(?: ?[-–] ?(\d+))?$/.exec(range) ?? [];
    return [Number(first), Number(last)];
  });
}

function names(item: Item, passage: number): boolean {
  return rangesOf(item).some(([first, last]) => first <= passage && passage <= last);
}

function findAsked(ticket: readonly Asked[], item: Item): Asked | undefined {
  const ranges = ifAny(rangesOf(item));
  return ticket.find(({ first, last }) => ranges?.every(([from, to]) => first <= from && from <= to && to <= last));
}

function findFault(section: Memory, { first }: Asked, items: Item[], files: string[]): string | undefined {
  const missing = passagesOf(section).flatMap((text, at) => {
    const hasSubstance = lettersOf(text.replace(DEFINITION, "")) !== "";
    return hasSubstance && !items.some((item) => names(item, first + at)) ? first + at : [];
  });
  if (missing.length > 0) return `No item has the passages ${missing.join(", ")}.`;
  const isLimited = section.paths.length > 0 && !hasGuessedPaths(section);
  const outside = isLimited ? files.filter((file) => !coversAny(section.paths, [file])) : [];
  for (const { paths = [] } of items) {
    const dead = paths.find((glob) => !coversAny([glob.replace(/^!/, "")], files));
    if (dead !== undefined) return `The glob "${dead}" matches no file.`;
    if (paths.length > 0 && !coversAny(paths, files)) return `"${paths.join(" ")}" leaves no file.`;
    if (coversAny(paths, outside)) return `"${paths.join(" ")}" goes beyond its section's ${section.paths.join(" ")}.`;
  }
  return undefined;
}

/** One proposal for all the items of a section, so that they replace it together or not at all. */
function divide(section: Memory, { first }: Asked, items: Item[], taken: Set<string>): Checked[] | string {
  const rules = items.map((item) => toRule(section, first, item));
  const objection = rules
    .map((rule) => findObjection(rule, { ...PROPOSED, rules: { "pipe-to-shell": "off" } }))
    .find(Boolean);
  if (objection) return `${objection} So ${section.id} stays as it is.`;
  const [lead, ...others] = rules.map((rule) => toChange(section, rule, taken));
  const [before, after] = [describeReach(section), rules.map(describeReach)];
  const reaches = rules.map(
    ({ title }, at) => `${title} (${before === after[at] ? "still" : `${before} →`} ${after[at]})`,
  );
  const summary = `Divide "${section.title}" into ${count(rules.length, "rule")}.`;
  const proposal: Proposal = {
    draft: { ...(rules[0] as Draft), title: summary, summary, body: "", paths: [], commands: [] },
    why: reaches.join("; "),
    isWeak: false,
    sightings: [],
    supersedes: [section.id],
    revision: {
      subject: `import ${section.id}`,
      key: `import ${section.id} ${shortHash(JSON.stringify(rules.map(({ evidence, ...rule }) => rule)), 12)}`,
      isAnswer: true,
      decision: "split",
      basis: basisOf([section]),
      changes: [lead as Change, ...others, { id: section.id, fields: { status: "superseded" } }],
    },
  };
  return items.map((item, at) => {
    const used: string[] = ["summary", "title", "why", "quote", ...FIELDS];
    const unused = Object.entries(item).flatMap(([name, value]) => (value && !used.includes(name) ? name : []));
    if (item.layer && item.layer !== rules[at]?.layer) unused.push("layer");
    return { ...proposal, notes: [`${reaches[at]}.`, ...(unused[0] ? [`Not used here: ${unused.join(", ")}.`] : [])] };
  });
}

function toRule(section: Memory, first: number, item: Item): Draft {
  const chosen = passagesOf(section).map((text, at) => (names(item, first + at) ? text : "\0"));
  const text = chosen
    .join("")
    .replace(/\n*\0+/g, "\n\n")
    .trim();
  const definitions = [...section.body.matchAll(DEFINITION)].flatMap(([line, label]) =>
    text.toLowerCase().includes(`[${label?.toLowerCase()}]`) && !text.includes(line) ? line : [],
  );
  // A heading such as "On Windows" limits every rule below it.
  const heading = titleSaysMore(section.title, section.summary) ? (section.title.split(": ").at(-1) ?? "") : "";
  const own = oneLine(item.title ?? item.summary);
  const title = own.toLowerCase().includes(heading.toLowerCase()) ? own : `${heading}: ${own}`;
  const [paths, commands] = [ifAny(asList(item.paths)), asList([...section.commands, ...(item.commands ?? [])])];
  const isNarrowed = paths || item.commands?.length || item.layer === "learnings";
  return {
    title,
    summary: summaryOf(text) ?? title,
    body: [text, ...definitions].join("\n\n"),
    layer: isNarrowed ? "learnings" : (section.layer as Draft["layer"]),
    type: section.type,
    appliesTo: section.appliesTo.join(),
    tags: section.tags,
    paths: paths ? asList([...paths, ...section.paths.filter((glob) => glob.startsWith("!"))]) : section.paths,
    commands: commands.map(oneLine),
    source: listOf(section.fields.source),
    evidence: [...listOf(section.fields.evidence), oneLine(item.why)],
    isImported: true,
  };
}

/** A rule keeps its section's other fields. By `source` and `imported`, a later import and `eject` know it. */
function toChange(section: Memory, rule: Draft, taken: Set<string>): Change {
  const { title, summary, body, layer, evidence, paths, commands = [] } = rule;
  const id = freeId(rule, (name) => taken.has(name));
  taken.add(id);
  const fields = {
    ...section.fields,
    ...{ id, title, summary, layer, evidence, supersedes: [section.id], last_reviewed: localDay() },
    paths: ifAny(paths),
    commands: ifAny(commands),
    waive: { ...Object(section.fields.waive), "supersedes-fork": "Its section was divided on purpose" },
    summary_from: isExcerpt(summary, body) ? "body" : undefined,
    placed_by: paths === section.paths ? section.fields.placed_by : undefined,
  };
  return { id, newPath: `${LAYER_FOLDERS[layer]}/${id}.md`, fields, body };
}
