import { withoutChat } from "../../../language/statements/chat.js";
import { isFiller } from "../../../language/statements/filler.js";
import { extractStatements, isPersonal } from "../../../language/statements/index.js";
import { findOwnLines } from "../../../language/statements/own-words.js";
import { isPlainlyWork, withoutDoubtful, withoutPersonal } from "../../../language/statements/work-or-life.js";
import type { Turn } from "../../../store/turn.js";
import { oneLine, shorten } from "../../../text/lines.js";

/** What some turns come to. Every text is one short line that is safe after a label in Markdown. */
export interface Digest {
  asked: string[];
  stated: string[];
  /** The assistant's closing words; empty when it had none. */
  outcome: string;
  /** The last request, when no reply followed it. */
  unanswered: string;
}

interface Reply {
  text: string;
  followsPersonal: boolean;
}

const LINE_LENGTH = 200;
/** People and agents put the point first, and what follows at length is mostly pasted. */
const READ_LENGTH = 4000;
const LEAST_CONFIDENCE = 0.5;
const SENTENCE_BREAK = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.) +|(?<=[。！？])/;
const CJK = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/u;
const OFFER = /^(?:let me know|anything else|is there anything|feel free)/i;

/** The requests, rules and outcome of some turns, without what is personal. */
export function digestTurns(turns: readonly Turn[]): Digest {
  const asked = new Set<string>();
  const stated = new Set<string>();
  let replies: Reply[] = [];
  let unanswered = "";
  let followsPersonal = false;
  for (const turn of withoutChat(turns)) {
    const text = turn.text.slice(0, READ_LENGTH).normalize();
    if (turn.role === "assistant") {
      unanswered = "";
      replies = [...replies.slice(-4), { text, followsPersonal }];
    } else if (turn.role === "user") {
      const { request, rules, hasPersonal } = readHuman({ ...turn, text });
      for (const rule of rules) stated.add(rule);
      if (request) asked.add(request);
      unanswered = request || unanswered;
      followsPersonal = hasPersonal || (followsPersonal && !request);
    }
  }
  const outcome = replies.reduceRight((found, reply) => found || readReply(reply), "");
  return { asked: [...asked], stated: [...stated], outcome, unanswered };
}

function readHuman(turn: Turn): { request: string; rules: string[]; hasPersonal: boolean } {
  const statements = extractStatements([turn]);
  const sentences = findSentences(turn.text);
  const noted = statements.filter(({ audience, confidence }) => audience !== "team" || confidence >= LEAST_CONFIDENCE);
  const isNoted = (sentence: string): boolean => noted.some(({ quote }) => overlaps(sentence, quote));
  // A quote may leave out the words that make it personal, such as "just for me".
  const personal = sentences.filter(isPersonal);
  const rules = noted.filter(
    ({ audience, quote }) => audience === "team" && !personal.some((sentence) => overlaps(sentence, quote)),
  );
  const impersonal = withoutDoubtful(sentences);
  return {
    request: joinSentences(impersonal.filter((sentence) => !isNoted(sentence))),
    rules: rules.map(({ text }) => toNoteLine(text)),
    hasPersonal: impersonal.length < sentences.length || statements.some(({ audience }) => audience !== "team"),
  };
}

function overlaps(sentence: string, quote: string): boolean {
  return quote !== "" && (sentence.includes(oneLine(quote)) || oneLine(quote).includes(sentence));
}

function readReply({ text, followsPersonal }: Reply): string {
  const sentences = findSentences(text.replace(/^#{1,6} .*/gm, "").replaceAll("**", ""));
  // A reply tends to repeat what it was told.
  const told = withoutPersonal(sentences).filter((sentence) => !followsPersonal || isPlainlyWork(sentence));
  return joinSentences(told.filter((sentence) => !OFFER.test(sentence)));
}

/** The sentences that say something: no code, pasted text, greeting or "go on". */
function findSentences(text: string): string[] {
  return findOwnLines(text)
    .flatMap((line) => oneLine(line.text).split(SENTENCE_BREAK))
    .map((sentence) => sentence.trim())
    .filter((sentence) => !isFiller(sentence));
}

/** As many of the opening sentences as fit a line. */
function joinSentences(sentences: readonly string[]): string {
  let line = "";
  for (const sentence of sentences) {
    const gap = line === "" || /[。！？：]$/.test(line) ? "" : /[.!?:;,]$/.test(line) ? " " : "; ";
    const longer = line + gap + sentence;
    if (line.length > LINE_LENGTH / 4 && longer.length > lineLength(longer)) break;
    line = longer;
  }
  return toNoteLine(line);
}

function lineLength(text: string): number {
  return CJK.test(text) ? LINE_LENGTH * 0.6 : LINE_LENGTH;
}

/** One short line that opens no link or HTML tag. Code marks stay, since agents read the notes unrendered. */
export function toNoteLine(text: string): string {
  return shorten(oneLine(text).replace(/[\p{Cc}\p{Cf}\p{Cs}]/gu, ""), lineLength(text))
    .replace(/\[(?=\[)|\](?=[([:])/g, "$& ")
    .replace(/<(?=[a-z/!?])/gi, "< ");
}
