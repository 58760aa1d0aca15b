import { toTitle } from "../../../text/headline.js";
import { shorten } from "../../../text/lines.js";
import { clip, widthOf } from "./wording.js";

const CONTEXT_WIDTH = 48;
const LONGEST_TITLE = 100;

const DEPENDENT = anyOf(
  /(?:(?:good|bad|correct|incorrect|wrong|usage|code) )?examples?(?: \d+| usage)?/,
  /good|bad|correct|incorrect|wrong|before|after|do|don['’]t|why|reasons?|rationale|notes?|output|result|exceptions?/,
  /(?:正确|错误|良い|悪い|使用|좋은 |나쁜 )?(?:示例|例子?|예시?|예제)|理由|原因|注意|说明|補足|例外|이유|참고|주의|OK|NG/,
);
const VAGUE = anyOf(
  /overview|introduction|intro|summary|about|background|context|purpose|details|description|usage|misc|miscellaneous/,
  /conclusion|general (?:rules|guidelines)|others?|general|basics|tips|important|(?:important|additional|other|general) notes|rules|guidelines|instructions/,
  /概述|概要|概览|简介|介绍|其他|その他|はじめに|注意事项|注意事項|개요|소개|기타/,
);
const AGENT_WORD =
  /agents?|claude(?: code)?|gemini|(?:github )?copilot|cursor(?:rules)?|cline(?:rules)?|windsurf(?:rules)?|ai/;
const FILE_WORD =
  /readme|memory|index|local|project|repository|development|guide(?:lines)?|instructions|rules|context|for/;
const ABOUT_THE_FILE = new RegExp(`^(?:(?:${AGENT_WORD.source}|${FILE_WORD.source}|mdc?)(?:[ .]+|$))+$`, "i");
const GUIDE_PREFIX = /^(?:\S+ ){0,3}(?:instructions|guidelines|guide|rules|notes) (?:for|to) (?:the )?/i;
const GUIDE_SUFFIX =
  /(?: [&:–—-])?(?: (?:project|development|developer|agents?|AI|contributor))+ (?:guide(?:lines)?|instructions|context)$| ?(?:项目)?开发指南$| ?開発ガイド$| ?개발 가이드$/i;
const FILE_NAME_AFFIX = /^[A-Z]+\.md *[-–—:|] *| *[-–—:|] *[A-Z]+\.md$/;

function anyOf(...parts: RegExp[]): RegExp {
  return new RegExp(`^(?:${parts.map((part) => part.source).join("|")})$`, "i");
}

/** Whether a heading turns what stands under it into a prohibition. */
export function forbids(label: string): boolean {
  return /^\P{L}*(?:don['’]?ts?|do not|never|avoid|forbidden|不要|禁止(?:事[项項])?|避免|やってはいけないこと|금지(?: ?사항)?)$/iu.test(
    label,
  );
}

/** Whether a heading only makes sense after what comes before it. */
export function isDependent(label: string): boolean {
  return DEPENDENT.test(label);
}

/** Whether a heading such as "Exception: local files" qualifies what comes before it, which misleads without it. */
export function isQualifier(label: string): boolean {
  return DEPENDENT.test(label.replace(/ ?\d* ?[:：].*/, ""));
}

/** Whether all that the title leaves out of a heading is a name such as "AGENTS.md". */
export function namesTheFile(label: string, title: string): boolean {
  return (
    ABOUT_THE_FILE.test(label) || (FILE_NAME_AFFIX.test(label) && title.includes(label.replace(FILE_NAME_AFFIX, "")))
  );
}

function isVague(label: string): boolean {
  return label === "" || isDependent(label) || VAGUE.test(label) || ABOUT_THE_FILE.test(label);
}

/** `labels` go from the outermost heading to the section's own subject. `opening` is how its text starts. */
export function composeTitle(labels: string[], opening: string, fileName: string): string {
  const named = labels
    .map((label) => label.replace(FILE_NAME_AFFIX, ""))
    .filter((label) => label !== "" && !ABOUT_THE_FILE.test(label));
  const own = named.at(-1) ?? "";
  const above = named.slice(0, -1).findLast((label) => !isVague(label));
  const context = above && toContext(above);
  if (isVague(own)) {
    const subject = context ?? nameSubject(fileName);
    const parts = subject && own ? [subject, own] : [own, toTitle(opening) || subject];
    return shorten(parts.filter(Boolean).join(": ") || fileName || "Untitled", LONGEST_TITLE);
  }
  if (!context || own.toLowerCase().includes(context.toLowerCase())) return shorten(own, LONGEST_TITLE);
  return shorten(`${context}: ${own}`, LONGEST_TITLE);
}

/** A heading as the titles below it carry it: "Agent instructions for Acme" is about Acme. */
function toContext(label: string): string {
  const subject = label.replace(GUIDE_PREFIX, "").replace(GUIDE_SUFFIX, "");
  if (isVague(subject)) return clip(label, CONTEXT_WIDTH);
  const [head = subject] =
    widthOf(subject) > CONTEXT_WIDTH * 0.7 ? subject.split(/[:：（] ?| [-–—] | \((?=.*\)$)/) : [];
  return clip(isVague(head) ? subject : head, CONTEXT_WIDTH);
}

/** `rules/02-api-style.mdc` is about "Api style"; `AGENTS.md` is about nothing. */
function nameSubject(fileName: string): string {
  const stem = (fileName.split(/[/\\]/).at(-1) ?? "").replace(/(?<=.)\..*$|^\./g, "").replace(/^\d{1,3}[-_]/, "");
  const words = /^\d/.test(stem) ? stem : stem.replace(/[-_]+|(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
  return isVague(words) ? "" : words.charAt(0).toUpperCase() + words.slice(1);
}
