import { isUnigram, type Query } from "./query.js";
import { type Ranked, rank, type Selection } from "./rank.js";
import type { SearchIndex } from "./search-index.js";
import { isGram, tokenize } from "./tokenize.js";

/** A title, summary or tag says what a memory is about; its body mentions much else. */
const HEADING_WEIGHT = 1.5;
/** Added to the size of the root, so that in a tiny one a word of every memory is not taken for a common word. */
const SIZE_PRIOR = 30;
/** The overlap that a one-word task needs, and how that grows: a longer task shares more words by chance. */
const BASE_OVERLAP = 0.3;
const OVERLAP_GROWTH = 0.65;
/** A memory far behind the best one is a side issue. */
const SHARE_OF_BEST = 0.4;

/** The overlap of a strong match, which is more than one ordinary word gives. */
const STRONG_OVERLAP = 1.9;

/** The ranked documents that share enough specific words with a task for it not to be chance. */
export function rankFitting(index: SearchIndex, task: Query, selection: Selection, isStrongNeeded = false): Ranked[] {
  const { terms, substance } = weighSpecificity(task);
  const { plain, strong } = measureOverlaps(index, terms);
  const needed = BASE_OVERLAP + OVERLAP_GROWTH * Math.log(Math.max(1, substance));
  const isCandidate = (document: number): boolean =>
    isStrongNeeded ? (strong[document] ?? 0) >= Math.max(needed, STRONG_OVERLAP) : (plain[document] ?? 0) >= needed;
  const ranked = rank(index, task, { ...selection, isCandidate });
  // Age and importance order what fits, and never decide whether it does.
  const best = Math.max(...ranked.map(({ match }) => match));
  return ranked.filter(({ match }) => match >= SHARE_OF_BEST * best);
}

/** A body that is longer than average holds words by chance, so `strong` counts those for less. */
function measureOverlaps(
  index: SearchIndex,
  terms: ReadonlyMap<string, number>,
): Record<"plain" | "strong", Float64Array> {
  const [plain, strong] = [new Float64Array(index.size), new Float64Array(index.size)];
  const size = index.count + SIZE_PRIOR;
  for (const [term, specificity] of terms) {
    if (specificity === 0) continue;
    const { documents, inHeading, lengths } = index.postings(term);
    // From 1 for a term of a single document down to 0 for one that is everywhere.
    const weight = (specificity * Math.log(size / documents.length)) / Math.log(size);
    for (let at = 0; at < documents.length; at++) {
      const document = documents[at] ?? 0;
      const inBody = 1 / Math.max(1, lengths[at] ?? 0);
      plain[document] = (plain[document] ?? 0) + weight * (inHeading[at] ? HEADING_WEIGHT : 1);
      strong[document] = (strong[document] ?? 0) + weight * (inHeading[at] ? HEADING_WEIGHT : inBody);
    }
  }
  return { plain, strong };
}

// A root of three memories cannot tell a common word from a rare one, so the weights below are fixed.

/** An identifier, path or version, named whole. */
const IDENTIFIER = 2.5;
const ORDINARY = 1;
/** Bigrams overlap and straddle words, so each is worth less than a word. */
const BIGRAM = 0.8;
/** A part of an identifier, a bare number, or a bigram that is likely a fragment. */
const FRAGMENT = 0.4;
const EVERYDAY = 0.2;

/** Words that turn up in requests on any subject. */
const EVERYDAY_WORDS = `able add after again against all already always another any anything app around ask back bad
  before best better between big bug call case change check code come create current data day different down e.g easy
  else end error even ever every everything example explain fail few file find fine first fix follow function get give
  go good great happen hello help here hey hi i.e idea implement instead issue keep kind know last later less let like
  line list little long look lot make many maybe mean method more most much name need never new next nice nothing now
  off ok okay old once one only open other out over own page part people place please point problem project put quick
  read really remove repo return right run same say second see seem set short show simple since small something src start
  still stop sure take team tell thank thing think three through time today try two under until up update use user value
  want way well without work write wrong yes yet`;
const EVERYDAY_CJK_WORDS = `一下 一个 这个 那个 我们 你们 帮我 可以 需要 应该 必须 不要 不能 没有 什么 怎么 如何 为什 问题 代码 文件 项目 使用 修改
  添加 增加 实现 功能 时候 现在 然后 如果 因为 所以 但是 已经 所有 进行 检查 运行 用户 数据 方法 函数 错误 之前 之后 今天
  谢谢 看看 里面 更新 一些 一起 直接 這個 我們 問題 檔案 追加 修正 変更 確認 実装 必要 場合 今日 関数 作成 ファイル コード
  エラー 추가 수정 변경 확인 사용 코드 파일 문제 함수 필요 합니다 습니다 주세요 해줘 해야 하는 하고 있는 에서 으로 어떻게`;

const HIRAGANA = /[ぁ-ゖ]/g;
const KATAKANA = /[ァ-ー]/;
const CHINESE_PARTICLE = /[的了是在和把吗呢吧我你这那就都也请个]/;
const HANGUL = /[가-힣]/;
const NUMBER_OR_LETTER = /^(?:\d{1,2}|.)$/;

let everydayTerms: ReadonlySet<string> | undefined;
let everydayGrams: ReadonlySet<string> | undefined;

/** `terms` says how specific each term is to a subject, and `substance` roughly how many such words the query has. */
function weighSpecificity({ words }: Query): { terms: Map<string, number>; substance: number } {
  const terms = new Map<string, number>();
  let substance = 0;
  for (const word of words) {
    const isRun = isGram(word[0] ?? "");
    for (const [at, term] of word.entries()) {
      const weight = isRun ? weighGram(term, at) : weighTerm(term, at, word);
      if (!terms.has(term) && (isRun || at === 0)) substance += Math.min(weight, ORDINARY);
      terms.set(term, Math.max(weight, terms.get(term) ?? 0));
    }
  }
  return { terms, substance };
}

function weighTerm(term: string, at: number, word: readonly string[]): number {
  if (isEveryday(term)) return EVERYDAY;
  if (NUMBER_OR_LETTER.test(term)) return at === 0 ? FRAGMENT : 0;
  if (at > 0) return word.length > 3 ? FRAGMENT : BIGRAM;
  // A compound of everyday words, such as "read-only", is prose as often as it is a name.
  return word.slice(1).every(isEveryday) ? ORDINARY : IDENTIFIER;
}

function weighGram(gram: string, at: number): number {
  if (isUnigram(gram)) return 0;
  // Hiragana mostly spell endings and particles.
  const hiragana = gram.match(HIRAGANA)?.length ?? 0;
  if (hiragana === 2 || CHINESE_PARTICLE.test(gram)) return 0;
  if (hiragana === 1 || isEveryday(gram)) return EVERYDAY / 2;
  // A Korean word starts with its stem, and one loan word in katakana makes many bigrams.
  if (HANGUL.test(gram)) return at === 0 ? ORDINARY : EVERYDAY;
  return KATAKANA.test(gram) ? FRAGMENT : BIGRAM;
}

function isEveryday(term: string): boolean {
  if (isGram(term)) {
    everydayGrams ??= new Set(tokenize(EVERYDAY_CJK_WORDS));
    return everydayGrams.has(term);
  }
  everydayTerms ??= new Set(tokenize(EVERYDAY_WORDS));
  return everydayTerms.has(term);
}
