import { MemrepoError } from "../../text/errors.js";

/** The group of settings that describes an endpoint. */
export type Service = "model" | "embeddings";

export interface ModelRequest {
  /** The instructions. They are our own words, and are sent as they are. */
  system: string;
  /** The material. It is redacted before it is sent. */
  prompt: string;
  /** The reply's JSON Schema. For strict servers, every object requires all its keys and allows no others. */
  schema: object;
  /** A looser schema that a reply need only fit, where the caller checks each part itself. */
  accepts?: object;
  /** The host that ran the session, which `model.command: auto` stands for. */
  agent?: string | undefined;
  /** The project's folder, in which no command is looked up. */
  project?: string;
}

/** The instructions, for a model that cannot be held to the schema in another way. */
export function withSchema({ system, schema }: ModelRequest): string {
  return `${system}\nReply with one JSON object that fits this schema:\n${JSON.stringify(schema)}`;
}

/** The model gave no usable reply. */
export class ModelError extends MemrepoError {
  /** Set when another try may succeed: the least time to wait before it. */
  readonly retryAfterMs: number | undefined;

  constructor(message: string, retryAfterMs?: number) {
    super("model-failed", message);
    this.retryAfterMs = retryAfterMs;
  }
}

export class ModelTimeout extends ModelError {}

export function timedOut(who: string, timeoutMs: number, service: Service = "model"): ModelError {
  return new ModelTimeout(`${who} did not answer within ${timeoutMs / 1000} s; see ${service}.timeoutSeconds`);
}
