import type { Turn } from "../store/private/evidence.js";
import { splitSentences } from "../text/sentences.js";
import { findCue, hasCue, isAboutLife, isPersonal, NAMED_PERSON, namesWork } from "./cues.js";

/** Something that the user laid down in so many words. */
export interface Statement {
  /** Stands alone as a memory's summary. */
  text: string;
  type: "principle" | "decision" | "preference" | "fact";
  /** Personal whenever there is doubt, and core for a rule that names no part of the project. */
  layer: "core" | "learnings" | "personal";
  /** The user's exact words. */
  quote: string;
}

const BULLET = /^(?:[-*•]|\d{1,2}[.)]) +/;
const ENCLOSED =
  /^[ \t]*(?:(`{3,}|~{3,})[\s\S]*?(?:\1|(?![\s\S]))|<([a-z][\w-]*)(?: [^>\n]*)?>[\s\S]*?(?:<\/\2>|(?![\s\S])))/gim;
/** Code, a quotation, or a line of a log. */
const MACHINE_LINE =
  /^(?: {4}|\t)(?!\s*[-*])|^\s*(?:[>$|{}<+@[]|\/[/*]|\d+[-:/]\d\d|[\w.]*(?:error|exception|warning|hint):|\p{Cc}\[)|(?:[{}]|\);)$/iu;
const ANNOUNCES_RULES = /(?:remember|rules|conventions|记住|記住|规则|規則|ルール|규칙).{0,30}[:：]$/i;
/** A heading, or a line that hands something over. What follows is to be read, not obeyed. */
const STARTS_PASTE =
  /^#{1,6} |[:：]$|^(?:(?:can|could) you )?(?:please )?(?:summari[sz]e|translate|proofread|here(?:'s| is))\b/i;
const QUOTED = /`[^`]*`|"[^"]*"|“[^“”]*”|「[^「」]*」|(?<!\w)'[^']*'(?!\w)/g;
const NEW_THOUGHT = /,? (?:and )?(?:btw|by the way),? |,? (?:and|but) (?=from now on|going forward|remember)/i;
const CLOSING_QUESTION = /(?:^|[,，;；、])[^,，;；、]*[?？]$/;
/** In words. A longer turn is mostly a paste or a specification, with the user's own words at either end. */
const LONGEST_TYPED_TURN = 150;
const [FEWEST_WORDS, MOST_WORDS] = [3, 60];

/** The lines that a human typed, without code, logs, block quotes and pasted documents. */
export function findOwnLines(text: string): Array<{ text: string; isListedRule: boolean }> {
  const own: Array<{ text: string; isListedRule: boolean }> = [];
  const plain = text
    .normalize()
    .replace(/\r\n?/g, "\n")
    .replace(/^\ufeff/, "")
    .replace(/[\0\u00a0\u202f]/g, " ");
  let isInRuleList = false;
  for (const raw of plain.replace(ENCLOSED, "\0").split(/\n+/)) {
    const line = raw.trim();
    const last = own.at(-1)?.text ?? "";
    // A paste that is fenced ends with its fence.
    if (line.startsWith("\0")) own.push({ text: "", isListedRule: false });
    else if (STARTS_PASTE.test(last) && !isInRuleList) break;
    else if (line !== "" && !MACHINE_LINE.test(raw)) {
      if (!BULLET.test(line)) isInRuleList = ANNOUNCES_RULES.test(line) && !/readme|says|their/i.test(line);
      own.push({ text: line.replace(BULLET, ""), isListedRule: isInRuleList && BULLET.test(line) });
    }
  }
  return own.filter((line) => line.text !== "" && !line.text.startsWith("#"));
}

/** What the user asked to have remembered, laid down as a rule, reported as decided or said to prefer. */
export function extractStatements({ role, text }: Pick<Turn, "role" | "text">): Statement[] {
  const lines = role === "user" ? findOwnLines(text) : [];
  const isLong = countWords(lines.map((line) => line.text).join(" ")) > LONGEST_TYPED_TURN;
  const found = lines
    // Bold text and tables come from an agent or a document.
    .filter((line, at) => !/\*\*|\s\|\s/.test(line.text) && (!isLong || at === 0 || at === lines.length - 1))
    .flatMap(({ text: line, isListedRule }) =>
      splitSentences(line)
        .flatMap((sentence) => sentence.split(NEW_THOUGHT))
        .flatMap((sentence) => readStatement(sentence, isListedRule, text) ?? []),
    );
  return [...new Map(found.map((statement) => [statement.text, statement])).values()];
}

function readStatement(sentence: string, isListedRule: boolean, turn: string): Statement | undefined {
  if (countWords(sentence) > MOST_WORDS || /[:：]$|\bright\?$/.test(sentence)) return undefined;
  const quote = without("leadIn", sentence.replace(CLOSING_QUESTION, ""));
  const words = without("remember", quote).replace(/[\s,，、.。!！]+$/, "");
  const view = words.replace(QUOTED, "x");
  if (countWords(view) < FEWEST_WORDS || hasCue("doubt", view)) return undefined;
  const cue = (["preference", "decision", "rule"] as const).find((name) => hasCue(name, view));
  if (cue === undefined && !isListedRule && !hasCue("remember", quote)) return undefined;

  // No list holds every private matter, so what speaks of a person, or stands beside a private matter, stays private.
  const isOfPerson = hasCue("person", view) || (!cue && NAMED_PERSON.test(view) && !namesWork(words));
  const isOwn = isOfPerson || isPersonal(words) || (!namesWork(words) && isPersonal(turn) && !cue);
  const isGeneral = cue === "rule" && !hasCue("place", view) && !/\w[/_]/.test(words);
  const summary = words.replace(/^(?:always|never|we|our|the|do|don't|use|from|in|when|i|my)\b/, capitalise);
  return {
    text: summary + (/[\u3040-\u9fff]/.test(summary) ? "。" : "."),
    type: cue === "rule" ? "principle" : (cue ?? "fact"),
    layer: isOwn ? "personal" : isGeneral ? "core" : "learnings",
    quote: quote.replace(/[.。!！]+$/, ""),
  };
}

function without(cue: "leadIn" | "remember", text: string): string {
  const match = findCue(cue, text);
  if (!match) return text;
  const rest = match.index === 0 ? text.slice(match[0].length) : text.slice(0, match.index);
  return without(cue, rest.replace(/^[\s,，、:：]+/, ""));
}

function capitalise(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** A length that is comparable between scripts: roughly, English words. */
function countWords(text: string): number {
  return (text.match(/[\u3040-\ud7af]/g)?.length ?? 0) / 2 + (text.match(/[\w'./-]+/g)?.length ?? 0);
}

/**
 * The exchanges that are plainly work: the agent used a tool, or the user named code or its trade. One that shows
 * nothing goes with the one before it, unless it speaks of a person. One that touches on private life never counts.
 */
export function keepWork(turns: readonly Turn[]): Turn[] {
  const exchanges: Turn[][] = [];
  for (const turn of turns) if (turn.role === "user" || !exchanges.at(-1)?.push(turn)) exchanges.push([turn]);
  let [isAtWork, chats] = [false, 0];
  const kept = exchanges.filter((exchange) => {
    const said = exchange[0]?.role === "user" ? exchange[0].text : "";
    const isWork = namesWork(said) || exchange.some(({ role }) => role === "tool");
    const isChat = isAboutLife(said) || (!isWork && (hasCue("person", said) || isAboutLife(exchange[1]?.text ?? "")));
    chats += Number(isChat);
    isAtWork = !isChat && (isWork || isAtWork);
    return isAtWork;
  });
  // A long chat is bound to hit on a word of the trade now and then.
  return chats > kept.length && !turns.some(({ role }) => role === "tool") ? [] : kept.flat();
}
