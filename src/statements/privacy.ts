import type { Language } from "./language.js";
import { detectLanguage } from "./languages/index.js";
import type { Passage } from "./passages.js";
import { isAboutWork, SIGNALS, type Signal } from "./signals.js";

const NAMED_PERSON = /\b[A-Z][a-z]{1,20}(?:'s| (?:is|has|was|got|had))\b/;
const IDENTIFIER = /[a-z]_[a-z]/i;

/** "Sick leave" is a private matter, except as a word of the product: "sick leave accrues in the payroll job". */
export function isPrivate(text: string, language: Language): boolean {
  if (language.privateLife.test(text)) return true;
  if (!language.lifeTopic.test(text)) return false;
  const isOfProduct = language.product.test(text) || IDENTIFIER.test(text);
  return !isOfProduct || language.individual.test(text) || NAMED_PERSON.test(text);
}

/** Tests every sentence in its own language, quoted words included. */
export function hasSentence(text: string, test: (sentence: string, language: Language) => boolean): boolean {
  return text.split(/[\n。！？]|[.!?](?:\s|$)/).some((sentence) => {
    const { language, folded } = detectLanguage(sentence);
    return test(folded, language);
  });
}

/** Beside something private, only an explicit, impersonal statement about the work may go to the team. */
export function isSafeBesidePrivate({ language, view }: Passage, signal: Signal): boolean {
  const isExplicit = [SIGNALS.rule, SIGNALS.convention, SIGNALS.decision].includes(signal);
  const isOfWork = isAboutWork(view, language) || language.craft.test(view);
  return isExplicit && isOfWork && ![language.individual, language.continuation].some((cue) => cue.test(view));
}

/** No list holds every private matter, so a passage is in doubt if it speaks of a person, or of nothing in the work. */
export function isInDoubt({ language, view, isImperative }: Passage, signal: Signal): boolean {
  const isOfWork = isAboutWork(view, language) || language.craft.test(view);
  if (language.individual.test(view.replace(new RegExp(language.workingSelf, "gi"), ""))) {
    return !(isOfWork && signal === SIGNALS.lesson);
  }
  if (isOfWork || language.team.test(view)) return false;
  if (language.individual.test(view) || language.whereabouts.test(view)) return true;
  const isCommand = isImperative || view.search(language.rule) === 0;
  return !isCommand && signal !== SIGNALS.lesson && !language.fact.test(view);
}
