import { setTimeout as sleep } from "node:timers/promises";
import { forbiddenPatterns, redact } from "../safety/redact.js";
import type { Settings } from "../store/settings/definitions.js";
import { MemrepoError } from "../text/errors.js";
import { LIMITS } from "../text/limits.js";
import { shorten } from "../text/lines.js";

/** The group of settings that describes an endpoint. */
type Service = "model" | "embeddings";

export interface HttpReply {
  status: number;
  text: string;
  retryAfterMs: number;
}

/** For a server that does not say how long its rate limit lasts. */
const RATE_LIMIT_WAIT_MS = 2000;

const SERVICES = {
  model: { route: "chat/completions", modelSetting: "model.name" },
  embeddings: { route: "embeddings", modelSetting: "embeddings.model" },
} as const;

const ATTEMPTS = 3;
const BACKOFF_MS = 200;
const LONGEST_WAIT_MS = 20_000;
const LONGEST_TIMEOUT_SECONDS = 3600;
/** A shorter key is a placeholder such as "none", and an ordinary word too. */
const SHORTEST_KEY = 8;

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

/** The value of a JSON text; undefined when it is not one. */
export function parseJson<Value>(text: string): Value | undefined {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Full redaction with today's patterns, whatever the user chose for storage. Apply it before cutting a text. */
export function redactForModel(settings: Settings, text: string): string {
  const withoutKeys = [settings["model.apiKey"], settings["embeddings.apiKey"]]
    .filter((key) => key.length >= SHORTEST_KEY)
    .reduce((rest, key) => rest.replaceAll(key, "[REDACTED:key]"), text);
  return redact(withoutKeys, { forbidden: forbiddenPatterns(settings["redaction.patterns"]) }).text;
}

/** The message without secrets, since servers often repeat the key that they refuse. */
export function describeFailure(settings: Settings, { message }: ModelError): string {
  return shorten(redactForModel(settings, message).replace(/\p{Cc}/gu, " "), 300);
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

/** Where the endpoint may answer, likeliest first. People give its address with or without `/v1` and the route. */
export function listAddresses(settings: Settings, service: Service): URL[] {
  const { route } = SERVICES[service];
  const typed = settings[`${service}.endpoint`];
  const base = URL.canParse(typed) ? new URL(typed) : undefined;
  if (!base || !/^https?:$/.test(base.protocol))
    throw new ModelError(`${service}.endpoint must start with http:// or https://`);
  if (base.username || base.password)
    throw new ModelError(`${service}.endpoint holds a login; use ${service}.apiKey instead`);
  const path = base.pathname.replace(new RegExp(`(?:/${route})?/?$`), "");
  const prefixes = /\/v\d+$/.test(path) ? [path] : path === "" ? ["/v1", ""] : [path, `${path}/v1`];
  return prefixes.map((prefix) => Object.assign(new URL(base), { pathname: `${prefix}/${route}` }));
}

/** Posts JSON with the user's key. A redirect is never followed, so neither key nor text goes anywhere else. */
export async function post(
  settings: Settings,
  service: Service,
  url: URL,
  body: object,
  timeoutMs: number,
): Promise<HttpReply> {
  const key = settings[`${service}.apiKey`];
  if (/[^ -~]/.test(key)) throw new ModelError(`${service}.apiKey holds a character that no key has; set it again`);
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const response = await fetch(url, {
      method: "POST",
      body: JSON.stringify(body),
      headers: { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) },
      redirect: "manual",
      signal,
    });
    return { status: response.status, text: await readBody(response), retryAfterMs: waitAfter(response) };
  } catch (error) {
    if (error instanceof ModelError) throw error;
    if (signal.aborted) throw timedOut(url.origin, timeoutMs, service);
    const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    throw new ModelError(`${url.origin} cannot be reached: ${code || message}${proxyAdvice(url)}`, 0);
  }
}

/** Retry-After holds seconds or a date. */
function waitAfter({ status, headers }: Response): number {
  const header = headers.get("retry-after") ?? "";
  const asked = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  if (asked >= 0) return asked;
  return status === 429 ? RATE_LIMIT_WAIT_MS : 0;
}

function proxyAdvice({ protocol }: URL): string {
  const hasProxy = protocol === "https:" && (process.env.HTTPS_PROXY || process.env.https_proxy);
  return hasProxy ? "; to go through HTTPS_PROXY, set NODE_USE_ENV_PROXY=1 and use Node 22.21, 24 or later" : "";
}

async function readBody({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > LIMITS.replyBytes) throw new ModelError("its reply is too long");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

// An unknown model is a 404 too, and its message is the one that helps.
export function isWrongAddress({ status, text }: HttpReply): boolean {
  return (status === 404 || status === 405) && !/\bmodel/i.test(text);
}

/** The error for an answer that is no success. */
export function explainRefusal(
  service: Service,
  { origin }: URL,
  { status, text, retryAfterMs }: HttpReply,
): ModelError {
  const refusal = `${origin} answered ${status}`;
  if (status < 400) return new ModelError(`${refusal}, a redirect; set ${service}.endpoint to the final address`);
  // What a server says of a wrong key often quotes part of it.
  if (status === 401 || status === 403) return new ModelError(`${refusal}; check ${service}.apiKey`);
  const { error } = parseJson<{ error?: string | { message?: string } }>(text) ?? {};
  const detail = typeof error === "string" ? error : error?.message;
  const isPassing = status === 408 || status === 429 || status >= 500;
  const advice = isPassing ? "" : `; check ${service}.endpoint and ${SERVICES[service].modelSetting}`;
  return new ModelError(`${refusal}${detail ? ` (${detail})` : ""}${advice}`, isPassing ? retryAfterMs : undefined);
}
