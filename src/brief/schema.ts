import type { Relation } from "../store/entity.js";
import type { Guard } from "../store/guard.js";
import type { DurableLayer } from "../store/layout.js";
import item from "./candidate.schema.json" with { type: "json" };

/** One candidate, as an agent or a model gives it. candidate.schema.json checks it. */
export interface Item {
  summary: string;
  why: string;
  /** The words that back it. They stay private. */
  quote?: string;
  title?: string;
  body?: string;
  type?: string;
  layer?: DurableLayer | "personal";
  /** `personal` keeps it out of the team's memory. */
  audience?: "team" | "personal";
  /** An agent, or `all`. */
  applies_to?: string;
  tags?: string[];
  paths?: string[];
  /** The first words of the shell commands that it concerns. */
  commands?: string[];
  /** Code that it rests on: `file`, `file#symbol` or `file:10-20`. */
  cites?: string[];
  guard?: Guard;
  expires?: string;
  /** The ids of the memories that it replaces. */
  supersedes?: string[];
  /** The id of the memory or candidate that says it already. */
  repeats?: string;
  category?: string;
  aliases?: string[];
  /** Each as `key=value`. The reader takes a map too. */
  attributes?: string[];
  relations?: Relation[];
  /** A personal preference's key in the persona. */
  key?: string;
  /** The ids that a scenario or crystal sums up. */
  members?: string[];
  /** The numbers of an import brief's passages, such as `4-6,9`. */
  passages?: string[];
  evidence?: string[];
  confidence?: number;
  importance?: number;
}

export interface Answer {
  candidates: Item[];
  sessions: Array<{ session: string; summary: string }>;
}

type Schema = {
  type: "object" | "array" | "string" | "number";
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  enum?: string[];
};

const TEXT: Schema = { type: "string" };
export const ITEM = item as Schema;

export const SESSIONS: Schema = {
  type: "array",
  items: { type: "object", properties: { session: TEXT, summary: TEXT }, required: ["session", "summary"] },
};

/** The schema of an answer with only these optional fields, for a configured model. */
export function answerSchema(fields: readonly string[]): object {
  const asked = Object.entries(ITEM.properties ?? {}).filter(([name]) =>
    ["summary", "why", "quote", ...fields].includes(name),
  );
  const items: Schema = {
    type: "object",
    properties: Object.fromEntries(asked),
    required: ["summary", "why", "quote"],
  };
  const properties: Record<string, Schema> = { candidates: { type: "array", items } };
  if (fields.includes("sessions")) properties.sessions = SESSIONS;
  return toStrict({ type: "object", properties, required: Object.keys(properties) });
}

/** Strict servers want every key required and no other allowed, so an optional one may be null instead. */
function toStrict({ type, properties, required = [], items, enum: choices }: Schema): object {
  if (!properties) return { type, ...(items && { items: toStrict(items) }), ...(choices && { enum: choices }) };
  const strict = Object.entries(properties).map(([name, field]) => [
    name,
    required.includes(name) || field.type === "array"
      ? toStrict(field)
      : { anyOf: [toStrict(field), { type: "null" }] },
  ]);
  return {
    type,
    properties: Object.fromEntries(strict),
    required: Object.keys(properties),
    additionalProperties: false,
  };
}
