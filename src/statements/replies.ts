import { findCue, splitSentences } from "./clauses.js";
import { detectLanguage } from "./languages/index.js";
import { findOwnLines } from "./own-words.js";
import { findPassages } from "./passages.js";
import { countWords, isTechnical, SIGNALS, type Signal } from "./signals.js";

/** The assistant's words, which the human's reply made the human's own. */
export interface Endorsed {
  text: string;
  signal: Signal;
}

const LONGEST_REPLY = 12;
const LONGEST_OFFER = 600;
const SHORTEST_LESSON = 10;
const ORDINALS = [/\bfirst\b|第一|前者|[1一]つ目|첫 ?번째|전자/i, /\bsecond\b|第二|后者|後者|[2二]つ目|두 ?번째|후자/i];
/** "Two options for search: tune Postgres, or add Solr." */
const OFFER = /^(?<topic>[^:：]{4,80})[:：] ?(?<options>[^:：.。?？]{4,300})[.。?？]?$/;
const OR = /,? or |[，,]?(?:或者|还是)|、?(?:または|それとも)|,? (?:또는|아니면) /;
const COUNT = /^(?:(?:there are|i see|we have) )?two (?:options|ways|choices) ?|有?两[个种](?:方案|选择|办法)/i;

function findChosenOption(offer: string, reply: string): string | undefined {
  const { topic, options } = OFFER.exec(offer)?.groups ?? {};
  const choices = options?.split(OR) ?? [];
  const chosen = choices.filter((_, at) => ORDINALS[at]?.test(reply));
  const subject = topic?.replace(COUNT, "").trim();
  return subject && choices.length === 2 && chosen.length === 1 ? `${subject}: ${chosen[0]?.trim()}` : undefined;
}

/** A cause in the system, told in full. A slip in today's code teaches nothing. */
function findStatedCause(offer: string): string | undefined {
  const lessons = findPassages(offer).filter(
    ({ signal, view, language }) =>
      signal === SIGNALS.lesson &&
      countWords(view) >= SHORTEST_LESSON &&
      isTechnical(view) &&
      language.system.test(view) &&
      ![language.individual, language.deictic, language.slip].some((cue) => cue.test(view)),
  );
  return lessons.length === 1 ? offer.slice(lessons[0]?.start, lessons[0]?.end) : undefined;
}

/** What a short reply takes over from the assistant's turn: an option chosen for good, or a fix that worked. */
export function findEndorsed(assistantText: string, reply: string): Endorsed | undefined {
  if (assistantText.length > LONGEST_OFFER || countWords(reply) > LONGEST_REPLY || /[?？]/.test(reply))
    return undefined;
  const { language, folded } = detectLanguage(reply);
  const [isLasting, isConfirmed] = [language.lasting.test(folded), language.confirmation.test(folded)];
  if (!(isLasting || isConfirmed) || language.refusal.test(folded)) return undefined;
  const sentences = splitSentences(reply);
  if (findCue(sentences, "temporary") || findCue(sentences, "unsure")) return undefined;
  const offer = findOwnLines(assistantText)
    .map(({ text }) => text)
    .join(" ");
  const text = isLasting ? findChosenOption(offer, reply) : findStatedCause(offer);
  return text === undefined ? undefined : { text, signal: isLasting ? SIGNALS.decision : SIGNALS.lesson };
}
