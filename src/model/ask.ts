import type { Settings } from "../store/settings/definitions.js";
import { askCommand, type ModelRequest, withSchema } from "./clients.js";
import {
  explainRefusal,
  type HttpReply,
  isWrongAddress,
  listAddresses,
  ModelError,
  parseJson,
  post,
  redactForModel,
  timeoutOf,
  withRetries,
} from "./request.js";

const END_OF_THOUGHT = /<\/think(?:ing)?>/i;
const FENCED = /```[a-z]{0,10}\s([^`]*)```/i;

/** What an endpoint has turned out to accept. */
interface Dialect {
  addresses: URL[];
  takesSchema: boolean;
}

interface Completion {
  choices?: Array<{ message?: { content?: string | Array<{ text?: string }> } }>;
}

/** Kept for as long as the settings are, so that the next chunk does not repeat what was refused. */
const dialects = new WeakMap<Settings, Dialect>();

export function hasModel(settings: Settings): boolean {
  return settings["model.endpoint"] !== "" || settings["model.command"] !== "";
}

/** Asks the user's model for an object with a list of `candidates`, still unchecked, or throws a `ModelError`. */
export function askModel(settings: Settings, request: ModelRequest): Promise<object> {
  const send = settings["model.endpoint"] === "" ? askCommand : askEndpoint;
  const redacted = { ...request, prompt: redactForModel(settings, request.prompt) };
  return withRetries(settings, async () => {
    const text = await send(settings, redacted, timeoutOf(settings, "model"));
    const reply = parseJson(text) ?? findObject(text.split(END_OF_THOUGHT).at(-1) ?? "");
    if (reply === undefined) throw new ModelError("its reply is not JSON", 0);
    if (Array.isArray(Object(reply).candidates)) return Object(reply);
    throw new ModelError('its reply does not fit the schema: it has no list of "candidates"', 0);
  });
}

function findObject(answer: string): unknown {
  // A reply that ends inside its reasoning holds no final answer.
  if (/^\s*<think/i.test(answer)) return undefined;
  const braced = answer.slice(answer.indexOf("{"), answer.lastIndexOf("}") + 1);
  return parseJson(braced) ?? parseJson(FENCED.exec(answer)?.[1] ?? "");
}

/** One chat completion from an OpenAI-compatible server. */
async function askEndpoint(settings: Settings, request: ModelRequest, timeoutMs: number): Promise<string> {
  const dialect = dialects.get(settings) ?? { addresses: listAddresses(settings, "model"), takesSchema: true };
  dialects.set(settings, dialect);
  for (;;) {
    const url = dialect.addresses[0] as URL;
    const answer = await post(settings, "model", url, toBody(settings["model.name"], request, dialect), timeoutMs);
    if (answer.status < 300) return readContent(answer);
    if (isWrongAddress(answer) && dialect.addresses.length > 1) dialect.addresses.shift();
    else if (dialect.takesSchema && mayRefuseSchema(answer)) dialect.takesSchema = false;
    else throw explainRefusal("model", url, answer);
  }
}

function mayRefuseSchema({ status, text }: HttpReply): boolean {
  return status === 400 || status === 422 || /response_format|json_schema/.test(text);
}

function toBody(model: string, request: ModelRequest, { takesSchema }: Dialect): object {
  const { prompt, schema } = request;
  return {
    ...(model && { model }),
    messages: [
      // Some servers take response_format and ignore it.
      { role: "system", content: withSchema(request) },
      { role: "user", content: prompt },
    ],
    stream: false,
    ...(takesSchema && {
      response_format: { type: "json_schema", json_schema: { name: "reply", strict: true, schema } },
    }),
  };
}

function readContent({ text }: HttpReply): string {
  const content = parseJson<Completion>(text)?.choices?.[0]?.message?.content;
  if (typeof content === "string") return content;
  if (Array.isArray(content)) return content.map((part) => part?.text ?? "").join("");
  throw new ModelError("its reply is not a chat completion; check model.endpoint", 0);
}
