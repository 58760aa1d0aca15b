import { type Block, sizeOf } from "./blocks.js";
import { toPlain } from "./wording.js";

const LONGEST_RULE = 320;
const MOST_CODE = 0.3;
/** Up to this size, a listing is the command that a rule names. */
const SHORT_RULE = 120;

const VERBS = `add adhere apply ask avoid be call check choose commit confirm consider create declare define delete
  document ensure explain favor favour fix follow format give handle implement include keep leave limit lint log make
  mark match minimize minimise name open pass place prefer preserve prioritize provide put read remove reply report
  respect respond return reuse review run show split start stay stick stop store tell throw treat try update use
  validate verify wrap write`.split(/\s+/);
const IMPERATIVE = new RegExp(`(?:^|[.:;,—] )(?:please |only )?(?:${VERBS.join("|")}) (?!is |are |[-—:(])`, "i");
const ENGLISH = /\b(?:always|never|must|should|do not|don['’]t|make sure|avoid)\b|^no /i;
const CHINESE =
  /必须|必須|不要|不得|不能|不准|不允许|禁止|严禁|务必|避免|应该|应当|需要|优先|尽量|保持|遵循|确保|请|一律|^使用|(?:^|[，,；] ?)(?:不(?![同过仅少])|只|先)/;
// A Japanese list often drops the verb's ending: "type を使用".
const JAPANESE =
  /ください|こと(?:。|$)|べき|必ず|必須|しない|ないで|避け|推奨|(?:する|使う|従う|書く|行う)(?:。|$)|を(?:使用|利用|付与|優先|指定|徹底)(?:[。（(]|$)/;
const KOREAN =
  /[하마]세요|십시오|[하마]라|않는다|말고|말 것|할 것|금지|반드시|항상|절대|해야|[한긴둔]다(?:\.|$)|따른다|쓴다/;
const DIRECTIVES = [IMPERATIVE, ENGLISH, CHINESE, JAPANESE, KOREAN];

const GENERAL_TOPIC = new RegExp(
  [
    /\b(?:general|rules?|style|conventions?|principles?|standards?|guidelines?|practices?|important|critical)\b/,
    /\b(?:always|never|don['’]?ts?|boundaries|constraints|security|safety|naming|communication|preferences|quality)\b/,
    /\b(?:git|commits?|pull requests?|prs?|test(?:s|ing)?|workflow|language|comments|formatting|instructions)\b/,
    /通用|规范|规则|原则|准则|约定|风格|安全|提交|测试|規約|規則|原則|方針|ルール|スタイル|コミット|テスト|禁止|重要/,
    /규칙|원칙|규약|컨벤션|스타일|보안|커밋|테스트|지침/,
  ]
    .map((part) => part.source)
    .join("|"),
  "i",
);
/** Under such a heading, "Formatter: Prettier" is as much a rule as an imperative is. */
export const CONVENTIONS =
  /\b(?:conventions?|(?:code|coding) (?:style|standards?|rules|guidelines)|style guide)\b|(?:编码|代码|編碼|开发)(?:规范|規範|风格|约定|行为准则)|規約|컨벤션|코딩 (?:규칙|스타일)/i;
const STRESSED =
  /^(?:important|critical)(?: (?:notes|rules|reminders))?$|^(?:重要|注意|禁止)(?:事[项項])?$|^(?:중요|주의|금지) ?(?:사항)?$/i;
export const OCCASIONAL_TOPIC =
  /\b(?:adding|creating|how to|set ?up|install\w*|releas\w+|deploy\w*|troubleshoot\w*|debug\w*|migrat\w+|next steps|known|limitations|status|changelog|history|todo|examples?)\b|发版|发布|部署|安装|リリース|手順|배포|릴리[스즈]|설치/i;

/** Short, mostly imperative, and about any task. `topics` are the headings above it, its own last. */
export function isRule(blocks: Block[], topics: string[]): boolean {
  const size = sizeOf(blocks);
  const statements = blocks.filter(({ type }) => type === "prose" || type === "item");
  if (size > LONGEST_RULE || statements.length === 0) return false;
  if (topics.some((topic) => OCCASIONAL_TOPIC.test(topic))) return false;
  const listings = blocks.filter(({ type, text }) => type === "code" || type === "table" || text.includes("```"));
  const isGeneral = topics.length === 0 || GENERAL_TOPIC.test(topics.at(-1) ?? "");
  if (sizeOf(listings) > size * MOST_CODE && !(isGeneral && size <= SHORT_RULE)) return false;
  const hasItems = statements.some(({ type }) => type === "item");
  if (hasItems && topics.slice(-2).some((topic) => CONVENTIONS.test(topic))) return true;
  const texts = statements.map(({ text }) => toPlain(text));
  const share = texts.filter(isDirective).length / texts.length;
  if (STRESSED.test(topics.at(-1) ?? "")) return share > 0;
  if (isGeneral) return share >= 0.5;
  // Under a heading of its own subject, guidance that names many files and symbols is about those.
  const naming = texts.filter((text) => text.includes("`")).length / texts.length;
  return share >= 0.75 && naming <= 0.4;
}

export function isDirective(text: string): boolean {
  return DIRECTIVES.some((words) => words.test(text));
}
