import type { LoadResult } from "../../index.js";
import { MAX_TEXT_BYTES as maxBytes } from "./answer.js";
import { type Answer, TEXT, TEXTS, type Tool } from "./tool.js";

const BUDGET = { type: "integer", description: "Tokens" } as const;

export const load: Tool<{ task?: string; path?: string[]; budget?: number }> = {
  description: "Before work: the project's rules, plus the lessons that fit a task or the files in hand.",
  properties: { task: TEXT, path: { ...TEXTS, description: "Relative to the project" }, budget: BUDGET },
  run: async (input, { memory, agent }) => toAnswer(await memory.load({ ...input, agent, maxBytes })),
};

export const recall: Tool<{ query?: string; budget?: number }> = {
  description: "What happened before: decisions, sessions and past turns. Without a query, the latest work.",
  properties: { query: TEXT, budget: BUDGET },
  run: async ({ query, budget }, { memory }) => toAnswer(await memory.recall(query, { budget })),
};

function toAnswer({ text, warnings }: LoadResult): Answer {
  return { text: text || "Nothing was loaded.", warnings };
}
