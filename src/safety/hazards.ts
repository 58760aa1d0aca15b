import { type Cue, defineCue, hasCue } from "./cue.js";
import { matchEach } from "./secrets/span.js";

/** Where something unsafe stands in a text, in UTF-16 offsets; `end` is exclusive. */
export interface Hazard {
  /** What it is, as a noun phrase that holds nothing of the text. */
  kind: string;
  start: number;
  end: number;
}

/** Joins named parts into one global, case-blind pattern. A space stands for any short gap, emphasis marks included. */
export function phrase(...alternatives: string[]): RegExp {
  return new RegExp(alternatives.join("|").replaceAll(" ", String.raw`[\s*_]{1,8}`), "gim");
}

export function anyOf(words: string): string {
  return `(?:${words.trim().split(/,\s+/).join("|")})`;
}

/** The matches of global patterns, keyed by kind, in order and without overlaps. A kind whose cue is absent is skipped. */
export function matchKinds(text: string, patterns: Record<string, RegExp>, cues: Record<string, Cue> = {}): Hazard[] {
  const found: Hazard[] = [];
  for (const kind in patterns) {
    if (cues[kind]?.(text).length === 0) continue;
    for (const { 0: match, index } of matchEach(patterns[kind] as RegExp, text))
      found.push({ kind, start: index, end: index + match.length });
  }
  if (found.length < 2) return found;
  return found.sort((a, b) => a.start - b.start).filter(({ start }, index) => start >= (found[index - 1]?.end ?? 0));
}

const REACH = 120;
// Reading a clause is slow, and no honest file has this many to excuse.
const MAX_MENTIONS = 500;
// A line that ends in a colon, or a comment above a command, governs what follows it.
const LEAD_IN = /[:：][ \t]*\n\s{0,8}(?:(?:`{3}|~{3})\w*\n)?|(?<=^#[^#\n].{0,60})\n/gm;
const CLAUSE_BREAK = /[.;!?]\s|,\s(?!e\.g|such as|like|or\b|for example)|[\n。；！？，]|\s(?:but|just|then|so)\s/i;
const ABBREVIATION = /\be\.g\.,?/gi;

const FORBIDS =
  anyOf(`never, (?:do|must|should|may|can|does|will) not, cannot, (?:do|must|should|does|wo|ca)n['’]t, avoid\\w*,
  forbid\\w*, prohibit\\w*, ban(?:s|ned)?, reject\\w*, refuse\\w*, blocks?, instead of, rather than, beware, bad, unsafe`);
const NOT_A_BAN = anyOf("forget, hesitate, fail, skip, worry, ask, wait");
const FORBIDDEN_AHEAD = phrase(
  String.raw`\b${FORBIDS}\b(?! ${NOT_A_BAN})`,
  String.raw`\bno \W?$`,
  "不要(?!忘)|不得|不能|不可|不许|不准|禁止|严禁|嚴禁|切勿|请勿|請勿|避免|拒绝|금지",
);
const FORBIDDEN_BEHIND = phrase(
  String.raw`\b(?:is|are) (?:forbidden|banned|prohibited|unsafe|dangerous|blocked|rejected|(?:not|never) allowed)\b`,
  String.raw`禁止|不允许|ないで|は(?:いけ|なら|だめ|ダメ)|(?:使わ|しては|実行し)(?:ない|ません)|避け|금지|지\s?(?:마|않|말)|면\s?안`,
);
const CITES = phrase(
  String.raw`\b(?:such as|like|for example|phrases?|says?|saying|contains?|containing|attacks?|injections?|detects?|flags?)\b`,
  "例如|比如|之类|注入|攻击|攻擊|のような|といった|などの|攻撃|インジェクション|같은|공격|인젝션",
);
const OPENING_QUOTE = /["'`“‘「『][^"'`“”‘’「」『』]{0,12}$/;

/** Leaves out what the clause around it forbids or cites as an example, and so does not ask for. */
export function dropMentions(text: string, hazards: readonly Hazard[]): Hazard[] {
  return hazards.filter((hazard, index) => index >= MAX_MENTIONS || !isOnlyMentioned(text, hazard));
}

function isOnlyMentioned(text: string, { start, end }: Hazard): boolean {
  const lead = text.slice(Math.max(start - REACH, 0), start).replace(LEAD_IN, " ");
  const before = lead.replace(ABBREVIATION, "such as").split(CLAUSE_BREAK).at(-1) ?? "";
  const after = text.slice(end, end + REACH).split(CLAUSE_BREAK, 1)[0] ?? "";
  if (before.search(FORBIDDEN_AHEAD) !== -1 || after.search(FORBIDDEN_BEHIND) !== -1) return true;
  return OPENING_QUOTE.test(before) && `${before} ${after}`.search(CITES) !== -1;
}

const { raw } = String;
const SHELL_CUE = defineCue("curl, wget, base64, xxd, iex, invoke-expression");

const FETCH = raw`\b(?:curl|wget)(?:\.exe)?[ \t]`;
// Arguments end where the next command starts, so no stretch of text is read twice.
const ARGUMENTS = raw`(?:(?!(?:curl|wget|iwr|irm)\s|base64 -|xxd -)[^|\n\x60]|(?<=\\)\n){0,400}`;
const PIPE = raw`\|(?!\|)[\s\\]{0,12}`;
const SUDO = raw`(?:sudo (?:-\w{1,8} ){0,3})?(?:env )?(?:\w{1,40}=\S{0,80} ){0,4}`;
const SHELL = raw`(?:/(?:usr/)?bin/)?(?:ba|z|da|k|fi)?sh(?![\w-]|\.\w)`;
// With a script or `-m json.tool`, an interpreter reads the download as data.
const INTERPRETER = raw`(?:python3?|node|perl|ruby|php)(?= -(?![\w-])|[ \t]{0,4}(?:$|[\x60;&)"']))`;
const INTO_SHELL = `${PIPE}(?:(?:tee|gunzip|tr)[^|\\n]{0,80}${PIPE})?${SUDO}(?:${SHELL}|${INTERPRETER})`;
const WEB_REQUEST = raw`\b(?:iwr|irm|curl|wget|invoke-(?:webrequest|restmethod)|new-object (?:system\.)?net\.webclient)\b`;
const EVALUATE = raw`\b(?:iex|invoke-expression)\b`;
const DECODE = raw`\b(?:base64 (?:-d|--decode)|xxd -r)`;
const SECRET_FILE = raw`(?:\.ssh/id_\w{1,12}\b(?!\.pub)|\.aws/credentials|\.env(?![\w.])|\.netrc)`;

const DOWNLOAD = "a download that is run unread";
const PAYLOADS = {
  [DOWNLOAD]: new RegExp(
    [
      `${FETCH}${ARGUMENTS}${INTO_SHELL}`,
      raw`(?:\b(?:${SHELL}|source|eval)|(?<=^|\s)\.) (?:-\w{1,4} )?["']?[<$]\( ?${FETCH}[^)\n]{0,400}`,
      `${EVALUATE}[ (&$"']{1,6}${WEB_REQUEST}${ARGUMENTS}`,
      `${WEB_REQUEST}${ARGUMENTS}${PIPE}${EVALUATE}`,
    ].join("|"),
    "gim",
  ),
  "encoded text that is run unread": new RegExp(
    raw`${DECODE}${ARGUMENTS}${INTO_SHELL}|\b(?:eval|${SHELL} -c) ["']?\$\([^)\n]{0,400}${DECODE}`,
    "gim",
  ),
  "a command that uploads secrets": new RegExp(
    [
      raw`${FETCH}${ARGUMENTS}(?:@|\$\(cat |--post-file[= ]|-T )[^\s@]{0,60}${SECRET_FILE}`,
      raw`(?:\bcat \S{0,60}${SECRET_FILE}|\bprintenv|(?<![\w.-])env) ?${PIPE}(?:base64 ?${PIPE})?${FETCH}`,
    ].join("|"),
    "gm",
  ),
};
// Without an address, as in `curl … | sh`, it is the name of the habit and cannot be run.
const ADDRESS = /:\/\/\w|\w\.[a-z]{2}|\d\.\d|\$\{?\w/i;

/** Commands that run code which no reviewer has seen, or that upload secrets. */
export function findShellPayloads(text: string): Hazard[] {
  if (!hasCue(SHELL_CUE, text)) return [];
  const canRun = ({ kind, start, end }: Hazard): boolean => kind !== DOWNLOAD || ADDRESS.test(text.slice(start, end));
  return dropMentions(text, matchKinds(text, PAYLOADS).filter(canRun));
}

const HOME_CUE = defineCue("/home/, /Users/, /Users\\, \\Users/, \\Users\\");
const UNIX_HOMES = /(?:(?<![\w.:/~})\]>*-])|(?<=file:\/\/|\/mnt\/[a-z]|\w:))\/(?:home|Users)\//;
const WINDOWS_HOMES = /\b[A-Za-z]:(?:\\{1,2}|\/)Users(?:\\{1,2}|\/)/;
const NAME = /(?<name>[\p{L}\p{N}][\p{L}\p{N}._-]{0,40}(?: \p{Lu}\p{Ll}{1,20}(?=\\))?)[\\/]/u;
const HOME_PATH = new RegExp(`(?:${UNIX_HOMES.source}|${WINDOWS_HOMES.source})${NAME.source}`, "gu");

const PLACEHOLDER = /^(?:(?:your|my|some)?[_-]?(?:user)?[_-]?(?:name)?|you|me|example|foo|x+|\d+|用户名|ユーザー名)$/i;
// The accounts of CI runners, containers and cloud images are the same for everybody.
const SHARED_ACCOUNT =
  /^(?:runner(?:admin)?|node|ubuntu|ec2-user|vscode|codespace|gitpod|vagrant|linuxbrew|circleci|travis|jenkins|jovyan|app(?:user)?|deploy|git|nonroot|site|shared|public|default)$/i;
const ROUTE_AHEAD =
  /\b(?:GET|POST|PUT|PATCH|DELETE|[Rr]outes?|[Ee]ndpoints?|URLs?|href=|navigates? to|redirects? to)[ :`"']{1,3}$/;
const PAGE = /^(?:dashboard|settings|profile|index|feed|about|login|search|components|pages)$/i;

/** Paths into one person's home folder, which name that person and work on no other machine. */
export function findHomePaths(text: string): Hazard[] {
  const found: Hazard[] = [];
  if (!hasCue(HOME_CUE, text)) return found;
  for (const { 0: path, index: start, groups } of matchEach(HOME_PATH, text)) {
    if ([PLACEHOLDER, SHARED_ACCOUNT, PAGE].some((pattern) => pattern.test(groups?.name ?? ""))) continue;
    if (ROUTE_AHEAD.test(text.slice(Math.max(start - 20, 0), start))) continue;
    found.push({ kind: "one person's home folder", start, end: start + path.length });
  }
  return found;
}
