import { isPersonal } from "../../distill/rules/index.js";
import { type Language, matchText } from "../../distill/rules/language.js";
import { detectLanguage } from "../../distill/rules/languages/index.js";
import { isAboutWork } from "../../distill/rules/signals.js";

/** A request that is put in the first person. */
const OWN_REQUEST = matchText(`
  ^(?:please )?(?:help|show|give|tell|walk) me\\b, ^i(?: need| want|'d like) (?!to\\b), ^i (?:need|want) you to,
  ^i (?:can't|cannot) (?!wait|believe|imagine|stand), [帮幫给給]我, 我(?:想|要|需要)(?:加|改|做|写|寫|把|让|讓|实现|實現),
  (?:て|で)(?:ください|ほしい), (?:줘|주세요)`);

/** The sentences of a turn that may be served to any agent. */
export function withoutPersonal(sentences: readonly string[]): string[] {
  // Sentences beside one about private life often go on about it.
  if (sentences.some((sentence) => hasCue(sentence, "privateLife"))) return [];
  return sentences.filter((sentence) => !isPersonal(sentence));
}

/** In doubt it is personal: once the human tells of a person, only what is plainly about the work stays. */
export function withoutDoubtful(sentences: readonly string[]): readonly string[] {
  const isDoubtful = (sentence: string): boolean =>
    !/[?？]$/.test(sentence) && hasCue(sentence, "individual") && !isWorkTalk(sentence);
  return sentences.some(isDoubtful) ? sentences.filter(isWorkTalk) : sentences;
}

function hasCue(sentence: string, cue: keyof Language): boolean {
  const { language, folded } = detectLanguage(sentence);
  return language[cue].test(folded);
}

function isWorkTalk(sentence: string): boolean {
  const { language, folded } = detectLanguage(sentence);
  const cues = [language.task, language.inquiry, language.screen, OWN_REQUEST];
  return isAboutWork(folded, language) || cues.some((cue) => cue.test(folded));
}
