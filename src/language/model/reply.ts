import { Ajv } from "ajv";
import { parseJson } from "./json.js";
import { ModelError } from "./request.js";

const END_OF_THOUGHT = /<\/think(?:ing)?>/i;
const FENCED = /```[a-z]{0,10}\s([^`]*)```/i;

const ajv = new Ajv({ meta: false, validateSchema: false, strict: false, removeAdditional: true });

/** Finds the JSON object in a model's text, and checks it against the schema. */
export function readReply<Reply>(text: string, schema: object): Reply {
  const value = parseJson(text) ?? findObject(text.split(END_OF_THOUGHT).at(-1) ?? "");
  if (value === undefined) throw new ModelError("its reply is not JSON", 0);
  const fits = ajv.compile<Reply>(schema);
  if (fits(value)) return value;
  throw new ModelError(`its reply does not fit the schema: ${ajv.errorsText(fits.errors, { dataVar: "reply" })}`, 0);
}

function findObject(answer: string): unknown {
  // A thought that was cut short holds drafts at most.
  if (/^\s*<think/i.test(answer)) return undefined;
  const braced = answer.slice(answer.indexOf("{"), answer.lastIndexOf("}") + 1);
  return parseJson(braced) ?? parseJson(FENCED.exec(answer)?.[1] ?? "");
}
