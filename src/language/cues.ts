import { toSimplified } from "../search/tokenize.js";
import { splitSentences } from "../text/sentences.js";

/** Each cue is a list of patterns, parted by a comma and a space. `…` is a short gap. */
interface Cues {
  /** Small talk that opens a sentence, and a request to remember at either end of one. Both are cut. */
  leadIn: string;
  remember: string;
  rule: string;
  decision: string;
  preference: string;
  /** A question, a guess, hearsay, words for today only, or words that point at the screen. */
  doubt: string;
  /** Ties a rule to one part of the project. */
  place: string;
  correction: string;
  /** A few words that only take a step back are no correction. */
  undo: string;
  /** Health, family, money and beliefs. A product may use such words, so `person` and `work` decide. */
  privateMatter: string;
  pastime: string;
  person: string;
  work: string;
}

const FROM_NOW = "(?:from now on|from here on|going forward)";
/** "Always fails" and "never seen" are reports, not orders. */
const ALWAYS =
  "(?:always|never|don't ever|do not ever) (?!(?:\\w+[^e]ed|\\w+[^su\\W]s|\\w{3,}ing|mind|seen|been|got|had|the|an?|in|on|at)\\b)\\w+";
const JA_ORDER = "(?:[てで](?:ください|ほしい)?|こと|ように|ない|禁止|使う|にする|します)ね?(?:[。、！]|$)";
const KO_ORDER =
  "(?:줘요?|세요|[해어아써]라|[하쓰]자|지 ?마라?|것|금지|야 ?(?:해요?|한다|합니다)|(?<!실패|발생)해|써)(?:[.,!]|$)";

// biome-ignore format: A table reads best with one cue in each row.
const CUES: Record<"en" | "zh" | "ja" | "ko", Cues> = {
  en: {
    leadIn: "^(?:ok(?:ay)?|oh|yes|so|and|but|also|btw|please|actually|i told you to), ^(?:no|thanks|great|note|important|that(?:'s| is) wrong)(?=[,:])",
    remember: "^(?:remember|keep in mind|don't forget|for future reference)(?: that(?= )|(?=[:,]))",
    rule: `${FROM_NOW}(?=,? \\w+ ), (?:^|[,:;] |please |(?:you|we) (?:should|must) |(?:sure|remember|you) to |make sure you )${ALWAYS}, ^(?:in the future|next time)[,]? (?:please|don't|use|ask)`,
    decision: "(?:we|team)(?:'ve| have| has)? (?:decided|agreed|settled on|chose), ^decision(?=:), our (?:convention|policy|rule) is, ^we (?:only )?(?:use|\\w+ with) … (?:not|never|instead of)",
    preference: "i (?:really |personally |generally )?prefer(?! (?:to|that|if|the|it)\\b), (?:the |^)user (?:prefers|likes|dislikes), just for me, my (?:own )?preference, (?:answer|reply to|talk to|call) me",
    doubt: `^(?:what|why|how|should|can|could|do you|did), what if, maybe, perhaps, might, i think, says, (?<!i )said, for now, this (?:time|task|pr|one), today, as we (?:decided|agreed), (?:do|like) (?:this|that), ^${ALWAYS} (?:it|them|this|that), above, below`,
    place: "(?:the|every|each) (?:\\S+ ){1,2}(?:module|service|table|endpoint|page|component|request|job|api)s?",
    correction: `^(?:no|nope|wait|stop|wrong)(?=\\s*[,.!]|$), ^no (?:i|you|we|it|the|that|this|use), ^actually, (?:that|this|it)(?:'s| is) (?:wrong|incorrect|not (?:right|correct|what|how)), (?<!(?:i|they|that|which|still) )(?:don't|do not), shouldn't, should not, stop \\w+ing, instead, use…[,] not, why (?:did|are|do|would)(?:n't)? you, i (?:already |just )?(?:said|told you|asked|meant), you (?:should|forgot|missed|keep|didn't|did not|broke), always, never, from now on, next time, remember`,
    undo: "undo, revert, roll back",
    privateMatter: `wife, husband, (?:girl|boy)friend, kids?, son, daughter, baby, m[ou]m, dad, mother, father, sister, brother, grand(?:ma|pa), (?:my|his|her) (?:family|parents|partner|boss|health(?! check)|visa|birthday), landlord,
      sick, ill, hospital, doctor, dentist, surgery, cancer, chemo, diagnosed, diabet\\w+, \\w+itis, asthma, disability, injury, allergic, pregnan\\w+, therap(?:y|ist), medications?, adhd, autis\\w+, dyslexi\\w+, anxiety, depress\\w+, migraines?, insomnia, burn(?:ed|t)?.?out, on (?:\\w+ )?leave,
      divorc\\w+, wedding, funeral, passed away, salary, mortgage, in debt, laid off, interviewing, quitting, resign(?:ed|ing), church, mosque, religio\\w+, gay, lesbian, i live, off the record, between (?:us|you and me), don't tell`,
    pastime: "family, friends?, dogs?, cats?, pets?, birthday, vacation, holidays?, trip, hik(?:e|ing), camping, gym, yoga, dinner, lunch, movies?, concerts?, hobb(?:y|ies), rent, apartment, dating, lonely, stressed, exhausted, congrat\\w+, sorry to hear",
    person: "(?<!(?:do|can|should) )i(?:'m|'ve)?(?! (?:want|need|said|told|can't|cannot)\\b), (?<!(?:help|show|give|tell|let) )me, my, he, she, his, her, him, colleague, teammate, the user(?:\\Ws| is| has)",
    work: `^(?:fix|add|rename|remove|update|upgrade|implement|write an? (?:test|script)|speed up|repair), refactor, debug, bugs?, code, repo, commits?, branch(?:es)?, merge, deploy\\w*, releases?, tests?, lint\\w*, api, endpoints?, database, logs, tables?, columns?, fields?, schema, migrations?, servers?, modules?, config, cache, queue, functions?, files?, login, errors?, users, customers, patients, employees`,
  },
  zh: {
    leadIn: "^(?:好的?|嗯|对|不对|不是|不|谢谢|注意)(?=[,，:：]), ^(?:另外|对了|还有|但是?|不过)",
    remember: "^请?你?(?:帮我|要)?(?:记住|记一下|牢记|切记), 请?记住(?=[。！]?$)",
    rule: "(?:(?:^|[,，]|我们|你|请)(?:以后|今后)|从(?:现在|今天)(?:开始|起))(?!再|可能|会)…(?:都|要|别|请|只|用|统一), 一律, 严禁, 永远(?:不要|别|都|要|用), (?:始终|总是)(?:要|使?用), (?:绝对|千万)(?:不要|不能|别), 每次…(?:都要|必须)",
    decision: "(?:我们|团队|最终).{0,8}(?:决定|敲定|约定), 就定…了, 我们的(?:规范|约定)是",
    preference: "(?:我|^用户)(?:个人|比较|更|不)*(?:喜欢|习惯|偏好), 叫我, 用[中英]文回[答复]",
    doubt: "[吗呢]$, 为什么, 怎么, 是不是, 也许, 可能, 好像, 听说, 文档上?说, 这次, 暂时, (?<!从)今天, 这样, 上面",
    place: "模块, 页面, 接口, 组件",
    correction: "^不[是对行], [你搞弄写改]错了, 不要, 别[再用改动], 不应该, 而不是, 应该[是用], 我说[过了的], 你为什么, 你怎么, 你[又忘], 以后[都不别请要], 一律, 记住, 下次",
    undo: "撤[销回], 回[滚退]",
    privateMatter: "老婆, 老公, [男女]朋友, 孩子, 儿子, 女儿, [爸妈], 父母, 家[里人], 房东, 生病, 病假, 医[院生], 住院, 手术, 确诊, 癌, 过敏, 怀孕, 产假, [抑忧]郁, 焦虑, 失眠, [离结]婚, 分手, 去世, 工资, 房[贷租], [离辞]职, 跳槽, 面试, 被裁, 教会, 我住在, 别告诉",
    pastime: "朋友, [猫狗], 生日, 假期, 旅[游行], 爬山, 健身, [晚午早]饭, 电影, 心情, 恭喜",
    person: "(?<![帮给诉])我(?!们|想|要|需要|说), (?<!其)[他她](?!们), 同事, 领导, 老板",
    work: "修[复改一], 重构, 实现, 代码, 提交, 分支, 部署, 测试, 接口, 数据库, 字段, 模块, 配置, 缓存, 函数, 文件, 页面, 组件, 报错, 日志, 功能, 用户, 员工, 患者",
  },
  ja: {
    leadIn: "^(?:はい|うん|いや|いいえ|違う|あと|また)(?=、), ^(?:ちなみに|それと)",
    remember: "^覚えて(?:おいて)?(?:ください)?(?=[、：:]), (?:ので|ことを?)?(?:覚えて(?:おいて)?|忘れないで)(?:ください)?ね?(?=[。！]?$)",
    rule: `(?:今後(?!の)|これからは|次回?から|(?<![非正異通])常に|決して|毎回|必ず|絶対に)…${JA_ORDER}`,
    decision: "ことに(?:し|なり?っ?)(?:た|ました), に決め(?:た|ました), (?:方針|ルール)です, ^うちは…(?:じゃなく|ではなく)",
    preference: "個人的に, が好き, 好み, と呼んで, 語で(?:答え|返)",
    doubt: "かな?$, なぜ(?!なら), なんで, かも, たぶん, と思[うい], と書いて, らしい, 今回, 今日(?!から), とりあえず, 一旦, [こそ]れを",
    place: "モジュール, テーブル, 画面",
    correction: "^いや, ^いいえ, 違(?:う|います), 間違, ないで(?!す|しょ), やめて, (?:では|じゃ)なく, 代わりに, 言(?:った|いました), 勝手に, 今後, 次から, 必ず, 覚えて",
    undo: "戻して, 取り消",
    privateMatter: "妻, (?<![丈工])夫, 彼[女氏], 息子, 娘, 子(?:供|ども), [母父][親がのは], 家族, 病[院気], [通入]院, 手術, 持病, 体調, うつ, アレルギー, 妊娠, [産育]休, 介護, [離結]婚, 葬[儀式], 給料, 年収, 借金, 家賃, [転退休]職, 上司, 宗教, 内緒",
    pastime: "友[達人], [犬猫], 誕生日, 旅行, [夕昼朝]食, 映画, 趣味, おめでとう, お大事に",
    person: "(?:私|僕|俺)(?!たち), 彼, (?<!たく|皆)さん, 同僚",
    work: "直して, 修正, 実装, コード, コミット, ブランチ, デプロイ, テスト, テーブル, カラム, 設定, 関数, ファイル, 画面, エラー, 機能, ユーザー, 患者",
  },
  ko: {
    leadIn: "^(?:응|네|아니[야요]?|그리고|근데|참고로)(?![가-힣])",
    remember: "^기억해(?: ?(?:줘|둬|주세요))?(?=[,:]), (?:기억해(?: ?(?:줘|둬|주세요))?|잊지 ?마)(?=[.!]?$)",
    rule: `(?:앞으로|이제부터|다음부터|항상|언제나|절대(?! ?경로)|반드시|매번)…${KO_ORDER}`,
    decision: "기로 ?(?:했|결정|합의), 로 (?:정했|결정했), (?:규칙|원칙)(?:이야|입니다), ^(?:우리|저희)는…(?:말고|아니라)",
    preference: "개인적으로, 선호, 좋아해, 라고 불러, 어로 (?:답|대답)",
    doubt: "(?<![가-힣])(?:왜|어떻게|이거|그거)(?![가-힣]), 아마(?!존), 혹시, [것거] ?같, 라고 (?:써|적혀), 이번(?:만|에), 일단, 오늘(?!부터), 임시로",
    place: "모듈, 테이블, 화면",
    correction: "^아니, ^아냐, 틀렸, 잘못, 지 ?마(?:[세십라 .!]|$), 말고, 말아, 아니라, 대신, 했잖, 라고 했, 앞으로, 항상, 절대, 기억해",
    undo: "되돌, 취소",
    privateMatter: "아내, 남편, [여남]자 ?친구, 아들, 딸[이은], 아이[가를], 엄마, 아빠, 부모님, 가족, 병원, 입원, 수술, 우울, 불면, 번아웃, 알레르기, 임신, 육아, [이결]혼, 장례, 연봉, 월[급세], [이휴]직, 퇴사, 면접, 교회, 종교, 비밀인데",
    pastime: "친구, 강아지, 고양이, 생일, 휴가, 여행, 등산, 점심, 영화, 취미, 축하",
    person: "(?<![가-힣])(?:나는?|난|내가?|저는|제가?)(?![가-힣]), 동료, [님씨][은이가는]",
    work: "고쳐, 수정, 구현, 코드, 커밋, 브랜치, 배포, 테스트, 테이블, 컬럼, 설정, 함수, 파일, 화면, 에러, 기능, 사용자, 환자",
  },
};

/** A code span, an identifier, a call, a path, a file's name or a flag. */
const CODE =
  /`[^`]+`|\w_\w|\b[a-z]{2,}[A-Z][a-z]|\w\(\)|\w\/[\w.-]+[/.]\w|\w\.[cm]?(?:[jt]sx?|py|go|rs|json|ya?ml|md|sql|sh)\b|\s--[a-z]/;
export const NAMED_PERSON = /\b[A-Z][a-z]+ (?:is|has|was|got)\b/;
/** People make their point first and paste after. The bound also keeps every pattern fast. */
const READ_LENGTH = 4000;
const CORRECTION_LENGTH = 400;
const SHORT_REQUEST = 24;
const patterns = new Map<string, RegExp>();

/** Where a text has a cue of its own language. */
export function findCue(cue: keyof Cues, text: string): RegExpExecArray | null {
  const language = /[가-힣]/.test(text) ? "ko" : /[ぁ-ン]/.test(text) ? "ja" : /[一-鿿]/.test(text) ? "zh" : "en";
  const list = CUES[language][cue];
  if (!patterns.has(list)) {
    const any = list
      .split(/(?<!\[),\s+/)
      .join("|")
      .replaceAll("…", ".{0,60}?")
      .replaceAll("'", "['’]?");
    patterns.set(list, new RegExp(language === "en" ? `(?:\\b|(?=[,:;]))(?:${any})(?![\\w-])` : any, "i"));
  }
  return patterns.get(list)?.exec(language === "zh" ? text.replace(/[一-鿿]/g, toSimplified) : text) ?? null;
}

export function hasCue(cue: keyof Cues, text: string): boolean {
  return findCue(cue, text) !== null;
}

/** Whether a prompt sounds as if it puts the agent right. A hint only: most such prompts hold no lesson. */
export function readsAsCorrection(prompt: string): boolean {
  const typed = prompt.replace(/```.*?(?:```|$)|`[^`\n]*`|(?<=^|\n)>[^\n]*/gs, "").trim();
  if (typed.length < SHORT_REQUEST && hasCue("undo", typed)) return false;
  return hasCue("correction", typed.slice(0, CORRECTION_LENGTH).normalize("NFKC"));
}

export function namesWork(text: string): boolean {
  return hasSentence(text.slice(0, READ_LENGTH), (sentence) => CODE.test(sentence) || hasCue("work", sentence));
}

/** Whether a text is about somebody's private life or own taste, and so not for the team. */
export function isPersonal(text: string): boolean {
  return isPrivate(text) || hasSentence(text, (sentence) => hasCue("preference", sentence));
}

export function isPrivate(text: string): boolean {
  return hasSentence(text, (sentence) => tellsOf("privateMatter", sentence));
}

/** Wider than `isPersonal`, for places where leaving out too much costs little. */
export function isAboutLife(text: string): boolean {
  const opening = text.slice(0, READ_LENGTH);
  return isPersonal(opening) || hasSentence(opening, (sentence) => tellsOf("pastime", sentence));
}

function tellsOf(cue: keyof Cues, sentence: string): boolean {
  const matter = findCue(cue, sentence)?.[0];
  if (matter === undefined) return false;
  return hasCue("person", sentence) || NAMED_PERSON.test(sentence.replace(matter, "")) || !namesWork(sentence);
}

/** No list holds every private matter. This is the doubt that is left: it speaks of a person, and of no work. */
export function isAside(text: string): boolean {
  return hasCue("person", text.slice(0, READ_LENGTH)) && !namesWork(text);
}

function hasSentence(text: string, test: (sentence: string) => boolean): boolean {
  return splitSentences(text.normalize()).some(test);
}
