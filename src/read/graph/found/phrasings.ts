/** One way of stating a relation. Its pattern must match a whole clause. */
export interface Phrasing {
  type: string;
  pattern: RegExp;
}

export const RENAMED = "renamed_to";
export const OWNS = "owns";

const NOW = "(?: (?:now|still|also|currently|(?<ended>no longer)))?";
const ZH_NOW = "(?:现在|現在|目前|已经|已經|已|也|还|還)?(?<ended>不再)?";
const JA_IS = "(?:てい(?:る|ます)|(?<ended>なくなった|なくなりました))";
const JA_DOES = `(?:する|します|し${JA_IS})`;
const KO_DOES = "(?:한다|합니다|해요?|함|하고 있(?:다|습니다|어요?)|(?<ended>하지 않(?:는다|습니다|아요?)))";
const KO_IS = "(?:된다|됩니다|돼요?|(?:되어|돼|되고) 있(?:다|습니다|어요?))";
const KO_SUBJECT = "FROM[은는이가] (?:더 이상 |이제 )?";

/** `FROM` and `TO` stand for the two names. A space in Chinese or Japanese is optional around either. */
const PHRASINGS: Record<string, string[]> = {
  depends_on: [
    `FROM${NOW} (?:depends|relies) on TO`,
    `FROM${ZH_NOW}依[赖賴][于於]?TO`,
    `FROM[はが]、?TOに依存${JA_DOES}`,
    `${KO_SUBJECT}TO에 의존${KO_DOES}`,
  ],
  uses: [
    `FROM${NOW} (?:uses|runs on) TO`,
    `FROM${ZH_NOW}(?:使用了?|用的是)TO`,
    `FROM[はが]、?TOを[使利]用${JA_DOES}`,
    `FROM[はが]、?TOを使(?:う|います|っ${JA_IS})`,
    `${KO_SUBJECT}TO[을를] 사용${KO_DOES}`,
  ],
  calls: [
    `FROM${NOW} (?:calls|talks to) TO`,
    `FROM${ZH_NOW}[调調]用TO`,
    `FROM[はが]、?TOを呼び出(?:す|します|し${JA_IS})`,
    `${KO_SUBJECT}TO[을를] 호출${KO_DOES}`,
  ],
  located_in: [
    `FROM${NOW} (?:runs|lives) in TO`,
    `FROM is${NOW} (?:deployed|hosted|located) (?:in|on|to|at) TO`,
    `FROM${ZH_NOW}(?:部署在|[运運]行在|跑在|位[于於])TO[上里裡中]?`,
    `FROM[はが]、?TO(?:で稼働し|で動い|にデプロイされ|に配置され)${JA_IS}`,
    `${KO_SUBJECT}TO(?:에서 (?:실행|운영)|에 배포)${KO_IS}`,
  ],
  [OWNS]: [
    `FROM${NOW} (?:owns|maintains|is responsible for) TO`,
    `TO is${NOW} (?:owned|maintained) by FROM`,
    `TO${ZH_NOW}由FROM(?:负责|負責|维护|維護)`,
    `FROM${ZH_NOW}(?:负责|負責)TO`,
    `FROMが、?TOを(?:担当|管理|保守)${JA_DOES}`,
    `TOは、?FROMが(?:担当|管理|保守)${JA_DOES}`,
    `FROM[이가] TO[을를] (?:담당|관리)${KO_DOES}`,
    `TO[은는] FROM[이가] (?:담당|관리)${KO_DOES}`,
  ],
  [RENAMED]: [
    "FROM (?:was|is|got|has been) renamed(?: to| as)? TO",
    "(?:(?:we|I)(?: have|'ve)? )?renamed FROM (?:to|as) TO",
    "FROM is now (?:called|named) TO",
    "(?:我[们們])?把?FROM(?:已经|已經|已)?(?:改名|更名|重命名)[为為成叫]TO了?",
    "FROM[はを]、?TOに(?:改名|リネーム|名称変更)(?:され|し)(?:た|ました)",
    "FROM[은는이가을를] TO으?로 이름[이을] (?:바뀌었|바꿨|변경되었|변경됐|변경했)(?:다|습니다|어요?)",
  ],
};

/** A text without one of these states no relation, which spares most texts all other work. */
export const CUE: RegExp =
  /(?:depends|relies) on|uses|runs [io]n|calls|talks to|lives in|deployed|hosted|located|own(?:s|ed)|maintain|responsible|renamed|is now|依[赖賴存]|[使利调調]用|用的是|使[っうい]|呼び出|部署在|行在|跑在|位[于於]|稼働|動い|デプロイ|配置|负责|負責|维护|維護|担当|管理|保守|[改更命]名|リネーム|名称変更|의존|사용|호출|실행|운영|배포|담당|관리|이름/i;

/** A question, a condition, a plan, a guess or an example states no fact. */
export const HEDGE: RegExp =
  /\?|\b(?:if|unless|whether|when|once|until|would|could|should|might|may|maybe|perhaps|probably|will|let's|suppose|assum\w+|imagine|think|thought|guess|wrong|false|untrue|not true|plan|ideally|option|proposal|todo|example|e\.g|make sure|ensure)\b|如果|假如|假[设設]|要是|可能|也[许許]|好像|[应應][该該]|打算|[计計][划劃]|建[议議]|是否|[吗嗎吧]|[比例]如|以[为為]|もし|かも|たぶん|おそらく|予定|例えば|만약|아마|예정|예를/i;

export const ALL_PHRASINGS: Phrasing[] = Object.entries(PHRASINGS).flatMap(([type, phrasings]) =>
  phrasings.map((phrasing) => {
    const slots = phrasing.replace("FROM", " ?(?<from>.{1,80}?) ?").replace("TO", " ?(?<to>.+?) ?");
    return { type, pattern: new RegExp(`^${slots}$`, "i") };
  }),
);
