import type { Relation } from "../store/entity.js";
import type { Guard } from "../store/guard.js";
import { AGENTS, DURABLE_LAYERS } from "../store/layout.js";

const LAYERS = [...DURABLE_LAYERS, "personal"] as const;

/** One candidate, as an agent or a model gives it. */
export interface Item {
  summary: string;
  why: string;
  /** The words that back it. They stay private. */
  quote?: string;
  title?: string;
  body?: string;
  type?: string;
  layer?: (typeof LAYERS)[number];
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
  evidence?: string[];
  confidence?: number;
  importance?: number;
}

export interface Answer {
  candidates: Item[];
  sessions: Array<{ session: string; summary: string }>;
}

export type Schema = {
  type: "object" | "array" | "string" | "number";
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  enum?: string[];
  minimum?: number;
  maximum?: number;
  description?: string;
};

const TEXT: Schema = { type: "string" };
const TEXTS: Schema = { type: "array", items: TEXT };
const SHARE: Schema = { type: "number", minimum: 0, maximum: 1 };

/** MCP clients hold the descriptions in their context all session long, so they are few and terse. */
export const FIELDS: Record<keyof Item, Schema> = {
  summary: { ...TEXT, description: "One sentence that stands alone" },
  why: { ...TEXT, description: "The reason, or what went wrong" },
  quote: { ...TEXT, description: "The exact words that show it; stays private" },
  title: TEXT,
  body: TEXT,
  type: TEXT,
  layer: { ...TEXT, enum: [...LAYERS] },
  audience: { ...TEXT, enum: ["team", "personal"] },
  applies_to: { ...TEXT, enum: ["all", ...AGENTS] },
  tags: TEXTS,
  paths: { ...TEXTS, description: "Globs that it concerns" },
  commands: { ...TEXTS, description: "Such as git commit" },
  cites: { ...TEXTS, description: "file or file#symbol" },
  guard: {
    type: "object",
    description: "Only for an exact rule: a regex with examples, or globs in edit",
    properties: { command: TEXT, text: TEXT, edit: TEXTS, unless: TEXT, bad: TEXTS, good: TEXTS },
  },
  expires: TEXT,
  supersedes: { ...TEXTS, description: "Ids that it replaces" },
  repeats: TEXT,
  category: TEXT,
  aliases: TEXTS,
  attributes: { ...TEXTS, description: "key=value" },
  relations: {
    type: "array",
    items: { type: "object", properties: { type: TEXT, to: TEXT, since: TEXT, until: TEXT }, required: ["type", "to"] },
  },
  key: TEXT,
  members: TEXTS,
  evidence: TEXTS,
  confidence: SHARE,
  importance: SHARE,
};

export const ITEM: Schema = { type: "object", properties: FIELDS, required: ["summary", "why"] };

export const SESSIONS: Schema = {
  type: "array",
  items: { type: "object", properties: { session: TEXT, summary: TEXT }, required: ["session", "summary"] },
};

/** The schema of an answer with only these optional fields, for a configured model. */
export function answerSchema(fields: readonly string[]): object {
  const asked = Object.entries(FIELDS).filter(([name]) => ["summary", "why", "quote", ...fields].includes(name));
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
