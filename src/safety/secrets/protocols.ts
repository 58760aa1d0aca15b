import { type Cue, defineCue, hasCue } from "../cue.js";
import { anyOf } from "../hazards.js";
import { matchEach, type Suspect } from "./span.js";
import { isCode, isPlaceholder, isPlainWord, isTerm, looksGenerated, looksLikeCredential } from "./values.js";

const FIELD_END = /\\?["']?[ \t]{0,8}[:=][ \t]{0,8}\\?["']?/.source;
const SCHEME = /(?:(?:bearer|basic|token|bot|negotiate|apikey)[ \t]{1,8})?/.source;
const URL_USER = /:\/\/[^\s:/]{0,200}:/.source;
// It ends where another URL's login starts, so no stretch of text is read twice.
const URL_PASSWORD = `(?:(?!${URL_USER})[^\\s"'\`]){1,300}`;
const QUOTED_OR_BARE = /(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'`]+))/.source;
const LOGIN = /(?:["'](?![+%])[^\s:]{1,100}:([^"'\n]+)|(?![+%])(?:[^\s:]{1,100}:|[\w.\\/-]{1,100}%)([^\s"'`]+))/.source;
const USER_FLAG = /(?:-[A-Za-z]{0,6}[uU]|--(?:proxy-)?user(?:name)?)/.source;
const SUDO_READS = /sudo (?:-\w{1,4} (?:\w{1,32} )?){0,3}-[a-z]{0,3}S/.source;
/** Programs that take a password behind a flag which means something else to others. */
const PASSWORD_FLAGS = {
  "mysql, mariadb, 7z, unrar": "-p",
  "sshpass, login, mongo": "-p ?",
  "redis-cli, valkey-cli": "(?:-a ?|AUTH )",
  "sqlcmd, bcp, zip, unzip, mosquitto_": "-P ?",
  ldap: "-w ?",
  openssl: "-pass(?:in|out|word)? pass:",
  htpasswd: "-\\w{0,3}b\\w{0,3}(?: [^\\s|;&>]{1,200}){1,2} ",
  "ConvertTo-SecureString": "(?:-String |(?<=String )(?!-))",
};

interface SecretPlace {
  kind: string;
  cue: Cue;
  /** The one group that matches is the secret. */
  pattern: RegExp;
  isSuspect?: (value: string) => boolean;
  isCertain: (value: string) => boolean;
}

const isPassword = (value: string): boolean => looksLikeCredential(value, 6);
/** For a place that also holds ports, paths, versions and groups. */
const isOnlyPassword = (value: string): boolean =>
  isPassword(value) &&
  !isTerm(value) &&
  !/^[\d.:]+(?:\/\w+)?$|^[/~.]|\$[{(A-Z_]{2}|^[a-z\d]+(?:[./_-][a-z\d]+)+\/?$(?<!-\d+)/.test(value);

/** A command and its arguments. They end where the command is named again, so no stretch of text is read twice. */
const command = (name: string): string => `\\b${name}(?= )(?:(?!\\b${name} )[^\\n|;&]){0,300}? `;

const PLACES: SecretPlace[] = [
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
  // A login with no scheme: Go's user:password@tcp(host), Oracle's user/password@host, and user:password@host.
  {
    kind: "url-password",
    cue: defineCue("@tcp, @unix, @(, sqlplus, jdbc:oracle"),
    pattern:
      /(?<![\w.-])[\w.-]{1,64}:(?!\/\/)(\S{1,100})@(?:tcp\d?|unix)?\(|(?:sqlplus (?:-\w+ )?|:thin:)\w+\/(\S{1,100})@/dg,
    isCertain: isPassword,
  },
  {
    kind: "url-password",
    cue: defineCue("@"),
    pattern:
      /(?<![^\s"'`=(\P{ASCII}])(?!mailto:|npm:)[\w.-]{1,64}:(?!\/\/)([^\s"'`]{6,100})@(?!sha\d)(?:[A-Za-z]|[\d.]{7,15}|\/\w)/dgu,
    isSuspect: isOnlyPassword,
    isCertain: isPassword,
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
    isSuspect: (value) => !isPlainWord(value) && !isCode(value),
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
    pattern: new RegExp(`${command("curl(?:\\.exe)?")}${USER_FLAG}[ =]?${LOGIN}`, "dg"),
    isCertain: isPassword,
  },
  ...Object.entries(PASSWORD_FLAGS).map(([programs, flag]) => ({
    kind: "password",
    cue: defineCue(programs),
    pattern: new RegExp(`${command(`${anyOf(programs)}[a-z]{0,8}`)}${flag}${QUOTED_OR_BARE}`, "dg"),
    isCertain: isPassword,
  })),
  // Any program: a login in one argument, or a -p after the user's name.
  {
    kind: "password",
    cue: defineCue("-u, -a"),
    pattern: new RegExp(
      `(?<!\\S)(?:(?:${USER_FLAG}|-a|--auth)[ =]${LOGIN}|${USER_FLAG}[ =][^\\n|;&]{1,100}? -[pP] ${QUOTED_OR_BARE})`,
      "dg",
    ),
    isSuspect: isOnlyPassword,
    isCertain: isPassword,
  },
  {
    kind: "password",
    cue: defineCue("-stdin"),
    pattern: new RegExp(`\\becho (?:-n )?${QUOTED_OR_BARE} ?\\|[^\\n|]{1,200}--(?:password-)?stdin`, "dg"),
    isSuspect: isOnlyPassword,
    isCertain: isPassword,
  },
  {
    kind: "password",
    cue: defineCue("sudo"),
    pattern: new RegExp(
      `\\b(?:echo(?: -\\w)?|printf(?: ["']%s\\S{0,3})?) ${QUOTED_OR_BARE} ?\\| ?${SUDO_READS}|${SUDO_READS}[^\\n|;<]{0,200}<<< ?${QUOTED_OR_BARE}`,
      "dg",
    ),
    isCertain: isPassword,
  },
  {
    kind: "secret",
    cue: defineCue("secret generic"),
    pattern: new RegExp(`--from-literal(?<=secret generic [^\\n|;]{1,400})[= ][\\w.-]{1,100}=${QUOTED_OR_BARE}`, "dg"),
    isCertain: isPassword,
  },
  // A user and a password as the last arguments of a call that logs in.
  {
    kind: "password",
    cue: defineCue("auth, credential, login, connect"),
    pattern:
      /(?:auth(?:enticat(?:e|ion))?|credentials?|login|connect(?:ion)?)(?: ?= ?)?\((?:[^\s(),]{1,200}, ?){1,3}["']([^"'\n]{1,200})["']\)/dgi,
    isSuspect: isOnlyPassword,
    isCertain: isPassword,
  },
  {
    kind: "password",
    cue: defineCue("identified by, with password"),
    pattern: /\b(?:identified by|with password) '([^'\n]+)'/dgi,
    isCertain: isPassword,
  },
];

/** Secrets known by their place in a URL, an HTTP header, an SQL statement, a command or a call that logs in. */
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
