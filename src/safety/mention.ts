import { anyOf, type Hazard, phrase } from "./hazard.js";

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
