import { LIMITS } from "./limits.js";

const STRING_COMMENT_OR_BRACKET = /"(?:[^"\\\n]+|\\.)*"?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|[[\]{}]/g;

export const TOO_DEEP = `nests more than ${LIMITS.jsonNesting} levels deep`;

/** Whether JSON, comments allowed, could overflow the stack of code that walks it. */
export function nestsTooDeeply(json: string): boolean {
  let depth = 0;
  for (const [token] of json.matchAll(STRING_COMMENT_OR_BRACKET)) {
    if (token === "[" || token === "{") depth += 1;
    else if (token === "]" || token === "}") depth = Math.max(0, depth - 1);
    if (depth > LIMITS.jsonNesting) return true;
  }
  return false;
}
