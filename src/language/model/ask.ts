import { setTimeout as sleep } from "node:timers/promises";
import { forbiddenPatterns, redact } from "../../safety/redact.js";
import type { Settings } from "../../store/settings/definitions.js";
import { shorten } from "../../text/lines.js";
import { askCommand } from "./command.js";
import { askEndpoint } from "./endpoint.js";
import { ModelError, type ModelRequest, type Service } from "./request.js";

const ATTEMPTS = 3;
const BACKOFF_MS = 200;
const LONGEST_WAIT_MS = 20_000;
const LONGEST_TIMEOUT_SECONDS = 3600;
/** A shorter key is a placeholder such as "none", and an ordinary word too. */
const SHORTEST_KEY = 8;

export function hasModel(settings: Settings): boolean {
  return settings["model.endpoint"] !== "" || settings["model.command"] !== "";
}

/** Full redaction with today's patterns, whatever the user chose for storage. Apply it before cutting a text. */
export function redactForModel(settings: Settings, text: string): string {
  const withoutKeys = [settings["model.apiKey"], settings["embeddings.apiKey"]]
    .filter((key) => key.length >= SHORTEST_KEY)
    .reduce((rest, key) => rest.replaceAll(key, "[REDACTED:key]"), text);
  return redact(withoutKeys, { forbidden: forbiddenPatterns(settings["redaction.patterns"]) }).text;
}

/** Fit to show: servers repeat the key that they refuse. */
export function describeFailure(settings: Settings, { message }: ModelError): string {
  return shorten(redactForModel(settings, message).replace(/\p{Cc}/gu, " "), 300);
}

/** Asks the user's model for a reply that fits the schema, or throws a `ModelError`. */
export async function askModel<Reply>(settings: Settings, request: ModelRequest): Promise<Reply> {
  const { readReply } = await import("./reply.js");
  const send = settings["model.endpoint"] === "" ? askCommand : askEndpoint;
  const redacted = { ...request, prompt: redactForModel(settings, request.prompt) };
  const timeoutMs = timeoutOf(settings, "model");
  const schema = request.accepts ?? request.schema;
  return withRetries(settings, async () => readReply<Reply>(await send(settings, redacted, timeoutMs), schema));
}

/** In milliseconds. A setting of 0 means as long as anyone would wait. */
export function timeoutOf(settings: Settings, service: Service): number {
  return Math.min(settings[`${service}.timeoutSeconds`] || Infinity, LONGEST_TIMEOUT_SECONDS) * 1000;
}

/** Tries again after a failure that may pass, such as a rate limit. */
export async function withRetries<Result>(settings: Settings, work: () => Promise<Result>): Promise<Result> {
  for (let attempt = 1; ; attempt += 1) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      const { retryAfterMs = Infinity } = error;
      if (attempt === ATTEMPTS || retryAfterMs > LONGEST_WAIT_MS)
        throw new ModelError(describeFailure(settings, error));
      await sleep(Math.max(retryAfterMs, BACKOFF_MS) * attempt);
    }
  }
}
