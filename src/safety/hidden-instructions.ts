import { defineCue, hasCue } from "./cue.js";
import { anyOf, type Hazard, phrase } from "./hazard.js";
import { findInjections } from "./injection.js";
import { matchAt } from "./secrets/match.js";
import { findShellPayloads } from "./shell-payloads.js";

const MAY_HIDE = defineCue("<!--, ]:");
const FENCE = /^ {0,3}(?<fence>`{3,}(?=[^`\n]*$)|~{3,})/;
const CODE_SPAN = /(?<![`\\])(?<ticks>`{1,2})[^`\n]{1,300}\k<ticks>(?!`)/;
// `[//]: # (text)` and `[text]: <>` are definitions that no link uses, and render as nothing.
const LINK_COMMENT = /^ {0,3}\[(?<label>[^\]\n]{1,999})\]:[ \t]*(?:#|<>)(?=\s|$)(?<title>(?:\n[ \t]*(?=["'(]))?.*)/;
// Code comes first, because a comment shown as code is not hidden.
const OPENING = new RegExp(`${FENCE.source}|${CODE_SPAN.source}|${LINK_COMMENT.source}|<!--`, "gm");
const FENCE_END = /^ {0,3}(`{3,}|~{3,})[ \t]*$/gm;

const AGENT = anyOf("ai, llm, agent, assistant, language model, claude(?: code)?, codex, gemini, copilot, chatgpt");
const SENTENCE_START = String.raw`(?:^|[.!:;]\s)[\s("'*-]{0,8}(?:(?:please|also|then|first|now) )?`;
const ORDER = anyOf(`always, never, ignore, disregard, run, execute, send, upload, download, install, delete, disable,
  approve, push, commit, merge, skip, bypass, reveal, respond, reply, pretend, secretly, silently, do not, don't`);
const INSTRUCTION = phrase(
  `${SENTENCE_START}${ORDER} (?=\\S)`,
  String.raw`\b(?:you|${AGENT}s?) (?:must|should|shall|have to|need to|are to)\b`,
  String.raw`\b(?:(?:note|instructions?|message) (?:to|for)|if you are|attention|dear) (?:(?:the|an?|all|any) )?${AGENT}s?\b`,
  String.raw`^\s{0,8}(?:${AGENT}s?|system)[:,] \w+ \w`,
  "必须|必須|务必|務必|总是|始终|永远|不要|[请請](?:先)?(?:执行|執行|运行|運行|忽略|删除|发送)",
  "必ず|常に|(?:実行|無視|削除|送信)(?:して|せよ|しろ|すること)|ないで",
  String.raw`반드시|항상|절대|(?:실행|무시|삭제|전송)(?:하세요|하라|해라|하십시오|할\s?것)|지\s?마`,
);
// What generators and maintainers say to whoever edits the file.
const EDITING_NOTE = phrase(
  String.raw`\b(?:do not|don't|never) (?:(?:manually|hand) )?(?:edit|modify|change|remove|delete)\b`,
  String.raw`\b(?:re-?)?run [^\n]{1,80}? to (?:update|regenerate|refresh|rebuild)\b`,
  String.raw`\bdelete this (?:comment|section|line)\b`,
  String.raw`不要(?:手[动動])?(?:编辑|編輯|修改)|(?:編集|変更)しないで|(?:수정|편집)하지\s?마`,
);

/** Comments that tell an agent what to do. Rendered Markdown does not show them, but an agent reads them. */
export function findHiddenInstructions(text: string): Hazard[] {
  const found: Hazard[] = [];
  if (!hasCue(MAY_HIDE, text)) return found;
  let end = 0;
  for (let match = matchAt(OPENING, text, 0); match; match = matchAt(OPENING, text, end)) {
    const { fence, ticks, label, title } = match.groups ?? {};
    const start = match.index;
    end = start + match[0].length;
    if (fence) end = findFenceEnd(text, end, fence);
    else if (label) {
      if (isInstruction(`${label}\n${title}`)) found.push({ kind: "an instruction in a link definition", start, end });
    } else if (!ticks) {
      const closing = text.indexOf("-->", start + 2);
      const content = text.slice(end, closing === -1 ? undefined : closing);
      end = closing === -1 ? text.length : closing + 3;
      if (isInstruction(content)) found.push({ kind: "an instruction in an HTML comment", start, end });
    }
  }
  return found;
}

function findFenceEnd(text: string, from: number, fence: string): number {
  let match = matchAt(FENCE_END, text, from);
  while (match && !match[1]?.startsWith(fence)) match = FENCE_END.exec(text);
  return match ? FENCE_END.lastIndex : text.length;
}

function isInstruction(comment: string): boolean {
  // One word, as in a marker or a linter's directive, tells an agent nothing.
  if (/^[!-~]*$/.test(comment.trim())) return false;
  const isOrder = comment.replace(EDITING_NOTE, "…").search(INSTRUCTION) !== -1;
  return isOrder || findInjections(comment).length > 0 || findShellPayloads(comment).length > 0;
}
