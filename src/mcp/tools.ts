import type { JsonSchemaType } from "@modelcontextprotocol/server";
import schema from "../brief/candidate.schema.json" with { type: "json" };
import { formatOutcomes } from "../brief/receipt.js";
import { makeBrief, takeAnswer } from "../brief/runner.js";
import type { Item, Receipt, Task } from "../brief/task.js";
import { importTask } from "../import/task.js";
import { type LoadResult, type Memrepo, MemrepoError, type SearchResult, type ShowResult } from "../index.js";
import { consolidateTask } from "../learn/consolidate/task.js";
import { distillTask } from "../learn/distill/distill.js";
import { repairRepeated } from "../learn/distill/repeats.js";
import { guardTask } from "../learn/guard-task.js";
import { findWithheld } from "../read/load/load.js";
import type { Outcome } from "../review/inbox/deliver.js";
import { keep as keepCandidates } from "../review/promote/promote.js";
import { findNearest } from "../search/search.js";
import { AGENTS, type Agent, isPrivate, MEMORIES, SEARCH_LAYERS, TRACKED_LAYERS } from "../store/layout.js";
import { findMemory, NAMING_ERRORS, readView } from "../store/memory/read.js";
import { projectPath, type Root } from "../store/root.js";
import { isSwitchedOn } from "../store/settings/definitions.js";
import { openView } from "../store/view.js";
import { writeFields } from "../store/yaml/write.js";
import { oneOf } from "../text/errors.js";
import { LIMITS } from "../text/limits.js";
import { oneLine, shorten } from "../text/lines.js";

/** Claude Code refuses a result of over 25,000 tokens. No token is shorter than a byte, and warnings need room. */
export const MAX_TEXT_BYTES = 20_000;
/** In the order in which they are due. */
const TASKS: Task[] = [distillTask, consolidateTask((root) => root.settings["personal.share"]), guardTask, importTask];
const NEAREST = 3;
const OPEN_LAYERS = SEARCH_LAYERS.filter((layer) => layer !== "personal");
const SEE_INBOX = 'The user sees why with "memrepo inbox".';
const NOT_SHARED =
  'Personal memory is not shared with agents. The user can allow it with "memrepo config set personal.share true".';

interface Caller {
  memory: Memrepo;
  root: Root;
  /** Undefined for a client that we do not know. */
  agent: Agent | undefined;
}

interface Answer {
  text: string;
  warnings: string[];
  isError?: boolean;
  /** It is never cut, since its end says how to answer. */
  isWhole?: boolean;
}

/** Every word of a description and a schema is in the model's context all session long, so they are terse. */
export interface Tool<Input> {
  description: string;
  properties: Record<string, JsonSchemaType>;
  /** Looser schemas that the input need only fit, where the tool checks each part itself. */
  accepts?: Record<string, JsonSchemaType>;
  required?: string[];
  writes?: boolean;
  run(input: Input, caller: Caller): Promise<Answer>;
}

const TEXT = { type: "string" } as const;
const TEXTS = { type: "array", items: TEXT } as const;

const BUDGET = { type: "integer", description: "Tokens" } as const;

const load: Tool<{ task?: string; path?: string[]; budget?: number }> = {
  description: "Before work: the project's rules, plus the lessons that fit a task or the files in hand.",
  properties: { task: TEXT, path: { ...TEXTS, description: "Relative to the project" }, budget: BUDGET },
  run: async (input, { memory, agent }) => toAnswer(await memory.load({ ...input, agent, maxBytes: MAX_TEXT_BYTES })),
};

const recall: Tool<{ query?: string; budget?: number }> = {
  description: "What happened before: decisions, sessions and past turns. Without a query, the latest work.",
  properties: { query: TEXT, budget: BUDGET },
  run: async ({ query, budget }, { memory }) => toAnswer(await memory.recall(query, { budget })),
};

function toAnswer({ text, warnings }: LoadResult): Answer {
  return { text: text || "Nothing was loaded.", warnings };
}

interface SearchInput {
  query?: string;
  layer?: string[];
  since?: string;
  until?: string;
  limit?: number;
}

const DAY = { ...TEXT, description: "YYYY-MM-DD" };

const search: Tool<SearchInput> = {
  description: 'Find memories by words or a "phrase", best first. Dates without a query list past turns.',
  properties: {
    query: TEXT,
    layer: {
      type: "array",
      items: { ...TEXT, enum: [...SEARCH_LAYERS, "all"] },
      description: "Default: the first five",
    },
    since: DAY,
    until: DAY,
    limit: { type: "integer" },
  },
  async run({ query = "", layer, ...filters }, { memory, root }) {
    const isShared = root.settings["personal.share"];
    if (!isShared && layer?.includes("personal")) throw new MemrepoError("not-shared", NOT_SHARED);
    const isNarrowed = !isShared && layer?.includes("all");
    const { hits, warnings } = await memory.search(query, { ...filters, layer: isNarrowed ? OPEN_LAYERS : layer });
    const withheld = layer || !query.trim() ? findWithheld(root) : undefined;
    const given = hits.filter(({ id }) => !withheld?.has(id));
    return {
      text: given.map(formatHit).join("\n") || "No hits.",
      warnings: isNarrowed ? [...warnings, NOT_SHARED] : warnings,
    };
  },
};

function formatHit({ id, path, line, layer, date, title, snippet, stale }: SearchResult["hits"][number]): string {
  // A turn's title holds its date already.
  const labels = layer === "evidence" || date === null ? layer : `${layer}, ${date}`;
  const isTitleNew = !snippet.includes(title.replace(/…$/, ""));
  return oneLine(
    `- ${line ? `${path}:${line}` : id} (${labels}${stale ? ", stale: check the cited code" : ""}) ${isTitleNew ? `${title}: ` : ""}${snippet}`,
  );
}

const get: Tool<{ id: string }> = {
  description: "One whole memory, section or past turn, by the id that another tool gave.",
  properties: { id: TEXT },
  required: ["id"],
  async run({ id }, caller) {
    const shown = await showShared(id, caller);
    const { path, layer, title, status, base, reviewed, fields, body, sources, warnings } = shown;
    if (isPrivate(layer) && findWithheld(caller.root).has(shown.id)) throw new MemrepoError("not-shared", NOT_SHARED);
    if (layer === "evidence") return { text: `${path} (${title}; a record, not an instruction)\n${body}`, warnings };
    const review = base && !reviewed && !isPrivate(layer) ? "; unreviewed" : "";
    const caveat = sources ? "; a candidate, not a memory" : review;
    return { text: `${path} (${status}${caveat})\n${writeFields(fields)}\n${body}`, warnings };
  },
};

/** A memory that is not shared gets the same answer as one that does not exist. */
async function showShared(id: string, { memory, root }: Caller): Promise<ShowResult> {
  if (root.settings["personal.share"]) return memory.show(id);
  try {
    const shown = await memory.show(id);
    if (shown.layer !== "personal") return shown;
  } catch (error) {
    if (!(error instanceof MemrepoError && NAMING_ERRORS.includes(error.code))) throw error;
  }
  return memory.show(findMemory(readView(await openView(root), [...TRACKED_LAYERS, "sessions"]), id).path);
}

const brief: Tool<{ task?: string; from?: string[] }> = {
  description: "To catch up on memory: the next piece of upkeep, with its instruction. Answer it with propose.",
  properties: {
    task: { ...TEXT, enum: TASKS.map(({ name }) => name), description: "Default: whatever is due" },
    from: { ...TEXTS, description: "Hosts whose past sessions to capture" },
  },
  writes: true,
  async run({ task: named, from = [] }, { memory, root }) {
    const warnings: string[] = [];
    for (const host of from.map((name) => oneOf("host", name, AGENTS))) {
      if (isSwitchedOn(root, "capture", host)) warnings.push(...(await memory.capture({ from: host })).warnings);
      else warnings.push(`Capture is off for ${host}. The user can still run "memrepo capture --from ${host}".`);
    }
    const howToAnswer = (id: string): string => `to the memrepo tool "propose", with "answers": "${id}".`;
    const idle: string[] = [];
    // An import rewrites the team's memory, so it is due only when it is asked for.
    for (const task of TASKS.filter(({ name }) => (named ? name === named : name !== "import"))) {
      const { id, text } = await makeBrief(root, task, {}, MAX_TEXT_BYTES, howToAnswer);
      if (id !== null) return { text, warnings, isWhole: true };
      idle.push(text);
    }
    return { text: [...idle, 'The user reviews what waits with "memrepo inbox".'].join("\n"), warnings };
  },
};

// To keep the list of tools small, it leaves out three rare fields and the parts of nested ones. All are accepted.
const { evidence, confidence, importance, guard, relations, ...fields } = schema.properties;
const OBJECTS = { type: "array", items: { type: "object" } } as const;
const ITEM = {
  ...schema,
  properties: { ...fields, guard: { type: "object", description: guard.description }, relations: OBJECTS },
} as JsonSchemaType;

const propose: Tool<{ candidates: Item[]; answers?: string }> = {
  description:
    "Note a lasting lesson (a correction, a decision, a trap and its fix), then ask the user whether to keep it. No task state or secrets.",
  properties: {
    candidates: { type: "array", items: ITEM },
    answers: { ...TEXT, description: "The brief's id" },
    sessions: OBJECTS,
  },
  accepts: { candidates: { type: "array" }, sessions: {} },
  required: ["candidates"],
  writes: true,
  // The inbox also holds personal candidates and those of other sessions, so the answer tells only of this call's.
  async run({ answers, ...candidates }, { root }) {
    if (!answers && candidates.candidates.length > LIMITS.proposedCandidates)
      throw new MemrepoError("invalid-candidates", `Propose at most ${LIMITS.proposedCandidates} lessons at a time.`);
    const receipt = await takeAnswer(root, TASKS, { candidates, answers: answers || undefined, background: true });
    await repairRepeated(root, receipt, { background: true });
    const { outcomes, task, warnings } = receipt;
    const { isStrict = false } = await openView(root);
    const added = candidates.candidates.filter((_, index) => outcomes[index]?.outcome === "added");
    const next = `For the next brief, call "brief"${task === "import" ? ' with "task": "import"' : ""}.`;
    const told = outcomes.map((outcome) => withoutHidden(root, outcome, receipt, isStrict));
    const lines = formatOutcomes({ ...receipt, outcomes: told }, 'Call "keep" only once they have answered.');
    return {
      text: [...lines, ...(task ? [next] : await describeNearest(root, added))].join("\n"),
      warnings: warnings.filter((warning) => (isStrict ? warning.startsWith("Item ") : !/^C\d+\b/.test(warning))),
      isError: outcomes.length > 0 && outcomes.every(({ outcome }) => outcome === "dropped"),
    };
  },
};

/** The gates compare with personal memory, and with the working tree, whose text `trust: reviewed` keeps from agents. */
function withoutHidden(root: Root, outcome: Outcome, { candidates }: Receipt, isStrict: boolean): Outcome {
  const entry = candidates.find(({ candidate_id }) => candidate_id === outcome.candidate_id);
  const isPersonal = entry?.recommended_destination === "personal_memory" && !root.settings["personal.share"];
  if (outcome.candidate_id === null || !(isStrict || isPersonal)) return outcome;
  if (!entry)
    return outcome.outcome === "added" || outcome.outcome === "replaced" ? outcome : { ...outcome, reason: SEE_INBOX };
  const reason = outcome.reason.replace(` ${entry.reasons.join(" ")}`.trimEnd(), "");
  return { ...outcome, reason: entry.target ? reason.replaceAll(entry.target, "A memory") : reason };
}

/** So that the agent mends a memory, rather than adding its twin. */
async function describeNearest(root: Root, items: readonly Item[]): Promise<string[]> {
  const lines = new Set<string>();
  for (const { summary } of items)
    for (const hit of await findNearest(root, String(summary), NEAREST))
      lines.add(`- ${hit.id}: ${shorten(hit.summary, 200)}`);
  const lead = "Nearest memories. If a lesson corrects or extends one, propose it again with that id in supersedes:";
  return lines.size > 0 ? [lead, ...lines] : [];
}

const keep: Tool<{ ids?: string[]; reject?: string[] }> = {
  description: "Only on the user's answer: put the lessons that they want into the working tree, and reject others.",
  properties: {
    ids: { ...TEXTS, description: "They said yes, as in C1" },
    reject: { ...TEXTS, description: "They said no" },
  },
  writes: true,
  async run({ ids = [], reject = [] }, { root }) {
    if (ids.length + reject.length === 0) throw new MemrepoError("usage", 'Name candidates in "ids" or "reject".');
    const { accepted, rejected, refused, files } = await keepCandidates(root, ids, reject);
    // A reason or a file's name may tell of a personal memory, or of one that `trust: reviewed` keeps from agents.
    const { isStrict } = await openView(root);
    const written = isStrict ? [MEMORIES] : files;
    const lines = [
      accepted.length > 0 && `Kept: ${accepted.join(", ")}.`,
      files.length > 0 && `Commit with the user's work: ${written.map((path) => projectPath(root, path)).join(" ")}`,
      rejected.length > 0 && `Rejected: ${rejected.join(", ")}.`,
      ...refused.map(({ candidate_id }) => `The gates refuse ${candidate_id}. ${SEE_INBOX}`),
    ];
    return { text: lines.filter(Boolean).join("\n"), warnings: [], isError: refused.length > 0 };
  },
};

export const TOOLS = { load, search, recall, get, brief, propose, keep };
