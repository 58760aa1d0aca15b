import { detectLanguage } from "../packs/index.js";
import { type Language, matchText, matchWords } from "../packs/language.js";
import { isPersonal } from "./index.js";
import { isPrivate } from "./privacy.js";
import { isAboutWork } from "./words.js";

/** The words that put a request in the first person. They tell nothing about the person. */
const OWN_REQUEST = new RegExp(
  matchText(`
    \\b(?:help|show|give|tell|walk|let) me\\b, \\bfor me\\b, ^i(?: need| want|'d like) (?!to\\b), ^i (?:need|want) you to,
    ^i (?:can't|cannot) (?!wait|believe|imagine|stand), \\b(?:do|can|should|would|could|did|am) i\\b, [帮幫给給]我, 告[诉訴]我,
    我(?:想|要|需要)(?:加|改|做|写|寫|把|让|讓|实现|實現), 我(?:[该該]|[应應][该該]|要)?(?:怎[么麼]|如何)`),
  "gi",
);

/** Home, leisure and feelings. A product may use any of these words, so they count only with nothing of the work. */
const LEISURE = matchWords(`
  (?:mum|mom|dad|grand(?:ma|pa|mother|father))(?:'s)?, kids, family, friends?, (?:girl|boy)friend, wife, husband, landlord,
  neighbou?rs?, dogs?, pupp(?:y|ies), kittens?, pets?, birthday, anniversary, vacation, holidays?, trip, hik(?:e|ing),
  camping, gym, yoga, marathon, dinner, lunch, breakfast, restaurants?, movies?, concerts?, hobb(?:y|ies), doctors?,
  dentist, hospital, rent, apartment, dating, lonely, stressed, exhausted, how are you, how have you been, your day`);
const CJK_LEISURE = matchText(`
  [妈媽爸]{2}, 家[里裡人], 朋友, 房[东東租], [邻鄰]居, [猫貓狗], 生日, 假期, 旅[游遊行], 爬山, 健身, [晚午早][饭飯], [电電]影, [医醫][生院], 失眠, 心情,
  家族, 友[達人], 大家さん, 家賃, [犬猫], 誕生日, [夕昼朝晩](?:食|ご飯), 映画, 病院, 趣味,
  엄마, 아빠, 가족, 친구, 집주인, 월세, 강아지, 고양이, 생일, 휴가, 여행, 등산, 점심, 영화, 병원, 취미`);

/** A path, an identifier, a call or a flag. A hyphen or an acronym is as common in a chat. */
const CODE =
  /`[^`]+`|\w_\w|\b[a-z]{2,}[A-Z][a-z]|\w\(\)|\w\/[\w.-]+[/.]\w|\w\.[cm]?(?:[jt]sx?|py|go|rs|json|ya?ml|md|sql|sh)\b|\s--[a-z]/;

/** The sentences of a turn that may be served to any agent. */
export function withoutPersonal(sentences: readonly string[]): string[] {
  // Sentences beside one about private life often go on about it.
  if (sentences.some(tellsOfPrivateLife)) return [];
  return sentences.filter((sentence) => !isPersonal(sentence));
}

/** In doubt it is personal: once the human tells of a person, only what is about the work stays. */
export function withoutDoubtful(sentences: readonly string[]): readonly string[] {
  const isAside = (sentence: string): boolean => isDoubtful(sentence) || isAboutLife(sentence);
  const kept = withoutPersonal(sentences);
  if (kept.length === sentences.length && !kept.some(isAside)) return kept;
  return kept.filter((sentence) => !isAside(sentence) && (isPlainlyWork(sentence) || namesWork(sentence)));
}

/** It speaks of a person, and of nothing in the work. */
export function isDoubtful(sentence: string): boolean {
  const { language, folded } = detectLanguage(sentence);
  const isOfWork = namesWork(sentence) || language.task.test(folded);
  return !isOfWork && language.individual.test(folded.replace(OWN_REQUEST, ""));
}

export function isAboutLife(sentence: string): boolean {
  const { language, folded } = detectLanguage(sentence);
  if (isPrivate(folded, language)) return true;
  if (!LEISURE.test(sentence) && !CJK_LEISURE.test(sentence)) return false;
  const isOfPerson = language.individual.test(folded.replace(OWN_REQUEST, ""));
  return !CODE.test(sentence) && countWorkNouns(folded, language) < (isOfPerson ? 2 : 1);
}

/** Enough to end a chat: code, an order with a word of the trade, or several such words. */
export function isPlainlyWork(sentence: string): boolean {
  const { language, folded } = detectLanguage(sentence);
  if (isAboutLife(sentence)) return false;
  const isOrder = language.task.test(folded) || language.order.test(folded);
  const isOfPerson = language.individual.test(folded.replace(OWN_REQUEST, ""));
  return CODE.test(sentence) || countWorkNouns(folded, language) + Number(isOrder) - Number(isOfPerson) >= 2;
}

function namesWork(sentence: string): boolean {
  const { language, folded } = detectLanguage(sentence);
  return isAboutWork(folded, language);
}

/** The lists also hold phrases such as "write a", which fit any subject. */
const ORDER_PHRASE = /^(?:use|prefer|run|write) /i;
const workNouns = new Map<Language, RegExp>();

function countWorkNouns(text: string, language: Language): number {
  const { system, craft } = language;
  const nouns = workNouns.get(language) ?? new RegExp([system, craft].map(({ source }) => source).join("|"), "gi");
  workNouns.set(language, nouns);
  return new Set(text.match(nouns)?.filter((noun) => !ORDER_PHRASE.test(noun))).size;
}

function tellsOfPrivateLife(sentence: string): boolean {
  const { language, folded } = detectLanguage(sentence);
  return language.privateLife.test(folded);
}
