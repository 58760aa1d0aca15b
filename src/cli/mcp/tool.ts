import type { JsonSchemaType } from "@modelcontextprotocol/server";
import type { Memrepo } from "../../index.js";
import type { Agent } from "../../store/layout.js";
import type { Root } from "../../store/root.js";

export interface Caller {
  memory: Memrepo;
  root: Root;
  /** Undefined for a client that we do not know. */
  agent: Agent | undefined;
}

export interface Answer {
  text: string;
  warnings: string[];
  isError?: boolean;
}

/** Every word of a description and a schema is in the model's context all session long, so they are terse. */
export interface Tool<Input> {
  description: string;
  properties: Record<string, JsonSchemaType>;
  required?: string[];
  writes?: boolean;
  run(input: Input, caller: Caller): Promise<Answer>;
}

export const TEXT = { type: "string" } as const;
export const TEXTS = { type: "array", items: TEXT } as const;
