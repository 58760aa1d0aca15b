import { setTimeout as sleep } from "node:timers/promises";
import { forbiddenPatterns, redact } from "../safety/redact.js";
import type { Settings } from "../store/settings/definitions.js";
import { shorten } from "../text/lines.js";
import { askCommand } from "./command.js";
import { askEndpoint } from "./endpoint.js";
import { ModelError, type ModelRequest } from "./request.js";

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
  const key = settings["model.apiKey"];
  const withoutKey = key.length < SHORTEST_KEY ? text : text.replaceAll(key, "[REDACTED:key]");
  return redact(withoutKey, { forbidden: forbiddenPatterns(settings["redaction.patterns"]) }).text;
}

/** Asks the user's model for a reply that fits the schema, or throws a `ModelError`. */
export async function askModel<Reply>(settings: Settings, request: ModelRequest): Promise<Reply> {
  const { readReply } = await import("./reply.js");
  const send = settings["model.endpoint"] === "" ? askCommand : askEndpoint;
  const redacted = { ...request, prompt: redactForModel(settings, request.prompt) };
  const timeoutMs = Math.min(settings["model.timeoutSeconds"] || Infinity, LONGEST_TIMEOUT_SECONDS) * 1000;
  for (let attempt = 1; ; attempt += 1) {
    try {
      return readReply<Reply>(await send(settings, redacted, timeoutMs), request.schema);
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      const { retryAfterMs = Infinity, message } = error;
      // Servers repeat the key that they refuse.
      if (attempt === ATTEMPTS || retryAfterMs > LONGEST_WAIT_MS)
        throw new ModelError(shorten(redactForModel(settings, message).replace(/\p{Cc}/gu, " "), 300));
      await sleep(Math.max(retryAfterMs, BACKOFF_MS * attempt));
    }
  }
}
