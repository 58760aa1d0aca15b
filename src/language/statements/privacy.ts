import { detectLanguage } from "../packs/index.js";
import type { Language } from "../packs/language.js";
import { isAboutWork, normalize } from "./words.js";

const NAMED_PERSON = /\b[A-Z][a-z]{1,20}(?:'s| (?:is|has|was|got|had))\b/;
const IDENTIFIER = /[a-z]_[a-z]/i;

/** "Salary" is a private matter beside a person, and a word of the product in a rule or beside a part of the project. */
export function isPrivate(text: string, language: Language): boolean {
  if (language.privateLife.test(text)) return true;
  if (!language.lifeTopic.test(text)) return false;
  if (speaksOfIndividual(text, language)) return true;
  if (language.product.test(text) || IDENTIFIER.test(text)) return false;
  const rest = text.replace(language.lifeTopic, "");
  const isOfWork = [language.system, language.craft, language.rule, language.duty].some((cue) => cue.test(rest));
  return NAMED_PERSON.test(rest) || !isOfWork;
}

function speaksOfIndividual(text: string, language: Language): boolean {
  return language.individual.test(text.replace(new RegExp(language.workingSelf, "gi"), ""));
}

/** Tests every sentence in its own language, quoted words included. */
export function hasSentence(text: string, test: (sentence: string, language: Language) => boolean): boolean {
  return text.split(/[\n。！？]|[.!?](?:\s|$)/).some((sentence) => {
    const { language, folded } = detectLanguage(sentence);
    return test(folded, language);
  });
}

/** Whether a text is about somebody's private life or own taste, and so not for the team. */
export function isPersonal(text: string): boolean {
  return hasSentence(
    normalize(text),
    (sentence, language) => isPrivate(sentence, language) || language.taste.test(sentence),
  );
}

/** No list holds every private matter, so a statement that speaks of a person stays with its author. */
export function isInDoubt(view: string, language: Language, isBesidePrivate: boolean): boolean {
  if (speaksOfIndividual(view, language)) return true;
  const isOfWork = isAboutWork(view, language) || language.craft.test(view);
  return !isOfWork && (isBesidePrivate || NAMED_PERSON.test(view));
}
