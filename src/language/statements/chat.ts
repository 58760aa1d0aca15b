import type { Turn } from "../../store/turn.js";
import { matchText } from "../packs/language.js";
import { isPersonal } from "./index.js";
import { findOwnLines } from "./own-words.js";
import { isAboutLife, isDoubtful, isPlainlyWork } from "./work-or-life.js";

/** Exchanges of chat for each one of work. */
const MOSTLY_CHAT = 3;
const READ_LENGTH = 2000;
const SENTENCE_BREAK = /(?<=[.!?]) +|(?<=[。！？])/;

/** How an assistant answers news of somebody's life, whatever words the news came in. */
const FELLOW_FEELING = matchText(`
  \\bsorry (?:to hear|for your|you'?re|you are), \\bcongrat, \\b(?:happy|proud) (?:for|of) you, \\btake care\\b,
  \\bsounds? (?:really |so )?(?:hard|tough|stressful|exhausting|painful|lovely|wonderful|fun), \\bfeel better,
  [恭祝][喜贺賀你], 很[遗遺]憾[听聽], 保重, 注意休息, 早日康[复復], おめでとう, お大事に, お気の毒, 축하, 힘드[시셨], 쾌유`);

type Subject = "work" | "chat" | undefined;

/**
 * The turns without the stretches of conversation that are not about the work. Most of a chat has no telling word,
 * so an exchange that shows neither goes with the one before it, and a chat lasts until the work plainly resumes.
 */
export function withoutChat(turns: readonly Turn[]): Turn[] {
  const exchanges = toExchanges(turns);
  const subjects = exchanges.map(subjectOf);
  const total = (wanted: Subject): number => subjects.filter((found) => found === wanted).length;
  // A long chat is bound to hit on a word of the trade now and then.
  if (total("chat") > MOSTLY_CHAT * total("work") && !turns.some(({ role }) => role === "tool")) return [];
  let subject = subjects.find(Boolean);
  return exchanges.flatMap((exchange, at) => {
    subject = subjects[at] ?? subject;
    return subject === "chat" ? [] : exchange;
  });
}

/** For turns that are quoted whole: an exchange with a personal word in it goes, even if it is about the work too. */
export function withoutPersonalExchanges(turns: readonly Turn[]): Turn[] {
  const isOwn = ({ role, text }: Turn): boolean => role === "user" && speaksOfOwnLife(text);
  return toExchanges(withoutChat(turns)).flatMap((exchange) => (exchange.some(isOwn) ? [] : exchange));
}

export function speaksOfOwnLife(text: string): boolean {
  return isPersonal(text) || sentencesOf({ text }).some(isAboutLife);
}

/** Each of the human's turns, with what follows it. */
function toExchanges(turns: readonly Turn[]): Turn[][] {
  const exchanges: Turn[][] = [];
  for (const turn of turns) if (turn.role === "user" || !exchanges.at(-1)?.push(turn)) exchanges.push([turn]);
  return exchanges;
}

function subjectOf(exchange: readonly Turn[]): Subject {
  const said = exchange.flatMap((turn) => (turn.role === "user" ? sentencesOf(turn) : []));
  if (said.some(isPlainlyWork)) return "work";
  const replies = exchange.filter(({ role }) => role === "assistant");
  const isConsoled = replies.some(({ text }) => FELLOW_FEELING.test(text.slice(0, READ_LENGTH).replaceAll("’", "'")));
  if (isConsoled || said.some(isAboutLife)) return "chat";
  if (exchange.some(({ role }) => role === "tool")) return "work";
  return said.some(isDoubtful) ? "chat" : undefined;
}

function sentencesOf({ text }: Pick<Turn, "text">): string[] {
  return findOwnLines(text.slice(0, READ_LENGTH).normalize()).flatMap((line) => line.text.split(SENTENCE_BREAK));
}
