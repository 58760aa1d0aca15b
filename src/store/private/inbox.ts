import { decodeText } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";
import { asList, type List } from "../../text/list.js";
import { resolveCommit } from "../git/base.js";
import { LAYER_FOLDERS } from "../layout.js";
import { readGuard } from "../memory/memory.js";
import type { Root } from "../root.js";
import { folderTree } from "../tree.js";
import { type Plan, Stage } from "../write/plan.js";
import type { Candidate, Judgement, Proposal } from "./candidate.js";
import { cachePath } from "./places.js";

// One file a candidate: damage to one loses no other.
export const INBOX_FOLDER = `${LAYER_FOLDERS.sessions}/inbox`;
// The highest number is also kept apart, so that deleting its candidate does not free it.
const COUNTER_FILE = `${INBOX_FOLDER}/counter.json`;
const UNDONE_FILE = `${INBOX_FOLDER}/undone.json`;
const JUDGEMENTS_FILE = cachePath("judgements.json");
const PROMOTION_BRANCH = /^memory\/\d{4}-\d\d-\d\d-\w+$/;
const NEW_MEMORY = /^memories\/(?:core|platform|learnings|rollout_summaries)\/[^/\\]+\.md$/;
const STATES: readonly unknown[] = ["pending", "proposed", "landed", "rejected", "withdrawn"];

export function candidatePath(id: string): string {
  return `${INBOX_FOLDER}/${id}.json`;
}

/** The private inbox, read once; changes to it collect as a plan. */
export class Inbox {
  readonly candidates: Candidate[] = [];
  readonly warnings: string[] = [];
  /** The turns that the user took back after they were captured, as `session#turn`. */
  readonly undone: Set<string>;
  readonly #stage: Stage;
  #lastNumber: number;

  constructor(root: Root) {
    const tree = folderTree(root.privateDir);
    this.#stage = new Stage(tree, "private");
    const undone = this.#readJson(UNDONE_FILE);
    this.undone = new Set(Array.isArray(undone) ? undone : []);
    const { last } = (this.#readJson(COUNTER_FILE) ?? {}) as { last?: unknown };
    this.#lastNumber = /^\d{1,8}$/.test(String(last)) ? Number(last) : 0;
    const numbers = tree.list(INBOX_FOLDER).files.flatMap((path) => /\/C([1-9]\d{0,8})\.json$/.exec(path)?.[1] ?? []);
    for (const number of numbers.map(Number).sort((first, second) => first - second)) {
      this.#lastNumber = Math.max(this.#lastNumber, number);
      const path = candidatePath(`C${number}`);
      const stored = this.#readJson(path);
      if (isCandidate(stored)) this.candidates.push({ ...stored, id: `C${number}` });
      else this.warnings.push(`Skipped ${path}: it is damaged. Mend or delete it.`);
    }
  }

  pending(): Candidate[] {
    return this.candidates.filter(({ state }) => state === "pending");
  }

  add(proposal: Proposal): void {
    this.#lastNumber += 1;
    this.#writeJson(COUNTER_FILE, { last: this.#lastNumber });
    const candidate: Candidate = { id: `C${this.#lastNumber}`, state: "pending", ...proposal };
    this.candidates.push(candidate);
    this.update(candidate, {});
  }

  update(candidate: Candidate, changes: Partial<Candidate>): void {
    this.#writeJson(candidatePath(candidate.id), Object.assign(candidate, changes));
  }

  addUndone(turns: readonly string[]): void {
    for (const turn of turns) this.undone.add(turn);
    this.#writeJson(UNDONE_FILE, [...this.undone]);
  }

  /** A cache: if it is lost or damaged, the candidates are judged again. */
  readJudgements(): Judgement[] {
    const stored = this.#readJson(JUDGEMENTS_FILE);
    return Array.isArray(stored) && stored.every(isJudgement) ? stored : [];
  }

  writeJudgements(judgements: readonly Judgement[]): void {
    this.#writeJson(JUDGEMENTS_FILE, judgements);
  }

  plan(): Plan {
    return this.#stage.plan();
  }

  #readJson(path: string): unknown {
    const bytes = this.#stage.read(path);
    try {
      return bytes && JSON.parse(decodeText(bytes, path));
    } catch {
      return undefined;
    }
  }

  #writeJson(path: string, value: object): void {
    this.#stage.write(path, Buffer.from(`${JSON.stringify(value, undefined, 2)}\n`));
  }
}

function isCandidate(stored: unknown): stored is Candidate {
  const { draft, why, state, sightings, revision, promotion, quote, firstSummary, supersedes } = (stored ??
    {}) as Partial<Candidate>;
  if (!draft || (revision && !(revision.basis && revision.changes?.[0]?.fields))) return false;
  const texts = [why, draft.title, draft.summary, draft.body, draft.type, draft.appliesTo];
  const optional = [[quote ?? "", firstSummary ?? ""], supersedes ?? [], draft.commands ?? []];
  const lists = [texts, draft.tags, draft.paths, draft.source, draft.evidence, promotion ? promotion.reasons : []];
  return (
    STATES.includes(state) &&
    ["core", "platform", "learnings", "personal"].includes(draft.layer) &&
    [...lists, ...optional].every(isListOfText) &&
    JSON.stringify(readGuard(draft.guard)) === JSON.stringify(draft.guard) &&
    isWithinBounds({ revision, promotion }) &&
    [draft.confidence, draft.importance].every((score) => score === undefined || typeof score === "number") &&
    Array.isArray(sightings) &&
    sightings.every((seen) => isListOfText([seen?.session, seen?.turn]))
  );
}

/** The file may have come with a clone, so it may name only a promotion's own branch, and only files of memory. */
function isWithinBounds({ revision, promotion }: Pick<Candidate, "revision" | "promotion">): boolean {
  const changes = revision?.changes ?? [];
  return (
    (promotion?.branch === undefined || PROMOTION_BRANCH.test(promotion.branch)) &&
    Array.isArray(changes) &&
    changes.every((change) => change?.fields && (change.newPath === undefined || NEW_MEMORY.test(change.newPath)))
  );
}

function isJudgement(stored: Partial<Judgement> | null): boolean {
  const { decision, reasons, similar, files } = stored ?? {};
  return Array.isArray(files) && [[decision], reasons, similar, ...files].every(isListOfText);
}

function isListOfText(list: unknown): boolean {
  return Array.isArray(list) && list.every((item) => typeof item === "string");
}

/** Candidates' ids as people type them: in any case or width, between commas or spaces. */
export function readCandidateIds(typed: List | undefined): string[] {
  const spelled = asList(typed).join(",").normalize("NFKC").toUpperCase();
  return asList(spelled.split(/[\s,、]+/));
}

/** The named candidates. It is an error if one is no longer the user's to decide on. */
export function findOpen(root: Root, box: Inbox, typed: List | undefined): Candidate[] {
  const ids = readCandidateIds(typed);
  for (const id of ids) {
    const candidate = box.candidates.find((known) => known.id === id);
    if (candidate && (candidate.state === "pending" || hasLostBranch(root, candidate))) continue;
    const where = candidate?.state === "proposed" ? ` on the branch ${candidate.promotion?.branch}` : "";
    const cause = candidate ? `${id} is ${candidate.state} already${where}` : `There is no candidate "${id}"`;
    throw new MemrepoError("unknown-candidate", `${cause}. "memrepo inbox" shows the pending ones.`);
  }
  return box.candidates.filter(({ id }) => ids.includes(id));
}

/** Deleting a promotion's branch must not strand its candidates. If it was merged, the gates find them known. */
function hasLostBranch({ project }: Root, { state, promotion }: Candidate): boolean {
  return state === "proposed" && !resolveCommit(project, `refs/heads/${promotion?.branch}`);
}
