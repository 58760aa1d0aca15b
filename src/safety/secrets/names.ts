import { defineCue } from "../cue.js";
import { matchAt } from "./span.js";

/** What a name says of its value. A `hint` counts only when the value also looks generated. */
export type NameKind = "password" | "secret" | "hint";

export interface SecretName {
  name: string;
  kind: NameKind;
  start: number;
  end: number;
}

const MAY_NAME_A_SECRET = defineCue(
  "pass, pw, secret, token, key, credential, auth, pat, sig, salt, sessionid, bearer",
);
const PATH = /[Pp]ath|PATH/y;
const NAME_CHARACTER = /[\w.-]/;
const NAME = /[\w.-]*/y;
const MAX_NAME_LENGTH = 100;
// Tools run words together, as in SSHPASS, requirepass and rootpw.
const PASSWORD = /(?:password|passwd|passphrase|passcode|(?<!by|com|sur|ask|get|sub|multi|low|high)pass|pwd?)$/;
const SECRET = /(?:secret|token|credentials?|(?:api|access|secret|private|app)key)$/;
const HINT = /^(?:keys?|auth|pat|sig|signature|salt|secrets|tokens|sessionid|bearer)$/;
const SECRET_KEY = /^(?:api|access|secret|private|signing|encryption|master|licen[cs]e|auth|app|account|subscription)$/;
const ORDINARY_KEY = /^(?:primary|foreign|sort|partition|cache|public|pub|idempotency|row|object|s3|storage|host)$/;
const ORDINARY_TOKEN = /^(?:page|next|max|min|num|per|design|eos|bos|pad|stop|cancellation|continuation)$/;
const VARIANT = /^(?:\d+|prod|production|dev|staging|test|live|local|old|new|value|base|b|v|hex|plain|raw)$/;
const DESCRIPTION =
  /^(?:file|path|dir|ur[il]|endpoint|name|ids?|arn|ref|type|length|count|limit|ttl|header|env|field|policy|algorithm)$/;

/** The names in a text that say their value may be a secret. Only words that hold a telling part are looked at. */
export function* findSecretNames(text: string): Generator<SecretName> {
  let end = 0;
  for (const offset of MAY_NAME_A_SECRET(text)) {
    // Headers and prose are full of "path", which is no personal access token.
    if (offset < end || matchAt(PATH, text, offset)) continue;
    let start = offset;
    while (NAME_CHARACTER.test(text.charAt(start - 1))) start--;
    const name = matchAt(NAME, text, start)?.[0] ?? "";
    end = start + name.length;
    const kind = name.length > MAX_NAME_LENGTH || text.endsWith("[REDACTED:", start) ? undefined : classifyName(name);
    if (kind) yield { name, kind, start, end };
  }
}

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
