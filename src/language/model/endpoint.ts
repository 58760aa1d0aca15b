import type { Settings } from "../../store/settings/definitions.js";
import { type Answer, explainRefusal, isWrongAddress, listAddresses, post } from "./http.js";
import { parseJson } from "./json.js";
import { ModelError, type ModelRequest, withSchema } from "./request.js";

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

/** One chat completion from an OpenAI-compatible server. */
export async function askEndpoint(settings: Settings, request: ModelRequest, timeoutMs: number): Promise<string> {
  const dialect = dialects.get(settings) ?? {
    addresses: listAddresses(settings, "model"),
    takesSchema: true,
  };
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

function mayRefuseSchema({ status, text }: Answer): boolean {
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

function readContent({ text }: Answer): string {
  const content = parseJson<Completion>(text)?.choices?.[0]?.message?.content;
  if (typeof content === "string") return content;
  if (Array.isArray(content)) return content.map((part) => part?.text ?? "").join("");
  throw new ModelError("its reply is not a chat completion; check model.endpoint", 0);
}
