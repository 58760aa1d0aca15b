import { askModel } from "../../language/model/ask.js";
import { ModelError } from "../../language/model/request.js";
import { deliver } from "../../review/inbox/deliver.js";
import type { Proposal } from "../../store/inbox/candidate.js";
import { AGENTS } from "../../store/layout.js";
import type { Root } from "../../store/root.js";
import { MemrepoError } from "../../text/errors.js";
import { count } from "../../text/lines.js";
import { asList } from "../../text/list.js";
import { checkAnswer, describeDropped } from "./brief/answer.js";
import { BRIEF_BYTES, describePortion, readInstruction } from "./brief/brief.js";
import { ModelReading } from "./brief/reading.js";
import { type Portion, takeUnread } from "./brief/unread.js";
import type { DistillOptions } from "./distill.js";
import { readItems } from "./list/distill-list.js";

/** An endpoint may be a local model with a window of 4,096 tokens, which cuts a longer request without a word. */
const ENDPOINT_BYTES = 6000;

const LINE_OR_PIECE = /.{0,1500}\n|.{1,1500}/gsu;

const TEXT = { type: "string" };
const TEXTS = { type: "array", items: TEXT };
const strictObject = (properties: Record<string, object>): object => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const GUARD = strictObject({ command: TEXT, text: TEXT, bad: TEXTS, good: TEXTS });
const ANSWER_SCHEMA = strictObject({
  candidates: {
    type: "array",
    items: strictObject({
      summary: TEXT,
      title: TEXT,
      why: TEXT,
      quote: TEXT,
      type: { ...TEXT, enum: ["principle", "preference", "procedure", "decision", "fact", "learning"] },
      audience: { ...TEXT, enum: ["team", "personal"] },
      general_rule: { type: "boolean" },
      applies_to: { ...TEXT, enum: ["all", ...AGENTS] },
      paths: TEXTS,
      commands: TEXTS,
      guard: { anyOf: [{ type: "null" }, GUARD] },
      supersedes: TEXTS,
    }),
  },
});
const ANY_LIST = { type: "object", properties: { candidates: { type: "array" } }, required: ["candidates"] };

export interface ModelRun {
  /** In a dry run, what would have been delivered. */
  undelivered: Proposal[];
  discarded: Array<{ evidence: string; reason: string }>;
  warnings: string[];
}

/** Has the user's model answer one brief after another. Each answer is stored at once, so a later failure wastes none. */
export async function distillWithModel(root: Root, options: DistillOptions): Promise<ModelRun> {
  const { settings, project, onProgress } = root;
  const budget = settings["model.endpoint"] === "" ? BRIEF_BYTES : ENDPOINT_BYTES;
  const cap = settings["model.dailyRequests"];
  const reading = new ModelReading(root);
  const run: Omit<ModelRun, "warnings"> = { undelivered: [], discarded: [] };
  let dropped = 0;

  const ask = async (portion: Portion): Promise<void> => {
    const prompt = await describePortion(root, portion, budget / BRIEF_BYTES);
    const request = { system: readInstruction(), prompt, schema: ANSWER_SCHEMA, accepts: ANY_LIST, project };
    const { candidates } = await askModel<{ candidates: unknown[] }>(settings, { ...request, agent: options.agent });
    const proposals = toProposals(root, portion, candidates);
    dropped += candidates.length - proposals.length;
    if (options.dryRun) run.undelivered.push(...proposals);
    else if (proposals.length > 0)
      run.discarded.push(...(await deliver(root, proposals, { background: true })).discarded);
  };

  /** Says why it stopped, if evidence is left. */
  const readAll = async (): Promise<string | undefined> => {
    for (;;) {
      const portion = takeUnread(root, reading, budget);
      if (portion.spans.length === 0) return undefined;
      for (const text of inParts(portion.text, budget)) {
        if (options.background && !(await ModelReading.update(root, (stored) => stored.takeRequest(cap)))) {
          return `The model has had its ${cap} requests for today (model.dailyRequests). The rest waits.`;
        }
        onProgress?.(`Asking the model (${count(portion.remaining, "session")} left)…`);
        await ask({ ...portion, text }).finally(() => onProgress?.(""));
      }
      reading.markRead(portion.spans);
      if (!options.dryRun) await ModelReading.update(root, (stored) => stored.markRead(portion.spans));
    }
  };

  const stop = await readAll().catch((error: unknown) => {
    if (!(error instanceof ModelError)) throw error;
    return `The model failed, so the rules distilled instead; it gets that evidence next time: ${error.message}`;
  });
  return { ...run, warnings: [...describeDropped(dropped), ...asList(stop)] };
}

/** One long turn can be more than a small window holds. */
function inParts(text: string, bytes: number): string[] {
  const parts: string[] = [];
  for (const piece of text.match(LINE_OR_PIECE) ?? []) {
    const last = parts.at(-1);
    if (last !== undefined && Buffer.byteLength(last + piece) <= bytes) parts[parts.length - 1] += piece;
    else parts.push(piece);
  }
  return parts;
}

/** Nobody can ask this model to mend a faulty item, so that item alone is dropped. */
function toProposals(root: Root, { spans }: Portion, answered: readonly unknown[]): Proposal[] {
  const items = answered.flatMap((raw) => {
    try {
      return readItems(root, [raw], []).map(({ item }) => ({ ...item, cites: [] }));
    } catch (error) {
      if (error instanceof MemrepoError) return [];
      throw error;
    }
  });
  return checkAnswer(root, spans, items).filter((proposal) => proposal !== undefined);
}
