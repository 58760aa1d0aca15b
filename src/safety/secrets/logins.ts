import { defineCue, hasCue } from "../cue.js";
import { classifyName } from "./names.js";
import { matchEach, type Suspect } from "./span.js";
import { PASSWORD } from "./stated.js";
import { isCode, isPlaceholder, isTerm, looksLikeCredential } from "./values.js";

const MAY_BE_LOGIN = defineCue(
  "pass, pw, cred, login, log in, account, wifi, wi-fi, 密, 口令, 账号, パスワード, 暗証, 비밀, 비번, 암호",
);
const LOGIN = `${PASSWORD.source}|\\b(?:cred(?:ential)?s?|log ?in|account|wi-?fi)\\b|账号`;
const WORD = /[\w!@#$%^&*+?~-]{6,100}(?![\w(/=[-]|\.\w)/.source;
const USER = /(?<![\w.@/-])[\w.@-]{2,64}/.source;
const AFTER_LABEL = new RegExp(`(?:${LOGIN})[^\\n.(=]{0,10}?[ :：\`]${USER}\`?(?::| ?/ ?)\`?(${WORD})`, "dgi");
const AFTER_USER = new RegExp(` / (?<=(${USER})\`? / )\`?(${WORD})`, "dg");
const IN_SENTENCE = new RegExp(
  `(?:${PASSWORD.source}|wi-?fi)[^\\n.。(=]{0,60}?(?: is |[是为は는은] ?)["'\`「]?(?=[!-~]{0,40}\\d)(${WORD})`,
  "dgi",
);
const TYPED_IN = new RegExp(
  `(?:${PASSWORD.source})[^()\\n]{0,40}\\)\\s{0,40}\\.\\w{1,20}\\(["']([^"'\\n]{1,100})["']`,
  "dgi",
);

/** Letters with a digit or a sign among them, which are no technical term, no code and no name such as `eu-west-1`. */
function mayBePassword(word: string): boolean {
  const isName = /^[a-z\d]+(?:[_-][a-z\d]+)+$|^[A-Z\d_]+$|_\*$/.test(word);
  return looksLikeCredential(word, 6) && !isName && !isTerm(word) && !isPlaceholder(word) && !isCode(word);
}

/** What a password policy asks for, and no identifier or `package@1` has: letters, a digit and a sign. */
function meetsPolicy(written: string): boolean {
  const word = written.replace(/^\*+|\*\*$/g, "");
  return (
    mayBePassword(word) &&
    /\d/.test(word) &&
    /[a-z]/i.test(word) &&
    /\w[!$%^&*]|[A-Z][a-z].*[@#]|[@#]\w*[A-Z]|[@#][a-z]+\d/.test(word)
  );
}

/** Passwords that people write down for each other: after a user's name, in a sentence, for a form or in a table. */
export function* findLogins(text: string): Generator<Suspect> {
  const patterns = hasCue(MAY_BE_LOGIN, text) ? [AFTER_LABEL, IN_SENTENCE, TYPED_IN] : [];
  for (const pattern of text.includes(" / ") ? [...patterns, AFTER_USER] : patterns) {
    for (const match of matchEach(pattern, text)) {
      const [start = 0, end = 0] = match.indices?.at(-1) ?? [];
      const word = text.slice(start, end);
      // With no label, a slash may as well divide numbers or list two things.
      const isLabelled = pattern !== AFTER_USER || /^(?:admin|root)|@/i.test(match[1] ?? "");
      if (isLabelled ? mayBePassword(word) : meetsPolicy(word)) yield { kind: "password", start, end, certain: false };
    }
  }
  if (patterns.length > 0) yield* findPasswordColumns(text);
}

const CELL = Object.entries({
  "|": /(?:\\.|[^|])*\|?/g,
  "\t": /[^\t]*\t?/g,
  ",": /(?:"[^"]*"|[^,])*,?/g,
  ";": /[^;]*;?/g,
});
const LONGEST_ROW = 1000;
const HEADING = /^[\p{L}\p{N} _.#()-]{0,30}$/u;
const PASSWORD_HEADING = new RegExp(`^(?:[^ ]+ )?[^ -~]*(?:${PASSWORD.source})$`, "i");

function cellsOf(row: string, cell: RegExp): Array<{ value: string; at: number }> {
  return [...row.matchAll(cell)].map(({ 0: raw, index }) => {
    const value = raw
      .replace(/[|\t,;]$/, "")
      .trim()
      .replace(/^(\*\*|["`])(.*)\1$/, "$2");
    return { value, at: index + raw.indexOf(value) };
  });
}

/** The cells below a heading that says "password", for as long as the rows have as many cells as the headings. */
function* findPasswordColumns(text: string): Generator<Suspect> {
  const namesOne = (name: string): boolean =>
    PASSWORD_HEADING.test(name) || (/^(?!PASS$)\w+$/.test(name) && classifyName(name) === "password");
  let table: { cell: RegExp; columns: boolean[] } | undefined;
  for (const { 0: row, index } of text.matchAll(/^.*$/gm)) {
    if (row === "" && text[index - 1] === "\r") continue;
    const cells = table && row.length <= LONGEST_ROW ? cellsOf(row, table.cell) : [];
    if (cells.length === table?.columns.length) {
      for (const [column, { value, at }] of cells.entries())
        if (table.columns[column] && /^[!-~]{4,}$/.test(value) && !isPlaceholder(value) && !isCode(value))
          yield { kind: "password", start: index + at, end: index + at + value.length, certain: false };
      continue;
    }
    // Only a table's first row heads it. A list of arguments is indented, or ends in its separator.
    const isLaterRow = /\| ?\r?\n$/.test(text.slice(Math.max(index - 4, 0), index));
    const mayHead =
      !isLaterRow && row.length <= LONGEST_ROW && /pass|pw|[^\0-~]/i.test(row) && /^(?:\s*\||\S.*[^,;]$)/.test(row);
    const cell = mayHead ? CELL.find(([separator]) => row.includes(separator))?.[1] : undefined;
    const names = cell ? cellsOf(row, cell).map(({ value }) => value) : [];
    const isHeader = names.every((name) => HEADING.test(name)) && names.some(namesOne);
    table = cell && isHeader ? { cell, columns: names.map(namesOne) } : undefined;
  }
}

/** Whether any word looks like a password by itself, or may be one and shares a sentence with a login. */
export function hasPasswordLikeWord(text: string): boolean {
  return text.split(/[.;!?]\s|[\n。]/).some((sentence) => {
    const words = sentence.replace(/\w:\/\/\S+/g, "").match(new RegExp(`(?<![\\w/.#@$%-])${WORD}`, "g")) ?? [];
    const isAboutLogin = new RegExp(LOGIN, "i").test(sentence);
    return words.some(
      (word) => meetsPolicy(word) || (isAboutLogin && /^.{7,}\d$|\d\D+\d/.test(word) && mayBePassword(word)),
    );
  });
}
