import { splitName } from "../../../store/entity-names.js";

/** A name as prose gives it. */
export interface FoundName {
  name: string;
  category: string | undefined;
  /** As it was written, with its noun: a plain word means the entity only beside that. */
  phrase: string;
  /** `sure`: by its shape or its noun. `proper`: only capitalised. `plain`: a word like any other. */
  strength: "sure" | "proper" | "plain";
}

const EXTENSIONS = "[cm]?[jt]sx?|py|go|rs|rb|java|kt|swift|c|h|cpp|cs|php|sql|sh|json|ya?ml|toml|md|proto|tf|css|vue";
export const FILE: string = String.raw`(?:[\w.-]+/)+[\w.-]+\.(?:${EXTENSIONS})`;
export const SCOPED_PACKAGE: string = String.raw`@[a-z][\w-]*/[a-z][\w-]*`;
/** The category that a name's shape gives away. */
const SHAPES: ReadonlyArray<[RegExp, string | undefined]> = [
  [new RegExp(`^${FILE}$`), "file"],
  [new RegExp(`^${SCOPED_PACKAGE}$`), "package"],
  [/^@[a-z][\w-]+$/i, "person"],
  [/^(?:us|eu|ap|sa|ca|me|af|cn|europe|asia)-[a-z]+-?\d$/, "region"],
  [/^(?:staging|production|prod)$/i, "environment"],
  [/^[a-z][a-z\d]+(?:[-_][a-z\d]+)+$/i, undefined],
];
const WORD = /^(?:[a-z][\w.-]{0,40}[a-z\d]|[\u4e00-\u9fff]{2,4}|[\u30a1-\u30fc\u4e00-\u9fff]{2,10}|[가-힣]{2,6})$/i;
const TITLED_PERSON = /^(?:([\u4e00-\u9fff\u30a1-\u30fc]{1,6})さん|([가-힣]{2,4}) ?(?:님|씨))$/;
const PROPER = /^[A-Z][A-Za-z\d]+(?: [A-Z][a-z]+)?$/;

/** Words that stand where a name might and only point or describe. */
const COMMON_WORDS = new Set(
  `a an the this that these those it its we our you your they their he his she her my me us them who what which each
  every any some no none all both either one two another other others same own such nobody someone somebody everyone
  anyone nothing something everything there here new old older newer first second third last next previous current
  latest whole entire main only single separate shared common right wrong correct real actual original existing
  internal external upstream downstream remote local public private default underlying calling running failing broken
  affected relevant corresponding specific particular given following above small large big full empty missing legacy
  standard official target source root parent child top backend frontend web cloud background customer micro test mock
  fake dummy in on of to and or for as is use uses
  npm pip python node go rust java javascript typescript js ts client system dedicated managed hosted published
  best worst fastest slowest smallest largest biggest simplest oldest newest popular core base`.split(/\s+/),
);
/** An adjective such as "third-party" has the shape of an identifier. */
const COMPOUND =
  /^(?:non|self|well|in|on|off|per|long|short|high|low|open)-|-(?:party|based|level|side|time|only|in|on|up|off|out|facing|specific|wide|like|to)\b/i;
/** The same in Chinese, Japanese and Korean, where such words are also glued to the front of a noun. */
const COMMON_CJK =
  /[这這那该該此每各某哪个個些的了是在把被我你他她它们們和与與或不没沒有给給让讓从從都也就还還请請]|^[新旧舊本微全同他别別]|^(?:其他|其它|所有|主要|特[别別]|相[关關]|公共|基[础礎]|外部|内部|內部|上游|下游|后端|前端|后台|第三方|当前|提供|启动|重启|部署|调用|停止|检查|更新|修改|既存|対象|複数|クラウド|マイクロ|ウェブ|バックエンド|[이그저]런|항상|먼저|일단|모든|다른|해당|외부|내부|기존|우리|여러|어떤|무슨|전체|신규|마이크로|지금|현재|이번)|[은는을를의한된할에]$/;

/** Reads a phrase that must be a name and nothing else. */
export function readName(written: string): FoundName | undefined {
  const phrase = written.replace(/^(?:the|our) /i, "").replaceAll("`", "");
  const [, ...titled] = TITLED_PERSON.exec(phrase) ?? [];
  const person = titled.find(Boolean);
  if (person) return { name: person, category: "person", phrase, strength: "sure" };

  const { name, kind } = splitName(phrase);
  const [shape, shown] = SHAPES.find(([pattern]) => pattern.test(name)) ?? [];
  const isCode = written.includes("`") && !/^[A-Z_]+$|[a-z][A-Z]/.test(name);
  if (!shape && !WORD.test(name) && !PROPER.test(name)) return undefined;
  if (!shown && !isCode && isCommon(name)) return undefined;
  const strength = shape || kind || isCode ? "sure" : PROPER.test(name) ? "proper" : "plain";
  // A team keeps its noun, as it is often called after what it owns.
  return { name: kind === "team" ? phrase : name, category: kind ?? shown, phrase: shape ? name : phrase, strength };
}

function isCommon(name: string): boolean {
  return COMMON_CJK.test(name) || COMPOUND.test(name) || COMMON_WORDS.has(name.toLowerCase().split(" ")[0] ?? "");
}
