import { matchEach } from "./match.js";
import type { Suspect } from "./span.js";
import { isPlaceholder, isPlainWord, looksGenerated, looksLikeCredential } from "./values.js";

const FIELD_END = /\\?["']?[ \t]{0,8}[:=][ \t]{0,8}\\?["']?/.source;
const SCHEME = /(?:(?:bearer|basic|token|bot|negotiate|apikey)[ \t]{1,8})?/.source;
const ARGUMENTS = /[^\n|;&]{0,300}? /.source;
const QUOTED_OR_BARE = /(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'`]+))/.source;
// Kubernetes, ECS and CI systems list variables as a name and a value.
const SECRET_NAME = /[\w-]{0,60}(?:password|passwd|secret|token|[_-]key)/.source;
const VALUE_TEXT = /(?<=["'])[^"'\n]+|[^\s"']+/.source;

interface Place {
  kind: string;
  /** The one group that matches is the secret. */
  pattern: RegExp;
  isSuspect?: (value: string) => boolean;
  isCertain: (value: string) => boolean;
}

const isPassword = (value: string): boolean => looksLikeCredential(value, 6);

// Every place below holds one of these.
const CUE =
  /:\/\/|hooks?[./]|authorization|bearer|cookie|curl|mysql|mariadb|login|mongosh|redis-cli|sshpass|value[\\"' \t]{0,10}[:=]|\(["']|identified by|with password/i;

const PLACES: Place[] = [
  // The password runs to the last @, as people leave one unescaped. Digits and a slash are a port and a path.
  {
    kind: "url-password",
    pattern: /:\/\/[^\s:/]{0,200}:(?!\d{1,5}[/?])([^\s"'`]{1,300})@(?=[\w[$<{])/dg,
    isCertain: isPassword,
  },
  { kind: "url-password", pattern: /:\/\/([\w-]{20,300})@/dg, isSuspect: looksGenerated, isCertain: () => false },
  {
    kind: "webhook",
    pattern: /(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks|\/bot\/v2\/hook)\/([\w/-]{20,})/dg,
    isCertain: looksGenerated,
  },
  {
    kind: "auth-header",
    pattern: new RegExp(`authorization${FIELD_END}${SCHEME}(digest .+|[^\\s"'\`\\\\,]+)`, "dgi"),
    isSuspect: (value) => !isPlainWord(value),
    isCertain: (value) => looksGenerated(value) || /^[A-Za-z\d+/]{10,}=+$/.test(value),
  },
  {
    kind: "auth-header",
    pattern: /\bbearer ([\w.~+/-]{11,}[\w=]=?)/dgi,
    isSuspect: isPassword,
    isCertain: looksGenerated,
  },
  {
    kind: "cookie",
    pattern: new RegExp(
      `(?:cookie${FIELD_END}|--cookie ["']?)[\\w.-]{1,100}=((?:="[^"\\n]*"|[^\\r\\n"'\`\\\\])+)`,
      "dgi",
    ),
    isCertain: (value) => looksGenerated(value.split(/[;\s]/, 1)[0] ?? ""),
  },
  {
    kind: "password",
    pattern: new RegExp(
      `\\bcurl(?= )${ARGUMENTS}(?:-u|--user)[ =]?(?:["'][^\\s:]{1,100}:([^"'\\n]+)|[^\\s:]{1,100}:([^\\s"'\`]+))`,
      "dg",
    ),
    isCertain: isPassword,
  },
  {
    kind: "password",
    pattern: new RegExp(`\\b(?:mysql|mariadb)[a-z]{0,8}(?= )${ARGUMENTS}-p${QUOTED_OR_BARE}`, "dg"),
    isCertain: isPassword,
  },
  {
    kind: "password",
    pattern: new RegExp(
      `\\b(?:(?:sshpass|login|mongosh)(?= )(?:${ARGUMENTS})-p|redis-cli(?= )${ARGUMENTS}-a) ?${QUOTED_OR_BARE}`,
      "dg",
    ),
    isCertain: isPassword,
  },
  {
    kind: "secret",
    pattern: new RegExp(`name${FIELD_END}${SECRET_NAME}["']?,?\\s{0,40}["']?value${FIELD_END}(${VALUE_TEXT})`, "dgi"),
    isCertain: looksGenerated,
  },
  {
    kind: "secret",
    pattern: /(?:set|with)_?(?:password|secret|token|api_?key)\(["']([^"'\n]+)/dgi,
    isCertain: looksGenerated,
  },
  { kind: "password", pattern: /\b(?:identified by|with password) '([^'\n]+)'/dgi, isCertain: isPassword },
];

/** Secrets known by their place in a URL, an HTTP header, an SQL statement, a list of variables or a well-known call. */
export function* findProtocolSecrets(text: string): Generator<Suspect> {
  if (!CUE.test(text)) return;
  for (const { kind, pattern, isSuspect, isCertain } of PLACES) {
    for (const match of matchEach(pattern, text)) {
      const [start = 0, end = 0] = match.indices?.findLast((range) => range !== undefined) ?? [];
      const value = text.slice(start, end);
      if (!isPlaceholder(value) && (isSuspect?.(value) ?? true)) yield { kind, start, end, certain: isCertain(value) };
    }
  }
}
