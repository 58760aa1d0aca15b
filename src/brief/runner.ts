import { askModel, hasModel } from "../model/ask.js";
import { ModelError, redactForModel } from "../model/request.js";
import { type Delivery, deliver, deliverItems, type Outcome } from "../review/inbox/deliver.js";
import { keep } from "../review/promote/promote.js";
import { isDurable, MEMORIES } from "../store/layout.js";
import { parseStored, recordPath } from "../store/private/places.js";
import { projectPath, type Root } from "../store/root.js";
import { folderTree } from "../store/tree.js";
import { openView } from "../store/view.js";
import { localDay } from "../text/dates.js";
import { MemrepoError } from "../text/errors.js";
import { shortHash } from "../text/hash.js";
import { count, shorten } from "../text/lines.js";
import { readPackageFile } from "../text/package-files.js";
import { answerSchema, readAnswer } from "./answer.js";
import { proveGuards } from "./proof.js";
import { checkList } from "./proposal.js";
import { writeRecord } from "./record.js";
import type { Answer, Brief, Checked, Receipt, Task, TaskOptions } from "./task.js";

/** Claude Code shows 30,000 characters of a command's output. */
const BRIEF_BYTES = 28_000;
/** An endpoint may be a local model with a window of 4,096 tokens, which cuts a longer request without a word. */
const ENDPOINT_BYTES = 6000;
const FILE = recordPath("briefs.json");
const KEPT_BRIEFS = 50;

/** The briefs that were given out, and today's requests to the model. If it is lost, a brief is only asked for again. */
interface Issued {
  briefs: Record<string, { task: string; ticket: unknown }>;
  requests: Record<string, number>;
}

/** Gives a brief, takes an answer or a plain list, or else runs the configured model and the task's plain form. */
export async function runTask(root: Root, task: Task, options: TaskOptions): Promise<Brief | Receipt | Delivery> {
  const { brief, candidates, rules, answers } = options;
  const ways = Object.entries({ brief, candidates, rules }).filter(([, value]) => (value ?? false) !== false);
  if (ways.length > 1) {
    const flags = ways.map(([name]) => `--${name}`).join(" and ");
    throw new MemrepoError("invalid-option", `${flags} exclude each other. Choose one.`);
  }
  if (answers !== undefined && candidates === undefined)
    throw new MemrepoError("invalid-option", "--answers needs the answer too. Give it with --candidates <file>.");
  if (brief) return makeBrief(root, task, options);
  if (candidates !== undefined) return takeAnswer(root, [task], options);

  const model = !rules && hasModel(root.settings) ? await answerWithModel(root, task, options) : undefined;
  const plain = await (task.fallback?.(root, options) ?? deliver(root, [], options));
  if (!model) return plain;
  // A dry run stores nothing, so the model's candidates are not in the inbox that the plain form saw.
  const unstored = options.dryRun ? model.candidates : [];
  const isNew = ({ summary }: { summary: string }): boolean => !unstored.some((entry) => entry.summary === summary);
  return {
    ...plain,
    candidates: [...unstored, ...plain.candidates.filter(isNew)],
    discarded: [...model.discarded, ...plain.discarded],
    warnings: [...new Set([...model.warnings, ...plain.warnings])],
  };
}

/** The task's next brief. `bytes` is the most that its reader shows, and `howToAnswer` names that reader's way back. */
export async function makeBrief(
  root: Root,
  task: Task,
  { dryRun }: TaskOptions,
  bytes = BRIEF_BYTES,
  howToAnswer = (id: string): string => `on standard input to: memrepo ${task.name} --candidates - --answers ${id}`,
): Promise<Brief> {
  const hold = await findHold(root, task);
  if (hold) return { id: null, task: task.name, text: hold, remaining: 0 };
  const instruction = readPackageFile(task.instruction);
  const portion = await task.next(root, bytes - Buffer.byteLength(instruction));
  if (!portion) return { id: null, task: task.name, text: `Nothing is due for ${task.name}.`, remaining: 0 };
  const { material, ticket, remaining } = portion;
  const id = `b${shortHash(JSON.stringify([task.name, ticket]), 8)}`;
  if (!dryRun) {
    await writeRecord(root, FILE, () => {
      const { briefs, requests } = readIssued(root);
      const kept = Object.fromEntries(Object.entries(briefs).slice(1 - KEPT_BRIEFS));
      return { briefs: { ...kept, [id]: { task: task.name, ticket } }, requests };
    });
  }
  const closing = `# Your answer\n\nGive it, also if the list is empty, ${howToAnswer(id)}`;
  return { id, task: task.name, text: `${instruction}\n${material.trimEnd()}\n\n${closing}`, remaining };
}

/** Why no agent or model may be given this task's material now. */
async function findHold(root: Root, { name, showsWorkingTree }: Task): Promise<string | undefined> {
  if (!showsWorkingTree || !(await openView(root, { followsBase: false })).overrides?.size) return undefined;
  return `The brief for ${name} waits: trust is reviewed, and the memories here differ from the base's. Ask on the base, or once they are merged.`;
}

/** Takes the answer to a brief of one of these tasks or, without `answers`, a plain list. */
export async function takeAnswer(root: Root, tasks: readonly Task[], options: TaskOptions): Promise<Receipt> {
  const { answers: id, candidates } = options;
  if (id === undefined) return keepIfDue(root, await receive(root, undefined, undefined, candidates, options), options);
  const issued = readIssued(root).briefs[id];
  const task = tasks.find(({ name }) => name === issued?.task);
  if (task) {
    const receipt = await keepIfDue(root, await receive(root, task, issued?.ticket, candidates, options), options);
    return { ...receipt, hasMore: (await task.next(root, ENDPOINT_BYTES)) !== undefined };
  }
  const fault = issued?.task
    ? `The brief ${id} is answered with "memrepo ${issued.task}".`
    : `No brief has the id "${shorten(String(id), 40)}". Get one with "memrepo ${tasks[0]?.name} --brief".`;
  throw new MemrepoError("unknown-id", `${fault} Nothing was written.`);
}

/** Under `propose.to: tree`, an answer's lessons for the team go on into the working tree. */
async function keepIfDue(root: Root, receipt: Receipt, { dryRun }: TaskOptions): Promise<Receipt> {
  if (root.settings["propose.to"] !== "tree" || dryRun || (receipt.task ?? "distill") !== "distill") return receipt;
  const due = receipt.candidates
    .filter(({ recommended_destination, decision }) => isDurable(recommended_destination) && decision !== "revalidate")
    .map(({ candidate_id }) => candidate_id)
    .filter((id) => receipt.outcomes.some(({ candidate_id }) => candidate_id === id));
  const { accepted } = await keep(root, due);
  const written = `It is in ${projectPath(root, MEMORIES)}/ now. Commit it with your work, for review.`;
  return {
    ...receipt,
    candidates: receipt.candidates.filter(({ candidate_id }) => !accepted.includes(candidate_id)),
    outcomes: receipt.outcomes.map((one) =>
      accepted.includes(one.candidate_id ?? "") ? { ...one, reason: written } : one,
    ),
  };
}

async function receive(
  root: Root,
  task: Task | undefined,
  ticket: unknown,
  source: unknown,
  options: TaskOptions,
): Promise<Receipt> {
  const { items, sessions, warnings } = await readAnswer(source, (text) => redactForModel(root.settings, text));
  const answer: Answer = { candidates: items.filter((item) => typeof item !== "string"), sessions };
  const results = task ? await task.check(root, ticket, answer) : checkList(root, answer.candidates);
  const read = items.map((item) =>
    typeof item === "string" ? item : (results[answer.candidates.indexOf(item)] as Checked),
  );
  const checked = await proveGuards(root, read, options.dryRun);
  const proposed = checked.filter((result) => typeof result !== "string" && "draft" in result);
  const proposals = proposed.map(({ notes, isOnlyGuard, ...proposal }) => proposal);
  const delivery = await deliverItems(root, proposals, { ...options, isList: true });
  if (task && !options.dryRun) warnings.push(...((await task.done(root, ticket, answer)) ?? []));

  const outcomes = checked.map((result, index): Outcome => {
    if (typeof result === "string") return { index, outcome: "dropped", reason: result, candidate_id: null };
    if (!("draft" in result)) return { index, ...result, candidate_id: null };
    const outcome = delivery.outcomes[proposed.indexOf(result)] as Outcome;
    return { ...outcome, index, reason: [outcome.reason, ...(result.notes ?? [])].join(" ") };
  });
  return {
    candidates: delivery.candidates,
    discarded: outcomes
      .filter(({ outcome }) => outcome === "dropped")
      .map(({ index, reason }) => ({ evidence: `item ${index + 1}`, reason })),
    outcomes,
    task: task?.name ?? null,
    hasMore: false,
    warnings: [...warnings, ...delivery.warnings],
  };
}

/** Has the user's model answer one brief after another. Each answer is stored at once, so a later failure wastes none. */
async function answerWithModel(root: Root, task: Task, options: TaskOptions): Promise<Delivery> {
  const { settings, project, onProgress } = root;
  const system = readPackageFile(task.instruction);
  const request = { system, schema: answerSchema(task.fields), project, agent: options.agent };
  const bytes = settings["model.endpoint"] === "" ? BRIEF_BYTES - Buffer.byteLength(system) : ENDPOINT_BYTES;
  const cap = settings["model.dailyRequests"];
  const run: Delivery = { candidates: [], discarded: [], warnings: [] };
  const hold = await findHold(root, task);
  if (hold) return { ...run, warnings: [hold] };
  const asked = new Set<string>();
  try {
    for (;;) {
      const portion = await task.next(root, bytes);
      // A dry run records nothing, so it ends when the first brief comes round again.
      if (!portion || asked.has(JSON.stringify(portion.ticket))) break;
      asked.add(JSON.stringify(portion.ticket));
      if (options.background && !(await takeRequest(root, cap))) {
        run.warnings.push(`The model has had its ${cap} requests for today (model.dailyRequests). The rest waits.`);
        break;
      }
      onProgress?.(`Asking the model (${portion.remaining} left)…`);
      const reply = await askModel(settings, { ...request, prompt: portion.material }).finally(() => onProgress?.(""));
      const receipt = await receive(root, task, portion.ticket, reply, { ...options, background: true });
      run.candidates = receipt.candidates;
      run.discarded.push(...receipt.discarded);
      run.warnings.push(...receipt.warnings.filter((warning) => !/^(?:Item |C)\d/.test(warning)));
    }
  } catch (error) {
    if (!(error instanceof ModelError || (error instanceof MemrepoError && error.code === "invalid-candidates")))
      throw error;
    run.warnings.push(`The model failed, so the rules ran instead; it gets that brief next time: ${error.message}`);
  }
  if (run.discarded.length > 0)
    run.warnings.push(`Dropped ${count(run.discarded.length, "candidate")} of the model's.`);
  return run;
}

/** Counts a request, unless that many were made today. */
async function takeRequest(root: Root, cap: number): Promise<boolean> {
  let made = 0;
  await writeRecord(root, FILE, () => {
    const issued = readIssued(root);
    made = Number(issued.requests[localDay()]) || 0;
    return made < cap ? { ...issued, requests: { [localDay()]: made + 1 } } : issued;
  });
  return made < cap;
}

function readIssued(root: Root): Issued {
  const { briefs, requests } = parseStored(folderTree(root.privateDir).read(FILE));
  return { briefs: Object(briefs), requests: Object(requests) };
}
