import { detectLanguage } from "../../language/packs/index.js";
import { matchText } from "../../language/packs/language.js";
import { splitSentences } from "../../language/statements/clauses.js";
import { guessType, isPersonal, writeSummary } from "../../language/statements/index.js";
import { findOwnLines } from "../../language/statements/own-words.js";
import { findAsserted } from "../../language/statements/passages.js";
import { hasSentence, isPrivate } from "../../language/statements/privacy.js";
import type { Turn } from "../../store/turn.js";
import { oneLine } from "../../text/lines.js";
import type { Kind, Signal } from "./signal.js";

/** People put the point first, and what follows at length is mostly pasted. */
const READ_LENGTH = 4000;
const SENTENCE_BREAK = /(?<=[.!?]) +|(?<=[。！？])/;
const HABIT_TYPES = ["preference", "principle", "procedure"];

/** The speaker has learnt something, or changed. */
const GROWTH = matchText(`
  \\bi(?:'ve| have)? (?:finally|now) (?:understand|understood|get how|get why|know how|grasp|feel confident),
  \\bi(?:'ve| have)? (?:finally |just )?(?:learn(?:ed|t)|mastered|got(?:ten)? (?:better|comfortable|the hang)),
  \\bi(?:'m| am) (?:getting (?:better|comfortable)|no longer (?:afraid|scared)|learning), \\bi used to …\\bnow\\b,
  \\bi\\b…for the first time, \\bi (?:gave|led|shipped|wrote|ran|finished) my first, \\bi (?:got|was) promoted,
  我…(?:[终終][于於]…(?:懂|明白|理解|掌握)|[学學][会會]了|[学學]到了|[开開]始[学學]|第一次…了), 我以前…[现現]在,
  (?:やっと|ようやく)…(?:理解でき|分かっ|わかっ|分かりま|わかりま), (?:書け|読め|話せ|使いこなせ)るようにな, を学(?:んだ|びました),
  (?:私|僕|俺|自分)…(?:初めて|できるようにな),
  (?:드디어|이제야?) …(?:이해했|이해가 [됐돼]|알겠), 배웠, 배우기 시작, (?:나는|저는|제가|내가) …처음으로`);

/** What one of the human's turns says about them, by the rules. */
export function extractSignals(turn: Turn): Array<Pick<Signal, "kind" | "text">> {
  const text = turn.text.slice(0, READ_LENGTH).normalize();
  const growth = isGrowth(text) ? ownSentences(text).filter(isGrowth) : [];
  // Most turns are about the work, and these cues cost a fraction of the full reading.
  const remarks = mayBePersonal(text) ? findOwnLines(text).flatMap((line) => findRemarks(line.text)) : [];
  const others = remarks.filter((remark) => !growth.some((sentence) => sentence.includes(oneLine(remark))));
  return [
    ...growth.map((sentence) => ({ kind: "growth" as const, text: sentence })),
    ...others.map((remark) => ({ kind: kindOf(remark), text: writeSummary(remark) })),
  ];
}

/** What a line asserts about a person, without any request that comes with it. */
function findRemarks(line: string): string[] {
  return splitSentences(line).flatMap((sentence) => {
    const { task, pointer } = sentence.language;
    const clauses = findAsserted(sentence).filter(({ view }) => isPersonal(view) || !task.test(view));
    const [first, last] = [clauses[0], clauses.at(-1)];
    if (!first || !last || pointer.test(first.view) || !isPersonal(sentence.view(first, last))) return [];
    return line.slice(first.start, last.end);
  });
}

/** A private matter is never a preference, however it is put, since preferences may be given to agents. */
export function kindOf(text: string, type: string = guessType(text)): Kind {
  if (hasSentence(text, isPrivate)) return "life";
  if (isGrowth(text)) return "growth";
  return HABIT_TYPES.includes(type) ? "preference" : "life";
}

function isGrowth(text: string): boolean {
  return GROWTH.test(text.replaceAll("’", "'"));
}

function mayBePersonal(text: string): boolean {
  const { language, folded } = detectLanguage(text);
  return [language.taste, language.privateLife, language.lifeTopic].some((cue) => cue.test(folded)) || isMixed(text);
}

/** Each sentence of such a turn is read in its own language, so the cues of one do not decide. */
function isMixed(text: string): boolean {
  return /[\u3040-\ud7af]/.test(text) && /[a-z]+ [a-z]+ [a-z]/i.test(text);
}

function ownSentences(text: string): string[] {
  return findOwnLines(text)
    .flatMap((line) => oneLine(line.text).split(SENTENCE_BREAK))
    .filter((sentence) => !/[?？]$/.test(sentence));
}
