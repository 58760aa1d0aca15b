import { tokenize } from "../../language/tokenize/index.js";
import { languageOf } from "../../text/language.js";

export interface SubjectWord {
  text: string;
  stem: string;
}

/** With no dictionary, an English noun is a word that stands after an article and at the end of its phrase. */
const ENGLISH_NOUN =
  /\b(?:the|an?|each|every|our|its|their)(?: [a-z-]+)?? ([a-z]{4,})(?=[.,;:]| (?:is|are|was|has|have|of|in|on|for|to|with|must|from|before|after|when)\b)/gi;
/** A Korean noun is known by the particle after it. */
const KOREAN_NOUN = /(?<![가-힣])([가-힣]{2,}?)(?:에서|으로|[은을를의에와과])(?![가-힣])/g;
const JAPANESE_NOUN = /[ァ-ヺー]{3,}|(?<![㐀-鿿])[㐀-鿿]{2,4}(?=[はをのがに])/g;
/** Chinese has no such marks, but a statement tends to open with what it is about. */
const CHINESE_OPENING = /(?:^|[。：] ?|的)([㐀-鿿]{2,8})/g;

/** Nouns that fit any subject, and words with which rules open. */
const VAGUE = new Set(
  `code file name change time rule thing project repo repository team user work case way part line value default
  example note issue problem result step list same other first last following source type data point task check
  代码 文件 项目 所有 不要 必须 使用 禁止 我们 如果 每次 每个 以后 一律 统一 优先 默认 应该 需要 可以 不能 避免 确保 保持 时候
  情况 问题 规则 规范 内容 方式
  コード ファイル ルール プロジェクト 場合 必要 以下 確認 変更
  코드 파일 규칙 프로젝트 경우 사용`
    .split(/\s+/)
    .map(stemOf),
);

const chineseWords = new Intl.Segmenter("zh", { granularity: "word" });

/** Learns from some texts which words are nouns, and then finds those in a title. */
export function findSubjectWords(texts: readonly string[]): (title: string) => SubjectWord[] {
  const nouns = new Set(texts.flatMap(nounsIn).map(stemOf));
  return (title: string): SubjectWord[] =>
    [...(title.match(/\b[A-Za-z]{4,}\b(?![-_/`]|\.\w)/g) ?? []), ...(/[^ -~]/.test(title) ? nounsIn(title) : [])]
      .map((text) => ({ text: text.toLowerCase(), stem: stemOf(text) }))
      .filter(({ stem }) => stem !== "" && nouns.has(stem) && !VAGUE.has(stem));
}

function nounsIn(text: string): string[] {
  const language = languageOf(text);
  const captured = (pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, word = ""]) => word);
  if (language === "korean") return captured(KOREAN_NOUN);
  if (language === "japanese") return text.match(JAPANESE_NOUN) ?? [];
  const openings = captured(CHINESE_OPENING).map((run) => chineseWords.segment(run).containing(0)?.segment ?? "");
  return [...captured(ENGLISH_NOUN), ...openings.filter((word) => word.length > 1)];
}

function stemOf(word: string): string {
  return /^[A-Za-z]+$/.test(word) ? (tokenize(word.toLowerCase())[0] ?? "") : word;
}
