/** What a name says of its value. A `hint` counts only when the value also looks generated. */
export type NameKind = "password" | "secret" | "hint";

const PASSWORD = /(?:password|passwd|passphrase|passcode)$|^(?:pass|pwd|pw)$/;
const SECRET = /(?:secret|token|credentials?|(?:api|access|secret|private|app)key)$/;
const HINT = /^(?:keys?|auth|pat|sig|signature|salt|secrets|tokens|sessionid|bearer)$/;
const SECRET_KEY = /^(?:api|access|secret|private|signing|encryption|master|licen[cs]e|auth|app|account|subscription)$/;
const ORDINARY_KEY = /^(?:primary|foreign|sort|partition|cache|public|pub|idempotency|row|object|s3|storage|host)$/;
const ORDINARY_TOKEN = /^(?:page|next|max|min|num|per|design|eos|bos|pad|stop|cancellation|continuation)$/;
const VARIANT = /^(?:\d+|prod|production|dev|staging|test|live|local|old|new|value|base|b|v|hex|plain|raw)$/;
const DESCRIPTION =
  /^(?:file|path|dir|ur[il]|endpoint|name|ids?|arn|ref|type|length|count|limit|ttl|header|env|field|policy|algorithm)$/;

export function classifyName(name: string): NameKind | undefined {
  const words = (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
  while (words.length > 1 && VARIANT.test(words.at(-1) ?? "")) words.pop();
  const last = words.at(-1) ?? "";
  const before = words.at(-2) ?? "";
  // "The tests pass: 12" and "first pass: done" are not logins; DB_PASS is.
  if (last === "pass" && words.length === 1 && name !== "PASS") return "hint";
  if (PASSWORD.test(last)) return "password";
  if (last === "token" && ORDINARY_TOKEN.test(before)) return undefined;
  if (SECRET.test(last)) return "secret";
  if (last === "key") return classifyKey(name, before);
  if (DESCRIPTION.test(last)) return undefined;
  const namesOne = words.some((word) => PASSWORD.test(word) || SECRET.test(word)) || /api.?key/i.test(name);
  return namesOne || HINT.test(last) ? "hint" : undefined;
}

function classifyKey(name: string, qualifier: string): NameKind | undefined {
  if (ORDINARY_KEY.test(qualifier)) return undefined;
  return SECRET_KEY.test(qualifier) || name.includes("_KEY") ? "secret" : "hint";
}
