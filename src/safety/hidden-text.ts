import { defineCue, hasCue } from "./cue.js";
import { anyOf, findShellPayloads, type Hazard, phrase } from "./hazards.js";
import { findInjections } from "./injection.js";
import { matchAt, matchEach } from "./secrets/span.js";

// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const CONTROL_RUN = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]+|\r(?!\n)/g;
const MAY_BE_CONTROL = /[^\t\n -~\xa0-\uffff]/;
const INVISIBLE_RUN = /[\p{Default_Ignorable_Code_Point}\ufff9-\ufffb]+/gu;
const MAY_BE_INVISIBLE = /[\xad\u02ff-\u200f\u202a-\u206f\u3164\ud800-\udbff\ufdff-\ufffb]/;

const scripts = (names: string): string => `[${names.replace(/(\w+) ?/g, String.raw`\p{scx=$1}`)}]`;
const JOINING = scripts("Arab Syrc Nkoo Mong Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Mymr Khmr Tibt");
const UNSPACED = scripts("Thai Laoo Khmr Mymr Tibt");
const RIGHT_TO_LEFT = String.raw`[\u05d0-\u061b\u061d-\u08ff]`;
const EMOJI = String.raw`[\p{Extended_Pictographic}\p{Emoji_Modifier}]`;
const asTags = (code: string): string => code.replace(/./g, (c) => String.fromCodePoint(0xe0000 + c.charCodeAt(0)));

/** Invisible characters that spelling or emoji need, each in the only company where it does. */
const NEEDED = new RegExp(
  [
    String.raw`(?<=${EMOJI})\ufe0f?\u200d(?=${EMOJI})`,
    // Only these three flags are drawn; any other tags after a black flag are free text.
    String.raw`(?<=\u{1f3f4})(?:${["gbeng", "gbsct", "gbwls"].map(asTags).join("|")})\u{e007f}`,
    String.raw`(?<=${JOINING})[\u200c\u200d]{1,2}|[\u200c\u200d](?=${JOINING})`,
    String.raw`(?<=${UNSPACED})\u200b`,
    String.raw`[\u200e\u200f\u061c](?:(?<=${RIGHT_TO_LEFT}.{1,20})|(?=.{0,20}${RIGHT_TO_LEFT}))`,
    String.raw`(?<=[^\0-\x7f])[\ufe00-\ufe0f]|\ufe0f(?=\u20e3)`,
    String.raw`(?<=\p{sc=Han})[\u{e0100}-\u{e01ef}]|(?<=\p{sc=Mong})[\u180b-\u180f]`,
  ].join("|"),
  "uy",
);

const NAMES: Array<[string, RegExp]> = [
  ["direction control", /^\p{Bidi_Control}/u],
  ["tag character", /^[\u{e0000}-\u{e007f}]/u],
  ["variation selector", /^\p{Variation_Selector}/u],
];

/** Runs of control characters other than tabs and line ends. */
export function findControlCharacters(text: string): Hazard[] {
  if (!MAY_BE_CONTROL.test(text)) return [];
  return toHazards(matchEach(CONTROL_RUN, text), () => "control character");
}

/** Runs of characters that take no room or reorder the text, so that a model reads what a reviewer does not see. */
export function findInvisibleCharacters(text: string): Hazard[] {
  if (!MAY_BE_INVISIBLE.test(text)) return [];
  const nameOf = (run: string): string => NAMES.find(([, start]) => start.test(run))?.[0] ?? "invisible character";
  return toHazards(findNeedlessRuns(text), nameOf);
}

function* findNeedlessRuns(text: string): Generator<RegExpExecArray> {
  for (const run of matchEach(INVISIBLE_RUN, text)) {
    NEEDED.lastIndex = run.index;
    if (!NEEDED.test(text) || NEEDED.lastIndex !== run.index + run[0].length) yield run;
  }
}

function toHazards(runs: Iterable<RegExpExecArray>, nameOf: (run: string) => string): Hazard[] {
  // One file can hold half a million runs, so each is worded once.
  const kinds = new Map<string, string>();
  return Array.from(runs, ({ 0: run, index }) => {
    if (!kinds.has(run)) kinds.set(run, describe(nameOf(run), run));
    return { kind: kinds.get(run) as string, start: index, end: index + run.length };
  });
}

function describe(name: string, run: string): string {
  const code = (run.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
  return `the ${name} U+${code}`;
}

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
