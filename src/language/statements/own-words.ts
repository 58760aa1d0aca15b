import { detectLanguage } from "../packs/index.js";
import { anyOf, matchText } from "../packs/language.js";

const FENCE = /^(?:```|~~~)/;
const OPENING_TAG = /^<([a-z][\w-]{0,40})(?: [^>]{0,200})?>/i;
const HEADING = /^#{1,6} /;
const BULLET = /^(?:[-*•]|\d{1,2}[.)]) +/;
const CODE_OR_QUOTE = anyOf("^[>$|{}<+@#], ^//, ^/\\*, [{}]$, \\);$");
const STAMPED = anyOf("^\\[?\\d{2,4}[-:/]\\d\\d[-:/]\\d\\d, ^\\[\\w{1,20}\\]");
const STACK_FRAME = anyOf("^at \\S{1,200} \\(, ^traceback, ^\\S{1,200}:\\d{1,6}:");
const SEVERITY = anyOf("[\\w.]{0,60}(?:error|exception), warn(?:ing)?, fatal, hint, panic, info, debug, remote");
const ERROR_CODE = anyOf("\\[\\w{1,9}\\], \\s\\w{1,3}\\d{1,5}");
const DIAGNOSTIC = anyOf(`^${SEVERITY}${ERROR_CODE}?:, ^npm (?:err|warn), ^[\\w-]{1,20}: ["\\x27]`);
const TERMINAL_COLOUR = "\\x1b\\[";
const MACHINE_LINE = matchText(`${CODE_OR_QUOTE}, ${STAMPED}, ${STACK_FRAME}, ${DIAGNOSTIC}, ${TERMINAL_COLOUR}`);
const PRINTOUT = matchText(
  "error, output, logs?\\b, trace, 报错, 報錯, 日志, 日誌, 输出, エラー, ログ, 에러, 오류, 로그",
);
const INTRODUCES_DOCUMENT = matchText(`
  readme, \\bdocs?\\b, article, page, e?mail, message, ticket, issue, comment, text, post\\b, file, snippet, says, said,
  wrote, past(?:e|ed|ing), copied, (?:this|following|below):, translate, summari[sz]e,
  文[档檔章件], [邮郵]件, 如下, 下面, [这這]段, 原文, [说說], 以下, 記事, ドキュメント, 문서, 아래, 다음`);
const INTRODUCES_RULES = /remember|rules|conventions|记住|記住|规则|規則|ルール|규칙/i;
const LONGEST_HANDOVER = 120;

/** A one-line code block in the middle of a sentence, or a sentence that an editor wrapped. */
const INLINE_FENCE = /(?<=\w)\n```\w{0,12}\n[^\n`]{1,200}\n```\n(?=[a-z])/g;
const HARD_WRAP = /\n(?=[a-z])(?<=^[A-Za-z].{64,100}[\w,]\n)/gm;

export interface OwnLine {
  text: string;
  /** An item of a list that was introduced as rules, or as things to remember. */
  isListedRule: boolean;
}

function splitLines(text: string): string[] {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(INLINE_FENCE, (block) => block.replaceAll("\n", " "))
    .replace(HARD_WRAP, " ")
    .split("\n");
}

/** Whether a line announces that pasted text follows, and how far that runs. */
function findPasteExtent(line: string): "paragraph" | "rest" | undefined {
  if (HEADING.test(line)) return "rest";
  const { language, folded } = detectLanguage(line.slice(0, LONGEST_HANDOVER));
  if (line.length < LONGEST_HANDOVER && language.handover.test(folded) && !language.rule.test(folded)) return "rest";
  if (!/[:：]$/.test(line)) return undefined;
  if (INTRODUCES_RULES.test(line) && !/readme|says|their|from/i.test(line)) return undefined;
  if (PRINTOUT.test(line)) return "paragraph";
  return INTRODUCES_DOCUMENT.test(line) ? "rest" : undefined;
}

/** The lines a human typed, without code, logs, block quotes and pasted documents. */
export function findOwnLines(text: string): OwnLine[] {
  const own: OwnLine[] = [];
  let isInRuleList = false;
  let closing: string | undefined;
  let paste: "paragraph" | "rest" | undefined;
  let hasPasteBegun = false;
  for (const raw of splitLines(text)) {
    const line = raw.trim();
    if (closing) {
      if (line.includes(closing)) closing = undefined;
      continue;
    }
    const tag = OPENING_TAG.exec(line)?.[1];
    const end = tag ? `</${tag}>` : FENCE.test(line) ? /^(?:`+|~+)/.exec(line)?.[0] : undefined;
    if (end) {
      if (!line.includes(end, end.length)) closing = end;
      // A paste that is fenced ends with its fence.
      if (!hasPasteBegun) paste = undefined;
    } else if (line === "") {
      if (paste === "paragraph" && hasPasteBegun) [paste, hasPasteBegun] = [undefined, false];
    } else if (paste) {
      hasPasteBegun = true;
    } else {
      paste = findPasteExtent(line);
      const isIndented = /^(?: {4}|\t)/.test(raw) && !BULLET.test(line);
      if (!BULLET.test(line)) isInRuleList = /[:：]$/.test(line) && INTRODUCES_RULES.test(line);
      const isListedRule = isInRuleList && BULLET.test(line);
      if (!isIndented && !MACHINE_LINE.test(line)) own.push({ text: line.replace(BULLET, ""), isListedRule });
      if (line.endsWith("```") && line.split("```").length === 2) closing = "```";
    }
  }
  return own;
}
