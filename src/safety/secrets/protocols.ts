import { type Cue, defineCue, hasCue } from "../cue.js";
import { matchEach } from "./match.js";
import type { Suspect } from "./span.js";
import { isPlaceholder, isPlainWord, looksGenerated, looksLikeCredential } from "./values.js";

const FIELD_END = /\\?["']?[ \t]{0,8}[:=][ \t]{0,8}\\?["']?/.source;
const SCHEME = /(?:(?:bearer|basic|token|bot|negotiate|apikey)[ \t]{1,8})?/.source;
const URL_USER = /:\/\/[^\s:/]{0,200}:/.source;
// It ends where another URL's login starts, so no stretch of text is read twice.
const URL_PASSWORD = `(?:(?!${URL_USER})[^\\s"'\`]){1,300}`;
const QUOTED_OR_BARE = /(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'`]+))/.source;
// Kubernetes, ECS and CI systems list variables as a name and a value.
const SECRET_NAME = /[\w-]{0,60}(?:password|passwd|secret|token|[_-]key)/.source;
const VALUE_TEXT = /(?<=["'])[^"'\n]+|[^\s"']+/.source;

interface Place {
  kind: string;
  cue: Cue;
  /** The one group that matches is the secret. */
  pattern: RegExp;
  isSuspect?: (value: string) => boolean;
  isCertain: (value: string) => boolean;
}

const isPassword = (value: string): boolean => looksLikeCredential(value, 6);

/** A command and its arguments. They end where the command is named again, so no stretch of text is read twice. */
const command = (name: string): string => `\\b${name}(?= )(?:(?!\\b${name} )[^\\n|;&]){0,300}? `;

const PLACES: Place[] = [
  // The password runs to the last @, as people leave one unescaped. Digits and a slash are a port and a path.
  {
    kind: "url-password",
    cue: defineCue("@"),
    pattern: new RegExp(`${URL_USER}(?!\\d{1,5}[/?])(${URL_PASSWORD})@(?=[\\w[$<{])`, "dg"),
    isCertain: isPassword,
  },
  {
    kind: "url-password",
    cue: defineCue("@"),
    pattern: /:\/\/([\w-]{20,300})@/dg,
    isSuspect: looksGenerated,
    isCertain: () => false,
  },
  {
    kind: "webhook",
    cue: defineCue("hook"),
    pattern: /(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks|\/bot\/v2\/hook)\/([\w/-]{20,})/dg,
    isCertain: looksGenerated,
  },
  {
    kind: "auth-header",
    cue: defineCue("authorization"),
    pattern: new RegExp(`authorization${FIELD_END}${SCHEME}(digest .+|[^\\s"'\`\\\\,]+)`, "dgi"),
    isSuspect: (value) => !isPlainWord(value),
    isCertain: (value) => looksGenerated(value) || /^[A-Za-z\d+/]{10,}=+$/.test(value),
  },
  {
    kind: "auth-header",
    cue: defineCue("bearer"),
    pattern: /\bbearer ([\w.~+/-]{11,}[\w=]=?)/dgi,
    isSuspect: isPassword,
    isCertain: looksGenerated,
  },
  {
    kind: "cookie",
    cue: defineCue("cookie"),
    pattern: new RegExp(
      `(?:cookie${FIELD_END}|--cookie ["']?)[\\w.-]{1,100}=((?:="[^"\\n]*"|[^\\r\\n"'\`\\\\])+)`,
      "dgi",
    ),
    isCertain: (value) => looksGenerated(value.split(/[;\s]/, 1)[0] ?? ""),
  },
  {
    kind: "password",
    cue: defineCue("curl"),
    pattern: new RegExp(
      `${command("curl")}(?:-u|--user)[ =]?(?:["'][^\\s:]{1,100}:([^"'\\n]+)|[^\\s:]{1,100}:([^\\s"'\`]+))`,
      "dg",
    ),
    isCertain: isPassword,
  },
  {
    kind: "password",
    cue: defineCue("mysql, mariadb"),
    pattern: new RegExp(`${command("(?:mysql|mariadb)[a-z]{0,8}")}-p${QUOTED_OR_BARE}`, "dg"),
    isCertain: isPassword,
  },
  {
    kind: "password",
    cue: defineCue("sshpass, login, mongosh, redis-cli"),
    pattern: new RegExp(
      `(?:${command("(?:sshpass|login|mongosh)")}-p|${command("redis-cli")}-a) ?${QUOTED_OR_BARE}`,
      "dg",
    ),
    isCertain: isPassword,
  },
  {
    kind: "secret",
    cue: defineCue("value"),
    pattern: new RegExp(`name${FIELD_END}${SECRET_NAME}["']?,?\\s{0,40}["']?value${FIELD_END}(${VALUE_TEXT})`, "dgi"),
    isCertain: looksGenerated,
  },
  {
    kind: "secret",
    cue: defineCue("(\", ('"),
    pattern: /(?:set|with)_?(?:password|secret|token|api_?key)\(["']([^"'\n]+)/dgi,
    isCertain: looksGenerated,
  },
  {
    kind: "password",
    cue: defineCue("identified by, with password"),
    pattern: /\b(?:identified by|with password) '([^'\n]+)'/dgi,
    isCertain: isPassword,
  },
];

/** Secrets known by their place in a URL, an HTTP header, an SQL statement, a list of variables or a well-known call. */
export function* findProtocolSecrets(text: string): Generator<Suspect> {
  for (const { kind, cue, pattern, isSuspect, isCertain } of PLACES) {
    if (!hasCue(cue, text)) continue;
    for (const match of matchEach(pattern, text)) {
      const [start = 0, end = 0] = match.indices?.findLast((range) => range !== undefined) ?? [];
      const value = text.slice(start, end);
      if (!isPlaceholder(value) && (isSuspect?.(value) ?? true)) yield { kind, start, end, certain: isCertain(value) };
    }
  }
}
