import { defineCue } from "../cue.js";
import { matchAt, matchEachAt, type Suspect } from "./span.js";
import {
  isCode,
  isPlaceholder,
  isPlainWord,
  isTerm,
  looksGenerated,
  looksLikeCredential,
  readValue,
  toValue,
  type Value,
} from "./values.js";

export const PASSWORD =
  /\b(?:password|passphrase|passcode|passwd|pwd|pin(?: code)?(?= is))\b|密[码碼]|口令|パスワード|暗証番号|비밀\s?번호|비번|암호/;
const KEY =
  /\b(?:(?:api|access|secret|private|license) ?key|token|secret)\b|[密秘][钥鑰]|令牌|トークン|APIキー|토큰|API ?키/;
const OWNER = /(?: (?:for|of|on|to)(?: [\w.@'-]{1,40}){1,4}?)?/;
const ENGLISH_LINK =
  /(?: (?:is|was|will be|to)(?: (?:now|still|just|set to|changed to))?\b:?|'s(?= )| ?(?:->|=>|[:=→]))/;
const CHINESE_LINK = /(?:就|都|还|已经?)?(?:是|(?:改|换|換|设置?|設置?|重置)?[为為成]了?)/;
const COLON = /[:=\uff1a\uff1d]/.source;
const CJK_LINK = new RegExp(` ?(?:${CHINESE_LINK.source}|[はをが]、?|[는은를을가이]|(?=${COLON}))[ ]?${COLON}?`);
const STATEMENT = new RegExp(
  `(?:(?<password>${PASSWORD.source})|${KEY.source})(?<link>${OWNER.source}${ENGLISH_LINK.source}|${CJK_LINK.source})?(?<below>(?<=${COLON} ?)\\r?\\n)?[ \\t]{0,4}`,
  "yi",
);
const STATEMENT_START = defineCue(`pass, pwd, pin, api, access, secret, private, license, token,
  密, 秘, 口令, 令牌, パスワード, 暗証番号, トークン, 비밀, 비번, 암호, 토큰`);
const CLAUSE_END = /[.,;!。\uff0c\uff1b\uff01]|[ \t]*(?:\r?\n|$)| and | ?(?:です|입니다|이에요|예요|이야)/y;
const DESCRIBES_IT =
  /(?:ed|ing|ly|ble)$|^(?:wrong|incorrect|correct|right|invalid|valid|empty|blank|weak|strong|short|long|set|unset|reset|fine|ok|okay|good|bad|safe|secure|insecure|private|public|sensitive|mandatory|unknown|hidden|gone|lost|there|here|below|above|different|same|stale|old|new|what|this|that|it|me|you|them|anyone|disk|git|bcrypt|plaintext)$/i;
const PHRASE = /[a-z]{3,15}(?: [a-z]{3,15}){2,7}(?=[.,;!]|[ \t]*(?:\r?\n|$))/y;
const GRAMMAR_WORD =
  /^(?:the|and|but|for|not|too|very|only|never|always|also|still|from|with|when|that|than|per|via|all|any|every|each|our|your|their|its|being|kept|sent|read|shown|part|last|over|under|after|before|inside|within|across)$/;
const MAX_REREAD_LENGTH = 256;
/** A variable's name, some words of the same sentence, and a long value in quotes. */
const NAMED_EARLIER = /_(?:KEY|TOKEN|SECRET|PASSWORD)\b[`"']?[\p{L} ]{2,60}:? ?[`"'](?<value>[\w+/=-]{20,200})[`"']/uy;
const NAME_END = defineCue("_key, _token, _secret, _password");

/** "The password is …", in English, Chinese, Japanese and Korean. */
export function* findStatedSecrets(text: string): Generator<Suspect> {
  let covered = 0;
  for (const match of matchEachAt(STATEMENT, text, STATEMENT_START(text))) {
    const { password, below } = match.groups ?? {};
    // The next line may be about something else, so there only the value itself can tell.
    const link = below ? undefined : match.groups?.link;
    const start = match.index + match[0].length;
    const touchesWord = /\w$/.test(match[0]) && link === undefined;
    // A single name with an operator is an assignment, whose own rules know more.
    const isAssignment = /^\w+ ?[:=]\s*$/.test(match[0]);
    if (match.index < covered || touchesWord || isAssignment) continue;
    const value = (password && link && readPhrase(text, start)) || readValue(text, start);
    if (!value.quoted && !/^[!-~]/.test(value.text)) continue;
    const isSuspect = password ? isPassword(text, value, link !== undefined) : isKey(value, link !== undefined);
    if (!isSuspect && value.text.length <= MAX_REREAD_LENGTH) continue;
    covered = value.end;
    const isCredential = password
      ? looksLikeCredential(value.text, 7)
      : value.text.length >= 16 && looksGenerated(value.text);
    const certain = isSuspect && isCredential && (link !== undefined || password !== undefined);
    yield { kind: password ? "password" : "secret", start: value.start, end: value.end, certain };
  }
  for (const { 0: whole, index, groups } of matchEachAt(NAMED_EARLIER, text, NAME_END(text))) {
    const [value, end] = [groups?.value ?? "", index + whole.length - 1];
    if (looksGenerated(value)) yield { kind: "secret", start: end - value.length, end, certain: false };
  }
}

/** A passphrase is told from a sentence by having no grammar. */
function readPhrase(text: string, start: number): Value | undefined {
  const words = matchAt(PHRASE, text, start)?.[0].split(" ");
  if (!words || words.some((word) => GRAMMAR_WORD.test(word) || /(?:ed|ly|ing)$/.test(word))) return undefined;
  return toValue(words.join(" "), start, true);
}

function isPassword(text: string, value: Value, linked: boolean): boolean {
  if (isPlaceholder(value.text) || isCode(value.text) || isTerm(value.text)) return false;
  if (!linked) return looksLikeCredential(value.text, 6) || /^\d{6,}$/.test(value.text);
  if (value.quoted) return true;
  if (!isPlainWord(value.text)) return value.text.length >= 4;
  return value.text.length >= 4 && !DESCRIBES_IT.test(value.text) && matchAt(CLAUSE_END, text, value.end) !== null;
}

function isKey({ text }: Value, linked: boolean): boolean {
  if (isPlaceholder(text) || isCode(text) || isTerm(text)) return false;
  return linked ? looksLikeCredential(text) : text.length >= 16 && looksGenerated(text);
}
